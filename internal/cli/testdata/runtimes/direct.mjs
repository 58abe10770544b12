// Prints Math's results as direct.py does NumPy's.
const bits = Uint32Array.from(process.argv.slice(2), (word) => parseInt(word, 16));
const functions = {
  fabsf: Math.abs, fmaximumf: Math.max, fminimumf: Math.min, i32_to_f32: (x, y, i) => bits[i] | 0, u32_to_f32: (x, y, i) => bits[i],
};
for (const name of "acos acosh asin asinh atan atan2 atanh cbrt ceil cos cosh exp expm1 floor hypot log log10 log1p log2 pow sin sinh sqrt tan tanh trunc".split(" ")) {
  functions[name + "f"] = Math[name];
}
for (const [name, f] of Object.entries(functions)) {
  const outputs = new Float32Array(bits.buffer).map((x, i) => f(...[x, 0.625, i].slice(0, f.length)));
  console.log(name, ...Array.from(new Uint32Array(outputs.buffer), (b) => b.toString(16)));
}

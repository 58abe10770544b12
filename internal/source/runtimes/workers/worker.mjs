// The worker for js:, started as: worker.mjs MODULE NAME... It serves the first NAME that MODULE has.

import { Buffer } from "node:buffer";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { Readable } from "node:stream";
import { pathToFileURL } from "node:url";

const MEMORY = 3, BATCH = 1 << 18;

/** @typedef {Float32Array | Float64Array | Int32Array | Uint32Array} Numbers */
/** @type {Record<string, new (buffer: ArrayBufferLike) => Numbers>} */
const ARRAYS = { float32: Float32Array, float64: Float64Array, int32: Int32Array, uint32: Uint32Array, "fixed16.16": Int32Array };

/** @param {number} size @returns {Buffer} */
function read(size) {
  const data = Buffer.allocUnsafe(size);
  for (let at = 0; at < size; ) {
    const n = fs.readSync(0, data, at, size - at, null);
    if (n === 0) process.exit(0);
    at += n;
  }
  return data;
}

/** @param {Buffer} data @returns {void} */
function write(data) {
  for (let at = 0; at < data.length; ) at += fs.writeSync(1, data, at);
}

/** @returns {{tag: string, payload: Buffer}} */
function receive() {
  const header = read(8);
  return { tag: header.toString("latin1", 0, 4), payload: read(header.readUInt32LE(4) + 4).subarray(0, -4) };
}

/** @param {string} tag @param {Buffer} payload @returns {void} */
function send(tag, payload) {
  const length = Buffer.alloc(4);
  length.writeUInt32LE(payload.length);
  write(Buffer.concat([Buffer.from(tag), length, payload, Buffer.from(tag)]));
}

/** @param {string} tag @param {unknown} reason @returns {never} */
function quit(tag, reason) {
  send(tag, Buffer.from(String(reason).replace(/\nRequire stack:[^]*/, "")));
  process.exit(1);
}

/** @param {string | undefined} token @returns {boolean} */
function hasMemory(token) {
  const start = Buffer.from(token ?? "").fill(0);
  try {
    return fs.readSync(MEMORY, start, 0, start.length, 0) > 0 && start.toString() === token;
  } catch {
    return false; // the answers go through the pipe
  }
}

// They are in an array so that no compiler works out the sums.
const proof = Float64Array.of(1, 0.75 * 2 ** -52, 2 ** -1022);

/** A native addon can change the CPU's state. @returns {boolean} */
function roundsToNearest() {
  const [one, trace, least] = proof;
  return one + trace > one && -one - trace < -one && (least / 2) * (one + one) === least;
}

/** @param {string} target @returns {Promise<{library: string, roots: unknown[]}>} */
async function load(target) {
  if (/^[A-Z]\w*$/.test(target) && target in globalThis) return { library: target, roots: [Reflect.get(globalThis, target)] };
  const isFile = fs.statSync(target, { throwIfNoEntry: false })?.isFile();
  const library = createRequire(path.resolve("index.js")).resolve(isFile ? path.resolve(target) : target);
  const exported = await import(pathToFileURL(library).href);
  return { library, roots: [exported, exported.default] };
}

/** @typedef {{name: string, f: (...args: number[]) => unknown}} Found */

/** @param {unknown} root @param {string} name @returns {Found[]} */
function find(root, name) {
  let owner, f = root;
  for (const part of name.split(".")) [owner, f] = [f, Object(f)[part]];
  // V8 inlines a bound function, and not one that is reached through call().
  return typeof f === "function" ? [{ name, f: f.bind(owner) }] : [];
}

// What the function prints goes to standard error, and it reads nothing. Node's own streams would make the pipes
// non-blocking, and an import of node:process opens them.
const nothing = Readable.from([]);
Object.defineProperty(process, "stdin", { get: () => nothing });
Object.defineProperty(process, "stdout", { get: () => process.stderr });
write(Buffer.from("everyfloat worker 1\n"));
const [target, ...names] = process.argv.slice(2);
const order = Object.fromEntries([...receive().payload.toString().matchAll(/^(\w+)=(.*)$/gm)].map((line) => [line[1], line[2]]));
const shared = hasMemory(order.memory);
const { library, roots } = await load(target).catch((error) =>
  quit("FAIL", String(error).replace(/^.*Cannot find module.*/, "$&; check the path, or install the package")));
const [found] = names.flatMap((name) => roots.flatMap((root) => find(root, name)));
if (!found) quit("LACK", `${target} has no function ${names.join(" or ")}; give its name after #`);
if (!roundsToNearest()) quit("FAIL", `after loading ${target} the CPU does not round to nearest, or flushes to zero`);
const info = {
  function: order.function, args: order.args, result: order.result, modes: "nearest", lanes: 1, batch: BATCH,
  memory: shared ? order.memory : "", library, symbol: found.name, arch: process.arch,
  version: `${path.parse(process.execPath).name} ${process.version}, V8 ${process.versions.v8}`,
  "note.0": order.result === "float32" ? `${target} computes in float64, which quiets a signalling NaN, and its result is rounded to float32` : "",
};
send("INFO", Buffer.from(Object.entries(info).map(([key, value]) => `${key}=${String(value).replaceAll("\n", " ")}\n`).join("")));

// V8 compiles these into the loops, since they are constants.
const { f } = found, args = order.args.split(","), arity = args.length, integers = order.result !== "float32";
const inputs = Buffer.alloc(12 * BATCH), bits = new Int32Array(inputs.buffer), x = new ARRAYS[args[0]](inputs.buffer);
const outputs = Buffer.alloc(4 * BATCH), out = new ARRAYS[order.result](outputs.buffer);

/** @type {(i: number, y: unknown) => void} */
const store = (i, y) => {
  if (typeof y !== "number") quit("ABRT", `it gave the type ${typeof y}, not number`);
  out[i] = y;
  if (integers && out[i] !== y) quit("ABRT", `it gave ${y}, which is no ${order.result}`);
};

/** @param {number} first @param {number} count @returns {void} */
function span(first, count) {
  for (let i = 0; i < count; i++) {
    bits[0] = (first + i) | 0;
    store(i, f(x[0]));
  }
}

/** @param {number} count @returns {void} */
function list(count) {
  for (let i = 0, at = 0; i < count; i++, at += arity) {
    store(i, arity === 1 ? f(x[at]) : arity === 2 ? f(x[at], x[at + 1]) : f(x[at], x[at + 1], x[at + 2]));
  }
}

for (;;) {
  const { tag, payload } = receive(), count = payload.readUInt32LE(4);
  payload.copy(inputs, 0, 16);
  try {
    if (tag === "SPAN") span(payload.readInt32LE(8), count);
    else list(count);
  } catch (error) {
    quit("ABRT", error);
  }
  if (!roundsToNearest()) quit("CTRL", "it no longer rounds to nearest, or it flushes to zero");
  if (shared) fs.writeSync(MEMORY, outputs, 0, 4 * count, 0);
  send("OUTS", outputs.subarray(0, shared ? 0 : 4 * count));
}

//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/session/settings"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
)

// magnitudes are those from 2^-64 to 1: enough that starting a runtime or a driver is a small part, as it is in a whole sweep.
var magnitudes = ranges.Span(0x1f800000, 0x3f800000).Union(ranges.Span(0x9f800000, 0xbf800000))

// noteBeside notes a sweep's cost beside a bare loop's. The target is 3 ns an input more, or 1.5 times, whichever is more.
func (f *figures) noteBeside(name string, inputs ranges.Set, loop, sweep cost) {
	bare, swept := loop.cpu*1e9/float64(inputs.Count()), sweep.cpu*1e9/float64(inputs.Count())
	f.note(name+": bare loop, ns an input", bare)
	f.note(name+": added, ns an input", swept-bare)
	f.note(name+": sweep ÷ target", swept/max(bare+3, 1.5*bare))
}

// Each loop calls FUNCTION on the inputs that its arguments give as pairs of bounds, and only stores the outputs.
const (
	numpyLoop = `import os, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
import numpy as np
steps, bits, out = np.arange(1 << 16, dtype="I"), np.empty(1 << 16, "I"), np.empty(1 << 16, "f")
for lo, hi in zip(map(int, sys.argv[1::2]), map(int, sys.argv[2::2])):
    for first in range(lo, hi, 1 << 16):
        n = min(1 << 16, hi - first)
        np.FUNCTION(np.add(steps[:n], np.uint32(first), out=bits[:n]).view("f"), out=out[:n])
`
	nodeLoop = `const bounds = process.argv.slice(2).map(Number);
const bits = new Int32Array(4096), x = new Float32Array(bits.buffer), out = new Float32Array(4096);
function block(first) {
  for (let i = 0; i < 4096; i++) bits[i] = (first + i) | 0;
  for (let i = 0; i < 4096; i++) out[i] = Math.FUNCTION(x[i]);
}
for (let k = 0; k < bounds.length; k += 2) for (let first = bounds[k]; first < bounds[k + 1]; first += 4096) block(first);
`
	javaLoop = `class Loop {
  static final float[] out = new float[4096];
  static void block(int first) {
    for (int i = 0; i < 4096; i++) out[i] = (float) StrictMath.FUNCTION(Float.intBitsToFloat(first + i));
  }
  public static void main(String[] bounds) {
    for (int k = 0; k < bounds.length; k += 2)
      for (long first = Long.parseLong(bounds[k]), hi = Long.parseLong(bounds[k + 1]); first < hi; first += 4096) block((int) first);
  }
}
`
)

// runtimes measures sweeps through the shipped workers, beside a loop in each runtime. PYTHON must have NumPy.
func (b *bench) runtimes() {
	inputs := thinned(magnitudes, *thin)
	var bounds []string
	for _, v := range inputs {
		bounds = append(bounds, fmt.Sprint(v.Lo), fmt.Sprint(v.Hi))
	}
	python, err := settings.List("").Words("PYTHON", "python3")
	if err != nil {
		b.err = err
	}
	var f figures
	for _, r := range []struct{ source, file, loop, asin string }{
		{"python:numpy", "loop.py", numpyLoop, "arcsin"},
		{"js:Math", "loop.js", nodeLoop, "asin"},
		{"java:java.lang.StrictMath", "Loop.java", javaLoop, "asin"},
	} {
		b.measure(b.command, "eval", "sinf", "1", "--impl", r.source) // the first use fills the cache
		for _, name := range []string{"asin", "exp", "sin", "log"} {
			path := filepath.Join(b.folder, r.file)
			if b.err == nil {
				b.err = os.WriteFile(path, []byte(strings.Replace(r.loop, "FUNCTION", strings.Replace(name, "asin", r.asin, 1), 1)), 0o666)
			}
			argv := map[string][]string{
				"loop.py": slices.Concat(python, []string{path}), "loop.js": {"node", path}, "Loop.java": {"java", "-cp", b.folder, "Loop"},
			}[r.file]
			if r.file == "Loop.java" {
				b.measure("javac", path)
			}
			for range *rounds {
				costs := b.together(
					command(inputs, "sweep", name+"f", "--impl", r.source, "--mode", "nearest", "--jobs", "1"),
					func(b *bench) cost { return b.measure(slices.Concat(argv, bounds)...) })
				f.noteBeside(fmt.Sprintf("%s, %sf", r.source, name), inputs, costs[1], costs[0])
			}
		}
	}
	b.print(fmt.Sprintf("CPU of a sweep and of a bare loop, on %s inputs", words.Count(inputs.Count())), f)
}

//go:build linux

package main

import (
	_ "embed"
	"fmt"

	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
)

//go:embed opencl.c
var openCLSource string

// openCL measures sweeps on the first OpenCL device, beside a loop that only launches a kernel and reads back. The target
// is 3 ns an input more than the loop, or 1.5 times it, whichever is more.
func (b *bench) openCL() {
	// These are the magnitudes from 2^-64 to 1: enough that starting a driver, some tenths of a second, is a small part.
	magnitudes := ranges.Span(0x1f800000, 0x3f800000).Union(ranges.Span(0x9f800000, 0xbf800000))
	inputs, program := thinned(magnitudes, *thin), b.compile("opencl", openCLSource, "-l:libOpenCL.so.1")
	perInput := func(c cost) float64 { return c.cpu * 1e9 / float64(inputs.Count()) }
	var f figures
	for _, name := range []string{"asin", "exp", "sqrt"} {
		kernel := fmt.Sprintf(`__kernel void k(__global uint *out, uint first, float y, float z) {
			out[get_global_id(0)] = as_uint(%s(as_float(first + (uint)get_global_id(0))));
		}`, name)
		argv := []string{program, kernel, "", "1", ""}
		for _, v := range inputs {
			argv = append(argv, v.String())
		}
		loop := func(b *bench) cost { return b.measure(argv...) }
		sweep := command(inputs, "sweep", name, "--impl", "opencl:", "--profile", "opencl", "--jobs", "1")
		b.measure(append(argv[:5:5], "0:100000")...) // these fill the driver's cache, so that no round compiles
		b.measure(b.command, "eval", name, "1", "--impl", "opencl:")
		for range *rounds {
			costs := b.together(loop, sweep)
			bare, swept := perInput(costs[0]), perInput(costs[1])
			f.note(name+": bare loop, ns an input", bare)
			f.note(name+": sweep, ns an input", swept)
			f.note(name+": sweep ÷ target", swept/max(bare+3, 1.5*bare))
		}
	}
	b.print(fmt.Sprintf("OpenCL, %s inputs, nearest", words.Count(inputs.Count())), f)
}

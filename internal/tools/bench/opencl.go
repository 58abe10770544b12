//go:build linux

package main

import (
	_ "embed"
	"fmt"

	"everyfloat.example/everyfloat/internal/text/words"
)

//go:embed opencl.c
var openCLSource string

// openCL measures sweeps on the first OpenCL device, beside a loop that only launches a kernel and reads back.
func (b *bench) openCL() {
	inputs, program := thinned(magnitudes, *thin), b.compile("opencl", openCLSource, "-l:libOpenCL.so.1")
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
			f.noteBeside(name, inputs, costs[0], costs[1])
		}
	}
	b.print(fmt.Sprintf("OpenCL, %s inputs, nearest", words.Count(inputs.Count())), f)
}

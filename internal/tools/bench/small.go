//go:build linux

package main

import (
	_ "embed"
	"fmt"
	"os/exec"
	"runtime"

	"everyfloat.example/everyfloat/suites"
)

//go:embed small.c
var smallSource string

// small measures the 16-bit formats.
func (b *bench) small() {
	var all figures
	inLibrary, others := b.oneArgument(suites.Float16)
	for range *rounds {
		costs := b.together(command(someTasks(*thin), "sweep", "asinf", "--impl", "libm", "--mode", "nearest", "--jobs", "1"),
			command(nil, inLibrary...), command(nil, others...))
		whole := costs[0].cpu * float64(1<<32) / float64(someTasks(*thin).Count())
		all.note("CPU seconds", costs[1].cpu+costs[2].cpu)
		all.note("÷ a nearest sweep of asinf", (costs[1].cpu+costs[2].cpu)/whole)
	}
	b.print("every float16 function of one argument", all)

	bare := b.compile("small", smallSource, "-DBARE", "-frounding-math", "-lm", "-ldl")
	build := func(name string, options ...string) string {
		return b.compile(name, smallSource, append(options, "-shared", "-fPIC", "-frounding-math", "-lm")...)
	}
	plain := build("plain.so")
	hardware := plain
	if runtime.GOARCH == "amd64" {
		hardware = build("hardware.so", "-mf16c")
	}
	fmt.Printf("\n%-38s %14s %14s\n", "candidate", "bare ns a call", "sweep ÷ bare")
	for _, c := range []struct {
		about, library, function string
		arguments, modes         int
	}{
		{"by the CPU", hardware, "f32_to_f16", 1, 1}, {"by the CPU", hardware, "f32_to_f16", 1, 4},
		{"by libgcc", plain, "f32_to_f16", 1, 1}, {"by integers", plain, "f32_to_bf16", 1, 1},
		{"by powf", hardware, "powf16", 2, 1}, {"by powf", hardware, "powf16", 2, 4},
	} {
		inputs := someTasks(*thin)
		argv := []string{bare, c.library, c.function, fmt.Sprint(c.arguments), fmt.Sprint(c.modes)}
		for _, v := range inputs {
			argv = append(argv, v.String())
		}
		sweep, modes := []string{"sweep", c.function, "--impl", "lib:" + c.library, "--jobs", "1"}, "four modes"
		if c.modes == 1 {
			sweep, modes = append(sweep, "--mode", "nearest"), "nearest"
		}
		var times, ratios []float64
		for range *rounds {
			costs := b.together(func(b *bench) cost { return b.measure(argv...) }, command(inputs, sweep...))
			times, ratios = append(times, costs[0].cpu*1e9/float64(inputs.Count())/float64(c.modes)), append(ratios, costs[1].cpu/costs[0].cpu)
		}
		if b.err != nil {
			return
		}
		fmt.Printf("%-38s %14.2f %14.2f\n", c.function+" "+c.about+", "+modes, median(times), median(ratios))
	}
}

// oneArgument returns the sweeps of a format's functions of one argument. The oracle stands in for those that the C library lacks.
func (b *bench) oneArgument(t suites.Type) (inLibrary, others []string) {
	inLibrary, others = []string{"sweep", "--impl", "float32:libm"}, []string{"sweep", "--impl", "exact"}
	for _, s := range suites.AllIn(t) {
		switch spec := s.Spec(); {
		case spec.Size != 1<<16 || spec.Part > 0 || spec.Result == suites.Float32:
		case exec.Command(b.command, "sweep", spec.CName(), "--impl", "float32:libm", "--range", "0:1").Run() == nil:
			inLibrary = append(inLibrary, spec.CName())
		default:
			others = append(others, spec.CName())
		}
	}
	return inLibrary, others
}

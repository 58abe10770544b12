//go:build linux

package main

import (
	_ "embed"
	"fmt"
	"os/exec"
	"runtime"
	"strings"

	"everyfloat.example/everyfloat/internal/tools/testkit"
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
	options := []string{"-O2", "-frounding-math"}
	if runtime.GOARCH == "amd64" {
		options = append(options, "-mf16c")
	}
	hardware := b.compile("hardware.so", smallSource, append(options, "-shared", "-fPIC", "-lm")...)
	compiled := "CFLAGS='" + strings.Join(options, " ") + "' compile:" + hardware + ".c"
	fmt.Printf("\n%-42s %14s %14s\n", "candidate", "bare ns a call", "sweep ÷ bare")
	for _, c := range []struct {
		function, about, library, source string
		arguments, modes                 int
	}{
		{"f32_to_f16", "by the CPU", hardware, "lib:" + hardware, 1, 1},
		{"f32_to_f16", "by the CPU", hardware, "lib:" + hardware, 1, 4},
		{"f32_to_f16", "through compile:", hardware, compiled, 1, 1},
		{"f32_to_bf16", "by integers", hardware, "lib:" + hardware + "#/bits", 1, 1},
		{"powf16", "by powf", hardware, "lib:" + hardware, 2, 1},
		{"powf16", "by powf", hardware, "lib:" + hardware, 2, 4},
		{"powf16", "through compile:", hardware, compiled, 2, 1},
	} {
		inputs := someTasks(*thin)
		argv := []string{bare, c.library, c.function, fmt.Sprint(c.arguments), fmt.Sprint(c.modes)}
		for _, v := range inputs {
			argv = append(argv, v.String())
		}
		sweep, modes := []string{"sweep", c.function, "--impl", c.source, "--jobs", "1"}, "four modes"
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
		fmt.Printf("%-42s %14.2f %14.2f\n", c.function+" "+c.about+", "+modes, median(times), median(ratios))
	}
}

// oneArgument returns the sweeps of a format's functions of one argument. The oracle stands in for those that the C library lacks.
func (b *bench) oneArgument(t suites.Type) (inLibrary, others []string) {
	inLibrary, others = []string{"sweep", "--impl", "float32:libm"}, []string{"sweep", "--impl", "exact"}
	for _, s := range testkit.SuitesIn(t) {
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

//go:build linux

package main

import (
	_ "embed"
	"fmt"
)

//go:embed fixed.c
var fixedSource string

// fixed measures functions of two arguments over every value of the first.
func (b *bench) fixed() {
	baseline := b.compile("fixed", fixedSource, "-frounding-math", "-lm", "-ldl")
	inputs := someTasks(*thin)
	fmt.Printf("%-16s %14s %14s\n", "function", "bare ns a call", "sweep ÷ bare")
	for _, c := range []struct{ function, name, value string }{
		{"powf", "y", "2.4"}, {"powf", "y", "0.5"}, {"powf", "y", "-1"}, {"atan2f", "x", "2.4"}, {"hypotf", "y", "2.4"},
	} {
		argv := []string{baseline, c.function, c.value}
		for _, v := range inputs {
			argv = append(argv, v.String())
		}
		held := c.name + "=" + c.value
		var times, ratios []float64
		for range *rounds {
			costs := b.together(func(b *bench) cost { return b.measure(argv...) },
				command(inputs, "sweep", c.function, "--fix", held, "--impl", "libm", "--jobs", "1"))
			bare, sweep := costs[0], costs[1]
			times, ratios = append(times, bare.cpu*1e9/float64(4*inputs.Count())), append(ratios, sweep.cpu/bare.cpu)
		}
		if b.err != nil {
			return
		}
		fmt.Printf("%-16s %14.2f %14.2f\n", c.function+" "+held, median(times), median(ratios))
	}
}

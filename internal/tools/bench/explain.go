//go:build linux

package main

import (
	"path/filepath"

	"everyfloat.example/everyfloat/ranges"
)

// With -thin, explain runs only core's last binade, whole, since it needs long runs of neighbours.
func (b *bench) explain() {
	inputs := core
	if *thin > 1 {
		inputs = ranges.Span(0x3f000000, 0x3f800000)
	}
	var f figures
	for _, modes := range []string{"all", "nearest"} {
		run := func(args ...string) func(*bench) cost {
			return command(inputs, append(args, "asinf", "--impl", "libm", "--mode", modes, "--jobs", "1")...)
		}
		for range *rounds {
			costs := b.together(run("plot", "-o", filepath.Join(b.folder, "plot.png")), run("sweep"), run("explain"))
			plotted, swept, explained := costs[0], costs[1], costs[2]
			f.note("mode "+modes+": plot ÷ sweep", plotted.cpu/swept.cpu)
			f.note("mode "+modes+": plot, peak MiB", plotted.peak)
			f.note("mode "+modes+": explain ÷ sweep", explained.cpu/swept.cpu)
			f.note("mode "+modes+": explain, peak MiB", explained.peak)
		}
	}
	b.print("libm's asinf on "+inputs.String(), f)
}

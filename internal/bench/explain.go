//go:build linux

package main

import (
	"fmt"
	"path/filepath"

	"everyfloat.example/everyfloat/internal/words"
	"everyfloat.example/everyfloat/ranges"
)

// explain takes no notice of -thin, since explain needs long runs of neighbours.
func (b *bench) explain() {
	core := ranges.Span(0x38800000, 0x3f800000)
	rows := [][]string{{"libm's asinf on core, medians", "sweep, CPU s", "plot ÷ sweep", "plot, MiB", "explain ÷ sweep", "explain, MiB"}}
	for _, modes := range []string{"all", "nearest"} {
		run := func(args ...string) cost {
			return b.everyfloat(core, append(args, "asinf", "--impl", "libm", "--mode", modes, "--jobs", "2")...)
		}
		var figures [5][]float64
		for range *rounds {
			plotted, swept, explained := run("plot", "-o", filepath.Join(b.folder, "plot.png")), run("sweep"), run("explain")
			for i, figure := range []float64{swept.cpu, plotted.cpu / swept.cpu, plotted.peak, explained.cpu / swept.cpu, explained.peak} {
				figures[i] = append(figures[i], figure)
			}
		}
		row := []string{"mode " + modes}
		for _, all := range figures {
			row = append(row, fmt.Sprintf("%.2f", median(all)))
		}
		rows = append(rows, row)
	}
	if b.err == nil {
		fmt.Print(words.Table(rows))
	}
}

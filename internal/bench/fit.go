//go:build linux

package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"everyfloat.example/everyfloat/internal/words"
	"everyfloat.example/everyfloat/ranges"
)

// fit measures the recovery of the C library's asinf from a recording, in sweeps of the same inputs.
func (b *bench) fit() {
	inputs, recording := ranges.Span(0x38800000, 0x3f000000), filepath.Join(b.folder, "nearest.efr")
	model := filepath.Join(b.folder, "recovered.toml")
	b.everyfloat(inputs, "record", "asinf", "--impl", "libm", "--mode", "nearest", "-o", recording)
	var sweeps, recoveries, ratios []float64
	for range *rounds {
		sweep := b.everyfloat(inputs, "sweep", "asinf", "--impl", "libm", "--mode", "nearest")
		recovery := b.everyfloat(inputs, "fit", "asinf", "--match", "file:"+recording, "-o", model)
		sweeps, recoveries, ratios = append(sweeps, sweep.cpu), append(recoveries, recovery.cpu), append(ratios, recovery.cpu/sweep.cpu)
	}
	// A search that gave up would be no measure, and measure lets everyfloat itself exit with 1.
	b.measure("env", b.command, "sweep", "asinf", "--impl", "model:"+model, "--ref", "libm", "--mode", "nearest", "--range", inputs.String())
	if b.err != nil {
		return
	}
	row := func(name string, all []float64) []string {
		return []string{name, fmt.Sprintf("%.2f", median(all)), fmt.Sprintf("%.2f", slices.Min(all)), fmt.Sprintf("%.2f", slices.Max(all))}
	}
	fmt.Print(words.Table([][]string{
		{fmt.Sprintf("libm's asinf on %v, in nearest", inputs), "median", "least", "most"},
		row("sweep against exact, CPU seconds", sweeps),
		row("recovery from a recording, CPU seconds", recoveries),
		row("recovery ÷ sweep", ratios),
	}))
}

//go:build linux

package main

import (
	"fmt"
	"path/filepath"

	"everyfloat.example/everyfloat/ranges"
)

// fit measures the recovery of the C library's asinf from a recording, in sweeps of the same inputs.
func (b *bench) fit() {
	inputs, recording := ranges.Span(0x38800000, 0x3f000000), filepath.Join(b.folder, "nearest.efr")
	model := filepath.Join(b.folder, "recovered.toml")
	b.everyfloat(inputs, "record", "asinf", "--impl", "libm", "--mode", "nearest", "-o", recording)
	var f figures
	for range *rounds {
		sweep := b.everyfloat(inputs, "sweep", "asinf", "--impl", "libm", "--mode", "nearest")
		recovery := b.everyfloat(inputs, "fit", "asinf", "--match", "file:"+recording, "-o", model)
		f.note("sweep against exact, CPU seconds", sweep.cpu)
		f.note("recovery from a recording, CPU seconds", recovery.cpu)
		f.note("recovery ÷ sweep", recovery.cpu/sweep.cpu)
	}
	// A search that gave up would be no measure, and measure lets everyfloat itself exit with 1.
	b.measure("env", b.command, "sweep", "asinf", "--impl", "model:"+model, "--ref", "libm", "--mode", "nearest", "--range", inputs.String())
	b.print(fmt.Sprintf("libm's asinf on %v, in nearest", inputs), f)
}

//go:build linux

package main

import (
	"fmt"
	"path/filepath"

	"everyfloat.example/everyfloat/internal/text/words"
)

// mpfrThin keeps the MPFR check to seconds. Its time is scaled up by the count of inputs.
const mpfrThin = 512

func (b *bench) asinf() {
	inputs, few := thinned(core, *thin), thinned(core, max(*thin, mpfrThin))
	recording, digests := filepath.Join(b.folder, "full.efr"), filepath.Join(b.folder, "digests.efr")
	recordCost := b.everyfloat(inputs, "record", "asinf", "--impl", "libm", "--jobs", "2", "-o", recording)
	b.everyfloat(inputs, "record", "asinf", "--impl", "libm", "--digest-only", "-o", digests)
	sweep := func(jobs, reference string) func(*bench) cost {
		return command(inputs, "sweep", "asinf", "--impl", "libm", "--ref", reference, "--jobs", jobs)
	}
	mpfr := func(b *bench) cost { return b.base("mpfr", "asinf", 1, few) }
	var f figures
	for range *rounds {
		for _, reference := range [][2]string{{"exact", "exact"}, {"a recording", "file:" + recording}, {"digests", "file:" + digests}} {
			costs := b.together(bareLoop("asinf", inputs), sweep("1", reference[1]))
			f.note("bare loop, ns a call", costs[0].cpu*1e9/float64(4*inputs.Count()))
			f.note("sweep against "+reference[0]+" ÷ bare loop", costs[1].cpu/costs[0].cpu)
		}
		costs := b.together(mpfr, sweep("1", "exact"))
		f.note("MPFR check ÷ sweep against exact", costs[0].cpu*float64(inputs.Count())/float64(few.Count())/costs[1].cpu)
		bareSpeedUp := b.base("all", "asinf", 1, inputs).wall / b.base("all", "asinf", 2, inputs).wall
		f.note("speed-up on two cores ÷ bare loop's", sweep("1", "exact")(b).wall/sweep("2", "exact")(b).wall/bareSpeedUp)
	}
	// acosf is wrong as an asinf on nearly every input, by every distance.
	wrong := b.everyfloat(inputs, "sweep", "asinf", "--impl", "lib:libm.so.6#acosf", "--ref", "file:"+recording, "--jobs", "2")
	f.note("peak MiB, two jobs, all inputs mismatching", wrong.peak)
	f.note("peak MiB, two jobs, recording", recordCost.peak)
	b.print(fmt.Sprintf("libm's asinf, %s inputs of core, four modes", words.Count(inputs.Count())), f)
}

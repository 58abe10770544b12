//go:build linux

package main

import (
	"fmt"
	"path/filepath"

	"everyfloat.example/everyfloat/internal/words"
	"everyfloat.example/everyfloat/ranges"
)

// mpfrThin keeps the MPFR check to seconds. Its time is scaled up by the count of inputs.
const mpfrThin = 512

func (b *bench) asinf() {
	core := ranges.Span(0x38800000, 0x3f800000)
	inputs, few := thinned(core, *thin), thinned(core, max(*thin, mpfrThin))
	recording, digests := filepath.Join(b.folder, "full.efr"), filepath.Join(b.folder, "digests.efr")
	recordCost := b.everyfloat(inputs, "record", "asinf", "--impl", "libm", "--jobs", "2", "-o", recording)
	b.everyfloat(inputs, "record", "asinf", "--impl", "libm", "--digest-only", "-o", digests)
	sweep := func(jobs, reference string) cost {
		return b.everyfloat(inputs, "sweep", "asinf", "--impl", "libm", "--ref", reference, "--jobs", jobs)
	}
	var f figures
	// Each sweep is measured next to a bare loop, since a shared machine's speed drifts.
	for range *rounds {
		bare, exact := b.base("bare", "asinf", 1, inputs), sweep("1", "exact")
		f.note("bare loop, ns a call", bare.cpu*1e9/float64(4*inputs.Count()))
		f.note("sweep against exact ÷ bare loop", exact.cpu/bare.cpu)
		checked := b.base("mpfr", "asinf", 1, few).cpu * float64(inputs.Count()) / float64(few.Count())
		f.note("MPFR check ÷ sweep against exact", checked/exact.cpu)
		bareTwo, exactTwo := b.base("bare", "asinf", 2, inputs), sweep("2", "exact")
		f.note("speed-up on two cores ÷ bare loop's", (exact.wall/exactTwo.wall)/(bare.wall/bareTwo.wall))
		replayed, bare, hashed := sweep("1", "file:"+recording), b.base("bare", "asinf", 1, inputs), sweep("1", "file:"+digests)
		f.note("sweep against a recording ÷ bare loop", replayed.cpu/bare.cpu)
		f.note("sweep against digests ÷ bare loop", hashed.cpu/bare.cpu)
	}
	// acosf is wrong as an asinf on nearly every input, by every distance.
	wrong := b.everyfloat(inputs, "sweep", "asinf", "--impl", "lib:libm.so.6#acosf", "--ref", "file:"+recording, "--jobs", "2")
	f.note("peak MiB, two jobs, all inputs mismatching", wrong.peak)
	f.note("peak MiB, two jobs, recording", recordCost.peak)
	b.print(fmt.Sprintf("libm's asinf, %s inputs of core, four modes", words.Count(inputs.Count())), f)
}

package source

import (
	"fmt"
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/suites"
)

// Truncation returns a conversion for [suites.FromFloat64] that drops the low bits, whatever mode the CPU is in, as the
// Wii Virtual Console's N64 emulator does.
func Truncation() Source {
	return goFunc{name: "truncate", traits: session.Traits{Named: true, Narrow: kernel.Truncate}, pick: func(s *suites.Suite) (any, error) {
		if !narrows(s) {
			return nil, fmt.Errorf("%w: truncate has only %s, not %s", session.ErrLacks, suites.FromFloat64.Name(), s.Name())
		}
		return loop(func(b *block.Block, out []uint32) { kernel.TruncateAll(out, b.Args) }), nil
	}}
}

func narrows(s *suites.Suite) bool { return s.Name() == suites.FromFloat64.Name() && !s.Spec().Own }

// narrowOnCPU is the CPU's own conversion. A call for each input would cost four times the instruction.
func narrowOnCPU(b *block.Block, out []uint32) {
	args := b.Args[:len(out)]
	for i := range out {
		out[i] = math.Float32bits(float32(math.Float64frombits(args[i][0])))
	}
}

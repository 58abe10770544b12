package judge

import (
	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// Fill gives a source's outputs for a prepared block.
type Fill func(b *block.Block, modes []ranges.Mode, out *block.Outputs) error

// Expected is the reference's outputs for a block. Where its directed results follow from the true value, they are not
// asked for, and are worked out only if a check needs them: a good candidate's block is settled without.
type Expected struct {
	out         *block.Outputs
	directs     bool
	ignoresMode bool
	pending     [4]bool // the modes that out lacks
	uniform     bool    // the block has no true values, or the same one throughout
}

// NewExpected returns a holder that fills out from a plan's reference.
func NewExpected(out *block.Outputs, plan results.Plan, reference session.Info) *Expected {
	return &Expected{out: out, directs: reference.Directs, ignoresMode: ignoresMode(plan)}
}

var onlyNearest = []ranges.Mode{ranges.Nearest}

// Load asks the reference for a prepared block.
func (e *Expected) Load(fill Fill, b *block.Block, modes []ranges.Mode) error {
	if e.directs || e.ignoresMode {
		modes = onlyNearest
	}
	if err := fill(b, modes, e.out); err != nil {
		return err
	}
	for m := 0; e.ignoresMode && m < len(e.out.Bits); m++ {
		copy(e.out.Bits[m], e.out.Bits[ranges.Nearest])
	}
	e.pending = [4]bool{ranges.Zero: e.directs, ranges.Up: e.directs, ranges.Down: e.directs}
	e.uniform = !e.out.HasResidual || kernel.Uniform(e.out.Residual) && kernel.Uniform(e.out.Bits[ranges.Nearest])
	return nil
}

// Bits returns the reference's results in a mode.
func (e *Expected) Bits(m ranges.Mode) []uint32 {
	if e.pending[m] {
		kernel.Direct(e.out.Bits[m], e.out.Bits[ranges.Nearest], e.out.Residual, m)
		e.pending[m] = false
	}
	return e.out.Bits[m]
}

// at returns what the reference says of the i'th input, without working out the others.
func (e *Expected) at(m ranges.Mode, i int) Truth {
	if e.pending[m] {
		kernel.Direct(e.out.Bits[m][i:i+1], e.out.Bits[ranges.Nearest][i:], e.out.Residual[i:], m)
	}
	return TruthAt(e.out, m, i)
}

// TruthAt returns what a reference's outputs say of the i'th input.
func TruthAt(reference *block.Outputs, m ranges.Mode, i int) Truth {
	if !reference.HasResidual {
		return Truth{Want: reference.Bits[m][i]}
	}
	return Truth{reference.Bits[m][i], true, reference.Bits[ranges.Nearest][i], reference.Residual[i]}
}

// isUniform reports whether the reference says the same of every input.
func (e *Expected) isUniform(m ranges.Mode) bool {
	return e.uniform && (e.pending[m] || kernel.Uniform(e.out.Bits[m]))
}

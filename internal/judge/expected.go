package judge

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/judge/estimate"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// Fill gives a source's outputs for a prepared block.
type Fill func(b *block.Block, modes []ranges.Mode, out *block.Outputs) error

// Expected is the reference's outputs for a block. Where they follow from the true value, or that from a polynomial, they
// are worked out only if a check needs them: most blocks are settled without.
type Expected struct {
	out         *block.Outputs
	suite       *suites.Suite
	format      *number.Format // of the results
	oracle      *oracle.Unary  // set if the reference is that alone
	path        estimate.Path
	estimated   bool // path holds for the block
	deferred    bool // out lacks even the true values
	first       uint32
	run         block.Block
	directs     bool
	ignoresMode bool
	pending     [4]bool // the modes that out lacks
	uniform     bool    // the block has no true values, or the same one throughout
	binade      uint32  // of the nearest results, once it is known
}

// NewExpected returns a holder that fills out from a plan's reference.
func NewExpected(suite *suites.Suite, out *block.Outputs, plan results.Plan, reference session.Info) *Expected {
	e := &Expected{out: out, suite: suite, format: number.Of(suite.Spec().Result), directs: reference.Directs, ignoresMode: ignoresMode(plan)}
	if e.directs && reference.Exact && !plan.Environment.DenormalsAreZero && kernel.DeviateIsQuick {
		e.oracle = suite.Unary()
	}
	return e
}

var onlyNearest = []ranges.Mode{ranges.Nearest}

// Load asks the reference for a prepared block.
func (e *Expected) Load(fill Fill, b *block.Block, modes []ranges.Mode) error {
	if e.estimated = e.oracle != nil && b.Args == nil && e.path.Follow(e.oracle, uint32(b.First), b.N); e.estimated {
		e.putOff(uint32(b.First), b.N)
		return nil
	}
	e.deferred, e.binade, e.pending = false, unknownBinade, [4]bool{ranges.Zero: e.directs, ranges.Up: e.directs, ranges.Down: e.directs}
	if e.directs || e.ignoresMode {
		modes = onlyNearest
	}
	if err := fill(b, modes, e.out); err != nil {
		return err
	}
	for m := 0; e.ignoresMode && m < len(e.out.Bits); m++ {
		if copy(e.out.Bits[m], e.out.Bits[ranges.Nearest]); e.out.Upper != nil {
			copy(e.out.Upper.Bits[m], e.out.Upper.Bits[ranges.Nearest])
		}
	}
	e.uniform = !e.out.HasResidual || e.out.Upper == nil && kernel.Uniform(e.out.Residual) && kernel.Uniform(e.out.Bits[ranges.Nearest])
	return nil
}

// putOff leaves the true values of n inputs to be asked of the oracle when they are needed.
func (e *Expected) putOff(first uint32, n int) {
	e.out.Reset(n)
	e.first, e.deferred, e.uniform, e.out.HasResidual = first, true, false, true
	e.pending = [4]bool{ranges.Zero: true, ranges.Up: true, ranges.Down: true}
}

// outputs returns the reference's buffers, with all but the pending modes filled.
func (e *Expected) outputs() *block.Outputs {
	if e.deferred {
		e.run = block.Block{First: uint64(e.first), N: len(e.out.Residual)}
		sealed.Of(e.suite).Truth(&e.run, onlyNearest, e.out)
		e.deferred = false
	}
	return e.out
}

// Bits returns the reference's results in a mode.
func (e *Expected) Bits(m ranges.Mode) []uint32 {
	out := e.outputs()
	if e.pending[m] {
		kernel.Direct(e.format, out.Bits[m], out.Bits[ranges.Nearest], out.Residual, m)
		if u := out.Upper; u != nil {
			kernel.Direct(e.format, u.Bits[m], u.Bits[ranges.Nearest], u.Residual, m)
		}
		e.pending[m] = false
	}
	return out.Bits[m]
}

// at returns what the reference says of the i'th input, without working out the others.
func (e *Expected) at(m ranges.Mode, i int) (t Truth) {
	e.read(&t, m, i)
	return t
}

// read is [Expected.at] in place, for [Rules.decide].
func (e *Expected) read(t *Truth, m ranges.Mode, i int) {
	out := e.outputs()
	if out.Upper != nil {
		e.Bits(m)
	} else if e.pending[m] {
		kernel.Direct(e.format, out.Bits[m][i:i+1], out.Bits[ranges.Nearest][i:], out.Residual[i:], m)
	}
	t.read(out, m, i)
}

// resultAt returns the reference's result for the i'th input. Unlike a true value, that is worth asking for alone.
func (e *Expected) resultAt(m ranges.Mode, i int) uint32 {
	if e.deferred {
		return math.Float32bits(e.oracle.Round(math.Float32frombits(e.first+uint32(i)), m))
	}
	return e.at(m, i).Want
}

// TruthAt returns what a reference's outputs say of the i'th input.
func TruthAt(reference *block.Outputs, m ranges.Mode, i int) (t Truth) {
	t.read(reference, m, i)
	return t
}

func (t *Truth) read(reference *block.Outputs, m ranges.Mode, i int) {
	*t = Truth{}
	if t.Want = reference.Bits[m][i]; !reference.HasResidual {
		return
	}
	t.Measured, t.Nearest, t.Residual = true, reference.Bits[ranges.Nearest][i], reference.Residual[i]
	if reference.Upper != nil {
		if upper := TruthAt(reference.Upper, m, i); upper != *t {
			t.Upper = &upper
		}
	}
}

// isUniform reports whether the reference says the same of every input.
func (e *Expected) isUniform(m ranges.Mode) bool {
	return e.uniform && (e.pending[m] || kernel.Uniform(e.out.Bits[m]))
}

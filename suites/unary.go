package suites

import (
	"math/big"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
)

// unary completes and registers the suite of a function from float32 to float32.
func unary(name string, f *oracle.Unary, s *Suite) *Suite {
	s.spec = bitsSpec(name, Float32, Float32)
	if s.hard == nil {
		s.hard = func() []uint64 { return hardInputs(name, s.symmetry) }
	}
	s.setOracle(f)
	return register(s)
}

func (s *Suite) setOracle(f *oracle.Unary) {
	s.oracle = f
	s.value = func(args block.Args, prec uint) *big.Float { return f.Value(Float32.Value(args[0]), prec) }
	sealed.Of(s).Truth = func(b *block.Block, modes []ranges.Mode, out *block.Outputs) {
		nearest := out.Bits[ranges.Nearest]
		if b.Args == nil {
			f.Fill(uint32(b.First), nearest, out.Residual)
		}
		for i := range b.Args {
			f.Fill(uint32(b.Args[i][0]), nearest[i:i+1], out.Residual[i:i+1])
		}
		roundEachWay(number.Float32, modes, out)
	}
	if enclose := sealed.Of(f).Enclose; enclose != nil {
		sealed.Of(s).Truth = func(b *block.Block, modes []ranges.Mode, out *block.Outputs) {
			enclose(b, out)
			if roundEachWay(number.Float32, modes, out); out.Upper != nil {
				roundEachWay(number.Float32, modes, out.Upper)
			}
		}
	}
	sealed.Of(s).Directs = true
}

// roundEachWay derives the directed results from the nearest ones and their residuals.
func roundEachWay(f *number.Format, modes []ranges.Mode, out *block.Outputs) {
	out.HasResidual = true
	for _, m := range modes {
		if m != ranges.Nearest {
			kernel.Direct(f, out.Bits[m], out.Bits[ranges.Nearest], out.Residual, m)
		}
	}
}

// narrowed is the usual way to get a float32 function from Go's math package.
func narrowed(f func(float64) float64) func(float32) float32 {
	return func(x float32) float32 { return float32(f(float64(x))) }
}

// Bit patterns at which ranges often end.
const (
	one      = 0x3f800000
	infinity = number.Infinity
)

// positive returns the bit patterns from lo up to hi, with hi left out.
func positive(lo, hi uint64) ranges.Set { return ranges.Span(lo, hi) }

// negative returns the same magnitudes with the sign bit set.
func negative(lo, hi uint64) ranges.Set { return ranges.Span(number.SignBit+lo, number.SignBit+hi) }

func eitherSign(lo, hi uint64) ranges.Set { return positive(lo, hi).Union(negative(lo, hi)) }

var nanRange = ranges.Range{Name: "nan", About: "NaN, quiet or signalling", Set: eitherSign(infinity+1, number.SignBit)}

package oracle

import (
	"math"

	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
)

// method fills a run of finite inputs, none zero, of one sign and binade.
type method func(f *Unary, r run)

// signs says on which sides of zero a stretch lies.
type signs uint8

const (
	positive signs = 1 << iota
	negative
	either = positive | negative
)

// stretch is the inputs of some sign with from <= |x| < to, and the method for them. Zeros and infinities are in none.
type stretch struct {
	signs    signs
	from, to float32
	method   method
}

var (
	inf = math.Inf(1)
	nan = math.NaN()
	// onward is the end of a stretch that has none.
	onward = float32(inf)
)

// pastOne is the float32 after 1.
const pastOne = 1 + 0x1p-23

// methodAt returns the method for an input, and for how many patterns from there on it holds. It is nil where a polynomial
// follows the formula.
func (f *Unary) methodAt(input uint32) (m method, count uint32) {
	size := input &^ number.SignBit
	switch {
	case size == 0 || size == number.Infinity:
		return fillPoints, 1
	case size > number.Infinity:
		return undefined, number.SignBit - size
	case f.written != nil:
		return f.pieceAt(input).method, 1<<pieceBits - input%(1<<pieceBits)
	}
	end := uint32(number.Infinity)
	for _, s := range f.stretches {
		from, to := math.Float32bits(s.from), math.Float32bits(s.to)
		switch {
		case s.signs&(positive<<(input>>31)) == 0:
		case size < from:
			end = min(end, from)
		case size < to:
			return s.method, to - size
		}
	}
	return nil, end - size
}

// side says where the true magnitude is, beside the float32 that a stretch gives. Unless the result has overflowed, a
// stretch may claim a side only where the two are within 2^-23 ULP, as they are if they differ by 2^-47 of either. It
// should reach to where they differ by 2^-49, or the polynomials beyond it will decide nothing.
type side float32

const (
	exactly   side = 0
	justBelow side = -leastResidual
	justAbove side = leastResidual
)

// constant is for inputs that all give y.
func constant(y float64, s side) method {
	same := result{exactResult(y).nearest, float32(s)}
	return func(_ *Unary, r run) { r.setAll(same) }
}

// signed is for inputs that all give y with their own sign.
func signed(y float64, s side) method {
	size := exactResult(y).nearest
	return func(_ *Unary, r run) { r.setAll(result{size | r.first&number.SignBit, float32(s)}) }
}

// identity is for inputs that give themselves.
func identity(s side) method {
	return func(_ *Unary, r run) { kernel.Ramp(r.nearest, r.residual, r.first, 1, float32(s)) }
}

var (
	undefined = constant(nan, exactly)
	overflow  = constant(inf, justBelow)
	underflow = constant(0, justAbove) // for results under 2^-172
)

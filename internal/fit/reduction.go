package fit

import (
	"math"
	"math/big"
	"slices"
	"sync"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// reduction takes x to the small argument of a kernel, and the kernel's value back to y, in float32.
type reduction struct {
	formula string
	inputs  [2]float32 // the ends of the interval on which it makes sense
	// terms is [Form.Terms]. Only the forms of a [Region] need it.
	terms func(x float64) (lead, factor, t float64)
	// write adds the steps, and returns the expression for y.
	write   func(s *script, x string) string
	wide    bool // it can be written with every step in float64
	negates bool // it can be written with Order.Negated
}

func reduced(name string, r reduction) Form { return Form{Name: name, reduction: &r} }

// Inputs returns where f makes sense.
func (f Form) Inputs() ranges.Set {
	if f.reduction != nil {
		return between(f.reduction.inputs[0], f.reduction.inputs[1])
	}
	return between(-math.MaxFloat32, math.MaxFloat32)
}

// Family is the ways in which libraries build one function around a kernel in float32.
type Family struct {
	Regions []Region // where to search for the kernel, the best first
	Forms   []Form   // in which to try a kernel that was found
	// Ideal is the problem that a library's author would solve to get the kernel of Forms[0].
	Ideal Spec
}

// Region is inputs on which libraries use one formula, and on which its kernel has much effect on the result.
type Region struct {
	Inputs ranges.Set
	Forms  []Form // none if there is no reduction, so that any may do
}

// FamilyOf returns the family of a function, which is empty if none is known.
func FamilyOf(function string) Family {
	switch function {
	case "asinf":
		return asinFamily()
	case "acosf":
		return acosFamily()
	case "atanf":
		return atanFamily()
	case "sinf", "cosf", "tanf": // angles are reduced only in float64, but those near zero need no reduction
		return Family{Regions: []Region{{Inputs: between(0x1p-6, 0.67)}}}
	case "expf":
		return expFamily()
	case "expm1f":
		return expm1Family()
	case "logf":
		return logFamily(between(1, 1.41), logNear(1, logSum), logReduced(logSum))
	case "log10f":
		return logFamily(between(1, 1.41), logNear(math.Log10E, log10Sum), logReduced(log10Sum))
	case "log1pf":
		return logFamily(between(0x1p-6, 0.41), log1pNear, log1pReduced)
	}
	return Family{}
}

// between returns the inputs from lo up to hi, with the one of them that is farther from zero left out.
func between(lo, hi float32) ranges.Set {
	all := ranges.Values(lo, hi)
	for i, v := range all {
		if math.Float32frombits(uint32(v.Hi-1)&number.Magnitude) < math.MaxFloat32 {
			all[i].Hi--
		}
	}
	return ranges.NewSet(all...)
}

// series returns the function with these Taylor coefficients at 0, for an argument of at most a half.
func series(coefficient func(k int64) *big.Rat) Function {
	return func(x float64, bits uint) *big.Float {
		sum, term := new(big.Float).SetPrec(bits+8), new(big.Float).SetPrec(bits+8)
		_, exponent := math.Frexp(x)
		for k := int64(bits)/int64(max(-exponent, 1)) + 4; k >= 0; k-- {
			sum.Add(sum.Mul(sum, big.NewFloat(x)), term.SetRat(coefficient(k)))
		}
		return sum
	}
}

// pick makes a reduction's next choice.
func pick[T any](s *script, options ...T) T {
	s.options = append(s.options, len(options))
	return options[s.Choices[len(s.options)-1]]
}

func (s *script) note(words string) { s.notes = append(s.notes, words) }

// split adds a constant as a head and a tail, which are the next choice.
func (s *script) split(name string, options [][2]float64) (head, tail string) {
	parts := pick(s, options...)
	return s.constant(name, parts[0]), s.constant(name+"_tail", parts[1])
}

// splits returns each distinct head and float32 tail of a value. The head has one of so many bits, and each is rounded or chopped.
func splits(value float64, bits ...int) (all [][2]float64) {
	shorten := func(v float64, bits int, round func(float64) float64) float64 {
		fraction, exponent := math.Frexp(v)
		return math.Ldexp(round(math.Ldexp(fraction, bits)), exponent-bits)
	}
	roundings := []func(float64) float64{math.Round, math.Trunc}
	for _, kept := range bits {
		heads := roundings
		if kept < 24 { // some libraries take a unit off, to keep the tail well away from zero
			heads = append(heads, func(v float64) float64 { return math.Trunc(v) - 1 })
		}
		for _, roundHead := range heads {
			for _, roundTail := range roundings {
				head := shorten(value, kept, roundHead)
				if parts := [2]float64{head, shorten(value-head, 24, roundTail)}; !slices.Contains(all, parts) {
					all = append(all, parts)
				}
			}
		}
	}
	return all
}

// The heads of logarithms are short, so that their products with an exponent are exact.
var (
	halfPiSplits = sync.OnceValue(func() [][2]float64 { return splits(math.Pi/2, 24) })
	ln2Splits    = sync.OnceValue(func() [][2]float64 { return splits(math.Ln2, 17, 16, 15, 14, 13, 12, 11, 9) })
)

// Log10Of2Splits returns heads and tails of log10(2). A tail that was worked out from a float64 head is a few steps off.
var Log10Of2Splits = sync.OnceValue(func() (all [][2]float64) {
	for _, steps := range []int32{0, -1, 1, -2, 2, -3, 3, -4, 4} {
		for _, parts := range splits(math.Ln2*math.Log10E, 17, 12) {
			parts[1] = float64(math.Float32frombits(math.Float32bits(float32(parts[1])) + uint32(steps)))
			if !slices.Contains(all, parts) {
				all = append(all, parts)
			}
		}
	}
	return all
})

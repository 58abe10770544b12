package fit

import (
	"math"
	"math/big"
	"slices"

	"everyfloat.example/everyfloat/ranges"
)

// reduction takes x to the small argument of a kernel, and the kernel's value back to y, in float32.
type reduction struct {
	formula string
	inputs  ranges.Set // where it makes sense
	// terms is [Form.Terms]. Only a form in which a kernel is sought needs it.
	terms func(x float64) (lead, factor, t float64)
	// write adds the steps, and returns the expression for y.
	write   func(s *script, x string) string
	wide    bool // it can be written with every step in float64
	negates bool // and with Order.Negated
}

func reduced(name string, r reduction) Form { return Form{Name: name, reduction: &r} }

// Inputs returns where f makes sense.
func (f Form) Inputs() ranges.Set {
	if f.reduction != nil {
		return f.reduction.inputs
	}
	return between(-math.MaxFloat32, math.MaxFloat32)
}

// Family is the ways in which libraries build one function around a kernel in float32.
type Family struct {
	Homes  []Home // where to seek the kernel, the best first
	Frames []Form // where to try a kernel that was found
	// Ideal is, in its first home's form, the kernel that an exact function would have, on the whole of its interval.
	Ideal Spec
}

// Home is inputs on which libraries use one formula, and on which its kernel has much effect.
type Home struct {
	Inputs ranges.Set
	Forms  []Form // none if there is no reduction, so that any may do
}

// FamilyOf returns the family of a function, which is empty if none is known.
func FamilyOf(function string) Family {
	switch function {
	case "asinf":
		return asinFamily
	case "acosf":
		return acosFamily
	case "atanf":
		return atanFamily
	case "expf":
		return expFamily
	case "expm1f":
		return expm1Family
	case "logf":
		return logFamily
	case "log10f":
		return log10Family
	case "log1pf":
		return log1pFamily
	}
	return Family{}
}

// between returns the inputs from lo up to hi, with the one of them that is farther from zero left out.
func between(lo, hi float32) ranges.Set {
	all := ranges.Values(lo, hi)
	for i, v := range all {
		if math.Float32frombits(uint32(v.Hi-1)&^(1<<31)) < math.MaxFloat32 {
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

// split adds a constant as a head and a tail. The head has one of so many bits, and each is rounded or chopped.
func (s *script) split(name string, value float64, bits ...int) (head, tail string) {
	parts := pick(s, Splits(value, bits...)...)
	return s.constant(name, parts[0]), s.constant(name+"_tail", parts[1])
}

// Splits returns each distinct head and float32 tail of a value, for a head of one of so many bits.
func Splits(value float64, bits ...int) (all [][2]float64) {
	shorten := func(v float64, bits int, round func(float64) float64) float64 {
		fraction, exponent := math.Frexp(v)
		return math.Ldexp(round(math.Ldexp(fraction, bits)), exponent-bits)
	}
	roundings := []func(float64) float64{math.Round, math.Trunc}
	for _, kept := range bits {
		heads := roundings
		if kept < 24 { // some take a unit off, to keep the tail well away from zero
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

// shortHeads are the lengths of a head whose product with an exponent is exact.
var shortHeads = []int{17, 16, 15, 14, 13, 12, 11, 9}

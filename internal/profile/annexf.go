package profile

import (
	"fmt"
	"math"
	"slices"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/suites"
)

const (
	signBit  = 1 << 31
	quietBit = 1 << 22
	infinity = 0x7f800000

	// lastMultiple bounds the integers and halves that are listed one by one. There are 2^24 more below 2^23.
	lastMultiple = 128
)

var (
	inf        = float32(math.Inf(1))
	zeros      = point(0)
	infinities = point(inf).Union(point(-inf))
	// Annex F says nothing of signalling NaNs.
	quietNaNs = ranges.Span(infinity|quietBit, signBit).Union(ranges.Span(signBit|infinity|quietBit, 2*signBit))
)

func point(x float32) ranges.Set { return ranges.Values(x, x) }

// multiples returns the values from first to last in equal steps.
func multiples(first, step, last float32) ranges.Set {
	var all []ranges.Interval
	for x := first; x <= last; x += step {
		all = append(all, point(x)...)
	}
	return ranges.NewSet(all...)
}

// specials is what Annex F says of a function besides quiet NaNs, zeros, infinities, domain errors and poles.
type specials struct {
	more, less ranges.Set
	thinned    bool // it names more multiples than are run
}

var specialsOf = map[string]specials{
	"acos acospi":    {more: point(1), less: zeros},
	"erfc":           {less: zeros},
	"log log2 log10": {more: point(1)},
	"acosh":          {more: point(1)},
	"lgamma":         {more: multiples(-lastMultiple, 1, 2), thinned: true},
	"tgamma":         {more: multiples(-lastMultiple, 1, 0), thinned: true},
	"cospi":          {more: multiples(0.5-lastMultiple, 1, lastMultiple), thinned: true},
	"sinpi":          {more: multiples(-lastMultiple, 1, lastMultiple).Union(hugeIntegers), thinned: true},
	"tanpi":          {more: multiples(-lastMultiple, 0.5, lastMultiple).Union(hugeIntegers), thinned: true},
}

var hugeIntegers = ranges.Values(-inf, -0x1p23).Union(ranges.Values(0x1p23, inf))

// specialInputs returns the inputs of a function of one float32 whose results Annex F gives.
func specialInputs(s *suites.Suite) ranges.Set {
	own, _ := lookup(specialsOf, s)
	return ranges.NewSet(slices.Concat(quietNaNs, zeros, infinities, classes(s, "domain", "pole"), own.more)...).Minus(own.less)
}

// asPrescribed wants a special result exactly, or either neighbour where it is no float32, as π/2 is not.
func asPrescribed(inputs ranges.Set) results.Limit {
	return results.Limit{Scope: results.Scope{Inputs: inputs}, Faithful: true, Where: "on special values"}
}

func annexF(plan *runner.Plan) (err error) {
	s := plan.Suite
	spec := s.Spec()
	if spec.Result != suites.Float32 || slices.ContainsFunc(spec.Args, func(t suites.Type) bool { return t != suites.Float32 }) {
		return uncovered("it covers functions of float32 values, and %s is a conversion", s.Name())
	}
	plan.Policy.Limits, plan.Symmetry = []results.Limit{asPrescribed(nil)}, false
	plan.Notes = append(plan.Notes, "only the special values of C's Annex F were run, which says nothing of accuracy elsewhere")
	if !indexedByFloat(s) {
		if whole, err := suites.Lookup(s.Name()); err != nil || !whole.Spec().SameInputs(spec) {
			return fmt.Errorf("it chooses its own arguments, so it cannot run %s", spec)
		}
		plan.Depth = suites.Full
		plan.Suite, err = s.List(specialCalls(s)...)
		return err
	}
	if own, _ := lookup(specialsOf, s); own.thinned {
		plan.Notes = append(plan.Notes, fmt.Sprintf("its special integers and halves between %d and 2^23 in magnitude were not run", lastMultiple))
	}
	if plan.Ranges = inputsOr(plan.Ranges, s).Intersect(specialInputs(s)); len(plan.Ranges) == 0 {
		return uncovered("no special value of %s is among the inputs asked for", s.Name())
	}
	return nil
}

// partners are the magnitudes that are combined with one another: the special ones, and one of each class that Annex F
// tells apart, such as odd and even integers.
var partners = []float32{
	0, inf, float32(math.NaN()), 1, 0x1p-149, 0x1p-126, 0.5, 1 - 0x1p-24, 1 + 0x1p-23, 2, 2.5, 3, 0x1p24 - 1, 0x1p24, math.MaxFloat32,
}

// specialCalls lists the calls of a function of several arguments whose results Annex F gives.
func specialCalls(s *suites.Suite) (calls []string) {
	isPow, arity := among(s, "pow"), len(s.Spec().Args)
	isSpecial := func(args []float64) bool {
		if x := args[0]; isPow && (x == 1 || x < 0 && args[1] != math.Trunc(args[1])) {
			return true
		}
		return slices.ContainsFunc(args, func(x float64) bool { return x == 0 || math.IsInf(x, 0) || math.IsNaN(x) })
	}
	var extend func(text string, args []float64)
	extend = func(text string, args []float64) {
		if len(args) == arity {
			if isSpecial(args) {
				calls = append(calls, text[1:])
			}
			return
		}
		for _, magnitude := range partners {
			for _, sign := range []uint64{0, signBit} {
				bits := uint64(math.Float32bits(magnitude))&^signBit | sign
				extend(text+","+suites.Float32.Hex(bits), append(args, suites.Float32.Value(bits)))
			}
		}
	}
	extend("", nil)
	return calls
}

package profile

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/suites"
)

// lastMultiple bounds the integers and halves that are listed one by one. There are 2^24 more below 2^23.
const lastMultiple = 128

var (
	inf        = float32(math.Inf(1))
	zeros      = point(0)
	infinities = point(inf).Union(point(-inf))
	quietNaNs  = ranges.Span(number.Infinity|number.QuietBit, number.SignBit).Union(ranges.Span(number.SignBit|number.Infinity|number.QuietBit, 2*number.SignBit))
	// Annex F says nothing of these.
	signallingNaNs = ranges.Span(number.Infinity+1, number.Infinity|number.QuietBit).Union(ranges.Span(number.SignBit|number.Infinity+1, number.SignBit|number.Infinity|number.QuietBit))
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

var specialsOf = sync.OnceValue(func() map[string]specials {
	return map[string]specials{
		"acos acospi":     {more: point(1), less: zeros},
		"erfc":            {less: zeros},
		"log log2 log10":  {more: point(1)},
		"acosh":           {more: point(1)},
		"lgamma lgamma_r": {more: multiples(-lastMultiple, 1, 2), thinned: true},
		"tgamma":          {more: multiples(-lastMultiple, 1, 0), thinned: true},
		"cospi":           {more: multiples(0.5-lastMultiple, 1, lastMultiple), thinned: true},
		"sinpi":           {more: multiples(-lastMultiple, 1, lastMultiple).Union(hugeIntegers), thinned: true},
		"tanpi":           {more: multiples(-lastMultiple, 0.5, lastMultiple).Union(hugeIntegers), thinned: true},
	}
})

var hugeIntegers = ranges.Values(-inf, -0x1p23).Union(ranges.Values(0x1p23, inf))

// specialInputs returns the inputs whose results Annex F gives. Of a stream or of all pairs, those are the ones in a grid.
func specialInputs(s *suites.Suite) ranges.Set {
	general := quietNaNs.Union(zeros).Union(infinities)
	if indexedByFloat(s) {
		own, _ := lookup(specialsOf(), s)
		return ranges.NewSet(slices.Concat(general, classes(s, "domain", "pole"), own.more)...).Minus(own.less)
	}
	format := number.Of(s.Spec().Args[0])
	if s.Spec().IndexIsArgument() && format.IsSmall() {
		return sameValues(s, specialInputs(inFloat32(s)))
	}
	isPow, isPowr, types := among(s, "pow"), among(s, "powr"), s.Spec().Args
	isSpecial := func(index uint64) (special bool) {
		args := s.Args(index)
		for k, arg := range args[:len(types)] {
			if types[k] != types[0] {
				special = special || arg == 0
				continue
			}
			if format.IsSignalling(arg) {
				return false
			}
			special = special || !format.IsFinite(uint32(arg)) || format.IsZero(uint32(arg))
		}
		if special || !isPow && !isPowr {
			return special
		}
		x, y := format.Value(args[0]), format.Value(args[1])
		return isPow && (x == 1 || x < 0 && y != math.Trunc(y)) || isPowr && (x == 1 || x < 0)
	}
	switch {
	case s.Spec().Sampled && format.IsSmall() && types[1] != types[0]: // each n has a row
		var rows []uint64
		for row := range s.Size() >> format.Bits {
			rows = append(rows, row)
		}
		return where(inRows(format, rows), isSpecial)
	case s.Spec().Sampled:
		return where(classes(s, "grid"), isSpecial)
	case s.Spec().Mapping == block.Pairs:
		return where(inRows(format, plainValues(format)), isSpecial)
	case format.IsSmall():
		return where(ranges.Span(0, s.Size()), isSpecial)
	}
	// One argument varies, and the index is its bits. If an ordinary value makes a special call, a fixed argument does.
	switch ordinary := point(3)[0].Lo; {
	case isSpecial(ordinary):
		return ranges.Span(0, s.Size()).Minus(signallingNaNs)
	case !isSpecial(0): // a fixed argument is a signalling NaN
		return nil
	}
	return general.Union(classes(s, "domain")).Union(where(point(1), isSpecial))
}

func where(inputs ranges.Set, holds func(index uint64) bool) ranges.Set {
	var found []ranges.Interval
	for _, v := range inputs {
		for index := v.Lo; index < v.Hi; index++ {
			if holds(index) {
				found = append(found, ranges.Interval{Lo: index, Hi: index + 1})
			}
		}
	}
	return ranges.NewSet(found...)
}

// plainValues returns a format's edges and a few plain values. All the special pairs would be millions of intervals.
func plainValues(f *number.Format) []uint64 {
	values := []uint64{0, 1, uint64(f.LeastNormal()), uint64(f.Infinity() - 1), uint64(f.Infinity()), uint64(f.QuietNaN())}
	for _, x := range []float64{0.5, 1, 1.5, 2, 3} {
		values = append(values, f.Round(x))
	}
	for _, bits := range values {
		values = append(values, bits|uint64(f.SignBit()))
	}
	return values
}

// inRows returns the indexes that have one of rows in their high bits, and one of the plain values below.
func inRows(f *number.Format, rows []uint64) ranges.Set {
	var pairs []ranges.Interval
	for _, y := range plainValues(f) {
		for _, x := range rows {
			pairs = append(pairs, ranges.Interval{Lo: x<<f.Bits | y, Hi: x<<f.Bits | y + 1})
		}
	}
	return ranges.NewSet(pairs...)
}

// asPrescribed wants a special result exactly, or either neighbour where it is no float, as π/2 is not.
func asPrescribed(inputs ranges.Set) results.Limit {
	return results.Limit{Scope: results.Scope{Inputs: inputs}, Faithful: true, Where: "on special values"}
}

func annexF(plan *runner.Plan) error {
	s := plan.Suite
	spec := s.Spec()
	if strings.Contains(spec.Function, "_to_") || !number.Of(spec.Args[0]).IsFloat() {
		return uncovered("it covers functions of floats, and %s is a conversion", s.Name())
	}
	if among(s, "j0 j1 y0 y1") {
		return uncovered("%s is of POSIX, and not of C", s.Name())
	}
	if plan.Symmetry = false; !among(s, "add sub mul div fma") { // which Annex F wants correctly rounded
		plan.Policy.Limits = []results.Limit{asPrescribed(nil)}
	}
	plan.Notes = append(plan.Notes, "only the special values of C's Annex F were run, which says nothing of accuracy elsewhere")
	if own, _ := lookup(specialsOf(), s); own.thinned {
		plan.Notes = append(plan.Notes, fmt.Sprintf(
			"the special integers and halves of %s between %d and 2^23 in magnitude were not run", s.Name(), lastMultiple))
	}
	if plan.Ranges = inputsOr(plan.Ranges, s).Intersect(specialInputs(s)); len(plan.Ranges) == 0 {
		return uncovered("no special value of %s is among the inputs asked for", s.Name())
	}
	return nil
}

package suites

import (
	"fmt"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// magnitudes returns a small float's bit patterns from lo up to hi, with either sign.
func magnitudes(f *number.Format, lo, hi uint32) ranges.Set {
	sign := uint64(f.SignBit())
	return ranges.Span(uint64(lo), uint64(hi)).Union(ranges.Span(sign+uint64(lo), sign+uint64(hi)))
}

// argumentClasses is the kinds of a small float besides the normal ones. The NaNs come first.
func argumentClasses(f *number.Format, name string) []ranges.Range {
	return []ranges.Range{
		class("nan", name+" is NaN, quiet or signalling", magnitudes(f, f.LeastNaN(), f.SignBit())),
		class("zero", name+" is ±0", magnitudes(f, 0, 1)),
		class("subnormal", name+" is subnormal", magnitudes(f, 1, f.LeastNormal())),
		class("infinite", name+" is an infinity", magnitudes(f, f.Infinity(), f.LeastNaN())),
	}
}

// classifyResults tiles the inputs of a suite whose index is a 16-bit float, by what the oracle gives for each. If change is set,
// it may alter each class of results.
func (s *Suite) classifyResults(symmetry Symmetry, change func(*ranges.Range)) []ranges.Range {
	f, name := s.spec.Args[0].format(), "x"
	if s.op != nil {
		name = "the argument that varies"
	}
	byArgument := argumentClasses(f, name)
	classes := byArgument[:1:1]
	if s.spec.Result.format() == f {
		for _, r := range s.tabulate().classes() {
			if change != nil {
				change(&r)
			}
			classes = append(classes, r)
		}
	}
	return tile(s.Size(), symmetry, "every other input", append(classes, byArgument[1:]...))
}

// A table has the nearest result for each value of a 16-bit float.
type table struct {
	*number.Format
	nearest  []uint32
	inexact  []bool
	unproved []bool
}

func (s *Suite) tabulate() *table {
	t, function := &table{Format: s.spec.Result.format()}, sealed.Of(s)
	out, args := block.NewOutputs(), make([]block.Args, block.Size)
	for b := range block.Cut(ranges.Span(0, s.Size())) {
		function.Prepare(b, args)
		out.Reset(b.N)
		function.Truth(b, onlyNearest, out)
		for i, bits := range out.Bits[ranges.Nearest] {
			t.nearest, t.inexact = append(t.nearest, bits), append(t.inexact, out.HasResidual && out.Residual[i] != 0)
			t.unproved = append(t.unproved, out.Undecided(ranges.Nearest, i))
		}
	}
	return t
}

// where returns the inputs that have a property.
func (t *table) where(has func(x, y uint32) bool) ranges.Set {
	var found picks
	for x, y := range t.nearest {
		if !t.unproved[x] && has(uint32(x), y) {
			found.around(uint64(x), 0)
		}
	}
	return ranges.NewSet(found...)
}

// reaching returns the intervals of a set that hold a magnitude, if they are longer than half a binade.
func (t *table) reaching(size uint32, set ranges.Set) (kept ranges.Set) {
	for _, v := range set {
		if v.Count() > uint64(t.LeastNormal())/2 && len(magnitudes(t.Format, size, size+1).Intersect(ranges.Set{v})) > 0 {
			kept = append(kept, v)
		}
	}
	return kept
}

func (t *table) classes() []ranges.Range {
	sign, largest := t.SignBit(), t.Infinity()-1
	list := []ranges.Range{
		class("domain", "a domain error", t.where(func(_, y uint32) bool { return t.IsNaN(y) })),
		class("pole", "the result is exactly infinite", t.where(func(x, y uint32) bool { return t.IsFinite(x) && t.IsInf(y) && !t.inexact[x] })),
	}
	if !slices.Contains(t.inexact, true) {
		return list
	}
	small := func(x uint32) bool { return math.Abs(t.Value(uint64(x))) < 0.5 }
	atZero := t.where(func(x, y uint32) bool {
		return small(x) && t.IsFinite(y) && (y == x || !t.IsZero(y) && y == t.nearest[x&sign])
	})
	level := t.where(func(x, y uint32) bool { return !small(x) && t.IsNormal(y) && y == t.nearest[x&sign|largest] })
	linear := t.where(func(x, y uint32) bool { return !small(x) && t.IsFinite(y) && y == x })
	return append(list,
		class("tiny", "x so near 0 that the nearest result is x, or is that at 0", t.reaching(0, atZero)),
		class("overflow", fmt.Sprintf("the nearest result is beyond ±%s", t.Decimal(uint64(largest))), t.where(func(x, y uint32) bool { return t.IsInf(y) && t.inexact[x] })),
		class("underflow", "the nearest result is subnormal or zero, and inexact", t.where(func(x, y uint32) bool { return t.IsTiny(y) && t.inexact[x] })),
		class("linear", "x so large that the nearest result is x", t.reaching(largest, linear)),
		class("saturated", "the nearest result is the same from here to the largest x of this sign", t.reaching(largest, level)),
	)
}

package emit

import (
	"cmp"
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

const sign = number.SignBit

var (
	everyInput = ranges.Span(0, 1<<32)
	nans       = ranges.Set{{Lo: number.Infinity + 1, Hi: sign}, {Lo: sign + number.Infinity + 1, Hi: 1 << 32}}
	notFinite  = ranges.Set{{Lo: number.Infinity, Hi: sign}, {Lo: sign + number.Infinity, Hi: 1 << 32}}
)

// branch is the statements of plain C that give the results for some inputs.
type branch struct {
	inputs ranges.Set
	lines  []string
	late   bool // it is a formula or the fallback, and so stands after the special cases
}

func (b branch) hasNaNs() bool { return len(b.inputs.Intersect(nans)) > 0 }

// test is a condition in C, and the number of its comparisons.
type test struct {
	text string
	cost int
}

// ordered yields branches that cover all inputs, each with a condition that relies on the earlier ones having returned.
// NaNs go first, since comparing one raises invalid. After them comes the branch with the simplest condition. Among
// equals, special cases come before formulas, and ranges before single values.
func (l *language) ordered(branches []branch) iter.Seq2[string, branch] {
	return func(yield func(string, branch) bool) {
		for left := everyInput; len(branches) > 0; {
			var best test
			var bestRank []int
			next := 0
			for i, b := range branches {
				t := l.condition(b.inputs, left)
				rank := []int{truth(!b.hasNaNs()), t.cost, truth(b.late), truth(b.inputs.Count() <= 2)}
				if i == 0 || slices.Compare(rank, bestRank) < 0 {
					best, bestRank, next = t, rank, i
				}
			}
			if !yield(best.text, branches[next]) {
				return
			}
			left = left.Minus(branches[next].inputs)
			branches = slices.Delete(branches, next, next+1)
		}
	}
}

func truth(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// condition returns a test of whether x is in a set, given that it is in a wider one. It is empty if the two are the same.
func (l *language) condition(set, within ranges.Set) test {
	others := within.Minus(set)
	switch ownNaNs := set.Intersect(nans); {
	case len(others) == 0:
		return test{}
	case slices.Equal(set, nans[:1]) && len(others.Intersect(nans)) > 0:
		return test{"isnan(x) && !signbit(x)", 2}
	case len(others.Intersect(nans)) > 0:
		return test{bitsTest("float_bits(x)", set), 2 * len(set)}
	case slices.Equal(set, notFinite):
		return test{"!isfinite(x)", 1}
	case slices.Equal(set, ownNaNs):
		return test{"isnan(x)", 1}
	case len(ownNaNs) > 0:
		rest := l.condition(set.Minus(nans), within.Minus(nans))
		return test{"isnan(x) || " + alternative(rest.text), 1 + rest.cost}
	}
	best := l.comparisons("x", inOrder(set), inOrder(others))
	if own, other := magnitudes(set), magnitudes(others); len(own.Intersect(other)) == 0 {
		t := l.comparisons("ax", own, other)
		if bothSigns := set[0].Lo < sign && set.Bounds().Hi > sign; t.cost < best.cost || t.cost == best.cost && bothSigns {
			return t
		}
	}
	return best
}

func alternative(condition string) string {
	if strings.Contains(condition, "&&") {
		return "(" + condition + ")"
	}
	return condition
}

// A place counts the floats in the order of their values. -0 is at sign-1, and +0 at sign.
func patternAt(place uint64) uint32 {
	if place >= sign {
		return uint32(place - sign)
	}
	return ^uint32(place)
}

// inOrder returns the places of a set of patterns.
func inOrder(set ranges.Set) ranges.Set {
	positive, negative := block.Float32Sign.Split(set)
	places := block.Float32Sign.Negated(positive)
	for _, v := range negative {
		places = append(places, ranges.Interval{Lo: sign - v.Hi, Hi: sign - v.Lo})
	}
	return ranges.NewSet(places...)
}

// magnitudes returns the places of the absolute values of a set of patterns.
func magnitudes(set ranges.Set) ranges.Set {
	positive, negative := block.Float32Sign.Split(set)
	return inOrder(positive.Union(negative))
}

// comparisons returns a test of a variable that holds at some places and fails at others. The rest do not matter.
func (l *language) comparisons(variable string, own, others ranges.Set) test {
	var alternatives []string
	cost := 0
	for len(own) > 0 {
		above, _ := slices.BinarySearchFunc(others, own[0].Lo, func(v ranges.Interval, lo uint64) int { return cmp.Compare(v.Lo, lo) })
		first, last := own[0].Lo, own[0].Hi-1
		for ; len(own) > 0 && (above == len(others) || own[0].Lo < others[above].Lo); own = own[1:] {
			last = own[0].Hi - 1
		}
		var bounds []string
		switch isZero := first == sign-1 || last == sign; {
		case variable == "ax" && first == sign+number.Infinity:
			bounds = []string{"isinf(x)"}
		case first == sign-1 && last == sign, variable == "ax" && last == sign:
			bounds = []string{"x == 0.0f"}
		case first == last && !isZero:
			bounds = []string{variable + " == " + l.pattern(patternAt(first))}
		default:
			if above > 0 {
				bounds = append(bounds, l.divide(variable, others[above-1].Hi-1, first)[1])
			}
			if above < len(others) {
				bounds = append(bounds, l.divide(variable, last, others[above].Lo)[0])
			}
		}
		alternatives, cost = append(alternatives, strings.Join(bounds, " && ")), cost+len(bounds)
	}
	for i := 0; i < len(alternatives) && len(alternatives) > 1; i++ {
		alternatives[i] = alternative(alternatives[i])
	}
	return test{strings.Join(alternatives, " || "), cost}
}

// divide returns two tests: that a variable is at the place low or under it, and that it is at high or over it.
func (l *language) divide(variable string, low, high uint64) [2]string {
	if low == sign-1 && high == sign {
		return [2]string{"signbit(x)", "!signbit(x)"}
	}
	// The bound is whichever ends in the most zero bits: low, high, or a single value between them that an earlier branch took.
	roundness := func(pattern uint32) int { return bits.TrailingZeros32(pattern &^ sign) }
	bound, operators := patternAt(high), [2]string{"<", ">="}
	if roundness(patternAt(low)) > roundness(bound) {
		bound, operators = patternAt(low), [2]string{"<=", ">"}
	}
	if high == low+2 && roundness(patternAt(low+1)) > roundness(bound) {
		bound, operators = patternAt(low+1), [2]string{"<", ">"}
	}
	if bound == sign {
		bound = 0
	}
	for i, op := range operators {
		operators[i] = fmt.Sprintf("%s %s %s", variable, op, l.pattern(bound))
	}
	return operators
}

package plot

import (
	"cmp"
	"fmt"
	"math"
	"sort"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// The ways to lay inputs along the x axis.
const (
	Value = "value"
	Bits  = "bits"
)

// xAxis puts each input in a column.
type xAxis struct {
	inputs  ranges.Set
	byValue bool
	format  *number.Format // of an index, or nil if that is no float
	lo, hi  float64        // the first and the last input's position
	spacing float64        // the widest gap between neighbouring inputs
	columns int
	runs    []run // in order of index
}

// run is inputs that share a column.
type run struct {
	ranges.Interval
	Column int
}

func newXAxis(suite *suites.Suite, inputs ranges.Set, kind string, columns int) (xAxis, error) {
	spec := suite.Spec()
	a, f := xAxis{inputs: inputs}, number.Of(spec.Args[0])
	if f.IsFloat() && spec.Size == 1<<f.Bits && !spec.Sampled {
		a.format = f
	}
	least, most := uint32(math.MaxUint32), uint32(0)
	for _, v := range a.bySign(inputs) {
		least, most = min(least, uint32(v.Lo)&^f.SignBit()), max(most, uint32(v.Hi-1)&^f.SignBit())
	}
	finite := a.format != nil && f.IsFinite(most)
	switch {
	case kind == "":
		// By value, the largest few binades fill the axis, which hides the rest if those are huge.
		a.byValue = finite && (f.Value(uint64(most)) <= 1<<10 || most-least <= 10*f.LeastNormal())
	case kind != Value && kind != Bits:
		return a, words.Unknown("x axis", kind, []string{Value, Bits})
	case kind == Value && !finite:
		return a, fmt.Errorf("an axis of values needs inputs that are finite floats, and %s of %s are not; narrow --range, or use --x bits", inputs, spec)
	default:
		a.byValue = kind == Value
	}
	a.lo, a.hi, a.spacing = math.Inf(1), math.Inf(-1), 1
	for _, v := range a.bySign(inputs) {
		first, last := a.position(v.Lo), a.position(v.Hi-1)
		a.lo, a.hi = min(a.lo, first, last), max(a.hi, first, last)
	}
	if a.byValue {
		a.spacing = f.ULP(most, 0)
	}
	return a.withColumns(columns), nil
}

// bySign cuts a set where the values of floats turn from rising to falling.
func (a xAxis) bySign(set ranges.Set) []ranges.Interval {
	positive := ranges.Span(0, uint64(cmp.Or(a.format, number.Float32).SignBit()))
	return append(set.Intersect(positive), set.Minus(positive)...)
}

func (a xAxis) position(index uint64) float64 {
	if a.byValue {
		return a.format.Value(index)
	}
	return float64(index)
}

// share returns how far along the axis a position is, from 0 to 1. Each end has half a gap to spare.
func (a xAxis) share(position float64) float64 {
	return (position - a.lo + a.spacing/2) / (a.hi - a.lo + a.spacing)
}

// withColumns returns the axis with so many columns, or with fewer if some would fall between two inputs.
func (a xAxis) withColumns(most int) xAxis {
	a.columns, a.runs = int(min(float64(most), (a.hi-a.lo)/a.spacing+1)), nil
	column := func(index uint64) int { return min(a.columns-1, int(a.share(a.position(index))*float64(a.columns))) }
	for _, v := range a.bySign(a.inputs) {
		for at := v.Lo; at < v.Hi; {
			c := column(at)
			n := sort.Search(int(v.Hi-at), func(i int) bool { return column(at+uint64(i)) != c })
			a.runs = append(a.runs, run{ranges.Interval{Lo: at, Hi: at + uint64(n)}, c})
			at += uint64(n)
		}
	}
	return a
}

// Limits is the errors at the bottom and the top of the y axis.
type Limits struct{ Lo, Hi float64 }

// ParseLimits reads LO..HI.
func ParseLimits(text string) (Limits, error) {
	first, second, _ := strings.Cut(text, "..")
	lo, errLo := strconv.ParseFloat(strings.TrimSpace(first), 64)
	hi, errHi := strconv.ParseFloat(strings.TrimSpace(second), 64)
	if errLo != nil || errHi != nil || !(hi-lo >= 1e-4*max(1, -lo, hi) && max(-lo, hi) <= widestLimit) {
		return Limits{}, fmt.Errorf("the limits %q must be LO..HI in ULP, rising by 0.0001 of their size or more and within ±%g, as in -1..1", text, widestLimit)
	}
	return Limits{lo, hi}, nil
}

// widestLimit is beyond the distance between any two float32s, in steps.
const widestLimit = 1e10

// yAxis puts each error in a row.
type yAxis struct {
	Limits
	Rows int
}

// newYAxis gives whole numbers a row each, if there is room.
func newYAxis(l Limits, rows int, whole bool) yAxis {
	if whole {
		l = Limits{math.Floor(l.Lo) - 0.5, math.Ceil(l.Hi) + 0.5}
		rows = int(min(float64(rows), l.Hi-l.Lo))
	}
	return yAxis{l, rows}
}

func (a yAxis) share(e float64) float64 { return (e - a.Lo) / (a.Hi - a.Lo) }

// centre returns the error in the middle of a row.
func (a yAxis) centre(row int) float64 {
	return a.Lo + (float64(row)+0.5)*(a.Hi-a.Lo)/float64(a.Rows)
}

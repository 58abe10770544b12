package interval

import (
	"cmp"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// observation is one output of the source.
type observation struct {
	x, y uint32
	mode ranges.Mode
}

// informative reports whether the values that round to y have two bounds and one sign.
func informative(y uint32) bool {
	magnitude := y &^ number.SignBit
	return 0 < magnitude && magnitude < number.Infinity-1
}

// bounds says how far a value may move, in ULPs, and still round to an output. Zero lies between them if it does now.
type bounds struct {
	lo, hi float64
	ulp    float64
}

// boundsOf takes an informative y.
func boundsOf(y uint32, mode ranges.Mode, v float64) bounds {
	at, below, above := number.Float32Value(y), number.Float32Value(y-1), number.Float32Value(y+1)
	if at < 0 {
		below, above = above, below
	}
	switch {
	case mode == ranges.Nearest:
		below, above = (below+at)/2, (at+above)/2
	case mode == ranges.Up, mode == ranges.Zero && at < 0:
		above = at
	default:
		below = at
	}
	ulp := above - below
	return bounds{(below - v) / ulp, (above - v) / ulp, ulp}
}

// margin is the distance to the nearer bound, and is negative outside them.
func (b bounds) margin() float64 { return min(-b.lo, b.hi) }

// outcome is what a candidate makes of an observation.
type outcome struct {
	bounds
	v     float64
	wrong bool
	noise float64 // in ULPs
}

// outcome compares an observation with a candidate's result, which was rounded from v.
func (f *family) outcome(o observation, result uint32, v float64) outcome {
	y := o.y
	if math.Signbit(v) != (result&number.SignBit != 0) { // the steps flip the sign after rounding
		y ^= number.SignBit
	}
	b := boundsOf(y, o.mode, v)
	noise := f.noise(number.Float32Value(o.x), v) / b.ulp
	if f.onBoundary(v) {
		noise += 2
	}
	return outcome{b, v, result != o.y, noise}
}

func (f *family) onBoundary(v float64) bool {
	return math.Abs(math.Abs(v)-f.boundary) < 0x1p-23*f.boundary
}

// slack is negative if noise cannot explain the output.
func (o outcome) slack() float64 { return o.margin() + o.noise }

// merge returns the union of two lists of observations.
func merge(a, b []observation) []observation {
	all := slices.Concat(a, b)
	slices.SortFunc(all, func(a, b observation) int { return cmp.Or(cmp.Compare(a.x, b.x), cmp.Compare(a.mode, b.mode)) })
	return slices.Compact(all)
}

// filter returns the observations that keep accepts.
func filter(pool []observation, keep func(observation) bool) (kept []observation) {
	for _, o := range pool {
		if keep(o) {
			kept = append(kept, o)
		}
	}
	return kept
}

package drift

import (
	"math"
	"slices"
)

// Stretch is some whole cycles with one rate of drift. The stretches of a result follow each other without a gap.
type Stretch struct {
	From Moment `json:"from"`
	To   Moment `json:"to"`
	// Steady says that every cycle adds exactly the same drift. Otherwise the rates are means.
	Steady   bool    `json:"steady"`
	PerCycle float64 `json:"per_cycle"`
	PerHour  float64 `json:"per_hour"`
}

const (
	// While a rate changes it goes by stairs, each of them steady. To stand alone, steady cycles must take a large share of
	// the run, or a small share and be several times as many as those on the stairs nearby.
	largeShare, smallShare = 16, 128
	standsOut, nearby      = 4, 3
	fewestCycles           = 4

	// A stretch that is not steady is cut where it strays from a straight line by this share of its height. One that leads
	// from a steady rate to another is expected to bend.
	straying, strayingBetween = 0.03, 0.1
	deepestCut                = 3
)

func (r *Result) drift(cycle int) float64 { return r.Cycles[cycle].Drift() }

// gain returns the drift that is added by the cycle after n of them.
func (r *Result) gain(n int) float64 { return r.drift(n+1) - r.drift(n) }

// steadyUntil returns the end of the cycles from the given one that all add the same drift.
func (r *Result) steadyUntil(from int) int {
	to := from + 1
	for to < len(r.Cycles)-1 && r.gain(to) == r.gain(from) {
		to++
	}
	return to
}

func (r *Result) stretch(from, to int) Stretch {
	perCycle := (r.drift(to) - r.drift(from)) / float64(to-from)
	return Stretch{
		From: r.afterCycle(from), To: r.afterCycle(to), Steady: r.steadyUntil(from) >= to,
		PerCycle: perCycle, PerHour: perCycle * 3600 * r.StepsPerSecond / float64(r.Period),
	}
}

// steadySpans yields the start and end of each set of steady cycles that stands alone.
func (r *Result) steadySpans(yield func(from, to int) bool) {
	cycles := len(r.Cycles) - 1
	var before [nearby]int // the lengths of the latest stairs
	for from, stair := 0, 0; from < cycles; stair++ {
		to := r.steadyUntil(from)
		if length := to - from; length >= max(fewestCycles, cycles/smallShare) {
			longest := slices.Max(before[:])
			for i, at := 0, to; i < nearby && at < cycles; i++ {
				next := r.steadyUntil(at)
				longest, at = max(longest, next-at), next
			}
			if (length >= cycles/largeShare || length >= standsOut*longest) && !yield(from, to) {
				return
			}
		}
		before[stair%nearby], from = to-from, to
	}
}

func (r *Result) findStretches() []Stretch {
	found := []Stretch{}
	cycles, placed := len(r.Cycles)-1, 0
	for from, to := range r.steadySpans {
		tolerance := straying
		if placed > 0 {
			tolerance = strayingBetween
		}
		found = append(r.cut(found, placed, from, tolerance*r.height(placed, from), deepestCut), r.stretch(from, to))
		placed = to
	}
	return r.cut(found, placed, cycles, straying*r.height(placed, cycles), deepestCut)
}

func (r *Result) height(from, to int) float64 {
	lowest, highest := r.drift(from), r.drift(from)
	for _, v := range r.Cycles[from : to+1] {
		lowest, highest = min(lowest, v.Drift()), max(highest, v.Drift())
	}
	return highest - lowest
}

// cut appends the cycles between from and to, cut again and again where the drift is farthest from a straight line.
func (r *Result) cut(found []Stretch, from, to int, tolerance float64, depth int) []Stretch {
	if from == to {
		return found
	}
	whole := r.stretch(from, to)
	bend, farthest := 0, tolerance
	shortest := max(fewestCycles, (len(r.Cycles)-1)/smallShare)
	for at := from + shortest; depth > 0 && at <= to-shortest; at++ {
		if off := math.Abs(r.drift(at) - r.drift(from) - float64(float64(at-from)*whole.PerCycle)); off > farthest {
			bend, farthest = at, off
		}
	}
	if bend == 0 {
		return append(found, whole)
	}
	return r.cut(r.cut(found, from, bend, tolerance, depth-1), bend, to, tolerance, depth-1)
}

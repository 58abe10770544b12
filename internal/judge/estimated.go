package judge

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/judge/estimate"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// takeEstimate tallies the block without its true values, and reports whether that was enough. A good candidate's block
// takes one pass over the outputs, and each further kind of mismatch one more.
func (j *Judge) takeEstimate() bool {
	if !j.want.estimated {
		return false
	}
	steps, errors := &j.gauges[0], &j.gauges[1]
	steps.Steps(&j.want.path, j.got, j.mode)
	if !steps.Beyond(0.5) || !errors.Errors(steps) {
		return false
	}
	differ := &j.sorting.Differ
	differences := differ.Union(&steps.Above, &steps.Below)
	if differences > 0 && !j.findMismatches(steps, errors) {
		j.found = j.found[:0]
		return false
	}
	j.counts.Differences += differences
	j.counts.Misrounded += differences
	if bounds := sealed.Of(j.rules.suite).Bounds; bounds != nil {
		if least, most := steps.Values(); least < bounds[0] || most > bounds[1] {
			j.checkBounds(differ)
		}
	}
	j.contend(errors.Largest())
	return true
}

// findMismatches files, by their kinds, the differences that break the limit. It reports false if one is in doubt.
func (j *Judge) findMismatches(steps, errors *estimate.Gauge) bool {
	var over *kernel.Mask // nil if every difference is a mismatch
	if l := j.rules.Limit; l != nil {
		allowed := float64(j.rule().Limit)
		if _, largest := errors.Largest(); largest < allowed {
			return true
		}
		if allowsMore(l) || !errors.Beyond(allowed) {
			return false
		}
		over = &errors.Above
		over.Add(&errors.Below)
	}
	file := func(kind results.Kind, mask *kernel.Mask) {
		if over != nil {
			mask.Keep(over)
		}
		j.of(kind).mask = *mask
	}
	high, low := results.OneHigh, results.OneLow
	if j.want.path.Sign != 0 {
		high, low = low, high
	}
	file(high, &steps.Above)
	file(low, &steps.Below)
	// Each turn moves those that are at least twice as far off to the next kind.
	_, furthest := steps.Largest()
	for distance, from := int64(2), 0; furthest > float64(distance)-0.5; distance, from = 2*distance, len(j.found)-1 {
		if !steps.Beyond(float64(distance) - 0.5) {
			return false
		}
		steps.Above.Add(&steps.Below)
		for i := from; i < len(j.found); i++ {
			j.found[i].mask.Remove(&steps.Above)
		}
		file(results.StepsKind(distance), &steps.Above)
	}
	return true
}

// leader is the block that has the largest error of a task so far, by its estimate. Only the last one needs its true values.
type leader struct {
	class           string // empty if there is none
	first           uint64
	got             []uint32
	atLeast, atMost float64
}

// contend takes the bounds on the largest error of the block in hand.
func (j *Judge) contend(atLeast, atMost float64) {
	l := &j.leaders[j.b.First/number.SignBit][j.mode]
	switch rival := l.class == j.class; {
	case atMost < j.counts.MaxError, rival && atMost < l.atLeast:
	case l.class == "", rival && atLeast > l.atMost:
		*l = leader{j.class, j.b.First, append(l.got[:0], j.got...), atLeast, atMost}
	default:
		j.measureAll()
	}
}

func (j *Judge) measureLeaders() {
	for sign := range j.leaders {
		for m := range j.leaders[sign] {
			if l := &j.leaders[sign][m]; l.class != "" {
				want := &Expected{out: j.spare, oracle: j.rules.suite.Unary()}
				want.putOff(uint32(l.first), len(l.got))
				j.begin(&block.Block{First: l.first, N: len(l.got)}, ranges.Mode(m), l.got, want)
				j.measureAll()
			}
		}
	}
}

// measureAll finds the largest error of a block that an estimate has tallied.
func (j *Judge) measureAll() {
	s, truth := &j.sorting, j.want.outputs()
	// Against themselves, the outputs are sorted only by whether the kernel can measure them.
	kernel.Compare(s, &kernel.Rule{Limit: math.MaxFloat32}, j.got, j.got, truth.Bits[ranges.Nearest], truth.Residual)
	if err := float64(s.MaxError); err > 0 && j.mayBeWorst(err) {
		j.measure(err, kernel.Find(s.Errors[:j.b.N], s.MaxError))
	}
	for i := range s.Other.Each {
		j.measure(j.verdictOn(i, j.got[i]).Error, i)
	}
}

package judge

import (
	"math/bits"

	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/judge/estimate"
	"everyfloat.example/everyfloat/internal/kernel"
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
	differences, differ := steps.Above.Count()+steps.Below.Count(), &j.sorting.Differ
	bounds := sealed.Of(j.rules.suite).Bounds
	least, most := steps.Values()
	nearBounds := bounds != nil && (least < bounds[0] || most > bounds[1])
	if nearBounds {
		*differ = steps.Above
		differ.Add(&steps.Below)
	}
	if differences > 0 && !j.findMismatches(steps, errors) {
		j.found = j.found[:0]
		return false
	}
	j.counts.Differences += differences
	j.counts.Misrounded += differences
	if nearBounds {
		j.checkBounds(differ)
	}
	j.contend(errors.Largest())
	return true
}

// overLimit marks the errors beyond a limit that lies between two bounds. It returns nil if one is in doubt.
func overLimit(errors *estimate.Gauge, least, most float64) *kernel.Mask {
	_, largest := errors.Largest()
	varies, surely := most > least && largest >= least, uint64(0)
	if varies {
		if most > largest || !errors.Beyond(most) {
			return nil
		}
		surely = errors.Above.Count() + errors.Below.Count()
	}
	if !errors.Beyond(least) {
		return nil
	}
	if errors.Above.Add(&errors.Below); varies && errors.Above.Count() != surely {
		return nil
	}
	return &errors.Above
}

// findMismatches counts the differences by their steps, and files those that break the limit. It reports false if one is
// in doubt.
func (j *Judge) findMismatches(steps, errors *estimate.Gauge) bool {
	var over *kernel.Mask // nil if every difference is a mismatch
	_, furthest := steps.Largest()
	if l := j.rules.Limit; l != nil {
		if l.Faithful && errors.InOtherBinade() { // an output there may be under 1 ULP off, and yet no neighbour
			return false
		}
		allowed, mostAllowed := j.allowedByEstimate()
		_, largest := errors.Largest()
		if largest < allowed && furthest < 1.5 {
			return true
		}
		if over = overLimit(errors, allowed, mostAllowed); over == nil {
			return false
		}
	}
	file := func(kind results.Kind, mask *kernel.Mask) {
		if over != nil {
			mask.Keep(over)
		}
		j.of(kind).mask = *mask
	}
	nearest := int64(1) << max(bits.Len64(uint64(steps.Smallest()+0.5)), 2) / 2
	if steps.Smallest() < 1.5 {
		high, low := results.OneHigh, results.OneLow
		if j.want.path.Sign != 0 {
			high, low = low, high
		}
		file(high, &steps.Above)
		file(low, &steps.Below)
	}
	// Each turn moves those that are at least twice as far off to the next kind.
	counted := j.distances[j.mode]
	for distance, from := nearest, 0; furthest > float64(distance)-0.5; distance, from = 2*distance, len(j.found)-1 {
		if !steps.Beyond(float64(distance) - 0.5) {
			return false
		}
		steps.Above.Add(&steps.Below)
		count, length := steps.Above.Count(), lengthOf(distance)
		if counted[length] += count; distance > nearest {
			counted[length-1] -= count
		}
		for i := from; i < len(j.found); i++ {
			j.found[i].mask.Remove(&steps.Above)
		}
		file(results.StepsKind(distance), &steps.Above)
	}
	j.distances[j.mode] = counted
	return true
}

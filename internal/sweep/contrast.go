package sweep

import (
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/judge"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/sweep/moved"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// contrast tallies how the first candidate's results for a block differ from the second's.
func (j *job) contrast(b *block.Block) error {
	c := &j.found
	for n, m := range j.sides.Plan.Modes {
		if !j.candidates[0].judge.Contrast(c, j.candidates[1].judge, m) {
			continue
		}
		broken, fixed, worse, better, faulty, allowed := c.IsBad, c.WasBad, c.Worse, c.Better, c.Changed, c.Changed
		broken.Remove(&c.WasBad)
		fixed.Remove(&c.IsBad)
		worse.Remove(&broken)
		better.Remove(&fixed)
		faulty.Keep(&c.IsBad)
		faulty.Remove(&c.Worse)
		faulty.Remove(&c.Better)
		allowed.Remove(&c.IsBad)
		allowed.Remove(&c.WasBad)
		tally := &j.moved[n]
		tally.Add(moved.Tally{Changed: c.Changed.Count(), New: broken.Count(), Fixed: fixed.Count(), Worse: c.Worse.Count(), Better: c.Better.Count()})
		for at, marked := range []*kernel.Mask{&broken, &worse, &fixed, &better, &faulty, &allowed} {
			// This worker's earlier tasks have lower inputs, so their examples are the ones that are kept.
			for i := range marked.Each {
				if j.examples[m][at] == moved.MaxExamples {
					break
				}
				j.examples[m][at]++
				tally.Examples = append(tally.Examples, j.example(b, i, moved.Effects[at]))
			}
		}
	}
	return nil
}

func (j *job) example(b *block.Block, i int, effect moved.Effect) moved.Example {
	suite, index := j.sides.Suite, b.Index(i)
	was, now, want := j.found.Describe(i)
	hex := func(bits uint32) string { return suite.Spec().Result.Hex(uint64(bits)) }
	e := moved.Example{
		Index: results.Index(index), Was: hex(was.Bits), Now: hex(now.Bits), Want: hex(want), Effect: effect,
		WasError: results.ErrorSize(was.Error), NowError: results.ErrorSize(now.Error), WasKinds: was.Faults, NowKinds: now.Faults,
		Rerun: ranges.Interval{Lo: index, Hi: index + 1},
	}
	e.Input, e.InputDecimal = suite.Input(index)
	// These depend on what else is run.
	if slices.ContainsFunc(j.candidates, func(c *candidate) bool { return c.Lanes > 1 }) || slices.Contains(now.Faults, results.NotMonotonic) {
		e.Rerun = j.sides.Plan.Ranges.Bounds()
	}
	return e
}

// endContrast adds what shows only at the end of a task. An input with two answers may be worse in any run.
func (j *job) endContrast(inputs ranges.Set, candidate []results.Mode) []moved.Tally {
	for n := range j.moved {
		if j.moved[n].Worse += candidate[n].Finding(results.TwoAnswers).Count; j.moved[n].Changed > 0 {
			j.moved[n].Blocks = ranges.Set{inputs.Bounds()}
		}
	}
	return j.moved
}

// contrasting is what a job keeps to contrast two candidates.
type contrasting struct {
	found    judge.Contrast
	moved    []moved.Tally // of the task, for each of the plan's modes
	examples [4][len(moved.Effects)]int
}

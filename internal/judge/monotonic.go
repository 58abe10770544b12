package judge

import (
	"fmt"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// lastOutput is the candidate's output for one input, in each mode.
type lastOutput struct {
	known bool
	index uint64
	bits  [4]uint32
}

// trend is 1 where the result must not fall as the index rises, -1 where it must not rise, and 0 where it may do both.
func (j *Judge) trend(index uint64) int64 {
	var trend int64
	if rising, falling := j.rules.suite.Monotonic(); rising.Contains(index) {
		trend = 1
	} else if falling.Contains(index) {
		trend = -1
	}
	if index >= uint64(j.sign) {
		return -trend // a higher index is a lower argument
	}
	return trend
}

// outputBefore returns the candidate's output for the input just before a block, if their order is to be checked.
func (j *Judge) outputBefore(b *block.Block) (lastOutput, error) {
	index := b.First - 1
	if !j.plan.Policy.Monotonic || b.First%uint64(j.sign) == 0 || j.trend(index) != j.trend(b.First) || !j.plan.Ranges.Contains(index) {
		return lastOutput{}, nil
	}
	if last := j.previous[b.First/uint64(j.sign)%2]; last.known && last.index == index {
		return last, nil
	}
	if coverage := j.candidate.Coverage; coverage != nil && !coverage.Contains(index) {
		return lastOutput{}, nil
	}
	one := &block.Block{First: index, N: 1}
	err := j.again(one, j.plan.Modes, j.spare)
	return lastOf(one, j.spare), err
}

func lastOf(b *block.Block, got *block.Outputs) lastOutput {
	last := lastOutput{known: true, index: b.Index(b.N - 1)}
	for m := range last.bits {
		last.bits[m] = got.Bits[m][b.N-1]
	}
	return last
}

func (j *Judge) rememberLast(b *block.Block, got *block.Outputs) {
	j.previous[b.First/uint64(j.sign)%2] = lastOf(b, got)
}

// order marks the outputs that go against the function's trend from the one before.
func (j *Judge) order(before lastOutput) {
	trend := j.trend(j.b.First)
	if trend == 0 {
		return
	}
	first := j.got[0]
	if before.known {
		first = before.bits[j.mode]
	}
	f := j.of(results.NotMonotonic)
	f.describe = func(i int, e *results.Example) {
		earlier := first
		if e.Rerun.Lo = j.b.First - 1; i > 0 {
			earlier, e.Rerun.Lo = j.got[i-1], j.b.Index(i-1)
		}
		e.Note, e.Rerun.Hi = fmt.Sprintf("the input before gave %s", j.rules.hex(earlier)), j.b.Index(i)+1
	}
	previous := first
	for i, bits := range j.got {
		if (j.rules.result.Position(bits)-j.rules.result.Position(previous))*trend < 0 && !j.rules.result.IsNaN(bits) && !j.rules.result.IsNaN(previous) {
			f.mask.Set(i)
		}
		previous = bits
	}
}

// Unordered returns the inputs, besides those with no value, among which a function's order is not known.
func Unordered(suite *suites.Suite, inputs ranges.Set) ranges.Set {
	rising, falling := suite.Monotonic()
	inputs = inputs.Minus(rising).Minus(falling)
	for _, class := range suite.Ranges() {
		if !suite.Spec().Own && (class.Name == "nan" || class.Name == "domain" || class.Name == "pole") {
			inputs = inputs.Minus(class.Set)
		}
	}
	return inputs
}

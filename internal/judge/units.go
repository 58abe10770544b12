package judge

import (
	"bytes"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/results"
)

// This file judges and measures absolute and relative errors.

// InAllUnits reports whether a policy wants the largest absolute and relative errors too.
func InAllUnits(p results.Policy) bool {
	return p.AllUnits || slices.ContainsFunc(p.Limits, func(l results.Limit) bool { return hasOtherUnits(&l) })
}

func hasOtherUnits(l *results.Limit) bool { return l != nil && (l.Absolute != 0 || l.Relative != 0) }

// OtherErrors returns the absolute and the relative error of an output whose verdict has an error. The second is negative
// where the true value rounds to zero.
func (r *Rules) OtherErrors(got uint32, t Truth) (abs, rel float64) {
	f, beyond := r.result, 0.0
	if t.Measured && f.IsFloat() {
		beyond = f.Beyond(t.Nearest, t.Residual)
	} else {
		t.Nearest = t.Want
	}
	nearest := f.Value(uint64(t.Nearest))
	if abs = math.Abs(f.Value(uint64(got)) - nearest - beyond); nearest == 0 {
		return abs, -1
	}
	return abs, abs / math.Abs(nearest+beyond)
}

// WrongAtZero reports whether an output whose verdict has an error is a wrong number that has no relative error.
func (r *Rules) WrongAtZero(got uint32, t Truth) bool {
	_, rel := r.OtherErrors(got, t)
	return rel < 0 && r.result.Position(got) != r.result.Position(t.Want)
}

// withinOtherUnits reports whether an output lies within the limit's absolute or relative bound of a true value that is
// beyond its nearest result.
func (r *Rules) withinOtherUnits(got, nearest uint32, beyond float64) bool {
	g, y, allowed := r.result.Value(uint64(got)), r.result.Value(uint64(nearest)), r.Limit.Absolute
	if y != 0 {
		allowed = max(allowed, float64(r.Limit.Relative*math.Abs(y+beyond)))
	}
	// What the difference loses is kept apart, as the residual is: either may be all that puts an error over the limit.
	offset := g - y
	back := offset - g
	beyond -= (g - (offset - back)) - (y + back)
	return offset-allowed <= beyond && beyond <= offset+allowed
}

// allowedByEstimate returns bounds on the error in ULP that the limit allows, for all of a block that has an estimate.
func (j *Judge) allowedByEstimate() (least, most float64) {
	const beyondAny = 1 << 40 // an estimate measures no error so large
	l := j.rules.Limit
	least = float64(j.rule().Limit)
	if most = least; hasOtherUnits(l) && !l.Faithful {
		ulp, smallest, largest := j.want.path.Extent()
		least, most = max(least, l.Absolute/ulp, l.Relative*smallest), max(most, l.Absolute/ulp, l.Relative*largest)
		least, most = min(least, beyondAny), min(most, beyondAny)
	}
	if l.ULPPerX != 0 || l.Standard != "" {
		most = math.Inf(1)
	}
	return least, most
}

// runMeasure measures the block in hand in every unit, unless that is done.
func (j *Judge) runMeasure() *kernel.Measures {
	if j.measured {
		return j.measures
	}
	var under [3]float64
	inSteps := !j.want.out.HasResidual
	if l := j.rules.Limit; l != nil {
		const short = 1 - 0x1p-40 // leaves an error at the limit to [Rules.One]
		if under = [3]float64{l.ULP * short, l.Absolute * short, l.Relative * short}; inSteps {
			under[kernel.ULP] = math.Floor(l.ULP) + 1
		}
	}
	nearest, residual := j.trueValues()
	kernel.Measure(j.measures, &under, inSteps, j.got, j.want.Bits(j.mode), nearest, residual)
	j.measured = true
	return j.measures
}

// sortInOtherUnits is [Judge.sort] for a limit that may pass outputs many binades from the true value. It reports false if
// it has done nothing.
func (j *Judge) sortInOtherUnits() bool {
	l, s := j.rules.Limit, &j.sorting
	if !hasOtherUnits(l) || l.Faithful || l.Standard != "" || j.rules.result != number.Float32 {
		return false
	}
	m := j.runMeasure()
	if p := m.Peaks[kernel.ULP]; p.Error >= 0 {
		if j.verdictOn(p.At, j.got[p.At]).Error != p.Error { // C allows that output besides the reference's
			return false
		}
		j.most = p.Error
		j.measure(p.Error, p.At)
	}
	lengths := m.Lengths[:j.b.N]
	s.Other = kernel.Mask{}
	for i := bytes.IndexByte(lengths, kernel.Unsettled); i >= 0 && i < len(lengths); i++ {
		if lengths[i] == kernel.Unsettled {
			s.Other.Set(i)
		}
	}
	kernel.Differ(&s.Differ, j.got, j.want.Bits(j.mode))
	s.Differ.Remove(&s.Other)
	left := s.Differ.Count()
	j.counts.Differences += left
	j.counts.Misrounded += left
	j.checkBounds(&s.Differ)
	for length := uint8(1); left > 0; length++ {
		count := uint64(bytes.Count(lengths, []byte{length}))
		j.distances[j.mode][length] += count
		left -= count
	}
	return true
}

// measureOtherUnits raises the largest absolute and relative errors by the block in hand, whose values are judged.
func (j *Judge) measureOtherUnits() {
	switch {
	case j.measures == nil || j.unjudged() || j.want.estimated && !j.mayRaiseOtherUnits():
	case j.b.Args == nil && j.rules.judgesByPair(j.b.ArgsAt(0)) && j.want.isUniform(j.mode) && kernel.Uniform(j.got):
		j.measureOne(0, uint64(j.b.N))
	case j.rules.result != number.Float32 || j.want.outputs().Upper != nil || !j.takePeaks():
		for i := range j.got {
			j.measureOne(i, 1)
		}
	}
}

func (j *Judge) mayRaiseOtherUnits() bool {
	c := j.counts
	ulp, smallest, _ := j.want.path.Extent()
	most := j.most * (1 + 0x1p-20) // for its rounding
	return c.WorstInputRel == "" || most*ulp >= c.MaxErrorAbs.Size || most/smallest >= c.MaxErrorRel.Size
}

// takePeaks takes the kernel's largest errors. It reports false if they may be of outputs that the rules give no error.
func (j *Judge) takePeaks() bool {
	m := j.runMeasure()
	for _, p := range m.Peaks[kernel.Absolute:] {
		if p.Error >= 0 && j.verdictOn(p.At, j.got[p.At]).Error < 0 {
			return false
		}
	}
	if m.ForZero > 0 && (j.plan.Environment.FlushToZero || !j.rules.judgesByPair(j.b.ArgsAt(0))) {
		return false
	}
	abs, rel := m.Peaks[kernel.Absolute], m.Peaks[kernel.Relative]
	j.raiseOtherUnits(abs.Error, abs.At, rel.Error, rel.At)
	j.counts.WrongAtZero += m.ForZero
	return true
}

// measureOne measures an output that stands for n from the i'th.
func (j *Judge) measureOne(i int, n uint64) {
	got, t := j.got[i], j.want.at(j.mode, i)
	if j.rules.One(j.b.ArgsAt(i), got, t).Error < 0 {
		return
	}
	if j.measureAnswer(i, got); j.rules.WrongAtZero(got, t) {
		j.counts.WrongAtZero += n
	}
}

// measureAnswer takes an answer for the i'th input, whose verdict has an error.
func (j *Judge) measureAnswer(i int, got uint32) {
	abs, rel := j.rules.OtherErrors(got, j.want.at(j.mode, i))
	j.raiseOtherUnits(abs, i, rel, i)
}

// raiseOtherUnits takes errors, which may be negative, with their places in the block. Of equal ones the lowest input stands.
func (j *Judge) raiseOtherUnits(abs float64, absAt int, rel float64, relAt int) {
	raise := func(largest *results.Measure, input *string, index *results.Index, err float64, at int) {
		if mine := results.Index(j.b.Index(at)); err >= 0 && (*input == "" || err > largest.Size || err == largest.Size && mine < *index) {
			largest.Size, *input, *index = err, measuredMark, mine
		}
	}
	c := j.counts
	raise(&c.MaxErrorAbs, &c.WorstInputAbs, &c.WorstIndexAbs, abs, absAt)
	raise(&c.MaxErrorRel, &c.WorstInputRel, &c.WorstIndexRel, rel, relAt)
}

// nameWorst writes out the inputs of a range's largest errors.
func (j *Judge) nameWorst(c *results.Counts) {
	name := func(input *string, index results.Index) {
		if *input != "" {
			*input, _ = j.rules.suite.Input(uint64(index))
		}
	}
	name(&c.WorstInput, c.WorstIndex)
	name(&c.WorstInputAbs, c.WorstIndexAbs)
	name(&c.WorstInputRel, c.WorstIndexRel)
	c.MaxErrorAbs.Measured, c.MaxErrorRel.Measured = j.measures != nil, j.measures != nil
}

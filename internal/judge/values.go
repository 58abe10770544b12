package judge

import (
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// measuredMark stands for the worst input's text until the task ends.
const measuredMark = "?"

var (
	noResidual = make([]float32, block.Size)
	fewSteps   = results.StepsKind(2)
)

// values judges the outputs against the reference's, and reports whether any bits differ.
func (j *Judge) values() bool {
	n, fromTruth := j.b.N, j.want.out.HasResidual
	before := j.counts.Differences
	j.counts.Inputs += uint64(n)
	limit, others := j.rules.Limit, &j.sorting.Other
	byPairAlone := j.b.Args == nil && j.rules.judgesByPair(j.b.ArgsAt(0))
	switch {
	case j.unjudged():
		kernel.Differ(others, j.got, j.want.Bits(j.mode))
		j.counts.Unjudged, j.counts.Differences = j.counts.Unjudged+uint64(n), j.counts.Differences+others.Count()
		return false
	case limit != nil && limit.Domain != nil, j.rules.mayIgnoreFlushing() && j.b.Args != nil, j.rules.mayKeepSubnormal(j.b.ArgsAt(0)),
		j.rules.Environment.FlushToZero && fromTruth && j.bordersOnFlushing():
		j.takeAll()
	case j.takeEstimate(), j.takeScreening():
		return j.counts.Differences > before
	case j.want.outputs().Upper != nil:
		j.takeAll()
	case !fromTruth && kernel.Equal(j.got, j.want.Bits(j.mode)):
		j.most = 0
		j.measure(0, 0)
		return false
	case byPairAlone && j.want.isUniform(j.mode) && kernel.Uniform(j.got):
		v := j.rules.One(j.b.ArgsAt(0), j.got[0], j.want.at(j.mode, 0))
		if j.count(&v, 0, uint64(n)); v.Kind != "" {
			j.of(v.Kind).mask.SetFirst(n)
		} else if v.Misrounded {
			j.checkBounds(j.takeAll())
		}
		return v.Differs
	case j.rules.result.IsFloat():
		if !j.sortInOtherUnits() {
			j.sort()
		}
	default:
		// Equal integers have no error, so the first input stands for them all.
		kernel.Differ(others, j.got, j.want.Bits(j.mode))
		others.Set(0)
	}
	var truths [2]Truth
	truth, last := &truths[0], &truths[1]
	var lastGot uint32
	var v Verdict
	var mask *kernel.Mask
	fresh := true
	for i := range others.Each {
		if j.want.read(truth, j.mode, i); fresh || j.got[i] != lastGot || *truth != *last {
			kind, args := v.Kind, j.b.ArgsAt(i)
			j.rules.decide(&v, &args, j.got[i], truth)
			truth, last, lastGot, fresh = last, truth, j.got[i], !byPairAlone
			if v.Kind != kind && v.Kind != "" {
				mask = &j.of(v.Kind).mask
			}
		}
		if j.count(&v, i, 1); v.Kind != "" {
			mask.Set(i)
		}
	}
	j.checkBounds(others)
	return j.counts.Differences > before
}

// takeAll leaves every input of the block to [Rules.One].
func (j *Judge) takeAll() *kernel.Mask {
	j.sorting.Other = kernel.Mask{}
	j.sorting.Other.SetFirst(j.b.N)
	return &j.sorting.Other
}

// bordersOnFlushing reports whether the block has a result that flush-to-zero treats by rules which the kernels lack.
func (j *Judge) bordersOnFlushing() bool {
	least := j.rules.result.IsLeastNormal
	return slices.ContainsFunc(j.want.Bits(j.mode), least) || slices.ContainsFunc(j.want.Bits(ranges.Nearest), least)
}

// takeScreening tallies the block from the screen, and reports whether that was enough.
func (j *Judge) takeScreening() bool {
	s := &j.screen.Modes[j.mode]
	if !s.Settled {
		return false
	}
	if differences := s.High.Count() + s.Low.Count(); differences > 0 {
		if j.rules.Limit == nil {
			j.of(results.OneHigh).mask = s.High
			j.of(results.OneLow).mask = s.Low
		} else if s.MaxError >= j.rule().Limit { // an error that was rounded to the limit may be over it
			return false
		}
		j.checkBounds(&s.High)
		j.checkBounds(&s.Low)
		j.counts.Differences += differences
		j.counts.Misrounded += differences
	}
	if j.most = float64(s.MaxError); j.mayBeWorst(j.most) {
		j.measure(j.most, j.screen.Worst(j.mode))
	}
	return true
}

// rule returns the policy as the kernels take it. It never lets more pass.
func (j *Judge) rule() kernel.Rule {
	rule := kernel.Rule{Limit: -1}
	if j.rules.AnyNaN {
		rule.AnyNaN = math.MaxUint32
	}
	switch l := j.rules.Limit; {
	case l == nil:
	case l.Faithful:
		rule.Limit, rule.Faithful = 1, math.MaxUint32
	default:
		if rule.Limit = float32(l.ULP); float64(rule.Limit) > l.ULP {
			rule.Limit = math.Nextafter32(rule.Limit, 0)
		}
		if l.Standard != "" { // an exact result may be a power of two, with another ULP
			rule.Faithful = math.MaxUint32
		}
	}
	return rule
}

// allowsMore reports whether a limit may pass an output that [Judge.rule] does not.
func allowsMore(l *results.Limit) bool { return l.ULPPerX != 0 || hasOtherUnits(l) || l.Standard != "" }

// trueValues returns the reference's as the kernels take them.
func (j *Judge) trueValues() (nearest []uint32, residual []float32) {
	if out := j.want.outputs(); out.HasResidual {
		return out.Bits[ranges.Nearest], out.Residual
	}
	return j.want.Bits(j.mode), noResidual[:j.b.N]
}

// sort has the vector kernel settle the common cases, and leaves the rest as its Other.
func (j *Judge) sort() {
	want := j.want.Bits(j.mode)
	nearest, residual := j.trueValues()
	s, rule := &j.sorting, j.rule()
	kernel.Compare(j.rules.result, s, &rule, j.got, want, nearest, residual)
	if l := j.rules.Limit; l == nil || l.Standard == "" {
		j.measureTopBinade(want, nearest, residual)
	}
	if l := j.rules.Limit; l != nil && allowsMore(l) {
		s.Other.Add(&s.High)
		s.Other.Add(&s.Low)
		s.Other.Add(&s.Few)
		if l.Standard != "" && s.Other != (kernel.Mask{}) {
			j.takeAll() // the kernel's largest error may be that of a result which is excused
			return
		}
	} else if s.Differ != (kernel.Mask{}) {
		j.of(results.OneHigh).mask = s.High
		j.of(results.OneLow).mask = s.Low
		j.of(fewSteps).mask = s.Few
	}
	if s.Differ != (kernel.Mask{}) {
		s.Differ.Remove(&s.Other)
		j.counts.Differences += s.Differ.Count()
		s.Differ.Remove(&s.NaNs)
		j.counts.Misrounded += s.Differ.Count()
		j.checkBounds(&s.Differ)
		if j.rules.Limit == nil {
			j.distances[j.mode][lengthOf(2)] += s.Few.Count()
		} else if s.MaxError >= 1 { // or none is two steps off
			j.distances[j.mode].addSorted(&s.Differ, j.got, want)
		}
	}
	if j.most = float64(s.MaxError); j.most > 0 && j.mayBeWorst(j.most) {
		j.measure(j.most, kernel.Find(s.Errors[:j.b.N], s.MaxError))
	} else if j.counts.WorstInput == "" && j.got[0] == want[0] && j.rules.result.IsFinite(j.got[0]) && residual[0] == 0 {
		j.measure(0, 0)
	}
}

// measureTopBinade adds to the sorting the right, inexact results that the kernel leaves for being near overflow. Samples have many.
func (j *Judge) measureTopBinade(want, nearest []uint32, residual []float32) {
	s, f := &j.sorting, j.rules.result
	top, magnitude := (f.Infinity()-1)&^(f.LeastNormal()-1), f.SignBit()-1
	for i := range s.Other.Each {
		if got := j.got[i]; got == want[i] && got&magnitude > top && f.IsFinite(got) && f.IsFinite(nearest[i]) && residual[i] != 0 {
			size := math.Float32bits(float32(int32(got-nearest[i]))-residual[i]) & number.Magnitude
			s.Errors[i], s.MaxError = math.Float32frombits(size), math.Float32frombits(max(size, math.Float32bits(s.MaxError)))
			s.Other.Unset(i)
		}
	}
}

func (j *Judge) mayBeWorst(err float64) bool {
	c := j.counts
	return c.WorstInput == "" || err > c.MaxError || err == c.MaxError && j.b.First < uint64(c.WorstIndex)
}

func (j *Judge) measure(err float64, i int) {
	c, index := j.counts, results.Index(j.b.Index(i))
	if c.WorstInput == "" || err > c.MaxError || err == c.MaxError && index < c.WorstIndex {
		c.MaxError, c.WorstIndex, c.WorstInput = err, index, measuredMark
		j.raised = i
	}
}

// count tallies a verdict that holds for n inputs from the i'th.
func (j *Judge) count(v *Verdict, i int, n uint64) {
	if v.Differs {
		j.counts.Differences += n
	}
	if v.Undecided {
		j.counts.Undecided += n
	}
	switch {
	case v.Misrounded:
		j.counts.Misrounded += n
	case v.Unjudged:
		j.counts.Unjudged += n
	case v.Excused:
		j.counts.Excused += n
	}
	if size := v.size(); size > j.most {
		j.most = size
	}
	if v.Error >= j.counts.MaxError {
		j.measure(v.Error, i)
	}
	if v.Misrounded && v.Error < 0 {
		j.counts.NonFinite += n
	} else if v.Misrounded {
		j.distances[j.mode][v.distance] += n
	}
}

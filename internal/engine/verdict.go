package engine

import (
	"math"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

const leastNormal = 0x00800000

// pair is one output, and what the reference says of it.
type pair struct {
	got, want, nearest uint32
	residual           float32
}

// verdict is how one output compares.
type verdict struct {
	kind       results.Kind // empty if it passes
	err        float64      // negative if it could not be measured
	differs    bool
	misrounded bool
}

// compareOne is the whole rule for one output. The kernel only gets to the same verdicts faster.
func (j *judge) compareOne(i int, p pair, fromTruth bool) verdict {
	v := verdict{err: -1, differs: p.got != p.want, misrounded: p.got != p.want}
	if v.differs && j.Infos[1].Exact && j.suite.Allows(j.b.ArgsAt(i), p.got) {
		v.misrounded = false
		return v
	}
	t := j.spec.Result
	if t != suites.Float32 {
		steps := int64(int32(p.got)) - int64(int32(p.want))
		if t == suites.Uint32 {
			steps = int64(p.got) - int64(p.want)
		}
		if v.err = math.Abs(float64(steps)); v.differs && !j.within(i, v.err, math.Abs(t.Value(uint64(p.got))-t.Value(uint64(p.want)))) {
			v.kind = results.StepsKind(steps)
		}
		return v
	}

	got, want := p.got&number.Magnitude, p.want&number.Magnitude
	steps := number.Float32.Position(p.got) - number.Float32.Position(p.want)
	// The error is |offset - beyond|. The two are kept apart, since the residual may be too small to show in the sum.
	offset, beyond, ulp := float64(steps), 0.0, 0.0
	if number.Float32.IsFinite(p.got) && number.Float32.IsFinite(p.nearest) {
		if fromTruth {
			offset, beyond, ulp = fromTrueValue(p)
		}
		if v.err = math.Abs(offset - beyond); v.err < 1<<24 {
			v.err = float64(float32(v.err)) // as the kernel has it
		}
	}
	switch {
	case !v.differs:
	case got > number.Infinity && want > number.Infinity:
		if v.misrounded = false; j.Plan.Policy.NaN != results.AnyNaN {
			v.kind = results.OtherNaN
		}
	case got > number.Infinity:
		v.kind = results.NaNForNumber
	case want > number.Infinity:
		v.kind = results.NumberForNaN
	case got == 0 && want == 0:
		v.kind = results.ZeroSign
	case j.limit != nil && j.limit.Faithful && isNeighbour(p):
	case v.err >= 0 && j.withinFloat(i, p, offset, beyond, ulp):
	case want == number.Infinity:
		v.kind = results.NumberForInfinity
	case got == number.Infinity:
		v.kind = results.InfinityForNumber
	case got == 0 && want < leastNormal:
		v.kind = results.Flushed
	default:
		v.kind = results.StepsKind(steps)
	}
	return v
}

// fromTrueValue returns how far the output and the true value lie above the nearest result, in ULP, and the ULP.
func fromTrueValue(p pair) (offset, beyond, ulp float64) {
	if beyond = float64(p.residual); p.nearest >= number.SignBit {
		beyond = -beyond
	}
	ulp = number.Float32.ULP(p.nearest, p.residual)
	return (number.Float32Value(p.got) - number.Float32Value(p.nearest)) / ulp, beyond, ulp
}

// isNeighbour reports whether the output is the float32 on the near or the far side of the true value.
func isNeighbour(p pair) bool {
	return p.got == p.nearest || p.residual > 0 && p.got == p.nearest+1 || p.residual < 0 && p.got == p.nearest-1
}

func (j *judge) ulpsAllowed(i int) float64 {
	if j.limit.ULPPerX == 0 {
		return j.limit.ULP
	}
	return j.limit.ULP + float64(j.limit.ULPPerX*math.Abs(j.spec.Args[0].Value(j.b.ArgsAt(i)[0])))
}

func (j *judge) within(i int, err, absolute float64) bool {
	return j.limit != nil && !j.limit.Faithful && (err <= j.ulpsAllowed(i) || absolute <= j.limit.Absolute)
}

func (j *judge) withinFloat(i int, p pair, offset, beyond, ulp float64) bool {
	if j.limit == nil || j.limit.Faithful {
		return false
	}
	allowed := j.ulpsAllowed(i)
	absolute := math.Abs(number.Float32Value(p.got) - number.Float32Value(p.nearest) - float64(beyond*ulp))
	return offset-allowed <= beyond && beyond <= offset+allowed || j.limit.Absolute > 0 && absolute <= j.limit.Absolute
}

package judge

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// Rules says which single outputs of a function pass.
type Rules struct {
	Limit       *results.Limit // nil when bits must be equal
	AnyNaN      bool           // any NaN stands for any other
	FromOracle  bool           // so another result passes too where C or IEEE 754 leaves a choice
	NarrowLong  bool           // the candidate's long has 32 bits
	Environment results.Environment
	Mode        ranges.Mode // only a limit's Standard needs it

	suite   *suites.Suite
	args    []*number.Format
	result  *number.Format
	scratch *scratch

	isIntegerPart, takesNoLimit, hasFormula bool
}

// NewRules returns the strictest rules for a function.
func NewRules(suite *suites.Suite) Rules {
	r := Rules{suite: suite, result: number.Of(suite.Spec().Result), isIntegerPart: IsIntegerPart(suite.Spec())}
	r.takesNoLimit, r.hasFormula = takesNoLimit(suite.Spec()), suite.Spec().Formula != ""
	for _, t := range suite.Spec().Args {
		r.args = append(r.args, number.Of(t))
	}
	return r
}

// is reports whether the function is a built-in one, in any format.
func (r *Rules) is(function *suites.Suite) bool { return isBuiltIn(r.suite.Spec(), function) }

func isBuiltIn(spec suites.Spec, function *suites.Suite) bool {
	return !spec.Own && session.BareName(spec.CName()) == session.BareName(function.Spec().CName())
}

// Truth is what the reference says of one input in one mode.
type Truth struct {
	Want uint32
	// If Measured, the true value lies Residual ULP beyond the magnitude of Nearest. Otherwise errors count steps from Want.
	Measured bool
	Nearest  uint32
	Residual float32
	// Upper is set if the true value is only known to lie from this one to that.
	Upper *Truth
}

// Verdict is how one output compares.
type Verdict struct {
	Kind       results.Kind // empty if it passes
	Error      float64      // negative if it was not measured
	distance   uint8        // the length in bits of its steps from the reference's result
	Differs    bool
	Misrounded bool
	Unjudged   bool // nothing is required of it
	Undecided  bool // the oracle cannot say which result is right
	Excused    bool // it passes only by what a standard allows besides its limit
}

func (r *Rules) hex(result uint32) string { return r.result.Hex(uint64(result)) }

// Alike reports whether two answers to one call count as the same.
func (r *Rules) Alike(a, b uint32) bool {
	return a == b || r.AnyNaN && r.result.IsNaN(a) && r.result.IsNaN(b)
}

// One is the whole rule for one output. The kernels only get to the same verdicts faster.
func (r *Rules) One(args block.Args, got uint32, t Truth) (v Verdict) {
	r.decide(&v, &args, got, &t)
	return v
}

// decide is [Rules.One] in place. In a loop, copying the structs would take longer than the rule does.
func (r *Rules) decide(v *Verdict, args *block.Args, got uint32, t *Truth) {
	switch {
	case t.Upper != nil:
		*v = r.between(*args, got, *t)
	case r.requiresNothing(args, t):
		*v = Verdict{Error: -1, Differs: got != t.Want, Unjudged: true}
	default:
		r.underLimit(v, args, got, t)
		if v.Kind != "" && r.standard() != "" && r.excused(*args, got, *t) {
			*v = Verdict{Error: -1, Differs: true, Excused: true}
		}
	}
}

func (r *Rules) underLimit(v *Verdict, args *block.Args, got uint32, t *Truth) {
	*v = Verdict{}
	v.Error, v.Differs, v.Misrounded = -1, got != t.Want, got != t.Want
	if r.FromOracle && (v.Differs && (r.suite.Allows(*args, got) || r.beyondLong(args) || r.isOtherZero(args, got, t)) ||
		r.Environment.FlushToZero && r.flushesRightly(got, *t)) {
		v.Misrounded = false
		return
	}
	f := r.result
	if v.Differs && r.mayIgnoreFlushing() && r.isUnflushed(*args, got, *t) {
		v.Misrounded = false
		return
	}
	if !t.Measured || !f.IsFloat() {
		t = &Truth{Want: t.Want, Nearest: t.Want}
	}
	steps := f.Position(got) - f.Position(t.Want)
	v.distance = lengthOf(steps)
	// The error is |offset - above|. The two are kept apart, since the residual may be too small to show in the sum.
	offset, above, ulp := float64(steps), 0.0, 0.0
	if f.IsFinite(got) && f.IsFinite(t.Nearest) {
		if t.Measured {
			ulp, above = r.ulp(t), f.Above(t.Nearest, t.Residual)
			offset = (f.Value(uint64(got)) - f.Value(uint64(t.Nearest))) / ulp
		}
		if v.Error = math.Abs(offset - above); v.Error < 1<<24 {
			v.Error = float64(float32(v.Error)) // as the kernel has it
		}
	}
	switch {
	case !v.Differs:
	case f.IsNaN(got) && f.IsNaN(t.Want):
		if v.Misrounded = false; !r.AnyNaN {
			v.Kind = results.OtherNaN
		}
	case f.IsNaN(got):
		v.Kind = results.NaNForNumber
	case f.IsNaN(t.Want):
		v.Kind = results.NumberForNaN
	case steps == 0:
		v.Kind = results.ZeroSign
	case f.IsInf(t.Want):
		v.Kind = results.NumberForInfinity
	case f.IsInf(got):
		v.Kind = results.InfinityForNumber
	case r.takesNoLimit:
		v.Kind = results.StepsKind(steps)
	case r.Limit != nil && r.Limit.Faithful && isNeighbour(got, *t):
	case r.Limit != nil && !r.Limit.Faithful && v.Error >= 0 && r.within(args, got, t, offset, above, ulp):
	case f.IsZero(got) && f.IsTiny(t.Want):
		v.Kind = results.Flushed
	case f.IsFloat() && f.Position(got)*f.Position(t.Want) < 0:
		v.Kind = results.WrongSign
	default:
		v.Kind = results.StepsKind(steps)
	}
}

// mayIgnoreFlushing reports whether subnormals would be flushed in a function such as fabs. Mostly that only changes bits,
// in which no CPU flushes.
func (r *Rules) mayIgnoreFlushing() bool {
	flushing := r.Environment.FlushToZero || r.Environment.DenormalsAreZero
	return flushing && r.args[0].Flushes() && r.FromOracle && sealed.Of(r.suite).Conduct&block.OnBits != 0
}

// mayKeepSubnormal reports whether such a call may meet or give a subnormal, going by its first argument.
func (r *Rules) mayKeepSubnormal(args block.Args) bool {
	return r.mayIgnoreFlushing() && uint32(args[0])&^r.args[0].SignBit() <= r.args[0].LeastNormal()
}

// isUnflushed reports whether the output is right without flushing. nextafter may also compare in the CPU, find two subnormals
// equal, and return the second as it is.
func (r *Rules) isUnflushed(args block.Args, got uint32, t Truth) bool {
	return got == r.truthOf(args, ranges.Nearest).Want ||
		r.is(suites.Nextafter) && uint64(got) == args[1] && r.asRead(args)[1] == uint64(t.Want)
}

// judgesByPair reports whether a verdict on calls like this one follows from the output and the truth, whatever the argument.
func (r *Rules) judgesByPair(args block.Args) bool {
	l := r.Limit
	return (l == nil || l.ULPPerX == 0 && l.Standard == "" && l.Domain == nil) && !r.mayKeepSubnormal(args)
}

// flushesRightly reports whether the output is right where flush-to-zero leaves no error to measure: where the oracle
// flushed in one mode and not in another, or where the two ways of detecting tininess disagree.
func (r *Rules) flushesRightly(got uint32, t Truth) bool {
	f := r.result
	if !t.Measured || !f.Flushes() {
		return false
	}
	if got == t.Want {
		return f.IsZero(got) != f.IsZero(t.Nearest)
	}
	tinyBefore := f.IsZero(t.Nearest) || f.IsLeastNormal(t.Nearest) && t.Residual < 0
	return r.Environment.Tininess == "" && tinyBefore && f.IsLeastNormal(t.Want) && got == t.Want&f.SignBit()
}

// isNeighbour reports whether the output is the float on the near or the far side of the true value.
func isNeighbour(got uint32, t Truth) bool {
	return got == t.Nearest || t.Residual > 0 && got == t.Nearest+1 || t.Residual < 0 && got == t.Nearest-1
}

// ulp returns the unit of error at a finite true value. At a power of two itself the standards take the spacing below.
func (r *Rules) ulp(t *Truth) float64 {
	if t.Residual == 0 && r.standard() != "" && !r.result.IsZero(t.Nearest) {
		return r.result.ULP(t.Nearest, -1)
	}
	return r.result.ULP(t.Nearest, t.Residual)
}

func (r *Rules) allowedULP(args *block.Args) float64 {
	if r.Limit.ULPPerX == 0 {
		return r.Limit.ULP
	}
	return r.Limit.ULP + float64(r.Limit.ULPPerX*math.Abs(r.args[0].Value(args[0])))
}

func (r *Rules) within(args *block.Args, got uint32, t *Truth, offset, above, ulp float64) bool {
	if allowed := r.allowedULP(args); offset-allowed <= above && above <= offset+allowed {
		return true
	}
	return hasOtherUnits(r.Limit) && r.withinOtherUnits(got, t.Nearest, float64(above*ulp))
}

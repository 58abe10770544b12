package judge

import (
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// The values of a limit's Standard. docs/profiles.md gives the reason for each of their rules.
const (
	OpenCL = "opencl"
	WGSL   = "wgsl"
)

func (r *Rules) standard() string {
	if r.Limit == nil {
		return ""
	}
	return r.Limit.Standard
}

// ignoresMode reports whether a plan wants the nearest result in every mode, as OpenCL does of rint. Beside a user's
// own limits, which want the mode's result, OpenCL's lets either pass.
func ignoresMode(plan results.Plan) bool {
	limits := plan.Policy.Limits
	return plan.Suite.Function == suites.Rint.Name() && len(limits) == 1 && limits[0].Standard == OpenCL
}

// requiresNothing reports whether any result of a call conforms.
func (r *Rules) requiresNothing(args *block.Args, t *Truth) bool {
	l := r.Limit
	if l == nil {
		return false
	}
	for k, domain := range l.Domain[:min(len(l.Domain), len(args))] {
		if !domain.Contains(args[k]) {
			return true
		}
	}
	if l.Standard != WGSL || !t.Measured {
		return l.Unjudged
	}
	// Where an allowed result overflows, WGSL allows any.
	size, allowed := r.sizeAndAllowance(args, t)
	return !r.result.IsFinite(t.Nearest) || allowed > math.MaxFloat32-size || r.result.IsLargest(t.Nearest) && t.Residual > 0
}

// sizeAndAllowance returns the magnitude of a finite true value, and how far from it a result may be.
func (r *Rules) sizeAndAllowance(args *block.Args, t *Truth) (size, allowed float64) {
	size = math.Abs(r.result.Value(uint64(t.Nearest)))
	ulp := r.ulp(t)
	return size + float64(float64(t.Residual)*ulp), max(float64(r.allowedULP(args)*ulp), r.Limit.Absolute, float64(r.Limit.Relative*size))
}

// excused reports whether the standard allows an output that its limit alone does not. Any subnormal argument may be read
// as a zero of either sign.
func (r *Rules) excused(args block.Args, got uint32, t Truth) bool {
	if r.excusedAsRead(args, got, t, false) {
		return true
	}
	readings := []block.Args{args}
	for k, format := range r.args {
		if zero := format.Flush(args[k]); zero != args[k] {
			for _, reading := range readings {
				for _, reading[k] = range []uint64{zero, zero ^ 1<<(format.Bits-1)} {
					readings = append(readings, reading)
				}
			}
		}
	}
	// Of two subnormals, WGSL's min and max may give either.
	const bothSubnormal = 9
	if name := r.suite.Name(); len(readings) == bothSubnormal && r.Limit.Standard == WGSL && (name == suites.Fmin.Name() || name == suites.Fmax.Name()) &&
		slices.Contains(args[:2], uint64(got)) {
		return true
	}
	return slices.ContainsFunc(readings[1:], func(reading block.Args) bool {
		t := r.truthOf(reading, r.Mode)
		var v Verdict
		r.underLimit(&v, &reading, got, &t)
		return r.requiresNothing(&reading, &t) || v.Kind == "" || r.excusedAsRead(reading, got, t, true)
	})
}

func (r *Rules) excusedAsRead(args block.Args, got uint32, t Truth, argumentFlushed bool) bool {
	f, openCL := r.result, r.Limit.Standard == OpenCL
	if !t.Measured {
		t.Nearest, t.Residual = t.Want, 0
	}
	switch {
	case !f.IsFloat() || f.IsNaN(got) || f.IsNaN(t.Nearest):
		return false
	case openCL && got == t.Nearest, openCL && !t.Measured && got == r.truthOf(args, ranges.Nearest).Want: // it has no other mode
		return true
	case openCL && r.suite.Name() == suites.Nextafter.Name() && f.IsZero(uint32(args[0])) && t.Nearest&number.Magnitude == 1:
		// A device without subnormals steps from zero to the least normal float.
		return f.IsZero(got) || got == t.Nearest&number.SignBit|number.LeastNormal
	case f.IsZero(got) && f.IsZero(t.Nearest) && t.Residual == 0:
		return !openCL || argumentFlushed
	case f.IsZero(got) && f.IsFinite(t.Nearest):
		size, allowed := r.sizeAndAllowance(&args, &t)
		return size-allowed < 0x1p-126 || f.IsLeastNormal(t.Nearest) && t.Residual < 0
	case !openCL || !t.Measured || r.Limit.Faithful || (got^t.Nearest)&number.SignBit != 0:
		return false
	}
	// Near overflow the conformance suite reads an infinity as 2^128, and measures from a true value of any size.
	stepsUnder := func(bits uint32) float64 { return float64(number.Infinity - bits&number.Magnitude) }
	allowed := r.allowedULP(&args)
	switch {
	case f.IsFinite(t.Nearest):
		return (f.IsInf(got) || f.IsInf(t.Want)) && math.Abs(stepsUnder(t.Nearest)-float64(t.Residual)-stepsUnder(got)) <= allowed
	case t.Residual == 0 || stepsUnder(got) > 2*allowed:
		return false
	}
	excess := r.overflowExcess(args, t)
	if excess > 0 {
		allowed *= 2 // its ULP is that of the binade above
	}
	return excess+stepsUnder(got) <= allowed
}

package judge

import (
	"fmt"
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/ranges"
)

// between is [Rules.One] for a true value that lies from t to t.Upper. An output fails only if it is wrong for all of those.
func (r *Rules) between(args block.Args, got uint32, t Truth) Verdict {
	f, low, high := r.result, t, *t.Upper
	if low.Upper = nil; f.IsNaN(low.Nearest) {
		return Verdict{Error: -1, Unjudged: true, Undecided: true}
	}
	v := r.One(args, got, low)
	if other := r.One(args, got, high); isBetter(other, v) {
		v = other
	}
	if low.Want == high.Want {
		return v
	}
	// Ends that lie either side of one rounding boundary leave a choice of two results, and tell the error well enough.
	width := float64(f.Position(high.Nearest)-f.Position(low.Nearest)) + f.Above(high.Nearest, high.Residual) - f.Above(low.Nearest, low.Residual)
	inside := !f.IsNaN(got) && f.Position(low.Want) <= f.Position(got) && f.Position(got) <= f.Position(high.Want)
	switch {
	case math.Abs(width) > 0x1p-16 && (inside || v.Kind == ""):
		v = Verdict{Error: -1, Unjudged: true}
	case f.IsZero(got) && (low.Nearest^high.Nearest)&f.SignBit() != 0: // the value may be zero itself
		v = Verdict{Error: -1}
	}
	v.Undecided = true
	return v
}

// undecidedNote is empty if t has one result.
func (r *Rules) undecidedNote(t Truth) string {
	if t.Upper == nil || t.Upper.Want == t.Want {
		return ""
	}
	return fmt.Sprintf("the oracle leaves the correct result undecided, from %s to %s", r.hex(t.Want), r.hex(t.Upper.Want))
}

func isBetter(a, b Verdict) bool {
	if (a.Kind == "") != (b.Kind == "") {
		return a.Kind == ""
	}
	if a.Misrounded != b.Misrounded {
		return b.Misrounded
	}
	return a.size() < b.size()
}

// isOtherZero reports whether a formula's value is exactly zero, and the output a zero. The sign of such a zero depends on
// the steps taken and on the rounding mode, and a formula gives neither.
func (r *Rules) isOtherZero(args *block.Args, got uint32, t *Truth) bool {
	if !r.hasFormula || !r.result.IsZero(got) || !r.result.IsZero(t.Nearest) || t.Residual != 0 {
		return false
	}
	if !r.Environment.FlushToZero {
		return true
	}
	// A value that was flushed has lost its residual.
	whole := r.truthOf(r.asRead(*args), ranges.Nearest)
	return whole.Upper == nil && r.result.IsZero(whole.Nearest) && whole.Residual == 0
}

package judge

import (
	"fmt"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// This file has what is particular to the parts of a function that gives more than 32 bits.

// IsIntegerPart reports whether a suite checks an exponent, a sign, a quotient or half an integer. To be near is no use in
// those, so no limit applies to them.
func IsIntegerPart(spec suites.Spec) bool {
	return spec.Results != nil && !number.Of(spec.Result).IsFloat()
}

// takesNoLimit is also true of ilogbf, whose whole result is an exponent.
func takesNoLimit(spec suites.Spec) bool {
	return IsIntegerPart(spec) || isBuiltIn(spec, suites.Ilogb)
}

// FlagsOfParts is the note on a later part, for a user who asked for flags.
const FlagsOfParts = "the flags of a function in parts are checked with its first part alone"

// resolvePart leaves the flags, which are those of a whole call, to a function's first part.
func resolvePart(plan *results.Plan, reference session.Info) (notes []string) {
	if IsIntegerPart(plan.Suite) && reference.Digests != nil {
		notes = append(notes, "where C leaves an integer open, a digest passes only the one that was recorded, and exact passes any")
	}
	if takesNoLimit(plan.Suite) && len(plan.Policy.Limits) > 0 {
		notes = append(notes, "no limit on errors applies to a result like this, which is an integer")
	}
	if plan.Suite.Part > 0 && plan.Policy.Flags {
		plan.Policy.Flags, plan.Policy.NoErrno = false, false
		notes = append(notes, FlagsOfParts)
	}
	return notes
}

// beyondLong reports whether the result of a call is too large for the candidate's long, though 64 bits may hold it.
func (r *Rules) beyondLong(args *block.Args) bool {
	if !r.NarrowLong {
		return false
	}
	x := r.args[0].Value(args[0])
	return x >= 0x1p31 || x < -0x1p31
}

// wholeNote gives the right value of which a suite checks a half.
func (r *Rules) wholeNote(args block.Args, mode ranges.Mode) string {
	spec := r.suite.Spec()
	whole, err := suites.Lookup(spec.CName())
	if len(spec.Results) != 1 || !r.FromOracle || err != nil {
		return ""
	}
	var bits uint64
	for i, half := range whole.Parts() {
		rules := NewRules(half)
		bits |= uint64(rules.truthOf(r.asRead(args), mode).Want) << (32 * i)
	}
	t := session.CallOf(spec).Returns
	return fmt.Sprintf("that is the %s half of %s (%s)", [...]string{"low", "high"}[spec.Part], t.Hex(bits), t.Decimal(bits))
}

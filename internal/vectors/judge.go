package vectors

import (
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/judge"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// batchJudge tallies the outputs of one batch.
type batchJudge struct {
	*checker
	rules      judge.Rules
	classes    []ranges.Range
	info       session.Info
	got, truth *block.Outputs // truth is nil if there is no oracle
}

// call is one output, and what is wanted of it.
type call struct {
	judge.Truth
	Mode ranges.Mode
	Got  uint32
}

// A flaw is one way in which a call is wrong.
type flaw struct {
	kind results.Kind
	note string
}

// judge tallies a case in a mode. Its outputs are at the given place.
func (j *batchJudge) judge(tc *testCase, mode ranges.Mode, at int) {
	call := j.callOf(tc, mode, at)
	v := j.rules.One(tc.args, call.Got, call.Truth)
	kind, err, misrounded := v.Kind, v.Error, v.Misrounded
	var flaws []flaw
	if kind != "" {
		flaws = append(flaws, flaw{kind, j.whoIsRight(tc, call, at)})
	}
	if moved := j.got.Moved[mode][at]; !j.rules.Alike(moved, call.Got) {
		if passes := tc.hasAlso && moved == tc.also || j.rules.One(tc.args, moved, call.Truth).Kind == ""; passes && kind == "" {
			j.note("some results moved with their place in the vector, and stayed within the policy")
		} else {
			flaws = append(flaws, flaw{results.Position, fmt.Sprintf("it gave %s at another place in the vector", tc.resultText(moved))})
		}
	}
	if j.plan.Policy.Flags && tc.suite.Spec().Part > 0 {
		j.note(judge.FlagsOfParts)
	} else if j.plan.Policy.Flags && call.Upper == nil {
		flaws = append(flaws, j.signals(tc, call, at)...)
	} else if tc.hasSignals && !j.plan.Policy.Flags {
		j.note("the file's exception flags were not checked (--flags checks them)")
	}

	counts := results.Counts{
		Inputs: 1, Mismatches: oneIf(len(flaws) > 0), Differences: oneIf(call.Got != call.Want),
		Undecided: oneIf(v.Undecided), Unjudged: oneIf(v.Unjudged), Misrounded: oneIf(misrounded), NonFinite: oneIf(misrounded && err < 0),
	}
	class := j.classes[0]
	if len(j.classes) > 1 {
		class = j.classes[slices.IndexFunc(j.classes, func(r ranges.Range) bool { return r.Set.Contains(tc.args[0]) })]
	}
	tally := j.mode(mode)
	if inRange := tally.Range(class.Name); err > inRange.MaxError || err >= 0 && inRange.WorstInput == "" {
		counts.MaxError, counts.WorstInput = err, tc.input()
	}
	if judge.InAllUnits(j.plan.Policy) {
		counts.OtherUnits = j.otherUnits(tc, call, err >= 0)
	}
	tally.Add(results.Mode{Counts: counts, Ranges: []results.Range{{Name: class.Name, Counts: counts}}}, tc.suite.Size())
	j.Inputs++
	if number.Of(tc.suite.Spec().Result).IsFinite(call.Want) {
		j.fromTruth, j.inSteps = j.fromTruth || call.Measured, j.inSteps || !call.Measured && err > 0
	}
	for _, f := range flaws {
		j.report(tc, call, f)
	}
}

// otherUnits returns the absolute and relative errors of a call, if it has an error.
func (j *batchJudge) otherUnits(tc *testCase, call call, hasError bool) (u results.OtherUnits) {
	if u.MaxErrorAbs.Measured, u.MaxErrorRel.Measured = true, true; !hasError {
		return u
	}
	abs, rel := j.rules.OtherErrors(call.Got, call.Truth)
	u.MaxErrorAbs.Size, u.WorstInputAbs, u.WrongAtZero = abs, tc.input(), oneIf(j.rules.WrongAtZero(call.Got, call.Truth))
	if rel >= 0 {
		u.MaxErrorRel.Size, u.WorstInputRel = rel, u.WorstInputAbs
	}
	return u
}

func oneIf(condition bool) uint64 {
	if condition {
		return 1
	}
	return 0
}

// callOf also sets the rules to those of the case.
func (j *batchJudge) callOf(tc *testCase, mode ranges.Mode, at int) call {
	c := call{judge.Truth{Want: tc.want, Measured: tc.measured, Nearest: tc.near, Residual: tc.residual}, mode, j.got.Bits[mode][at]}
	nan := j.plan.Policy.NaN
	j.rules.FromOracle, j.rules.AnyNaN = !tc.expected, tc.anyNaN || nan == results.AnyNaN
	j.rules.Limit = j.limitOf(tc)
	if !tc.expected {
		c.Truth, j.rules.AnyNaN = judge.TruthAt(j.truth, mode, at), nan != results.NaNBits
	} else if tc.hasAlso && c.Got == tc.also {
		c.Want = tc.also
	} else if judge.IsIntegerPart(tc.suite.Spec()) && (tc.want == j.truth.Bits[mode][at] || tc.suite.Allows(tc.args, tc.want)) {
		// The file has one of the results that C allows, and so would pass the others.
		c.Want, j.rules.FromOracle = j.truth.Bits[mode][at], true
	}
	return c
}

// limitOf returns the user's limit, or else the case's own, or nil.
func (j *batchJudge) limitOf(tc *testCase) *results.Limit {
	switch limits := j.plan.Policy.Limits; {
	case len(limits) > 0:
		if tc.hasTolerance && j.plan.Policy.AllUnits {
			j.note("the limits given replace the tolerance of each row")
		} else if tc.hasTolerance {
			j.note("--max-ulp replaces the tolerance of each row")
		}
		return &limits[0]
	case tc.hasTolerance:
		j.RowTolerances++
		return &results.Limit{ULP: float64(tc.tolerance)}
	}
	return nil
}

// whoIsRight points out an expected result that is not the correct one, as in a file made for another mode.
func (j *batchJudge) whoIsRight(tc *testCase, call call, at int) string {
	if !tc.expected || j.truth == nil {
		return ""
	}
	correct := j.truth.Bits[call.Mode][at]
	if format := number.Of(tc.suite.Spec().Result); correct == call.Want || format.IsNaN(correct) && format.IsNaN(call.Want) {
		return ""
	}
	if tc.suite.Allows(tc.args, call.Want) {
		return "C also allows " + tc.resultText(correct)
	}
	note := "the correct result is " + tc.resultText(correct)
	if modes := slices.DeleteFunc(ranges.AllModes(), func(m ranges.Mode) bool { return j.truth.Bits[m] == nil || j.truth.Bits[m][at] != call.Want }); len(modes) > 0 {
		note += ", and the file has that of " + words.List(modes)
	}
	return note
}

// signals judges exceptions and errno by the file, or by C's Annex F where it gives none.
func (j *batchJudge) signals(tc *testCase, call call, at int) (flaws []flaw) {
	signals := judge.Signals{Required: tc.required &^ tc.optional, Optional: tc.optional}
	if !tc.hasSignals {
		if j.truth == nil || !judge.HasSignals(tc.suite) {
			j.note("exception flags were not checked where neither the file nor Annex F gives them")
			return nil
		}
		signals = j.rules.AnnexF(tc.args, call.Mode, call.Got, judge.TruthAt(j.truth, call.Mode, at))
	}
	if !j.info.Errno || j.plan.Policy.NoErrno {
		signals = signals.WithoutErrno()
	}
	signalled := j.got.Flags[call.Mode][at]
	for _, kind := range signals.Mismatches(nil, signalled) {
		flaws = append(flaws, flaw{kind, signals.Note(signalled)})
	}
	return flaws
}

func (j *batchJudge) report(tc *testCase, call call, f flaw) {
	if j.Kinds == nil {
		j.Kinds = map[results.Kind]uint64{}
	}
	if j.Kinds[f.kind]++; j.Kinds[f.kind] > maxExamples {
		return
	}
	t := tc.suite.Spec().Result
	_, got := tc.suite.Output(call.Got)
	j.Examples = append(j.Examples, Mismatch{
		Line: int(tc.line), Function: tc.suite.Name(), Mode: call.Mode, Kind: f.kind, Note: f.note,
		Input: tc.input(), InputDecimal: tc.join(suites.Type.Decimal, ", "),
		Got: t.Hex(uint64(call.Got)), GotDecimal: got,
		Want: t.Hex(uint64(call.Want)), WantDecimal: t.Decimal(uint64(call.Want)),
	})
}

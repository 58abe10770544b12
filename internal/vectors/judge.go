package vectors

import (
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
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
	referee    *engine.Referee
	classes    []ranges.Range
	info       session.Info
	got, truth *block.Outputs // truth is nil if there is no oracle
}

// A flaw is one way in which a call is wrong.
type flaw struct {
	kind results.Kind
	note string
}

// judge tallies a case in a mode. Its outputs are at the given place.
func (j *batchJudge) judge(tc *testCase, mode ranges.Mode, at int) {
	call := j.callOf(tc, mode, at)
	kind, err, misrounded := j.referee.Value(call)
	var flaws []flaw
	if kind != "" {
		flaws = append(flaws, flaw{kind, j.whoIsRight(tc, call, at)})
	}
	if moved := j.got.Moved[mode][at]; moved != call.Got && (!call.AnyNaN || !number.Float32.IsNaN(moved) || !number.Float32.IsNaN(call.Got)) {
		flaws = append(flaws, flaw{results.Position, fmt.Sprintf("it gave %08x at another place in the vector", moved)})
	}
	if j.plan.Policy.Flags {
		flaws = append(flaws, j.signals(tc, call, at)...)
	} else if tc.hasSignals {
		j.note("the file's exception flags were not checked (--flags checks them)")
	}

	counts := results.Counts{
		Inputs: 1, Mismatches: oneIf(len(flaws) > 0), Differences: oneIf(call.Got != call.Want),
		Misrounded: oneIf(misrounded), NonFinite: oneIf(misrounded && err < 0),
	}
	class := j.classes[0]
	if len(j.classes) > 1 {
		class = j.classes[slices.IndexFunc(j.classes, func(r ranges.Range) bool { return r.Set.Contains(tc.args[0]) })]
	}
	tally := j.mode(mode)
	if inRange := tally.Range(class.Name); err > inRange.MaxError || err >= 0 && inRange.WorstInput == "" {
		counts.MaxError, counts.WorstInput = err, tc.input()
	}
	tally.Add(results.Mode{Counts: counts, Ranges: []results.Range{{Name: class.Name, Counts: counts}}}, tc.suite.Size())
	j.Inputs++
	if call.Want&^number.SignBit < number.Infinity {
		j.fromTruth, j.inSteps = j.fromTruth || call.Measured, j.inSteps || !call.Measured && err > 0
	}
	for _, f := range flaws {
		j.report(tc, call, f)
	}
}

func oneIf(condition bool) uint64 {
	if condition {
		return 1
	}
	return 0
}

func (j *batchJudge) callOf(tc *testCase, mode ranges.Mode, at int) engine.Call {
	call := engine.Call{
		Args: tc.args, Mode: mode, Got: j.got.Bits[mode][at], Want: tc.want,
		Measured: tc.measured, Near: tc.near, Residual: tc.residual,
	}
	switch nan := j.plan.Policy.NaN; {
	case !tc.expected:
		call = j.byOracle(call, at)
		call.AnyNaN = nan != results.NaNBits
	case tc.hasAlso && call.Got == tc.also:
		call.Want = tc.also
	default:
		call.AnyNaN = tc.anyNaN || nan == results.AnyNaN
	}
	return call
}

func (j *batchJudge) byOracle(call engine.Call, at int) engine.Call {
	call.Want, call.FromOracle = j.truth.Bits[call.Mode][at], true
	call.Measured, call.Near, call.Residual = j.truth.HasResidual, j.truth.Bits[ranges.Nearest][at], j.truth.Residual[at]
	return call
}

// whoIsRight points out an expected result that is not the correct one, as in a file made for another mode.
func (j *batchJudge) whoIsRight(tc *testCase, call engine.Call, at int) string {
	if !tc.expected || j.truth == nil {
		return ""
	}
	correct := j.truth.Bits[call.Mode][at]
	if correct == call.Want || tc.suite.Spec().Result == suites.Float32 && number.Float32.IsNaN(correct) && number.Float32.IsNaN(call.Want) {
		return ""
	}
	if tc.suite.Allows(tc.args, call.Want) {
		return fmt.Sprintf("C also allows %08x", correct)
	}
	note := fmt.Sprintf("the correct result is %08x", correct)
	if modes := slices.DeleteFunc(ranges.AllModes(), func(m ranges.Mode) bool { return j.truth.Bits[m][at] != call.Want }); len(modes) > 0 {
		note += ", and the file has that of " + words.List(modes)
	}
	return note
}

// signals judges exceptions and errno by the file, or by C's Annex F where it gives none.
func (j *batchJudge) signals(tc *testCase, call engine.Call, at int) (flaws []flaw) {
	required, optional := tc.required&^tc.optional, tc.optional
	if !tc.hasSignals {
		if j.truth == nil || tc.suite.Spec().Result != suites.Float32 {
			j.note("exception flags were not checked where neither the file nor Annex F gives them")
			return nil
		}
		required, optional = j.referee.Signals(j.byOracle(call, at))
	}
	if !j.info.Errno {
		required, optional = required&^errnoFlags, optional|errnoFlags
	}
	signalled := j.got.Flags[call.Mode][at]
	missing, spurious := required&^signalled, signalled&^(required|optional)
	for _, wrong := range []struct {
		kind  results.Kind
		flags block.Flags
	}{
		{results.MissingFlag, missing &^ errnoFlags},
		{results.SpuriousFlag, spurious &^ errnoFlags},
		{results.WrongErrno, (missing | spurious) & errnoFlags},
	} {
		if wrong.flags != 0 {
			flaws = append(flaws, flaw{wrong.kind, fmt.Sprintf("it signalled %s, and must signal %s",
				j.referee.Describe(signalled&(required|^optional)), j.referee.Describe(required))})
		}
	}
	return flaws
}

func (j *batchJudge) report(tc *testCase, call engine.Call, f flaw) {
	if j.Kinds == nil {
		j.Kinds = map[results.Kind]uint64{}
	}
	if j.Kinds[f.kind]++; j.Kinds[f.kind] > maxExamples {
		return
	}
	t := tc.suite.Spec().Result
	j.Examples = append(j.Examples, Mismatch{
		Line: int(tc.line), Function: tc.suite.Name(), Mode: call.Mode, Kind: f.kind, Note: f.note,
		Input: tc.input(), InputDecimal: tc.join(suites.Type.Decimal, ", "),
		Got: t.Hex(uint64(call.Got)), GotDecimal: t.Decimal(uint64(call.Got)),
		Want: t.Hex(uint64(call.Want)), WantDecimal: t.Decimal(uint64(call.Want)),
	})
}

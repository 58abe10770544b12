package results

import (
	"slices"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/internal/text/terminal"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// unmeasured are the kinds whose error is not finite.
var unmeasured = []Kind{NaNForNumber, NumberForNaN, InfinityForNumber, NumberForInfinity}

// WorstExample returns the worst mismatch of a mode, or nil if it has none. An error that is not finite comes first, and
// then the largest. Where that one passes, it is an example of the kind that lies furthest off, or else of the first.
func (m Mode) WorstExample() *Example {
	example, _ := m.worstExample()
	return example
}

// worstExample also returns a rank and an error, by which the examples of different modes compare.
func (m Mode) worstExample() (worst *Example, badness []float64) {
	consider := func(e *Example, rank, size float64) {
		if worst == nil || slices.Compare([]float64{rank, size}, badness) > 0 {
			worst, badness = e, []float64{rank, size}
		}
	}
	for _, f := range m.Kinds {
		switch {
		case len(f.Examples) == 0:
		case slices.Contains(unmeasured, f.Kind):
			consider(&f.Examples[0], 2, 0)
		default:
			consider(&f.Examples[0], 0, float64(slices.Index(stepKinds[:], f.Kind)))
		}
	}
	if m.WorstMismatch != nil {
		consider(m.WorstMismatch, 1, m.MaxError)
	}
	return worst, badness
}

// reproduce returns the command that shows the fault or the worst mismatch again.
func (r *Result) reproduce() string {
	var mode ranges.Mode
	if r.Fault != nil && r.Fault.Mode != "" {
		if mode.UnmarshalText([]byte(r.Fault.Mode)) != nil {
			return ""
		}
		return r.Rerun(ranges.Set{r.Fault.Within}, mode)
	}
	var worst *Example
	var most []float64
	for _, m := range r.Modes {
		if example, badness := m.worstExample(); slices.Compare(badness, most) > 0 {
			worst, most, mode = example, badness, m.Mode
		}
	}
	if worst == nil {
		return ""
	}
	return r.Rerun(r.Plan.Ranges.Intersect(ranges.Set{worst.Rerun}), mode)
}

// Rerun returns the command that sweeps some inputs in some modes as this sweep did. It is empty if Command is.
func (r *Result) Rerun(inputs ranges.Set, modes ...ranges.Mode) string {
	if len(r.Command) == 0 {
		return ""
	}
	var names []string
	for _, m := range modes {
		names = append(names, m.String())
	}
	line := append(slices.Clone(r.Command), "--mode", strings.Join(names, ","))
	suite, err := suites.FromSpec(r.Plan.Suite)
	if err == nil && r.Plan.Policy.Monotonic && !hasOrder(suite, inputs) { // it would be refused
		line = slices.DeleteFunc(line, func(word string) bool { return word == "--monotonic" })
	}
	if err == nil && r.mayNameArguments(inputs) {
		line, inputs = byArguments(line, suite, inputs[0].Lo)
	}
	for _, v := range inputs {
		if v.Count() != r.Plan.Suite.Size {
			line = append(line, "--range", v.String())
		}
	}
	return terminal.Command(line...)
}

func hasOrder(suite *suites.Suite, inputs ranges.Set) bool {
	rising, falling := suite.Monotonic()
	return len(inputs.Intersect(rising.Union(falling))) > 0
}

// mayNameArguments reports whether the inputs are one call of a stream, which would get the same verdict outside it. A
// recording, a profile's ranges and the neighbours in a vector may each hold only for the stream.
func (r *Result) mayNameArguments(inputs ranges.Set) bool {
	return r.Plan.Suite.Mapping == "stream" && len(r.Plan.Suite.Args) > 1 && inputs.Count() == 1 && r.Plan.Policy.Profile == "" &&
		r.Candidate.Recording+r.Reference.Recording == "" && !strings.Contains(strings.Join(r.Command, " "), "file:") &&
		!slices.ContainsFunc(r.Modes, func(m Mode) bool { return m.Finding(Position).Count > 0 })
}

// byArguments turns the sweep of one index of a stream into that of its first argument, with the others held.
func byArguments(line []string, suite *suites.Suite, index uint64) ([]string, ranges.Set) {
	for _, flag := range []string{"--samples", "--seed"} {
		if at := slices.Index(line, flag); at >= 0 {
			line = slices.Delete(line, at, at+2)
		}
	}
	input, _ := suite.Input(index)
	args := strings.Split(input, ",")
	names := "yz"
	if suite.Spec().Args[1] != suites.Float32 {
		names = "n"
	}
	for i, bits := range args[1:] {
		line = append(line, "--fix", names[i:i+1]+"=0x"+bits)
	}
	first, _ := strconv.ParseUint(args[0], 16, 32) // the suite wrote it
	return line, ranges.Span(first, first+1)
}

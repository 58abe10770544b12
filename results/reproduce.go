package results

import (
	"slices"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/internal/number"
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
	line := r.commandIn(modes)
	suite, err := suites.FromSpec(r.Plan.Suite)
	if err == nil && r.Plan.Policy.Monotonic && !hasOrder(suite, inputs) { // it would be refused
		line = slices.DeleteFunc(line, func(word string) bool { return word == "--monotonic" })
	}
	switch named := err == nil && r.mayNameArguments(inputs); {
	case named && !r.isSearch():
		input, _ := suite.Input(inputs[0].Lo)
		line, inputs = byArguments(line, suite, input)
	case named && r.inputAt(inputs[0].Lo) != "":
		line, inputs = byArguments(line, suite, r.inputAt(inputs[0].Lo))
	case r.isSearch(): // only all of it, in all its modes, gets to the same inputs
		line, inputs = r.commandIn(r.Plan.Modes), nil
	}
	if inputs.Count() != r.Plan.Suite.Size {
		for _, text := range inputs.Texts() {
			line = append(line, "--range", text)
		}
	}
	return terminal.Command(line...)
}

func (r *Result) commandIn(modes []ranges.Mode) []string {
	var names []string
	for _, m := range modes {
		names = append(names, m.String())
	}
	return append(slices.Clone(r.Command), "--mode", strings.Join(names, ","))
}

func hasOrder(suite *suites.Suite, inputs ranges.Set) bool {
	rising, falling := suite.Monotonic()
	return len(inputs.Intersect(rising.Union(falling))) > 0
}

// mayNameArguments reports whether the inputs are one call of a stream, which would get the same verdict outside it. A
// recording, a profile's ranges and the neighbours in a vector may each hold only for the stream.
func (r *Result) mayNameArguments(inputs ranges.Set) bool {
	return (r.Plan.Suite.Mapping == "stream" || r.isSearch()) && len(r.Plan.Suite.Args) > 1 && inputs.Count() == 1 && r.Plan.Policy.Profile == "" &&
		r.Candidate.Recording+r.Reference.Recording == "" && !strings.Contains(strings.Join(r.Command, " "), "file:") &&
		!slices.ContainsFunc(r.Modes, func(m Mode) bool { return m.Finding(Position).Count > 0 })
}

// byArguments turns the sweep of one input of a stream into that of its first argument, with the others held.
func byArguments(line []string, suite *suites.Suite, input string) ([]string, ranges.Set) {
	for _, flag := range []string{"--samples", "--search", "--seed"} {
		if at := slices.Index(line, flag); at >= 0 {
			line = slices.Delete(line, at, at+2)
		}
	}
	args := strings.Split(input, ",")
	names := "yz"
	if !number.Of(suite.Spec().Args[1]).IsFloat() {
		names = "n"
	}
	for i, bits := range args[1:] {
		line = append(line, "--fix", names[i:i+1]+"=0x"+bits)
	}
	first, _ := strconv.ParseUint(args[0], 16, 32) // the suite wrote it
	return line, ranges.Span(first, first+1)
}

// Package rounding tells which rounding mode is really in effect, from a function's outputs alone.
//
// It compares the outputs with a model's in each of the four modes, bit for bit, with any NaN standing for any other. It
// says which modes fit, whether the code follows the CPU's mode or forces its own, and which inputs would tell the
// remaining modes apart. [Detect] runs the code; [Fit] takes outputs that were seen elsewhere.
package rounding

import (
	"slices"

	"everyfloat.example/everyfloat/ranges"
)

const formatVersion = 1

// Verdict is how code treats the ambient mode: the one that the CPU is in.
type Verdict string

// The verdicts.
const (
	Follows   Verdict = "follows"   // it rounds in the ambient mode, and no one mode explains it
	Forces    Verdict = "forces"    // it rounds in one of [Report.Consistent], though the CPU was in another mode
	Hidden    Verdict = "hidden"    // all four modes give these outputs, so they reveal nothing
	Undecided Verdict = "undecided" // some modes are ruled out, but the ambient mode was unknown or was one of the rest
	Remaps    Verdict = "remaps"    // it changes with the ambient mode, but not always to that mode
	NoFit     Verdict = "no-fit"    // in some ambient mode, no mode explains the outputs
)

// Report is what a set of outputs shows.
type Report struct {
	Version  int    `json:"format_version"`
	Function string `json:"function"`
	Source   string `json:"source"`   // of the outputs
	Model    string `json:"model"`    // what says how each mode would round
	Coverage string `json:"coverage"` // which inputs the verdict rests on, in words

	Verdict    Verdict       `json:"verdict"`
	Consistent []ranges.Mode `json:"consistent"` // the modes that each explain every output
	Runs       []Run         `json:"runs"`
	// Varying counts the inputs for which a source's output changes with the ambient mode. [Fit] leaves it 0.
	Varying uint64 `json:"varying"`

	// Probes tell apart the modes in Consistent, or all four if the verdict is [Follows].
	Probes []Probe `json:"probes"`
	// Alike is the groups of those modes that no input told apart, among the ones that Searched describes.
	Alike    [][]ranges.Mode `json:"alike"`
	Searched string          `json:"searched"`
}

// Run is the outputs that were made in one ambient mode.
type Run struct {
	Ambient    *ranges.Mode  `json:"ambient"` // nil if it is unknown
	Inputs     uint64        `json:"inputs"`
	Consistent []ranges.Mode `json:"consistent"`
	// Against is the outputs that contradict each mode, indexed by mode.
	Against [4]Contradictions `json:"against"`
	// Unexplained is the outputs that no mode gives.
	Unexplained Contradictions `json:"unexplained"`
}

// Contradictions counts outputs, and keeps a few of them.
type Contradictions struct {
	Count    uint64    `json:"count"`
	Examples []Example `json:"examples,omitempty"`
}

// Value is arguments or a result, as bits and as a person reads them.
type Value struct {
	Hex     string `json:"hex"`
	Decimal string `json:"decimal"`
}

// Probe is an input, and what the model gives for it in each mode.
type Probe struct {
	Input Value    `json:"input"`
	Gives [4]Value `json:"gives"` // indexed by mode
}

// Example is an output, beside what each mode would give.
type Example struct {
	Row int `json:"row,omitempty"` // of an observation
	Probe
	Got Value `json:"got"`
}

func modesWhere(keep func(ranges.Mode) bool) []ranges.Mode {
	return slices.DeleteFunc(ranges.AllModes(), func(m ranges.Mode) bool { return !keep(m) })
}

func (r *Report) anyRun(has func(Run) bool) bool { return slices.ContainsFunc(r.Runs, has) }

// ignoresAmbient reports that the run did not round in the mode that the CPU was in.
func (run Run) ignoresAmbient() bool {
	return run.Ambient != nil && !slices.Contains(run.Consistent, *run.Ambient)
}

// decide draws the verdict from the runs.
func (r *Report) decide() {
	r.Consistent = modesWhere(func(m ranges.Mode) bool {
		return !r.anyRun(func(run Run) bool { return run.Against[m].Count > 0 })
	})
	ignores := r.anyRun(Run.ignoresAmbient)
	switch {
	case r.anyRun(func(run Run) bool { return len(run.Consistent) == 0 }):
		r.Verdict = NoFit
	case len(r.Consistent) == len(ranges.AllModes()):
		r.Verdict = Hidden
	case len(r.Consistent) > 0 && ignores:
		r.Verdict = Forces
	case len(r.Consistent) > 0:
		r.Verdict = Undecided
	case ignores:
		r.Verdict = Remaps
	default:
		r.Verdict = Follows
	}
}

// open returns the modes that are worth telling apart.
func (r *Report) open() []ranges.Mode {
	if r.Verdict == Follows {
		return ranges.AllModes()
	}
	return r.Consistent
}

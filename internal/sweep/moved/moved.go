// Package moved tallies how the results of a function changed from a base to a candidate.
package moved

import (
	"fmt"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// MaxExamples is how many examples of each effect a mode keeps: those with the lowest inputs.
const MaxExamples = 5

// Effect is what a change means under the policy. It is empty if the output was not judged.
type Effect string

// The effects. The first two are worse, and the next two better.
const (
	NewFault     Effect = "new fault"
	WorseFault   Effect = "still a fault, and worse"
	Fixed        Effect = "fixed"
	LesserFault  Effect = "still a fault, but better"
	StillFaulty  Effect = "still a fault"
	StillAllowed Effect = "still allowed"
)

// Effects is the order in which they are shown.
var Effects = [...]Effect{NewFault, WorseFault, Fixed, LesserFault, StillFaulty, StillAllowed}

// Tally is what changed in one rounding mode.
type Tally struct {
	Mode     ranges.Mode `json:"mode"`
	Changed  uint64      `json:"changed"`
	New      uint64      `json:"new_faults"`
	Fixed    uint64      `json:"fixed_faults"`
	Worse    uint64      `json:"worse"`            // the new faults, and the old ones that grew
	Better   uint64      `json:"better"`           // the fixed faults, and those that shrank
	Blocks   ranges.Set  `json:"blocks,omitempty"` // the blocks that hold the changed outputs
	Examples []Example   `json:"examples,omitempty"`
}

// Example is one change, in hex bits.
type Example struct {
	Index        results.Index     `json:"index"`
	Input        string            `json:"input"`
	InputDecimal string            `json:"input_decimal"`
	Was          string            `json:"was"`
	Now          string            `json:"now"`
	Want         string            `json:"want,omitempty"`
	Effect       Effect            `json:"effect,omitempty"`
	WasError     results.ErrorSize `json:"was_error,omitzero"`
	NowError     results.ErrorSize `json:"now_error,omitzero"`
	WasKinds     []results.Kind    `json:"was_kinds,omitempty"`
	NowKinds     []results.Kind    `json:"now_kinds,omitempty"`
	// Rerun is the inputs that must be run to see it again.
	Rerun ranges.Interval `json:"rerun,omitzero"`
}

func (e Example) String() string {
	text := fmt.Sprintf("%s (%s) gave %s and now gives %s", e.Input, e.InputDecimal, e.Was, e.Now)
	if e.Was == e.Now {
		text = fmt.Sprintf("%s (%s) still gives %s", e.Input, e.InputDecimal, e.Now)
	}
	if e.Effect == "" {
		return text
	}
	text += fmt.Sprintf(", want %s: %s", e.Want, e.Effect)
	if len(e.WasKinds)+len(e.NowKinds) > 0 {
		text += fmt.Sprintf(" (was %s; now %s)", standing(e.WasKinds, e.WasError), standing(e.NowKinds, e.NowError))
	}
	return text
}

func standing(kinds []results.Kind, err results.ErrorSize) string {
	switch {
	case len(kinds) == 0:
		return "conforming"
	case err == 0 || math.IsInf(float64(err), 0):
		return words.List(kinds)
	}
	return fmt.Sprintf("%s, error %.7g", words.List(kinds), err)
}

// Of returns the examples of an effect.
func (t Tally) Of(effect Effect) []Example {
	return slices.DeleteFunc(slices.Clone(t.Examples), func(e Example) bool { return e.Effect != effect })
}

// Add merges in the tally of higher inputs.
func (t *Tally) Add(later Tally) {
	t.Changed, t.New, t.Fixed = t.Changed+later.Changed, t.New+later.New, t.Fixed+later.Fixed
	t.Worse, t.Better = t.Worse+later.Worse, t.Better+later.Better
	if len(later.Blocks) > 0 && len(t.Blocks) < merging.MaxBlocks {
		t.Blocks = t.Blocks.Union(later.Blocks)
	}
	if len(later.Examples) == 0 {
		return
	}
	var kept []Example
	for _, effect := range Effects {
		both := append(t.Of(effect), later.Of(effect)...)
		kept = append(kept, both[:min(len(both), MaxExamples)]...)
	}
	t.Examples = kept
}

// Unjudged returns only the changed bits of a tally that had the base as its reference, so that every change was a new fault.
func (t Tally) Unjudged() Tally {
	bare := Tally{Mode: t.Mode, Changed: t.Changed, Blocks: t.Blocks}
	for _, e := range t.Examples {
		bare.Examples = append(bare.Examples, Example{Index: e.Index, Input: e.Input, InputDecimal: e.InputDecimal, Was: e.Was, Now: e.Now, Rerun: e.Rerun})
	}
	return bare
}

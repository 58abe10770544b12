// Package moved tallies the outputs that changed between two recordings of a function.
package moved

import (
	"fmt"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

const (
	// MaxExamples is how many examples of each effect a mode keeps: those with the lowest inputs.
	MaxExamples = 5
	// maxBlocks is how many intervals of blocks a mode keeps: the lowest.
	maxBlocks = 4096
)

// Effect is what a changed output means under the policy. It is empty if the output was not judged.
type Effect string

// The effects.
const (
	NewFault     Effect = "new fault"
	Fixed        Effect = "fixed"
	StillFaulty  Effect = "still a fault"
	StillAllowed Effect = "still allowed"
)

// Tally is what changed in one rounding mode.
type Tally struct {
	Mode     ranges.Mode `json:"mode"`
	Changed  uint64      `json:"changed"`
	New      uint64      `json:"new_faults"` // of the changed outputs
	Fixed    uint64      `json:"fixed_faults"`
	Blocks   ranges.Set  `json:"blocks,omitempty"` // the blocks that hold them
	Examples []Example   `json:"examples,omitempty"`
}

// Example is one changed output, in hex bits.
type Example struct {
	Index        results.Index `json:"index"`
	Input        string        `json:"input"`
	InputDecimal string        `json:"input_decimal"`
	Was          string        `json:"was"`
	Now          string        `json:"now"`
	Want         string        `json:"want,omitempty"`
	Effect       Effect        `json:"effect,omitempty"`
}

func (e Example) String() string {
	text := fmt.Sprintf("%s (%s) gave %s and now gives %s", e.Input, e.InputDecimal, e.Was, e.Now)
	if e.Effect != "" {
		text += fmt.Sprintf(", want %s: %s", e.Want, e.Effect)
	}
	return text
}

// HasRoom reports whether another example of an effect would be kept.
func (t *Tally) HasRoom(effect Effect) bool {
	room := MaxExamples
	for i := range t.Examples {
		if t.Examples[i].Effect == effect {
			room--
		}
	}
	return room > 0
}

// Add merges in the tally of higher inputs.
func (t *Tally) Add(later Tally) {
	t.Changed, t.New, t.Fixed = t.Changed+later.Changed, t.New+later.New, t.Fixed+later.Fixed
	if len(later.Blocks) > 0 && len(t.Blocks) < maxBlocks {
		t.Blocks = t.Blocks.Union(later.Blocks)
	}
	for _, e := range later.Examples {
		if t.HasRoom(e.Effect) {
			t.Examples = append(t.Examples, e)
		}
	}
}

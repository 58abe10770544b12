package moved

import (
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// Comparison is a candidate and its base on one function, judged alike.
type Comparison struct {
	Function  string  `json:"function"`
	Complete  bool    `json:"complete"`
	Better    uint64  `json:"better"`
	Worse     uint64  `json:"worse"`
	Modes     []Tally `json:"modes"`
	Reproduce string  `json:"reproduce,omitempty"`

	Base      *results.Result `json:"base"`
	Candidate *results.Result `json:"candidate"`
}

// Add merges in a tally for each mode, of higher inputs.
func (c *Comparison) Add(later []Tally) {
	for i, t := range later {
		c.Modes[i].Add(t)
		c.Better, c.Worse = c.Better+t.Better, c.Worse+t.Worse
	}
}

// SetCommand takes the comparison's command line without its modes and ranges, from which Reproduce is made.
func (c *Comparison) SetCommand(command []string) {
	both := *c.Candidate
	both.Command, both.Candidate.Recording = command, both.Candidate.Recording+c.Base.Candidate.Recording
	at := slices.IndexFunc(c.Modes, func(t Tally) bool { return t.Worse > 0 })
	if at < 0 {
		return
	}
	inputs := both.Plan.Ranges
	if worse := append(c.Modes[at].Of(NewFault), c.Modes[at].Of(WorseFault)...); len(worse) > 0 {
		inputs = inputs.Intersect(ranges.Set{worse[0].Rerun})
	}
	c.Reproduce = both.Rerun(inputs, c.Modes[at].Mode)
}

// Changes returns lines with so many examples of each of some effects, mode by mode.
func (c *Comparison) Changes(most int, effects ...Effect) string {
	var text strings.Builder
	for i, t := range c.Modes {
		if twice := c.Candidate.Modes[i].Finding(results.TwoAnswers); twice.Count > 0 && slices.Contains(effects, NewFault) {
			fmt.Fprintf(&text, "%s: %s had two answers, which counts as worse: %s\n", t.Mode, words.Plural(twice.Count, "input"), twice.Examples[0])
		}
		for _, effect := range effects {
			examples := t.Of(effect)
			for _, e := range examples[:min(len(examples), most)] {
				fmt.Fprintf(&text, "%s: %s\n", t.Mode, e)
			}
		}
	}
	return text.String()
}

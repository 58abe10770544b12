package everyfloat

import (
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/sweep/moved"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// news gathers, over the subtests of one function, what its author should know even if they pass.
type news struct {
	notes      []string
	covered    uint64
	undecided  uint64
	unjudged   uint64
	better     uint64
	fixed      string // an example of that
	mismatched bool
	byKnown    []uint64
}

func (n *news) note(notes ...string) {
	for _, note := range notes {
		if note != "" && !slices.Contains(n.notes, note) {
			n.notes = append(n.notes, note)
		}
	}
}

func (n *news) add(o outcome) {
	if o.result == nil {
		return
	}
	n.mismatched = n.mismatched || o.result.Mismatches > 0
	n.covered += o.result.Inputs
	n.note(o.result.Remarks()...)
	for _, m := range o.result.Modes {
		n.undecided += m.Undecided
		n.unjudged += m.Unjudged
		if n.byKnown == nil {
			n.byKnown = make([]uint64, len(m.ByKnown))
		}
		for i, count := range m.ByKnown {
			n.byKnown[i] += count
		}
	}
	if c := o.comparison; c != nil && c.Better > 0 {
		if n.better += c.Better; n.fixed == "" {
			n.fixed, _, _ = strings.Cut(c.Changes(1, moved.Fixed, moved.LesserFault), "\n")
		}
	}
}

// remarks returns the notes on a function whose subtests have ended.
func (c *config) remarks() []string {
	if c.better > 0 {
		c.note(fmt.Sprintf("%s is better than its recording on %s; update the recording to keep it so. In %s",
			c.name, words.Plural(c.better, "input"), c.fixed))
	}
	if c.mismatched && c.noWorse && c.base == nil {
		c.note("a function with no recording must conform; to accept its faults, run the test with update set and commit the recording")
	}
	return c.notes
}

// absentFaults starts a sentence on each known fault that did not occur, if the whole plan was run and could have met it.
func (c *config) absentFaults() (absent []string) {
	inputs := engine.Inputs(c.plan)
	if engine.IsSearch(c.plan.Suite) || c.covered != inputs.Count()*uint64(len(c.plan.Modes)) {
		return nil
	}
	for i, count := range c.byKnown {
		k := c.plan.Policy.Known[i]
		inScope := func(m ranges.Mode) bool { return len(k.Modes) == 0 || slices.Contains(k.Modes, m) }
		if count == 0 && (len(k.Inputs) == 0 || len(k.Inputs.Intersect(inputs)) > 0) && slices.ContainsFunc(c.plan.Modes, inScope) {
			absent = append(absent, describeKnown(k, c.plan.Depth))
		}
	}
	return absent
}

func describeKnown(k results.KnownFault, depth suites.Depth) string {
	name := fmt.Sprintf("%q", k.Reason)
	if k.Reason == "" {
		name = strings.Join(strings.Fields(fmt.Sprintf("%s %s %s", words.List(k.Kinds), k.Inputs, words.List(k.Modes))), " ")
	}
	return fmt.Sprintf("the known fault %s no longer occurs at depth %s", name, depth)
}

package engine

import (
	"errors"
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// IsSearch reports whether the inputs of a suite, which may be nil, depend on the candidate's errors.
func IsSearch(s *suites.Suite) bool { return s != nil && s.Spec().Mapping == block.Search }

// ErrOnlySwept refuses a search for a job that does not steer it.
var ErrOnlySwept = InField("search", errors.New("the inputs of a search depend on one candidate's errors, so it cannot be recorded, compared or plotted"))

// checkSearch refuses all that needs to know a search's inputs beforehand.
func (p *Plan) checkSearch(stored results.Plan) error {
	if !IsSearch(p.Suite) {
		return nil
	}
	first := sealed.Of(p.Suite).Rounds[0]
	judges := func(m ranges.Mode) bool {
		at := slices.IndexFunc(p.Policy.Limits, func(l results.Limit) bool { return l.Applies(first, m) })
		return (len(p.Modes) == 0 || slices.Contains(p.Modes, m)) && (at < 0 || !p.Policy.Limits[at].Unjudged)
	}
	grid := p.Suite.Ranges()[0].Set
	switch {
	case !slices.ContainsFunc(ranges.AllModes(), judges) || p.Policy.Profile != "" && len(stored.Ranges.Minus(grid)) == 0:
		return InField("search", fmt.Errorf("the profile judges only special values of %s here, so there is nothing to search for", p.Suite.Name()))
	case stored.Ranges.Count() != stored.Suite.Size:
		return InField("range", errors.New("a search chooses its own inputs, so it cannot be held to a range"))
	case stored.Depth != suites.Full:
		return InField("quick", errors.New("a search has no quick sample; make the search smaller instead"))
	}
	for _, s := range []source.Source{p.Candidate, p.Reference} {
		if session.TraitsOf(s).Stored {
			return InField("search", fmt.Errorf("a search chooses its inputs as it goes, so the recording %s cannot have them", s))
		}
	}
	// A rule for a range of the stream would not follow its calls into the rounds, where they would get another verdict.
	if slices.ContainsFunc(p.Policy.Limits, func(l results.Limit) bool { return len(l.Inputs.Minus(grid)) > 0 }) ||
		slices.ContainsFunc(p.Policy.Known, func(k results.KnownFault) bool { return len(k.Inputs) > 0 }) {
		return InField("search", errors.New("a search leaves the ranges that it begins in, so no limit or known fault can be held to one"))
	}
	return nil
}

// Round returns the pool for the rest of one round of a search, whose suite says what those inputs stand for. The two share
// their workers, which stay open between rounds.
func (p *Pool) Round(suite *suites.Suite, inputs ranges.Set) *Pool {
	round := p.Only(inputs)
	round.plan.Suite, round.Plan.Suite = suite, suite.Spec()
	if p.plan.Progress != nil {
		before := inputs[0].Lo * uint64(len(p.Plan.Modes))
		round.plan.Progress = func(done, total uint64) { p.plan.Progress(before+done, total) }
	}
	return round
}

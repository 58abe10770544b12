package nightly

import (
	"errors"
	"slices"

	"everyfloat.example/everyfloat/results"
)

// Gate says what fails a check.
type Gate string

// The gates.
const (
	GateAll      Gate = "all"      // a broken policy or a changed bit
	GateAccuracy Gate = "accuracy" // only a broken policy
	GateBits     Gate = "bits"     // only a changed bit
	GateNoWorse  Gate = "no-worse" // only a result that is worse than the baseline's
)

func (g Gate) needsPolicy() bool { return g != GateBits && g != GateNoWorse }

// BreaksPolicy reports whether the check has mismatches, and a gate that allows none.
func (o Outcome) BreaksPolicy() bool { return o.Broken() && o.Gate.needsPolicy() }

// BreaksBaseline reports whether the check differs from its baseline in a way that its gate does not allow.
func (o Outcome) BreaksBaseline() bool {
	if o.Gate == GateNoWorse {
		return o.Worse()
	}
	return o.Changed() && o.Gate != GateAccuracy
}

// Worse reports whether any result is known to be worse than the baseline's.
func (o Outcome) Worse() bool { return o.Change != nil && o.Change.Worse > 0 }

func (o Outcome) status() Status {
	switch {
	case o.Error != "" || o.Result == nil || !o.Result.Complete || o.undecided() != nil:
		return Error
	case o.BreaksPolicy(), o.BreaksBaseline():
		return Fail
	}
	return Pass
}

// undecided returns why the gate of a finished check cannot give a verdict. With no mismatch, nothing can be worse.
func (o Outcome) undecided() error {
	const accept = "; everyfloat nightly accept makes this night the baseline"
	switch {
	case o.Gate == GateBits && o.Change == nil:
		return errors.New("only bits are gated, and there is no baseline" + accept)
	case o.Gate != GateNoWorse || !o.Broken() || o.Worse():
		return nil
	case o.Change == nil:
		return errors.New("it has mismatches, and no baseline to be no worse than" + accept)
	case o.Change.Compared < o.Result.Inputs:
		return errors.New("it has mismatches, and the baseline lacks some of tonight's inputs" + accept)
	case !o.Change.Rated && o.Change.Lanes > 0:
		return errors.New("its answers in other lanes changed and some are wrong, and only everyfloat compare on both libraries can tell if they are worse" + accept)
	case !o.Change.Rated:
		return errors.New("its mismatches cannot be compared with the baseline's, which has only digests, or was run or judged otherwise" + accept)
	}
	return nil
}

// rate counts what got better and worse. Values are compared input by input if judged is set. Faults of order and flags,
// which a recording does not show, are compared by counts with the accepted result, which may be nil.
func rate(o *Outcome, accepted *results.Result, judged, lanesCompared bool) {
	c := o.Change
	for _, m := range c.Modes {
		c.Better, c.Worse = c.Better+m.Better, c.Worse+m.Worse
	}
	for _, m := range o.Result.Modes {
		c.Worse += m.Finding(results.TwoAnswers).Count
	}
	byCount := func(kind results.Kind) bool {
		return kind != results.TwoAnswers && kind != results.Position && slices.Contains(unrecorded, kind)
	}
	now, alike := countsByCell(o.Result, byCount), ranAlike(o.Result, accepted)
	// A wrong answer in another lane may grow and leave every count as it was.
	lanesKnown := lanesCompared && c.Lanes == 0 || !slices.ContainsFunc(o.Result.Modes, func(m results.Mode) bool { return m.Finding(results.Position).Count > 0 })
	if c.Rated = (judged || c.Changed == 0) && (alike || len(now) == 0) && lanesKnown; !alike {
		return
	}
	then := countsByCell(accepted, byCount)
	c.Better, c.Worse = c.Better+excess(then, now), c.Worse+excess(now, then)
	if len(now) > 0 && o.Gate == GateNoWorse {
		o.Notes = append(o.Notes, "faults of order, flags and errno were compared by their counts in each binade, where a new one and a fixed one cancel")
	}
	// Each mismatch beyond the baseline's count is surely new.
	for i, m := range o.Result.Modes {
		if was := accepted.Modes[i].Mismatches; lanesCompared && c.Lanes > 0 && m.Mismatches > was {
			c.Worse = max(c.Worse, m.Mismatches-was)
		}
	}
}

// ranAlike reports whether the counts of an accepted result, which may be nil, are of the same inputs under the same policy.
func ranAlike(now, accepted *results.Result) bool {
	return accepted != nil && now.Counted == accepted.Counted &&
		!slices.ContainsFunc(now.Plan.Changes(accepted.Plan), func(part string) bool { return part != "worst" })
}

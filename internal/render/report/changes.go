package report

import (
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/results"
)

// event is a night on which a check changed.
type event struct {
	Night, Before *pastNight
	What          []string // as sentences without their full stop
}

// eventsOf returns the changes of a check, latest first. It has a point for each night, or nil where it was not run.
// Figures are compared with those of the last night that had any, so that a gap hides no change.
func eventsOf(nights []*pastNight, points []*point) (events []event) {
	finished, measured := -1, -1
	for i, now := range points {
		if nights[i].Unfinished != "" {
			continue
		}
		hasFigures := now != nil && now.setup != nil
		if finished >= 0 {
			e := event{nights[i], nights[finished], statusChange(points[finished], now)}
			if hasFigures && measured >= 0 {
				e.Before, e.What = nights[measured], append(e.What, figureChanges(points[measured], now)...)
			}
			if len(e.What) > 0 {
				events = append(events, e)
			}
		}
		if finished = i; hasFigures {
			measured = i
		}
	}
	slices.Reverse(events)
	return events
}

func statusChange(was, now *point) (what []string) {
	switch {
	case was == nil && now == nil, was != nil && now != nil && was.status == now.status:
		return nil
	case now == nil:
		return []string{fmt.Sprintf("It was no longer run, because the plan or the source lacks it. Its last status was %s", was.status)}
	case was == nil:
		what = []string{fmt.Sprintf("It appeared, with the status %s", now.status)}
	default:
		what = []string{fmt.Sprintf("The status went from %s to %s", was.status, now.status)}
	}
	if now.error != "" {
		what = append(what, "The error was: "+now.error)
	}
	return what
}

// figureChanges says what differs between two finished sweeps. It offers no figure as better under another setup.
func figureChanges(was, now *point) (what []string) {
	parts, sameInputs := was.setup.changes(now.setup)
	if len(parts) > 0 {
		what = append(what, fmt.Sprintf("The plan changed in its %s, so the status and figures do not compare with earlier ones", words.List(parts)))
	}
	digested := was.outputs != "" && now.outputs != "" && was.digestsOnly == now.digestsOnly
	sameBits := digested && sameInputs && was.outputs == now.outputs
	if digested && sameInputs && !sameBits {
		what = append(what, "Bits changed in the outputs")
	} else if was.outputs != "" && now.outputs != "" && !digested {
		what = append(what, "The plan switched between a full baseline and digests, so a changed bit may not show")
	}
	if len(parts) == 0 {
		went := func(name, from, to string) {
			if from != to {
				what = append(what, fmt.Sprintf("%s went from %s to %s", name, from, to))
			}
		}
		went(now.setup.mismatchesName(), words.Count(was.mismatches), words.Count(now.mismatches))
		went("The largest error", was.setup.errorText(was.largest), now.setup.errorText(now.largest))
		went("Errors that are not finite", words.Count(was.nonFinite), words.Count(now.nonFinite))
		if len(what) == 0 && was.tallies != now.tallies {
			what = append(what, "The tallies changed, though these totals did not")
		}
	}
	switch before, after := was.baseline, now.baseline; {
	case before != nil && after == nil:
		what = append(what, "It was no longer compared with a baseline")
	case before == nil && after != nil && (after.changed > 0 || was.status != now.status):
		what = append(what, "It gained a baseline, from which it differed in "+words.Plural(after.changed, after.unit))
	case before == nil, before.digest == after.digest, !sameInputs:
	case sameBits:
		what = append(what, "The outputs stayed the same, and the baseline was replaced")
	default:
		text := fmt.Sprintf("The difference from the baseline went from %s to %s", words.Plural(before.changed, before.unit), words.Plural(after.changed, after.unit))
		if !digested && was.tallies == now.tallies {
			text += ", so either bits or the baseline changed"
		}
		what = append(what, text)
	}
	return what
}

// changes names the parts in which other differs, and reports whether the two still run the same inputs alike.
func (s *setup) changes(other *setup) (parts []string, sameInputs bool) {
	if s == other {
		return nil, true
	}
	parts = s.Plan.Changes(other.Plan)
	sameInputs = !slices.ContainsFunc(parts, func(part string) bool { return part != "policy" })
	if s.Gate != other.Gate {
		parts = append(parts, "gate")
	}
	if s.Candidate != other.Candidate {
		parts = append(parts, "implementation")
	}
	if s.Reference != other.Reference || !s.sameUnits(other) {
		parts = append(parts, "reference")
	}
	return parts, sameInputs
}

func (s *setup) sameUnits(other *setup) bool {
	return s.Counted == other.Counted && s.ErrorUnit == other.ErrorUnit
}

func (s *setup) mismatchesName() string {
	if s.Counted == "blocks" {
		return "Differing blocks"
	}
	return "Mismatches"
}

func (s *setup) errorText(size results.ErrorSize) string {
	if size < 0 {
		return "none"
	}
	return words.Error(size, s.ErrorUnit) + " " + words.Unit(s.ErrorUnit)
}

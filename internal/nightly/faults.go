package nightly

import (
	"slices"

	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// unrecorded are the kinds of fault that outputs alone do not show.
var unrecorded = []results.Kind{
	results.Position, results.TwoAnswers, results.NotMonotonic, results.MissingFlag, results.SpuriousFlag, results.WrongErrno,
}

// sortFaults tells new faults from old ones. Where changed outputs were judged, that is exact. All else comes from the
// counts of the accepted result, which may be nil. It returns nil if there is nothing to go by.
func sortFaults(o *Outcome, accepted *results.Result, judged, lanesCompared bool) *Faults {
	if accepted != nil && !lanesCompared && len(countsByCell(accepted, func(k results.Kind) bool { return k == results.Position })) > 0 {
		return nil // a fault that was not looked for is not fixed
	}
	f := &Faults{ByInput: judged}
	for _, m := range o.Change.Modes {
		f.New, f.Fixed = f.New+m.New, f.Fixed+m.Fixed
	}
	needsCount := func(kind results.Kind) bool {
		return kind != results.Moved && kind != results.OutOfBounds && (!judged || slices.Contains(unrecorded, kind))
	}
	now := countsByCell(o.Result, needsCount)
	if !ranAlike(o.Result, accepted) {
		if !judged || len(now) > 0 {
			return nil
		}
	} else {
		then := countsByCell(accepted, needsCount)
		f.New, f.Fixed = f.New+excess(now, then), f.Fixed+excess(then, now)
		f.ByInput = judged && len(now)+len(then) == 0
	}
	f.New = min(f.New, o.Result.Mismatches) // an input can be wrong in several ways
	f.Unchanged = o.Result.Mismatches - f.New
	return f
}

type cell struct {
	mode  ranges.Mode
	kind  results.Kind
	place uint64
}

func countsByCell(r *results.Result, wanted func(results.Kind) bool) map[cell]uint64 {
	counts, size := map[cell]uint64{}, merging.CellSize(r.Plan.Suite.Size)
	for _, m := range r.Modes {
		for _, f := range slices.Concat(m.Kinds, m.Remarks) {
			for _, c := range f.Cells {
				if wanted(f.Kind) {
					counts[cell{m.Mode, f.Kind, uint64(c.First) / size}] += c.Count
				}
			}
		}
	}
	return counts
}

func excess(counts, over map[cell]uint64) (sum uint64) {
	for at, count := range counts {
		sum += count - min(count, over[at])
	}
	return sum
}

// laneChanges returns for how many inputs, at least, the answers at other places in a vector have changed. A recording has
// only the answers in order. It reports whether accepted, which may be nil, was mixed alike in each of tonight's modes.
func laneChanges(now, accepted *results.Result) (changed uint64, compared bool) {
	if accepted == nil || accepted.Plan.Policy.NaN != now.Plan.Policy.NaN ||
		slices.ContainsFunc(now.Plan.Changes(accepted.Plan), func(part string) bool { return !slices.Contains([]string{"policy", "modes", "worst"}, part) }) {
		return 0, false
	}
	compared = true
	for _, m := range now.Modes {
		at := slices.Index(accepted.Plan.Modes, m.Mode)
		if at < 0 || m.Mixed == 0 || m.Mixed != accepted.Modes[at].Mixed || m.Unjudged != accepted.Modes[at].Unjudged {
			compared = false
		} else if was := accepted.Modes[at]; m.OtherAnswers != was.OtherAnswers {
			tonight, then := withOtherAnswers(m), withOtherAnswers(was)
			changed += max(max(tonight, then)-min(tonight, then), 1)
		}
	}
	return changed, compared
}

func withOtherAnswers(m results.Mode) (inputs uint64) {
	for _, f := range slices.Concat(m.Kinds, m.Remarks) {
		if f.Kind == results.Position || f.Kind == results.Moved {
			inputs += f.Count
		}
	}
	return inputs
}

// outputsDigest adds the answers at other places to the digest of a recording.
func outputsDigest(recorded string, r *results.Result) string {
	for _, m := range r.Modes {
		if m.OtherAnswers != 0 {
			recorded += "+" + m.OtherAnswers.String()
		}
	}
	return recorded
}

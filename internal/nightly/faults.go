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
func sortFaults(o *Outcome, accepted *results.Result, judged bool) *Faults {
	f := &Faults{ByInput: judged}
	for _, m := range o.Change.Modes {
		f.New, f.Fixed = f.New+m.New, f.Fixed+m.Fixed
	}
	needsCount := func(kind results.Kind) bool { return !judged || slices.Contains(unrecorded, kind) }
	now := countsByCell(o.Result, needsCount)
	if accepted == nil || len(o.Result.Plan.Changes(accepted.Plan)) > 0 || o.Result.Counted != accepted.Counted {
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
		for _, f := range m.Kinds {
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

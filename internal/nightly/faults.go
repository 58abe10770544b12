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

// laneChanges returns by how many inputs the counts of those with a second answer have changed. A recording has only the
// first answers. It is 0 unless accepted, which may be nil, was mixed alike.
func laneChanges(now, accepted *results.Result) uint64 {
	if !ranAlike(now, accepted) || !slices.EqualFunc(now.Modes, accepted.Modes, func(a, b results.Mode) bool { return a.Mixed == b.Mixed && a.Mixed > 0 }) {
		return 0
	}
	second := func(kind results.Kind) bool { return kind == results.Position || kind == results.Moved }
	tonight, then := countsByCell(now, second), countsByCell(accepted, second)
	return max(excess(tonight, then), excess(then, tonight))
}

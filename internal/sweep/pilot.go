package sweep

import (
	"context"
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

const (
	// A pilot needs so many blocks, and takes them from about so many tasks at most.
	fewestPiloted, mostPiloted = 8, 128
	// fewestForATask is how many tasks a shard must have for its pilot to run one of them whole.
	fewestForATask = 64
)

// floors returns, for each candidate and mode, an error that the last of the worst cases will reach. It finds them in a few
// blocks from all over the shard. Without them, errors that grow with the input would fill the list again in every task.
func (r *run) floors(ctx context.Context) (floors [][4]float64) {
	if r.Plan.Worst == 0 || r.Digests() != nil || engine.IsSearch(r.plan.Suite) {
		return nil
	}
	var blocks []ranges.Interval
	stride, number := r.Planned/uint64(len(r.Plan.Modes))/chunk.MaxInputs/mostPiloted|1, uint64(0)
	for t := range r.Tasks {
		if number++; number%stride != 0 {
			continue
		}
		for _, v := range t.Inputs {
			// The sweep has the same block, so vector code meets the same neighbours.
			if end := v.Hi &^ (block.Size - 1); end >= v.Lo+16*block.Size {
				blocks = append(blocks, ranges.Interval{Lo: end - block.Size, Hi: end})
			}
		}
	}
	if len(blocks) < fewestPiloted {
		return nil
	}
	floors, worst := r.raise(ctx, nil, ranges.NewSet(blocks...))
	// Large errors lie together, so the task that has the largest raises the floors most.
	for t := range r.Tasks {
		if floors != nil && number >= fewestForATask && t.Inputs.Contains(worst) {
			floors, _ = r.raise(ctx, floors, t.Inputs)
		}
	}
	return floors
}

// raise returns the floors that some inputs give, where those are higher, and the input of the largest error in the first mode.
func (r *run) raise(ctx context.Context, floors [][4]float64, inputs ranges.Set) (_ [][4]float64, worst uint64) {
	p, err := engine.OnDemand(ctx, r.Pool, &job{Floors: floors})(engine.Task{Inputs: inputs, Modes: r.Plan.Modes})
	if err != nil { // the sweep meets it again
		return floors, 0
	}
	if floors == nil {
		floors = make([][4]float64, len(p.Tallies))
	}
	for i, tallies := range p.Tallies {
		for _, m := range tallies {
			if len(m.Worst) == r.Plan.Worst {
				floors[i][m.Mode] = float64(m.Worst[r.Plan.Worst-1].Error)
			}
		}
	}
	return floors, uint64(p.Tallies[0][0].WorstIndex)
}

// noteShortList says so if a candidate did not repeat the errors from which its floors were taken.
func noteShortList(result *results.Result, floors [][4]float64, candidate int) {
	short := func(m results.Mode) bool { return floors[candidate][m.Mode] > 0 && len(m.Worst) < result.Plan.Worst }
	if result.Complete && floors != nil && slices.ContainsFunc(result.Modes, short) {
		result.Notes = append(result.Notes, fmt.Sprintf("the list of worst cases is short, since %s gave larger errors when a few inputs were tried first", result.Candidate.Source))
	}
}

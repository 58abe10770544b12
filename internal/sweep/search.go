package sweep

import (
	"context"
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

const lowerBound = "a search gives only a lower bound on the largest error, and counts an input each time that it is run"

// search is [engine.Each] for a search, from where its result has got to. It runs a round at a time, near the leaders of
// the rounds before, so that the inputs do not depend on which worker finishes first.
func (r *run) search(ctx context.Context, j job, result *results.Result, fold func(engine.Task, part) error) error {
	known, err := decodeLeaders(result.SearchState)
	if err != nil {
		return fmt.Errorf("%w: %w", engine.ErrCannotResume, err)
	}
	edges := slices.Concat([]uint64{0}, sealed.Of(r.plan.Suite).Rounds, []uint64{r.Plan.Suite.Size})
	for i, end := range edges[1:] {
		done := result.Inputs / uint64(len(r.Plan.Modes))
		if done >= end || result.Complete {
			continue
		}
		near, err := r.near(known)
		if err != nil {
			return err
		}
		j.Floors = floorsSoFar(result)
		err = engine.Each(ctx, r.Round(near, ranges.Span(max(done, edges[i]), end)), &j, 0, func(t engine.Task, p part) error {
			if known.add(p.Leads); t.Inputs.Bounds().Hi == end {
				known.endRound()
			}
			result.SearchState = known.encode()
			return fold(t, p)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// near returns the suite whose runs lie near the leaders.
func (r *run) near(known leaders) (*suites.Suite, error) {
	spec := r.Plan.Suite
	spec.Values = nil
	for _, l := range known.before {
		input, _ := r.plan.Suite.Arguments(l.Args)
		spec.Values = append(spec.Values, input)
	}
	return suites.FromSpec(spec)
}

// floorsSoFar returns the errors that the lists of worst cases have reached.
func floorsSoFar(result *results.Result) [][4]float64 {
	var floors [4]float64
	for _, m := range result.Modes {
		if n := len(m.Worst); n > 0 && n == result.Plan.Worst {
			floors[m.Mode] = float64(m.Worst[n-1].Error)
		}
	}
	return [][4]float64{floors}
}

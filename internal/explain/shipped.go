package explain

import (
	"errors"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/refdata/shipped"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
)

// Match is how the candidate compares with a shipped recording, on the inputs and modes that both have.
type Match struct {
	Name   string        `json:"name"`
	Equal  bool          `json:"equal"`
	Inputs ranges.Set    `json:"inputs"`
	Modes  []ranges.Mode `json:"modes"`
}

var errDiffers = errors.New("the recording differs")

func (s *study) matchShipped() error {
	if s.plan.Environment != (results.Environment{}) {
		return nil // all were recorded in the default state
	}
	for _, name := range shipped.Names() {
		if name == "exact" || !slices.Contains(shipped.Functions(name), s.Function) {
			continue
		}
		plan := s.plan
		plan.Reference = source.Shipped(name)
		info, err := inspect(s.ctx, plan, plan.Reference)
		if err != nil {
			return err
		}
		plan.Ranges = plan.Ranges.Intersect(info.Coverage)
		plan.Modes = slices.DeleteFunc(slices.Clone(plan.Modes), func(m ranges.Mode) bool { return !slices.Contains(info.Modes, m) })
		probes := sample(plan.Ranges)
		if info.Digests != nil {
			plan.Ranges, probes = wholeBlocks(plan.Ranges, info.Digests, info.Coverage)
		}
		if len(plan.Ranges) == 0 || len(plan.Modes) == 0 {
			continue
		}
		match := Match{Name: name, Inputs: plan.Ranges, Modes: plan.Modes}
		// Most recordings differ somewhere in a small sample, which saves a sweep for each.
		for _, plan.Ranges = range []ranges.Set{probes, match.Inputs} {
			if match.Equal, err = s.equal(plan); err != nil {
				return err
			} else if !match.Equal {
				break
			}
		}
		s.Shipped = append(s.Shipped, match)
	}
	return nil
}

const probeCount = 64

// sample returns a few blocks from all over a set.
func sample(set ranges.Set) (probes ranges.Set) {
	n := min(probeCount, set.Count()>>22+1)
	for i := range n {
		probes = probes.Union(chunk.Slice(set, (2*i+1)*set.Count()/(2*n), block.Size))
	}
	return probes
}

// wholeBlocks returns the part of a set that digests can judge, and a sample of that.
func wholeBlocks(set ranges.Set, blocks []ranges.Interval, coverage ranges.Set) (whole, probes ranges.Set) {
	var kept []ranges.Set
	for _, b := range blocks {
		if inputs := coverage.Intersect(ranges.Set{b}); len(inputs.Minus(set)) == 0 {
			kept = append(kept, inputs)
		}
	}
	for i := len(kept) - 1; i >= 0; i -= probeCount {
		probes = probes.Union(kept[i])
	}
	return ranges.NewSet(slices.Concat(kept...)...), probes
}

// equal sweeps as far as the first difference.
func (s *study) equal(plan runner.Plan) (bool, error) {
	result, err := runner.SweepFrom(s.ctx, plan, nil, func(r *results.Result) error {
		if r.Mismatches > 0 {
			return errDiffers
		}
		return nil
	})
	if errors.Is(err, errDiffers) {
		return false, nil
	}
	return err == nil && result.Conforms(), err
}

// Package engine runs a job over a plan's sources. It cuts the plan into tasks, does them on parallel workers that it
// watches for crashes and hangs, and hands what they give to a fold in order. It knows nothing of what a job does.
package engine

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

const (
	defaultPatience = 20 * time.Second
	maxJobs         = 1024
)

// Plan is runner.Plan, which explains the fields. Users see it, so it exports no more than it did.
type Plan struct {
	Suite                *suites.Suite
	Candidate, Reference source.Source
	Ranges               ranges.Set
	Depth                suites.Depth
	Sampling             *suites.Sampling
	Modes                []ranges.Mode
	Environment          results.Environment
	Policy               results.Policy
	Symmetry             bool
	Shard                results.Shard
	Notes                []string
	Jobs                 int
	Patience             time.Duration
	Progress             func(done, total uint64)
	Supervisor           []string
	Worst                int
}

// Check returns what is wrong with the plan, as far as that can be told without opening its sources.
func (p Plan) Check() error {
	_, err := p.stored()
	return err
}

// Alone returns the plan for a job that runs only the candidate, in order of input.
func Alone(p Plan) Plan {
	p.Reference, p.Symmetry = nil, false
	return p
}

// stored checks the plan, fills in its defaults, and returns the part of it that results and other processes hold.
func (p *Plan) stored() (results.Plan, error) {
	if p.Suite == nil || p.Candidate == nil {
		return results.Plan{}, errors.New("a plan needs a suite and a candidate")
	}
	if parts := p.Suite.Parts(); len(parts) > 1 {
		return results.Plan{}, fmt.Errorf("this takes one 32-bit result, and %s has more: name one of its parts, %s or %s", p.Suite.Name(), parts[0].Name(), parts[1].Name())
	}
	plan := results.Plan{
		Suite: p.Suite.Spec(), Ranges: ranges.NewSet(p.Ranges...), Depth: cmp.Or(p.Depth, suites.Full),
		Modes: slices.Compact(slices.Sorted(slices.Values(p.Modes))), Environment: p.Environment, Policy: p.Policy,
		Symmetry: p.Symmetry && p.Suite.Symmetry() != suites.Asymmetric, Worst: p.Worst,
	}
	if p.Ranges == nil {
		plan.Ranges = ranges.Span(0, p.Suite.Size())
	}
	p.Jobs, p.Patience = cmp.Or(p.Jobs, runtime.GOMAXPROCS(0)), cmp.Or(p.Patience, defaultPatience)
	switch {
	case len(plan.Ranges) == 0:
		return plan, InField("range", errors.New("the range is empty"))
	case plan.Ranges.Bounds().Hi > p.Suite.Size():
		return plan, InField("range", fmt.Errorf("range %s runs past the last input of %s; HI is at most %08x", plan.Ranges, p.Suite.Name(), p.Suite.Size()))
	case !slices.Contains([]suites.Depth{suites.Full, suites.Quick, suites.Short}, plan.Depth):
		return plan, fmt.Errorf("unknown depth %q", plan.Depth)
	case p.Jobs < 1 || p.Jobs > maxJobs:
		return plan, InField("jobs", fmt.Errorf("jobs must be from 1 to %d, not %d", maxJobs, p.Jobs))
	case p.Worst < 0 || p.Worst > merging.MaxWorst:
		return plan, InField("worst", fmt.Errorf("at most %d of the worst cases can be listed, not %d", merging.MaxWorst, p.Worst))
	case p.Patience < 0:
		return plan, InField("timeout", errors.New("the timeout must be positive"))
	case p.Shard != results.Shard{} && (p.Shard.Index < 1 || p.Shard.Index > p.Shard.Count):
		return plan, InField("shard", fmt.Errorf("there is no shard %s", p.Shard))
	}
	switch way := p.Environment.Tininess; {
	case way != "" && way != results.BeforeRounding && way != results.AfterRounding:
		return plan, InField("tininess", fmt.Errorf("tininess is detected before or after rounding, not %q", way))
	case way != "" && !p.Environment.FlushToZero && !p.Policy.Flags:
		return plan, InField("tininess", errors.New("tininess shows only in flushing and in the underflow flag, so it needs --ftz or --flags"))
	}
	return plan, cmp.Or(checkPolicy(p.Policy), p.checkSearch(plan))
}

func checkPolicy(p results.Policy) error {
	if p.NaN != "" && p.NaN != results.AnyNaN && p.NaN != results.NaNBits {
		return InField("nan", fmt.Errorf("the NaN policy is any or bits, not %q", p.NaN))
	}
	if p.NoErrno && !p.Flags {
		return InField("no-errno", errors.New("--no-errno needs --flags"))
	}
	for _, l := range p.Limits {
		for i, bound := range []float64{l.ULP, l.ULPPerX, l.Absolute, l.Relative} {
			if !(bound >= 0) || math.IsInf(bound, 0) {
				return InField([]string{"max-ulp", "max-ulp", "max-abs", "max-rel"}[i], fmt.Errorf("an error limit must be finite and not negative, not %g", bound))
			}
		}
	}
	return nil
}

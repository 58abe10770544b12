// Package runner cuts a plan into tasks, fills their blocks from sources in parallel, and folds what comes back in
// order, so that any number of jobs gives the same result.
package runner

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

const (
	defaultPatience = 20 * time.Second
	maxJobs         = 1024
)

// Plan is what to run. Only Suite and Candidate are required.
type Plan struct {
	Suite     *suites.Suite
	Candidate source.Source
	Reference source.Source // for Sweep; nil means the oracle

	Ranges      ranges.Set    // nil means all
	Depth       suites.Depth  // empty means full
	Modes       []ranges.Mode // nil means every mode that the sources have
	Environment results.Environment
	Policy      results.Policy
	Symmetry    bool // also compare the candidate's f(-x) with its f(x)
	Shard       results.Shard
	Notes       []string // for the result, as sentences without their full stop

	Jobs int // 0 means one for each core
	// Patience is how long a source may take over one block of 4096 inputs before it counts as hung. 0 means 20 seconds.
	Patience time.Duration
	// Progress is called in order as tasks are finished, with counts of one for each input and mode.
	Progress func(done, total uint64)
	// Supervisor is the command line of a program that calls [Serve]. If it is set, C libraries run there.
	Supervisor []string

	others []source.Source // further candidates, which share the reference's work
	keep   operation       // for SweepKeeping
}

// An operation is what is done with the outputs.
type operation int

const (
	compare operation = iota
	record
	digest
	dump
	visit
	observe
	contrast
)

// order is a plan in a form that can be sent to a child.
type order struct {
	Operation operation
	Keep      operation
	Plan      results.Plan
	Sources   []string // the candidate, the reference if there is one, and further candidates
}

// setup is an order with all that was left to the sources settled.
type setup struct {
	Plan  results.Plan
	Infos []session.Info
	Notes []string
}

func (p *Plan) sources() []source.Source {
	if p.Reference == nil {
		return []source.Source{p.Candidate}
	}
	return append([]source.Source{p.Candidate, p.Reference}, p.others...)
}

func (p *Plan) order(op operation) (order, error) {
	if p.Suite == nil || p.Candidate == nil {
		return order{}, errors.New("a plan needs a suite and a candidate")
	}
	plan := results.Plan{
		Suite: p.Suite.Spec(), Ranges: ranges.NewSet(p.Ranges...), Depth: cmp.Or(p.Depth, suites.Full),
		Modes: slices.Compact(slices.Sorted(slices.Values(p.Modes))), Environment: p.Environment, Policy: p.Policy,
		Symmetry: p.Symmetry && op == compare && p.Suite.Symmetry() != suites.Asymmetric,
	}
	if p.Ranges == nil {
		plan.Ranges = ranges.Span(0, p.Suite.Size())
	}
	p.Jobs, p.Patience = cmp.Or(p.Jobs, runtime.GOMAXPROCS(0)), cmp.Or(p.Patience, defaultPatience)
	o := order{Operation: op, Keep: p.keep, Plan: plan}
	for _, s := range p.sources() {
		o.Sources = append(o.Sources, s.String())
	}
	switch {
	case len(plan.Ranges) == 0:
		return o, errors.New("the range is empty")
	case plan.Ranges.Bounds().Hi > p.Suite.Size():
		return o, fmt.Errorf("range %s runs past the last input of %s; HI is at most %08x", plan.Ranges, p.Suite.Name(), p.Suite.Size())
	case !slices.Contains([]suites.Depth{suites.Full, suites.Quick, suites.Short}, plan.Depth):
		return o, fmt.Errorf("unknown depth %q", plan.Depth)
	case p.Jobs < 1 || p.Jobs > maxJobs:
		return o, fmt.Errorf("jobs must be from 1 to %d, not %d", maxJobs, p.Jobs)
	case p.Patience < 0:
		return o, errors.New("the timeout must be positive")
	case p.Shard != results.Shard{} && (p.Shard.Index < 1 || p.Shard.Index > p.Shard.Count):
		return o, fmt.Errorf("there is no shard %s", p.Shard)
	}
	return o, checkPolicy(p.Policy)
}

func checkPolicy(p results.Policy) error {
	if p.NaN != "" && p.NaN != results.AnyNaN && p.NaN != results.NaNBits {
		return fmt.Errorf("the NaN policy is any or bits, not %q", p.NaN)
	}
	for _, l := range p.Limits {
		for _, bound := range []float64{l.ULP, l.ULPPerX, l.Absolute} {
			if !(bound >= 0) || math.IsInf(bound, 0) {
				return fmt.Errorf("an error limit must be finite and not negative, not %g", bound)
			}
		}
	}
	return nil
}

// plannedInputs returns the indexes that a plan runs.
func plannedInputs(suite *suites.Suite, plan results.Plan) ranges.Set {
	return suite.Inputs(plan.Depth).Intersect(plan.Ranges)
}

// settle checks that the open sources can do what is ordered, and fills in the defaults that depend on them.
func settle(o order, suite *suites.Suite, infos []session.Info) (setup, error) {
	s := setup{Plan: o.Plan, Infos: infos}
	if len(s.Plan.Modes) == 0 {
		s.Plan.Modes = slices.DeleteFunc(ranges.AllModes(), func(m ranges.Mode) bool {
			return slices.ContainsFunc(infos, func(i session.Info) bool { return !slices.Contains(i.Modes, m) })
		})
	}
	if len(s.Plan.Modes) == 0 {
		return s, fmt.Errorf("the sources share no mode: one has %s, and the other %s",
			words.List(infos[0].Modes), words.List(infos[len(infos)-1].Modes))
	}
	inputs := plannedInputs(suite, s.Plan)
	if len(inputs) == 0 {
		return s, fmt.Errorf("the %s sample has no input in %s", s.Plan.Depth, s.Plan.Ranges)
	}
	for _, info := range infos {
		if err := info.Check(inputs, s.Plan.Modes); err != nil {
			return s, err
		}
		if info.Digests != nil && o.Operation != compare {
			return s, fmt.Errorf("%s holds only digests, not outputs", info.Side.Source)
		}
		s.Notes = append(s.Notes, info.Notes...)
	}
	if o.Operation != compare {
		return s, nil
	}
	if err := s.settleDigests(inputs); err != nil {
		return s, err
	}
	return s, s.settlePolicy()
}

func (s *setup) settlePolicy() error {
	policy, candidate, reference := &s.Plan.Policy, s.Infos[0], s.Infos[1]
	if policy.NaN == "" {
		if policy.NaN = results.NaNBits; reference.Exact || candidate.Exact {
			policy.NaN = results.AnyNaN
		}
	}
	if !reference.Exact && slices.ContainsFunc(policy.Limits, func(l results.Limit) bool { return l.Faithful }) {
		return errors.New("faithful rounding can only be judged against exact")
	}
	if !policy.Flags {
		return nil
	}
	switch {
	case !reference.Exact && !reference.Rules || s.Plan.Suite.Result != suites.Float32:
		return errors.New("exception flags are checked against Annex F, which needs exact as the reference and a float32 result")
	case !candidate.Flags:
		return fmt.Errorf("%s cannot report exception flags", candidate.Side.Source)
	case !candidate.Errno:
		s.Notes = append(s.Notes, fmt.Sprintf("errno was not checked, since %s cannot report it", candidate.Side.Source))
	}
	return nil
}

// digests returns the blocks of a side that has only digests, or nil if both have outputs.
func (s *setup) digests() []ranges.Interval {
	for _, info := range s.Infos {
		if info.Digests != nil {
			return info.Digests
		}
	}
	return nil
}

func (s *setup) settleDigests(inputs ranges.Set) error {
	policy := &s.Plan.Policy
	for _, info := range s.Infos {
		if info.Digests == nil {
			continue
		}
		name, hashed := info.Side.Source, results.NaNBits
		if info.NaNsAlike {
			hashed = results.AnyNaN
		}
		if policy.NaN = cmp.Or(policy.NaN, hashed); policy.NaN != hashed {
			return fmt.Errorf("the digests of %s were made with --nan %s, so they cannot judge --nan %s", name, hashed, policy.NaN)
		}
		if len(policy.Limits) > 0 || len(policy.Known) > 0 || policy.Monotonic || policy.Flags {
			return fmt.Errorf("%s holds only digests, which tell equal from unequal and cannot judge --max-ulp or any other allowance", name)
		}
		for _, b := range info.Digests {
			span := ranges.NewSet(b)
			if asked := inputs.Intersect(span); len(asked) > 0 && !slices.Equal(asked, info.Coverage.Intersect(span)) {
				return fmt.Errorf("%s has one digest for all of %s, so it cannot judge only %s; ask for whole blocks", name, b, asked)
			}
		}
		s.Plan.Symmetry = false
	}
	return nil
}

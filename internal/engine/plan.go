// Package engine is the inside of package runner. It cuts a plan into tasks, does them on a station for each job, and
// hands their outcomes to a fold in order.
package engine

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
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
}

// Work is what a run does with a plan. The zero value compares the candidate with the reference.
type Work struct {
	Operation Operation
	Keep      Operation       // Record or Digest, to have a chunk of the candidate's outputs beside each comparison
	Others    []source.Source // further candidates, which share the reference's work

	newVisitor func() Visitor
}

// An Operation is what is done with the outputs.
type Operation int

// The operations.
const (
	Compare Operation = iota
	Record
	Digest
	Dump
	visit
	observe
	contrast
)

// order is a plan in a form that can be sent to a child.
type order struct {
	Operation Operation
	Keep      Operation
	Plan      results.Plan
	Sources   []string // the candidate, the reference if there is one, and further candidates
}

// setup is an order with all that was left to the sources settled.
type setup struct {
	Plan  results.Plan
	Infos []session.Info
	Notes []string
}

func (p *Plan) sources(w Work) []source.Source {
	if p.Reference == nil {
		return []source.Source{p.Candidate}
	}
	return append([]source.Source{p.Candidate, p.Reference}, w.Others...)
}

// Check returns what is wrong with the plan, as far as that can be told without opening its sources.
func (p Plan) Check() error {
	_, err := p.order(Work{})
	return err
}

func (p *Plan) order(w Work) (order, error) {
	if p.Suite == nil || p.Candidate == nil {
		return order{}, errors.New("a plan needs a suite and a candidate")
	}
	plan := results.Plan{
		Suite: p.Suite.Spec(), Ranges: ranges.NewSet(p.Ranges...), Depth: cmp.Or(p.Depth, suites.Full),
		Modes: slices.Compact(slices.Sorted(slices.Values(p.Modes))), Environment: p.Environment, Policy: p.Policy,
		Symmetry: p.Symmetry && w.Operation == Compare && w.Keep == Compare && p.Suite.Symmetry() != suites.Asymmetric,
	}
	if p.Ranges == nil {
		plan.Ranges = ranges.Span(0, p.Suite.Size())
	}
	p.Jobs, p.Patience = cmp.Or(p.Jobs, runtime.GOMAXPROCS(0)), cmp.Or(p.Patience, defaultPatience)
	o := order{Operation: w.Operation, Keep: w.Keep, Plan: plan}
	for _, s := range p.sources(w) {
		o.Sources = append(o.Sources, s.String())
	}
	switch {
	case len(plan.Ranges) == 0:
		return o, InField("range", errors.New("the range is empty"))
	case plan.Ranges.Bounds().Hi > p.Suite.Size():
		return o, InField("range", fmt.Errorf("range %s runs past the last input of %s; HI is at most %08x", plan.Ranges, p.Suite.Name(), p.Suite.Size()))
	case !slices.Contains([]suites.Depth{suites.Full, suites.Quick, suites.Short}, plan.Depth):
		return o, fmt.Errorf("unknown depth %q", plan.Depth)
	case p.Jobs < 1 || p.Jobs > maxJobs:
		return o, InField("jobs", fmt.Errorf("jobs must be from 1 to %d, not %d", maxJobs, p.Jobs))
	case p.Patience < 0:
		return o, InField("timeout", errors.New("the timeout must be positive"))
	case p.Shard != results.Shard{} && (p.Shard.Index < 1 || p.Shard.Index > p.Shard.Count):
		return o, InField("shard", fmt.Errorf("there is no shard %s", p.Shard))
	}
	return o, checkPolicy(p.Policy)
}

func checkPolicy(p results.Policy) error {
	if p.NaN != "" && p.NaN != results.AnyNaN && p.NaN != results.NaNBits {
		return InField("nan", fmt.Errorf("the NaN policy is any or bits, not %q", p.NaN))
	}
	for _, l := range p.Limits {
		for _, bound := range []float64{l.ULP, l.ULPPerX, l.Absolute} {
			if !(bound >= 0) || math.IsInf(bound, 0) {
				return InField("max-ulp", fmt.Errorf("an error limit must be finite and not negative, not %g", bound))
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
		if info.Digests != nil && o.Operation != Compare {
			return s, fmt.Errorf("%s holds only digests, not outputs", info.Side.Source)
		}
		s.Notes = append(s.Notes, info.Notes...)
	}
	if o.Operation != Compare {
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

// Package request turns what a user asks for into plans. Flags, plan files and the options of go test all fill a
// Request. Its errors are marked with their field, as [engine.FieldError] describes.
package request

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// Request says what to run. What depends on the function is kept as text. A field that is also one of [engine.Plan]
// means the same.
type Request struct {
	Functions []string    // names, or only "all"
	Type      suites.Type // of "all", of names that give none and of a formula; empty means float32

	Own           string   // the types of a user's own function, as ARG:RESULT
	Formula       string   // its true value, in place of those
	DefinedRanges []string // its ranges, as NAME=R
	Fixed         []string // arguments that do not vary, as NAME=VALUE
	Samples, Seed *uint64  // of the stream, for several arguments
	Search        *uint64  // how many inputs to spend looking for the largest error instead

	Candidates []source.Source
	Reference  source.Source

	Ranges      []string
	Excluded    ranges.Set // for one function
	Depth       suites.Depth
	Modes       []ranges.Mode
	Environment results.Environment

	NaN results.NaNPolicy
	Limits
	Monotonic, Flags bool
	NoErrno          bool
	AllLanes         bool
	Symmetry         bool
	Profile          Profile
	Known            []results.KnownFault // for one function
	Worst            int

	Shard      results.Shard
	Jobs       int
	Patience   time.Duration
	Supervisor []string

	Notes []string // on how the request was read
}

// Profile finishes a plan with its policy. It may narrow the inputs and wrap the reference; where the plan has no
// reference, it may make one from the candidate.
type Profile interface {
	Apply(context.Context, *engine.Plan) error
}

// ErrNotApplicable marks a request that makes no sense for one function, which "all" then skips.
var ErrNotApplicable = errors.New("not applicable")

type notApplicable struct{ error }

func (notApplicable) Is(target error) bool { return target == ErrNotApplicable }

// NotApplicable marks err with [ErrNotApplicable], and keeps its text.
func NotApplicable(err error) error { return notApplicable{err} }

var errNoCandidate = engine.InField("impl", errors.New("--impl is required: name the implementation, as in --impl libm"))

// All reports whether the request is for every function to which it applies.
func (r Request) All() bool { return slices.Equal(r.Functions, []string{"all"}) && !r.IsOwn() }

// IsOwn reports whether the function is the user's own.
func (r Request) IsOwn() bool { return r.Own != "" || r.Formula != "" }

// Plans returns, function by function and part by part, a plan for each candidate. It also names the functions that "all" skips.
func (r Request) Plans(ctx context.Context) (plans []engine.Plan, skipped []string, err error) {
	add := func(function string) error {
		suite, err := r.Suite(function)
		if err != nil {
			return err
		}
		var all []engine.Plan
		for _, part := range suite.Parts() {
			each, err := r.plansOf(ctx, part)
			if all = append(all, each...); err != nil {
				return err
			}
		}
		plans = append(plans, all...)
		return nil
	}
	if r.All() {
		skipped, err = ForAll(r.Type, add)
		return plans, skipped, err
	}
	for _, function := range r.Functions {
		if err := add(function); err != nil {
			return nil, nil, err
		}
	}
	return plans, nil, nil
}

// ForAll calls plan for each function that "all" stands for in a type, up to the first error. It skips and names those that are not
// applicable, unless that is every one.
func ForAll(t suites.Type, plan func(function string) error) (skipped []string, err error) {
	var firstRefusal error
	names := FunctionNames(t)
	for _, name := range names {
		if err := plan(name); errors.Is(err, ErrNotApplicable) {
			skipped, firstRefusal = append(skipped, name), cmp.Or(firstRefusal, err)
		} else if err != nil {
			return nil, err
		}
	}
	if len(skipped) == len(names) {
		return nil, firstRefusal
	}
	return skipped, nil
}

// Plan returns the first candidate's plan for a suite, in place of the request's functions. Without ranges or a profile
// the suite may be nil, for the caller to fill in.
func (r Request) Plan(ctx context.Context, suite *suites.Suite) (engine.Plan, error) {
	plans, err := r.plansOf(ctx, suite)
	if err != nil {
		return engine.Plan{}, err
	}
	return plans[0], nil
}

func (r Request) plansOf(ctx context.Context, suite *suites.Suite) (plans []engine.Plan, err error) {
	if len(r.Candidates) == 0 {
		return nil, errNoCandidate
	}
	common := engine.Plan{
		Suite: suite, Reference: r.Reference, Depth: r.Depth, Modes: r.Modes, Environment: r.Environment,
		Policy:   results.Policy{NaN: r.NaN, Monotonic: r.Monotonic, Flags: r.Flags, NoErrno: r.NoErrno, AllLanes: r.AllLanes, Known: r.Known},
		Symmetry: r.Symmetry, Shard: r.Shard, Jobs: r.Jobs, Patience: r.Patience, Supervisor: r.Supervisor, Worst: r.Worst,
	}
	r.setLimitsOf(&common.Policy)
	for _, text := range r.Ranges {
		set, err := suite.ParseRange(text)
		if err != nil {
			return nil, engine.InField("range", NotApplicable(err))
		}
		common.Ranges = common.Ranges.Union(set)
	}
	if len(r.Excluded) > 0 {
		if common.Ranges == nil {
			common.Ranges = ranges.Span(0, suite.Size())
		}
		if common.Ranges = common.Ranges.Minus(r.Excluded); len(common.Ranges) == 0 {
			return nil, fmt.Errorf("every input of %s is excluded", suite.Name())
		}
	}
	// Among several functions some have no order, and their values must still be checked. Their results have a note.
	if r.Monotonic && !r.All() && len(r.Functions) <= 1 && suite.Spec().Results == nil && !hasOrder(suite, common.Ranges) {
		return nil, engine.InField("monotonic", fmt.Errorf("the order of %s is not known on any of these inputs, so --monotonic would check nothing; leave it out", suite.Spec()))
	}
	common.Notes = r.notes(suite)
	for _, candidate := range r.Candidates {
		plan := common
		plan.Candidate = candidate
		if r.Profile != nil {
			if err := r.Profile.Apply(ctx, &plan); err != nil {
				return nil, engine.InField("profile", err)
			}
		}
		plans = append(plans, plan)
	}
	return plans, nil
}

func hasOrder(suite *suites.Suite, inputs ranges.Set) bool {
	rising, falling := suite.Monotonic()
	ordered := rising.Union(falling)
	return len(ordered) > 0 && (inputs == nil || len(ordered.Intersect(inputs)) > 0)
}

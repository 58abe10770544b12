package rounding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

const maxObservations = 1 << 20

// Observation is one call that was seen, as in a trace from a console.
type Observation struct {
	Args    [3]uint64 // the bits of each argument, in the low end of a word
	Output  uint32
	Ambient *ranges.Mode // the CPU's mode at the time, or nil if it is unknown
	Row     int          // what the report calls it; 0 means its place in the list, counted from 1
}

// Fit reports which modes explain up to 2^20 observations. The model is the plan's candidate, which must have all four
// modes, or the oracle if that is nil. If several modes fit, it searches the plan's inputs for some that tell them apart:
// a sample first, and the plan's whole depth only if that is not enough.
func Fit(ctx context.Context, plan runner.Plan, seen []Observation) (*Report, error) {
	switch {
	case plan.Suite == nil:
		return nil, errors.New("a plan needs a suite")
	case len(seen) == 0 || len(seen) > maxObservations:
		return nil, fmt.Errorf("there must be from 1 to %s observations, not %d", words.Count(maxObservations), len(seen))
	case slices.ContainsFunc(seen, func(o Observation) bool { return o.Ambient != nil && *o.Ambient > ranges.Down }):
		return nil, errors.New("an observation's ambient mode is not one of the four")
	}
	plan = inAllModes(plan, cmp.Or(plan.Candidate, source.Exact()), nil)
	t, err := tallyObservations(ctx, plan, seen)
	if err != nil {
		return nil, err
	}
	r := t.report()
	r.Source, r.Model, r.Coverage = "observations", plan.Candidate.String(), words.Plural(uint64(len(seen)), "row")
	t.chooseProbes(r)
	for _, depth := range slices.Compact([]suites.Depth{suites.Quick, cmp.Or(plan.Depth, suites.Full)}) {
		if plan.Depth = depth; len(r.Alike) == 0 || len(engine.Inputs(plan)) == 0 {
			continue
		}
		found, covered, err := survey(ctx, plan)
		if err != nil {
			return nil, err
		}
		found.chooseProbes(r)
		r.Searched = covered
	}
	if len(r.Alike) > 0 && r.Searched == "" {
		return nil, fmt.Errorf("there is no input to search in %s", plan.Ranges)
	}
	return r, nil
}

func tallyObservations(ctx context.Context, plan runner.Plan, seen []Observation) (*tally, error) {
	gives, err := modelOutputs(ctx, plan, seen)
	if err != nil {
		return nil, err
	}
	t := &tally{suite: plan.Suite, spec: plan.Suite.Spec(), exact: isExact(plan.Candidate), rows: true}
	for i, o := range seen {
		ambient := unknownAmbient
		if o.Ambient != nil {
			ambient = int(*o.Ambient)
		}
		b := &block.Block{First: uint64(cmp.Or(o.Row, i+1)), N: 1, Args: []block.Args{o.Args}}
		model := gives(o.Args)
		t.judge(ambient, b, []uint32{o.Output}, &model)
		t.separate(b, &model)
	}
	return t, nil
}

// modelOutputs runs the model once on each input that was seen, and returns a way to look up its outputs.
func modelOutputs(ctx context.Context, plan runner.Plan, seen []Observation) (func(block.Args) [4][]uint32, error) {
	order := func(a, b block.Args) int { return slices.Compare(a[:], b[:]) }
	inputs := make([]block.Args, len(seen))
	for i, o := range seen {
		inputs[i] = o.Args
	}
	slices.SortFunc(inputs, order)
	inputs = slices.Compact(inputs)

	plan.Ranges, plan.Depth, plan.Progress = nil, suites.Full, nil
	var listed []string
	for _, args := range inputs {
		hex, _ := plan.Suite.Arguments(args)
		listed = append(listed, hex)
	}
	list, err := plan.Suite.List(listed...)
	if err != nil {
		return nil, err
	}
	for i, args := range inputs {
		if list.Args(uint64(i)) != args {
			return nil, fmt.Errorf("the arguments %x have more bits than %s takes", args, plan.Suite.Name())
		}
	}
	// A recording knows inputs only by their index, so keep the suite's own where it is the argument.
	if plan.Suite.Spec().IndexIsArgument() {
		for _, args := range inputs {
			plan.Ranges = append(plan.Ranges, ranges.Interval{Lo: args[0], Hi: args[0] + 1})
		}
	} else {
		plan.Suite = list
	}
	_, outputs, err := runner.Outputs(ctx, plan)
	return func(args block.Args) (gives [4][]uint32) {
		at, _ := slices.BinarySearchFunc(inputs, args, order)
		for m := range gives {
			gives[m] = outputs[m][at : at+1]
		}
		return gives
	}, err
}

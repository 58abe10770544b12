// Package explain infers how a function is computed from its outputs alone. docs/explain.md gives the methods and their
// limits.
package explain

import (
	"context"
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/judge"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
)

const formatVersion = 1

// Explanation is what the outputs show. A verdict that is empty, or nil, means "cannot tell".
type Explanation struct {
	Version   int           `json:"format_version"`
	Function  string        `json:"function"`
	Candidate results.Side  `json:"candidate"`
	Ranges    ranges.Set    `json:"ranges"`
	Modes     []ranges.Mode `json:"modes"`

	// Inputs and Misrounded count one for each input and mode. Any NaN stands for any other.
	Inputs     uint64 `json:"inputs"`
	Misrounded uint64 `json:"misrounded"`
	// Wild counts results that are nowhere near the true value, from which nothing is inferred.
	Wild uint64 `json:"wild"`

	Splits   []Split    `json:"splits"`
	Doubts   []Doubt    `json:"doubtful_jumps,omitempty"`
	Combs    []Comb     `json:"combs,omitempty"`
	Searched ranges.Set `json:"searched"` // where a jump in the error could have been seen
	Pieces   []Piece    `json:"pieces"`
	Rounding Rounding   `json:"rounding"`

	Symmetry   *Symmetry   `json:"symmetry,omitempty"`
	Difference *Difference `json:"difference,omitempty"`
	Shipped    []Match     `json:"shipped"`
}

// Piece is the inputs between two changes of method.
type Piece struct {
	Inputs   ranges.Interval `json:"inputs"`
	Rounding Rounding        `json:"rounding"`
	Last     Last            `json:"last_operation"`
	Smooth   Smooth          `json:"smooth_error"`
}

// study is one explanation in the making.
type study struct {
	*Explanation
	ctx      context.Context
	plan     runner.Plan  // against the oracle, with its ranges and modes settled
	coverage ranges.Set   // all that the candidate has
	pool     *engine.Pool // of the plan, while the method is being found
}

// Explain runs the plan's candidate a few times, and says all that it can. It compares it with the plan's reference too,
// if there is one. The result does not depend on the number of jobs.
func Explain(ctx context.Context, plan runner.Plan) (*Explanation, error) {
	s, err := begin(ctx, plan)
	if err != nil {
		return nil, err
	}
	if plan.Reference != nil {
		if err := s.compareWith(plan.Reference, plan.Modes); err != nil {
			return nil, err
		}
	}
	for _, step := range []func() error{s.checkSymmetry, s.findMethod, s.matchShipped} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return s.Explanation, nil
}

// Method gives only the splits, the pieces and the rounding, for little more than the cost of one sweep.
func Method(ctx context.Context, plan runner.Plan) (*Explanation, error) {
	s, err := begin(ctx, plan)
	if err != nil {
		return nil, err
	}
	return s.Explanation, s.findMethod()
}

func begin(ctx context.Context, plan runner.Plan) (*study, error) {
	switch suite := plan.Suite; {
	case !suite.HasOracle():
		return nil, fmt.Errorf("%s has no oracle, and explain measures errors from the true value", suite.Name())
	case suite.Unary() == nil:
		return nil, fmt.Errorf("explain needs a function from one float32 to a float32, and %s is not one", suite.Name())
	}
	info, err := inspect(ctx, plan, plan.Candidate)
	if err != nil {
		return nil, err
	}
	if info.Digests != nil {
		return nil, fmt.Errorf("%s holds only digests, not outputs; record it without --digest-only", plan.Candidate)
	}
	if plan.Ranges == nil {
		plan.Ranges = info.Coverage
	}
	if plan.Modes == nil {
		plan.Modes = info.Modes
	}
	if err := judge.NeedFinite(plan.Suite, plan.Ranges); err != nil {
		return nil, err
	}
	plan.Reference, plan.Modes = source.Exact(), slices.Compact(slices.Sorted(slices.Values(plan.Modes)))
	e := &Explanation{
		Version: formatVersion, Function: plan.Suite.Name(), Candidate: info.Side, Ranges: plan.Ranges, Modes: plan.Modes,
		Splits: []Split{}, Pieces: []Piece{}, Searched: ranges.Set{}, Shipped: []Match{},
	}
	return &study{Explanation: e, ctx: ctx, plan: plan, coverage: info.Coverage}, info.Check(plan.Ranges, plan.Modes)
}

// inspect returns what a source has. Its coverage is never nil.
func inspect(ctx context.Context, plan runner.Plan, s source.Source) (session.Info, error) {
	plan.Candidate = s
	info, err := engine.Inspect(ctx, plan)
	if info.Coverage == nil {
		info.Coverage = ranges.Span(0, plan.Suite.Size())
	}
	return info, err
}

func (s *study) findMethod() (err error) {
	// The short runs after the first would each cost more to start than to do.
	if s.pool, err = engine.Start(s.ctx, s.plan, engine.Options{}); err != nil {
		return err
	}
	defer s.pool.Close()
	grids, shortcuts, err := s.profile()
	if err != nil {
		return err
	}
	var all cell
	for _, g := range grids {
		all.add(g.total(g.inputs))
	}
	s.Inputs, s.Wild, s.Rounding = uint64(all.Inputs)*uint64(len(s.Modes)), uint64(all.Wild), roundingOf(all, s.Modes)
	for _, t := range all.Modes {
		s.Misrounded += uint64(t.Misrounded)
	}
	if s.Misrounded == 0 {
		return nil
	}
	for i, g := range grids {
		if s.mirrorsPositives(g.inputs) {
			continue
		}
		if err := s.divide(g, shortcuts[i]); err != nil {
			return err
		}
	}
	return nil
}

// mirrorsPositives reports whether v is negative inputs that would only tell again what their magnitudes tell.
func (s *study) mirrorsPositives(v ranges.Interval) bool {
	return v.Lo >= number.SignBit && s.Symmetry != nil && s.Symmetry.Holds != Broken &&
		len(block.Float32Sign.Negated(ranges.Set{v}).Minus(s.Ranges)) == 0
}

// divide finds the splits among a grid's inputs, and describes the pieces between them.
func (s *study) divide(g *grid, short *shortcut) error {
	rest := g.inputs
	if split, ok := short.split(g); ok {
		s.Splits, rest.Lo = append(s.Splits, split), uint64(split.At)
	}
	splits, err := s.findSplits(g, rest)
	if err != nil {
		return err
	}
	s.Splits = append(s.Splits, splits...)
	for _, split := range append(splits, Split{At: results.Index(rest.Hi)}) {
		inputs := g.trim(ranges.Interval{Lo: rest.Lo, Hi: uint64(split.At)})
		if rest.Lo = uint64(split.At); inputs.Count() == 0 {
			continue
		}
		piece := Piece{Inputs: inputs, Rounding: roundingOf(g.total(inputs), s.Modes)}
		if err := s.findLastOperation(g, &piece); err != nil {
			return err
		}
		piece.Smooth = s.smoothError(g, piece)
		s.Pieces = append(s.Pieces, piece)
	}
	return nil
}

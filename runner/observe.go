package runner

import (
	"context"
	"fmt"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

const maxObserved = 1 << 24

// Observe returns what the candidate is, and all that it gives for a short plan, in order of input: exception flags too
// if the policy asks for them. Unlike [Visit], it runs C libraries under the supervisor. It is for this module's own
// packages.
func Observe(ctx context.Context, plan Plan) (session.Info, *block.Outputs, error) {
	plan.Reference = nil
	r, err := start(ctx, plan, observe, nil)
	if err != nil {
		return session.Info{}, nil, err
	}
	defer r.close()
	if r.planned > maxObserved {
		return r.Infos[0], nil, fmt.Errorf("%d outputs are too many to hold in memory; the limit is %d", r.planned, maxObserved)
	}
	all := new(block.Outputs)
	return r.Infos[0], all, r.each(ctx, 0, func(t task, o outcome) error {
		extend(all, o.Outputs, t.Modes)
		return nil
	})
}

func (e *engine) observe(t task) (outcome, error) {
	all := new(block.Outputs)
	return outcome{Outputs: all}, e.eachBlock(0, t, func(b *block.Block, out *block.Outputs) error {
		// Blocks may differ in what they have, and the whole must not.
		for _, m := range t.Modes {
			if !out.HasMoved {
				copy(out.Moved[m], out.Bits[m])
			}
		}
		if !out.HasResidual {
			clear(out.Residual)
		}
		extend(all, out, t.Modes)
		return nil
	})
}

func extend(all, more *block.Outputs, modes []ranges.Mode) {
	for _, m := range modes {
		all.Bits[m] = append(all.Bits[m], more.Bits[m]...)
		all.Moved[m] = append(all.Moved[m], more.Moved[m]...)
		all.Flags[m] = append(all.Flags[m], more.Flags[m]...)
	}
	all.Residual, all.HasResidual = append(all.Residual, more.Residual...), all.HasResidual || more.HasResidual
}

// Referee judges single outputs by the rules of a sweep. It is for this module's own packages.
type Referee struct{ judge judge }

// NewReferee returns a referee with a NaN policy and a limit. With no limit, bits must be equal.
func NewReferee(suite *suites.Suite, nan results.NaNPolicy, limit *results.Limit) *Referee {
	e := &engine{suite: suite, setup: setup{Infos: []session.Info{{}, {Exact: true}}}}
	e.Plan.Policy.NaN = nan
	return &Referee{judge{
		comparer: &comparer{engine: e, spec: suite.Spec()}, limit: limit,
		b: &block.Block{N: 1, Args: make([]block.Args, 1)}, got: make([]uint32, 1), want: make([]uint32, 1),
	}}
}

// Value returns the kind of mismatch, which is empty if got passes, and the error in ULP, which is negative if it is not
// finite. The true value lies residual ULP beyond the magnitude of near.
func (r *Referee) Value(args block.Args, got, want, near uint32, residual float32) (results.Kind, float64) {
	r.judge.b.Args[0] = args
	v := r.judge.compareOne(0, pair{got, want, near, residual}, true)
	return v.kind, v.err
}

// Signals returns the exceptions and errno that C's Annex F requires of a call, and those that it also allows.
func (r *Referee) Signals(args block.Args, mode ranges.Mode, got, want uint32, residual float32) (required, allowed block.Flags) {
	j := &r.judge
	j.b.Args[0], j.mode, j.got[0], j.want[0] = args, mode, got, want
	required, allowed = j.annexF(0, &block.Outputs{HasResidual: true, Residual: []float32{residual}})
	return required, allowed | alwaysAllowed
}

// Describe names exceptions and errno values.
func (*Referee) Describe(flags block.Flags) string { return describeFlags(flags) }

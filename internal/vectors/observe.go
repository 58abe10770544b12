package vectors

import (
	"context"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
)

func init() { engine.Register(new(observation)) }

// observe returns what the candidate is, and all that it gives for a batch, in order of input: exception flags too if the
// policy asks for them.
func observe(ctx context.Context, plan engine.Plan) (session.Info, *block.Outputs, error) {
	all := new(block.Outputs)
	pool, err := engine.Run(ctx, engine.Alone(plan), new(observation), func(t engine.Task, part block.Outputs) error {
		extend(all, &part, t.Modes)
		return nil
	})
	if err != nil {
		return session.Info{}, nil, err
	}
	return pool.Candidate, all, nil
}

type observation struct{}

func (*observation) Do(t engine.Task, sides *engine.Sides) (all block.Outputs, err error) {
	out := sides.Candidate.Out
	for b := range sides.Blocks(t.Inputs) {
		if err := sides.Candidate.Fill(b, t.Modes, out); err != nil {
			return all, err
		}
		// Blocks may differ in what they have, and the whole must not.
		for _, m := range t.Modes {
			if !out.HasMoved {
				copy(out.Moved[m], out.Bits[m])
			}
		}
		if !out.HasResidual {
			clear(out.Residual)
		}
		extend(&all, out, t.Modes)
	}
	return all, nil
}

func extend(all, more *block.Outputs, modes []ranges.Mode) {
	for _, m := range modes {
		all.Bits[m] = append(all.Bits[m], more.Bits[m]...)
		all.Moved[m] = append(all.Moved[m], more.Moved[m]...)
		all.Flags[m] = append(all.Flags[m], more.Flags[m]...)
	}
	all.Residual, all.HasResidual = append(all.Residual, more.Residual...), all.HasResidual || more.HasResidual
}

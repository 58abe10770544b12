package engine

import (
	"context"
	"errors"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

func init() { Register(new(probe)) }

// probe only fills one side, to see whether it faults.
type probe struct{ Side int }

func (p *probe) Do(t Task, sides *Sides) (struct{}, error) {
	side := sides.all[p.Side]
	for b := range sides.Blocks(t.Inputs) {
		if err := side.Fill(b, t.Modes, side.Out); err != nil {
			return struct{}{}, err
		}
	}
	return struct{}{}, nil
}

// Locate returns a task's error. If that is a fault, it first runs the task's inputs again, a side, a mode and a piece
// at a time, to find the one to blame. Going forward in pieces meets the fault only three times, which matters when
// each meeting is a wait for a hang.
func (p *Pool) Locate(ctx context.Context, t Task, err error) error {
	fault, ok := errors.AsType[*results.Fault](err)
	if !ok || fault.Source != "" {
		return err
	}
	fault.Source, fault.Within = p.opening.Sources[candidateSide], t.Inputs.Bounds()
	attempts := []ranges.Set{t.Inputs}
	if p.Plan.Symmetry {
		// A negative input may have been compared with a positive one that is not in the task.
		_, partners := block.SignOf(p.Plan.Suite.Size).Split(t.Inputs)
		attempts = append(attempts, partners.Minus(t.Inputs))
	}
	for _, inputs := range attempts {
		for side, info := range p.infos {
			for _, mode := range p.opening.modesOf(side, t.Modes) {
				if !info.Live {
					continue
				}
				if located := p.firstFault(ctx, side, mode, inputs); located != nil {
					return located
				}
			}
		}
	}
	return fault
}

func (p *Pool) firstFault(ctx context.Context, side int, mode ranges.Mode, inputs ranges.Set) (fault *results.Fault) {
	a, err := assign(p.Plan, &probe{side})
	firstFaulty := func(inputs ranges.Set, step uint64) ranges.Set {
		for skip := uint64(0); skip < inputs.Count() && err == nil && ctx.Err() == nil; skip += step {
			piece := chunk.Slice(inputs, skip, step)
			_, failure := p.first.do(ctx, a, Task{Inputs: piece, Modes: []ranges.Mode{mode}})
			if again, ok := errors.AsType[*results.Fault](failure); ok {
				again.Source, again.Within, again.Mode = p.opening.Sources[side], piece.Bounds(), mode.String()
				fault = again
				return piece
			} else if failure != nil {
				break
			}
		}
		return nil
	}
	if one := firstFaulty(firstFaulty(inputs, 1024), 1); one != nil {
		fault.Input, _ = p.plan.Suite.Input(one[0].Lo)
	}
	return fault
}

package engine

import (
	"context"
	"fmt"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/nightly/moved"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
)

// Contrast finds the outputs in which the candidate differs from before, and returns a tally for each mode. If the plan
// has a reference, which must still be the code that judge names, both outputs are judged by the limits and the NaN
// policy, which must be set.
func Contrast(ctx context.Context, plan Plan, before source.Source, judge results.Side) ([]moved.Tally, error) {
	work, judged := Work{Operation: contrast}, plan.Reference != nil
	if judged {
		work.Others = []source.Source{before}
	} else {
		plan.Reference = before
	}
	r, err := Start(ctx, plan, work)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	if judged {
		if changes := judge.CodeChanges(r.Infos[1].Side); len(changes) > 0 {
			return nil, fmt.Errorf("%s has changed: %s", plan.Reference, strings.Join(changes, "; "))
		}
	}
	tallies := make([]moved.Tally, len(r.Plan.Modes))
	for i, m := range r.Plan.Modes {
		tallies[i].Mode = m
	}
	return tallies, r.Each(ctx, 0, func(_ Task, o Outcome) error {
		for i := range tallies {
			tallies[i].Add(o.Moved[i])
		}
		return nil
	})
}

func (p panel) contrast(t Task) (o Outcome, err error) {
	c := p[0]
	o.Moved = make([]moved.Tally, len(t.Modes))
	c.tallies = [4]results.Mode{} // the judge's, which nothing reads
	now, before, last := c.out[0], c.spare, len(c.sessions)-1
	err = p.take(t.Inputs, func(c *comparer, b *block.Block) error {
		sealed.Of(c.suite).Prepare(b, c.args)
		if err := c.fill(0, b, t.Modes, now); err != nil {
			return err
		}
		if err := c.fill(last, b, t.Modes, before); err != nil {
			return err
		}
		var want *wanted
		for i, m := range t.Modes {
			if kernel.Equal(now.Bits[m], before.Bits[m]) {
				continue
			}
			if want == nil && last > 1 {
				want = c.wanted
				if err := c.fillWanted(b, t.Modes); err != nil {
					return err
				}
			}
			o.Moved[i].Blocks = ranges.Set{t.Inputs.Bounds()}
			c.tallyMoved(&o.Moved[i], b, m, before.Bits[m], now.Bits[m], want)
		}
		return nil
	})
	return o, err
}

func (c *comparer) faults(b *block.Block, m ranges.Mode, got []uint32, want *wanted) kernel.Mask {
	j := c.judge.begin(b, m, got, want)
	j.values()
	j.end()
	return c.bad[m]
}

func (c *comparer) tallyMoved(tally *moved.Tally, b *block.Block, m ranges.Mode, was, now []uint32, want *wanted) {
	var changed kernel.Mask
	for i := range now {
		if now[i] != was[i] {
			changed.Set(i)
		}
	}
	tally.Changed += changed.Count()
	keep := func(effect moved.Effect, inputs *kernel.Mask) {
		for i := range inputs.Each {
			if !tally.HasRoom(effect) {
				return
			}
			hex := func(outputs []uint32) string { return c.spec.Result.Hex(uint64(outputs[i])) }
			e := moved.Example{Index: results.Index(b.Index(i)), Was: hex(was), Now: hex(now), Effect: effect}
			if e.Input, e.InputDecimal = c.suite.Input(b.Index(i)); want != nil {
				e.Want = hex(want.bits(m))
			}
			tally.Examples = append(tally.Examples, e)
		}
	}
	if want == nil {
		keep("", &changed)
		return
	}
	wasBad, isBad := c.faults(b, m, was, want), c.faults(b, m, now, want)
	broken, fixed, allowed, faulty := isBad, wasBad, changed, changed
	broken.Remove(&wasBad)
	fixed.Remove(&isBad)
	allowed.Remove(&wasBad)
	allowed.Remove(&isBad)
	for _, other := range []*kernel.Mask{&broken, &fixed, &allowed} {
		faulty.Remove(other)
	}
	tally.New, tally.Fixed = tally.New+broken.Count(), tally.Fixed+fixed.Count()
	keep(moved.NewFault, &broken)
	keep(moved.Fixed, &fixed)
	keep(moved.StillFaulty, &faulty)
	keep(moved.StillAllowed, &allowed)
}

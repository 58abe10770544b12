package moved

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/judge"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/recording"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

func init() { engine.Register(new(contrast)) }

// Contrast finds the outputs in which the candidate differs from before, and returns a tally for each mode. If the plan
// has a reference, which must still be the code that reference names, both outputs are judged by the limits and the NaN
// policy, which must be set.
func Contrast(ctx context.Context, plan engine.Plan, before source.Source, reference results.Side) ([]Tally, error) {
	job, options := &contrast{Judged: plan.Reference != nil}, engine.Options{}
	if job.Judged {
		options.Others = []source.Source{before}
	} else {
		plan.Reference = before
	}
	pool, err := engine.Start(ctx, plan, options)
	if err != nil {
		return nil, err
	}
	defer pool.Close()
	if changes := reference.CodeChanges(pool.Reference.Side); job.Judged && len(changes) > 0 {
		return nil, fmt.Errorf("%s has changed: %s", plan.Reference, strings.Join(changes, "; "))
	}
	tallies := make([]Tally, len(pool.Plan.Modes))
	for i, m := range pool.Plan.Modes {
		tallies[i].Mode = m
	}
	return tallies, engine.Each(ctx, pool, job, 0, func(_ engine.Task, part []Tally) error {
		for i := range tallies {
			tallies[i].Add(part[i])
		}
		return nil
	})
}

// contrast is the job. The earlier outputs are a further source if it is judged, and otherwise the reference.
type contrast struct {
	Judged bool

	suite *suites.Suite
	judge *judge.Judge
}

func (c *contrast) Do(t engine.Task, sides *engine.Sides) ([]Tally, error) {
	now, before := sides.Candidate, sides.Reference
	if c.Judged {
		before = sides.Others[0]
	}
	if c.judge == nil {
		c.suite, c.judge = sides.Suite, judge.New(sides.Suite, sides.Plan, now.Info, sides.Reference.Info, now.Fill)
	}
	c.judge.Reset()
	tallies, reference := make([]Tally, len(t.Modes)), recording.Steady(sides, sides.Reference)
	for b := range c.judge.Blocks(t.Inputs) {
		sides.Prepare(b)
		if err := errors.Join(now.Fill(b, t.Modes, now.Out), before.Fill(b, t.Modes, before.Out)); err != nil {
			return nil, err
		}
		var want *judge.Expected
		for i, m := range t.Modes {
			if kernel.Equal(now.Out.Bits[m], before.Out.Bits[m]) {
				continue
			}
			if want == nil && c.Judged {
				want = judge.NewExpected(sides.Suite, sides.Reference.Out, sides.Plan, sides.Reference.Info)
				if err := want.Load(reference, b, t.Modes); err != nil {
					return nil, err
				}
			}
			tallies[i].Blocks = ranges.Set{t.Inputs.Bounds()}
			c.tally(&tallies[i], b, m, before.Out.Bits[m], now.Out.Bits[m], want)
		}
	}
	return tallies, nil
}

func (c *contrast) tally(tally *Tally, b *block.Block, m ranges.Mode, was, now []uint32, want *judge.Expected) {
	var changed kernel.Mask
	for i := range now {
		if now[i] != was[i] {
			changed.Set(i)
		}
	}
	tally.Changed += changed.Count()
	keep := func(effect Effect, inputs *kernel.Mask) {
		for i := range inputs.Each {
			if !tally.HasRoom(effect) {
				return
			}
			hex := func(outputs []uint32) string { return c.suite.Spec().Result.Hex(uint64(outputs[i])) }
			e := Example{Index: results.Index(b.Index(i)), Was: hex(was), Now: hex(now), Effect: effect}
			if e.Input, e.InputDecimal = c.suite.Input(b.Index(i)); want != nil {
				e.Want = hex(want.Bits(m))
			}
			tally.Examples = append(tally.Examples, e)
		}
	}
	if want == nil {
		keep("", &changed)
		return
	}
	wasBad, isBad := c.judge.Mismatches(b, m, was, want), c.judge.Mismatches(b, m, now, want)
	broken, fixed, allowed, faulty := isBad, wasBad, changed, changed
	broken.Remove(&wasBad)
	fixed.Remove(&isBad)
	allowed.Remove(&wasBad)
	allowed.Remove(&isBad)
	for _, other := range []*kernel.Mask{&broken, &fixed, &allowed} {
		faulty.Remove(other)
	}
	tally.New, tally.Fixed = tally.New+broken.Count(), tally.Fixed+fixed.Count()
	keep(NewFault, &broken)
	keep(Fixed, &fixed)
	keep(StillFaulty, &faulty)
	keep(StillAllowed, &allowed)
}

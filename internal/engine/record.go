package engine

import (
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/refdata"
	"everyfloat.example/everyfloat/results"
)

func (r *Run) header() refdata.Header {
	side, digests := r.Infos[0].Side, r.order.Operation == Digest
	return refdata.Header{
		Suite: r.Plan.Suite, Modes: r.Plan.Modes, Environment: r.Plan.Environment, Source: side.Source, Origin: side.Origin,
		Ranges: r.Plan.Ranges, Depth: r.Plan.Depth, Shard: r.plan.Shard,
		DigestsOnly: digests, NaNsAlike: digests && r.nansAlike(),
	}
}

func (s *setup) nansAlike() bool {
	return s.Plan.Policy.NaN == results.AnyNaN || s.Plan.Policy.NaN == "" && s.Infos[0].Exact
}

// steady refuses outputs that one recording or digest cannot stand for.
func (e *engine) steady(side int, b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
	for _, m := range modes {
		if !out.HasMoved || kernel.Equal(out.Bits[m], out.Moved[m]) {
			continue
		}
		for i, moved := range out.Moved[m] {
			bothNaN := number.Float32.IsNaN(moved) && number.Float32.IsNaN(out.Bits[m][i])
			if moved != out.Bits[m][i] && (!bothNaN || !e.nansAlike()) {
				input, _ := e.suite.Input(b.Index(i))
				return fmt.Errorf("%s gives %08x or %08x for input %s in mode %s, depending on its place in the slice or vector",
					e.Infos[side].Side.Source, out.Bits[m][i], moved, input, m)
			}
		}
	}
	return nil
}

// collect puts a whole task's outputs in e.whole.
func (e *engine) collect(t Task) error {
	for _, m := range t.Modes {
		e.whole[m] = slices.Grow(e.whole[m][:0], int(t.Inputs.Count()))
	}
	return e.eachBlock(0, t, func(b *block.Block, out *block.Outputs) error {
		for _, m := range t.Modes {
			e.whole[m] = append(e.whole[m], out.Bits[m]...)
		}
		return e.steady(0, b, t.Modes, out)
	})
}

func (e *engine) encode(t Task) (o Outcome, err error) {
	if err = e.collect(t); err == nil {
		o.Chunk, err = e.encodeWhole(t)
	}
	return o, err
}

func (e *engine) encodeWhole(t Task) (c chunk.Chunk, err error) {
	if e.encoder == nil {
		if e.encoder, err = chunk.NewEncoder(e.suite); err != nil {
			return c, err
		}
	}
	c.Inputs = t.Inputs
	for _, m := range t.Modes {
		c.Parts = append(c.Parts, e.encoder.Encode(t.Inputs, m, e.whole[m]))
		e.pulse.Add(1)
	}
	return c, nil
}

// raw returns a task's outputs, one mode after another.
func (e *engine) raw(t Task) (o Outcome, err error) {
	err = e.collect(t)
	for _, m := range t.Modes {
		o.Raw = append(o.Raw, block.Bytes(e.whole[m])...)
	}
	return o, err
}

package runner

import (
	"context"
	"fmt"
	"io"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/chunk"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/refdata"
	"everyfloat.example/everyfloat/results"
)

const maxHeldOutputs = 1 << 28

// Record writes a recording of the candidate's outputs to w.
func Record(ctx context.Context, plan Plan, w io.Writer) error { return write(ctx, plan, false, w) }

// RecordDigests writes only a digest of each block. NaNs are made alike first if the policy accepts any NaN, as it does
// by default for the oracle.
func RecordDigests(ctx context.Context, plan Plan, w io.Writer) error {
	return write(ctx, plan, true, w)
}

func write(ctx context.Context, plan Plan, digestsOnly bool, w io.Writer) error {
	file := &straightToFile{to: w}
	if err := RecordChunks(ctx, plan, digestsOnly, file); err != nil {
		return err
	}
	return file.Close()
}

// straightToFile is the journal of a run that will not resume.
type straightToFile struct {
	*refdata.Writer
	to io.Writer
}

func (f *straightToFile) Begin(h refdata.Header, _ results.Side) (chunks int, inputs uint64, err error) {
	f.Writer, err = refdata.NewWriter(f.to, h)
	return 0, 0, err
}

func (r *run) header() refdata.Header {
	side, digests := r.Infos[0].Side, r.order.Operation == digest
	return refdata.Header{
		Suite: r.Plan.Suite, Modes: r.Plan.Modes, Environment: r.Plan.Environment, Source: side.Source, Origin: side.Origin,
		Ranges: r.Plan.Ranges, Depth: r.Plan.Depth, Shard: r.plan.Shard,
		DigestsOnly: digests, NaNsAlike: digests && r.nansAlike(),
	}
}

func (s *setup) nansAlike() bool {
	return s.Plan.Policy.NaN == results.AnyNaN || s.Plan.Policy.NaN == "" && s.Infos[0].Exact
}

// Dump writes the candidate's outputs in one mode to w as raw little-endian words, in order of input.
func Dump(ctx context.Context, plan Plan, w io.Writer) error {
	plan.Reference = nil
	r, err := start(ctx, plan, dump, nil)
	if err != nil {
		return err
	}
	defer r.close()
	if len(r.Plan.Modes) != 1 {
		return fmt.Errorf("a raw dump holds one mode, not %s", words.List(r.Plan.Modes))
	}
	return r.each(ctx, 0, func(_ task, o outcome) error {
		_, err := w.Write(o.Raw)
		return err
	})
}

// Outputs returns the modes that were run and, for each, the candidate's outputs in order of input. It holds them all in
// memory, so it refuses more than 2^28.
func Outputs(ctx context.Context, plan Plan) ([]ranges.Mode, [][]uint32, error) {
	plan.Reference = nil
	r, err := start(ctx, plan, dump, nil)
	if err != nil {
		return nil, nil, err
	}
	defer r.close()
	if r.planned > maxHeldOutputs {
		return nil, nil, fmt.Errorf("%d outputs are too many to hold in memory; the limit is %d", r.planned, maxHeldOutputs)
	}
	outputs := make([][]uint32, len(r.Plan.Modes))
	for i := range outputs {
		outputs[i] = make([]uint32, r.planned/uint64(len(outputs)))
	}
	at := 0
	return r.Plan.Modes, outputs, r.each(ctx, 0, func(t task, o outcome) error {
		n := int(t.Inputs.Count())
		for i := range outputs {
			copy(block.Bytes(outputs[i][at:at+n]), o.Raw[4*n*i:])
		}
		at += n
		return nil
	})
}

// steady refuses outputs that one recording or digest cannot stand for.
func (e *engine) steady(side int, b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
	for _, m := range modes {
		if !out.HasMoved || kernel.Equal(out.Bits[m], out.Moved[m]) {
			continue
		}
		for i, moved := range out.Moved[m] {
			bothNaN := kernel.IsNaN(moved) && kernel.IsNaN(out.Bits[m][i])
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
func (e *engine) collect(t task) error {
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

func (e *engine) encode(t task) (o outcome, err error) {
	if err = e.collect(t); err == nil {
		o.Chunk, err = e.encodeWhole(t)
	}
	return o, err
}

func (e *engine) encodeWhole(t task) (c chunk.Chunk, err error) {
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
func (e *engine) raw(t task) (o outcome, err error) {
	err = e.collect(t)
	for _, m := range t.Modes {
		o.Raw = append(o.Raw, block.Bytes(e.whole[m])...)
	}
	return o, err
}

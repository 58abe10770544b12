package runner

import (
	"context"
	"fmt"
	"io"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/recording"
	"everyfloat.example/everyfloat/internal/recording/efr"
	"everyfloat.example/everyfloat/internal/recording/rawdump"
	"everyfloat.example/everyfloat/internal/text/words"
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
	if err := recording.Record(ctx, plan, digestsOnly, file); err != nil {
		return err
	}
	return file.Close()
}

// straightToFile is the journal of a run that will not resume.
type straightToFile struct {
	*efr.Writer
	to io.Writer
}

func (f *straightToFile) Begin(h refdata.Header, _ results.Side) (chunks int, inputs uint64, err error) {
	f.Writer, err = efr.NewWriter(f.to, h, len(h.Modes))
	return 0, 0, err
}

// Dump writes the candidate's outputs in one mode to w in order of input. Each is little-endian, and as wide as its type.
func Dump(ctx context.Context, plan Plan, w io.Writer) error {
	r, err := engine.Start(ctx, engine.Alone(plan), engine.Options{Backlog: recording.Backlog})
	if err != nil {
		return err
	}
	defer r.Close()
	if len(r.Plan.Modes) != 1 {
		return fmt.Errorf("a raw dump holds one mode, not %s", words.List(r.Plan.Modes))
	}
	return engine.Each(ctx, r, new(recording.Raw), 0, func(_ engine.Task, raw []byte) error {
		packed, err := rawdump.Pack(raw, rawdump.Width(plan.Suite))
		if err == nil {
			_, err = w.Write(packed)
		}
		return err
	})
}

// Outputs returns the modes that were run and, for each, the candidate's outputs in order of input. It holds them all in
// memory, so it refuses more than 2^28.
func Outputs(ctx context.Context, plan Plan) ([]ranges.Mode, [][]uint32, error) {
	r, err := engine.Start(ctx, engine.Alone(plan), engine.Options{Backlog: recording.Backlog})
	if err != nil {
		return nil, nil, err
	}
	defer r.Close()
	if r.Planned > maxHeldOutputs {
		return nil, nil, fmt.Errorf("%d outputs are too many to hold in memory; the limit is %d", r.Planned, maxHeldOutputs)
	}
	outputs := make([][]uint32, len(r.Plan.Modes))
	for i := range outputs {
		outputs[i] = make([]uint32, r.Planned/uint64(len(outputs)))
	}
	at := 0
	return r.Plan.Modes, outputs, engine.Each(ctx, r, new(recording.Raw), 0, func(t engine.Task, raw []byte) error {
		n := int(t.Inputs.Count())
		for i := range outputs {
			copy(block.Bytes(outputs[i][at:at+n]), raw[4*n*i:])
		}
		at += n
		return nil
	})
}

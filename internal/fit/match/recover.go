package match

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/recording"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/suites"
)

var nearest = []ranges.Mode{ranges.Nearest}

// Recover looks for a model of a plan's candidate in nearest, and then sweeps the one against the other.
// With no ranges in the plan, it takes every input that the candidate has.
func Recover(ctx context.Context, plan runner.Plan, o Options) (*Report, error) {
	if !model.Suits(plan.Suite) {
		return nil, fmt.Errorf("a model takes one float32 and gives one, and %s does not", plan.Suite.Name())
	}
	dir, err := os.MkdirTemp("", "everyfloat-fit-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	plan.Modes = nearest
	found, err := findIn(ctx, &plan, o)
	if err != nil {
		return nil, err
	}
	report := newReport(plan, found)
	if report.Model, err = modelOf(plan, found); err != nil {
		return nil, err
	}
	// The sweep reads the model as a user would, from its file, which a supervised child needs in any case.
	text, err := report.Model.Text()
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "model.toml")
	if err := files.WriteBytes(path, text); err != nil {
		return nil, err
	}
	written, err := model.Load(path)
	if err != nil {
		return nil, err
	}
	plan.Reference, plan.Candidate = plan.Candidate, written.Source(path)
	plan.Policy = results.Policy{NaN: results.NaNBits}
	result, err := runner.Sweep(ctx, plan)
	if err != nil {
		return nil, err
	}
	report.addSweep(result)
	return report, nil
}

// findIn runs the search, and fills in the plan's ranges.
func findIn(ctx context.Context, plan *runner.Plan, o Options) (Result, error) {
	info, err := engine.Inspect(ctx, *plan)
	if err != nil {
		return Result{}, err
	}
	all := ranges.Span(0, plan.Suite.Size())
	if plan.Ranges == nil {
		if plan.Ranges = info.Coverage; info.Coverage == nil {
			plan.Ranges = all
		}
	}
	switch {
	case info.Digests != nil:
		return Result{}, fmt.Errorf("%s holds only digests, and recovery needs outputs", plan.Candidate)
	case len(plan.Ranges.Minus(all)) > 0:
		return Result{}, fmt.Errorf("range %v runs past the last float32", plan.Ranges)
	case len(plan.Ranges) > mostPieces:
		return Result{}, fmt.Errorf("recovery takes at most %d separate intervals, not %d; give --range", mostPieces, len(plan.Ranges))
	}
	pool, err := engine.Start(ctx, engine.Alone(*plan), engine.Options{})
	if err != nil {
		return Result{}, err
	}
	defer pool.Close()
	for _, r := range plan.Suite.Ranges() {
		o.Inputs = append(o.Inputs, plan.Ranges.Intersect(r.Set)...)
	}
	o.Asin = plan.Suite == suites.Asin
	o.Explain = func(v ranges.Interval) Hints { return hintsFrom(ctx, *plan, v) }
	return Find(ctx, readFrom(ctx, pool), o)
}

func readFrom(ctx context.Context, pool *engine.Pool) Outputs {
	read := engine.OnDemand(ctx, pool, &recording.Raw{Reuse: true})
	return func(first uint32, out []uint32) error {
		rest := block.Bytes(out)
		for inputs := range block.Split(ranges.Span(uint64(first), uint64(first)+uint64(len(out))), nil, chunk.MaxInputs) {
			t := engine.Task{Inputs: inputs, Modes: nearest}
			raw, err := read(t)
			if err != nil {
				return pool.Locate(ctx, t, err)
			}
			rest = rest[copy(rest, raw):]
		}
		return nil
	}
}

func modelOf(plan runner.Plan, found Result) (*model.Model, error) {
	var pieces []model.Piece
	for _, p := range found.Pieces {
		pieces = append(pieces, p.Piece)
	}
	return model.New(plan.Suite.Name(), "the closest found to the outputs of "+strings.ToValidUTF8(plan.Candidate.String(), "?"), pieces...)
}

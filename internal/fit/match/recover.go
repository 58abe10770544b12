package match

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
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
	stored, err := store(ctx, plan, dir)
	if err != nil {
		return nil, err
	}
	found, err := findIn(ctx, &stored, o)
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
	plan.Ranges, plan.Reference, plan.Candidate = stored.Ranges, plan.Candidate, written.Source(path)
	plan.Policy = results.Policy{NaN: results.NaNBits}
	result, err := runner.Sweep(ctx, plan)
	if err != nil {
		return nil, err
	}
	report.addSweep(result)
	return report, nil
}

// store returns a plan whose candidate is safe and quick to read again and again in this process. Foreign code is
// recorded first, under the runner's supervision.
func store(ctx context.Context, plan runner.Plan, dir string) (runner.Plan, error) {
	switch kind, _, _ := strings.Cut(plan.Candidate.String(), ":"); kind {
	case "file", "shipped", "model", "exact", "go":
		return plan, nil
	}
	path := filepath.Join(dir, "outputs.efr")
	err := files.Write(path, func(w io.Writer) error { return runner.Record(ctx, plan, w) })
	plan.Candidate = source.File(path)
	return plan, err
}

// findIn runs the search, and settles the plan's ranges.
func findIn(ctx context.Context, plan *runner.Plan, o Options) (found Result, err error) {
	s, err := plan.Candidate.Open(ctx, &session.Request{Suite: plan.Suite, Ranges: plan.Ranges, Modes: nearest, Environment: plan.Environment})
	if err != nil {
		return Result{}, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	info, all := s.Info(), ranges.Span(0, plan.Suite.Size())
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
	if err := info.Check(plan.Ranges, nearest); err != nil {
		return Result{}, err
	}
	for _, r := range plan.Suite.Ranges() {
		o.Inputs = append(o.Inputs, plan.Ranges.Intersect(r.Set)...)
	}
	o.Asin = plan.Suite == suites.Asin
	o.Explain = func(v ranges.Interval) Hints { return hintsFrom(ctx, *plan, v) }
	return Find(ctx, outputsOfSession(s), o)
}

func outputsOfSession(s session.Session) Outputs {
	buffers := block.NewOutputs()
	return func(first uint32, out []uint32) error {
		for len(out) > 0 {
			b := block.Block{First: uint64(first), N: min(len(out), block.Size-int(first%block.Size))}
			buffers.Reset(b.N)
			if err := s.Fill(&b, nearest, buffers); err != nil {
				return err
			}
			first, out = first+uint32(b.N), out[copy(out, buffers.Bits[ranges.Nearest]):]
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

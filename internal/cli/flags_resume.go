package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/nightly/checkpoint"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
)

// partFlags choose a part of a long run: a shard of it, or as much as fits in a time.
type partFlags struct {
	shard  results.Shard
	limit  time.Duration
	budget *checkpoint.Budget
}

func (f *partFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().Func("shard", "run only shard `I/N` of the work, from 1/N to N/N; merge joins the shards", func(text string) error {
		return f.shard.UnmarshalText([]byte(text))
	})
	cmd.Flags().DurationVar(&f.limit, "for", 0, "stop after this `TIME`, such as 6h; running the same command again resumes")
}

func (f *partFlags) startClock(cmd *cobra.Command) error {
	if cmd.Flags().Changed("for") && f.limit <= 0 {
		return errors.New("--for must be positive, as in --for 6h")
	}
	f.budget = checkpoint.NewBudget(f.limit)
	return nil
}

// resumeFlags let one sweep or recording be split and resumed.
type resumeFlags struct {
	partFlags
	folder string
	files  []string // the checkpoints of this command
}

func (f *resumeFlags) addTo(cmd *cobra.Command) {
	f.partFlags.addTo(cmd)
	cmd.Flags().StringVar(&f.folder, "checkpoint", "", "keep finished work in `FOLDER`, and resume from it")
}

// begin starts the clock and takes the folder.
func (f *resumeFlags) begin(cmd *cobra.Command) (release func(), err error) {
	switch err := f.startClock(cmd); {
	case err != nil:
		return nil, err
	case f.folder != "":
		return checkpoint.Lock(cmd.Context(), filepath.Join(f.folder, "everyfloat.lock"), false)
	case f.budget != nil:
		return nil, errors.New("--for needs --checkpoint FOLDER, or the work done would be lost")
	}
	return func() {}, nil
}

func (f *resumeFlags) file(plan runner.Plan, extension string) string {
	path := filepath.Join(f.folder, checkpoint.FileName(plan.Suite.Name())+extension)
	f.files = append(f.files, path)
	return path
}

func (f *resumeFlags) sweep(ctx context.Context, plan runner.Plan) (*results.Result, error) {
	if f.folder == "" {
		return runner.Sweep(ctx, plan)
	}
	return checkpoint.Sweep(ctx, plan, checkpoint.KeepNothing, f.file(plan, ".sweep"), f.budget)
}

// end says how to go on after an error. Without one it removes the checkpoints, so that the next run is a new one.
func (f *resumeFlags) end(err error) error {
	switch {
	case f.folder == "":
		return err
	case errors.Is(err, runner.ErrCannotResume):
		return fmt.Errorf("%w; to start again, delete it or name another folder", err)
	case errors.Is(err, engine.ErrOutOfTime), errors.Is(err, checkpoint.ErrStorage), errors.Is(err, errInterrupted):
		return fmt.Errorf("%w; the same command goes on from %s", err, f.folder)
	case err != nil:
		return err
	}
	for _, path := range f.files {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

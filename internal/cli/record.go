package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/nightly/checkpoint"
	"everyfloat.example/everyfloat/internal/recording/set"
	"everyfloat.example/everyfloat/internal/text/terminal"
	"everyfloat.example/everyfloat/runner"
)

type recordCommand struct {
	requestFlags
	resume     resumeFlags
	output     string
	digestOnly bool
}

func newRecord() *cobra.Command {
	var c recordCommand
	cmd := &cobra.Command{
		Use:   "record FUNC... --impl SRC -o FILE",
		Short: "Record an implementation's outputs, to compare with later or elsewhere",
		Long: `Record stores a function's outputs in a compressed file, with a description of the code that gave
them. The recording is then a source, written file:FILE, on this machine or any other.

With several functions, or "all", -o names a folder, which gets a file for each function. That
source is written file:FOLDER.`,
		Example: `  everyfloat record asinf --impl libm -o asinf.efr
  everyfloat record asinf --impl libm --digest-only -o asinf-digests.efr
  everyfloat record all --impl lib:./libmine.so --quick -o golden`,
		Args: needs(1, -1, "the names of functions, or all"),
		RunE: c.run,
	}
	c.addTo(cmd)
	c.add(cmd, rangeOptions...)
	c.Take("nan").Usage = "with --digest-only, hash NaNs by this `RULE`: any makes all NaNs alike, and bits keeps their bits (default: any for exact, otherwise bits)"
	c.add(cmd, "quick", "nan")
	c.resume.addTo(cmd)
	cmd.Flags().StringVarP(&c.output, "output", "o", "", "write the recording to `FILE`, a folder, or a pattern such as golden/{function}.efr; - is standard output")
	cmd.Flags().BoolVar(&c.digestOnly, "digest-only", false, "keep only a hash of each block of outputs, so that the file is small enough to commit")
	return cmd
}

func (c *recordCommand) run(cmd *cobra.Command, args []string) error {
	r, err := c.request()
	if err != nil {
		return err
	}
	if r.NaN != "" && !c.digestOnly {
		return errors.New("--nan needs --digest-only: a full recording keeps every bit")
	}
	r.Functions, r.Shard = functionsIn(args), c.resume.shard
	release, err := c.resume.begin(cmd)
	if err != nil {
		return err
	}
	defer release()
	return c.resume.end(set.Record(cmd.Context(), r, c.output, cmd.ErrOrStderr(), func(plan runner.Plan, path string) error {
		switch {
		case c.resume.folder != "" && path != "":
			return c.throughJournal(cmd, plan, path)
		case c.digestOnly:
			return writeOutput(cmd, path, plan, runner.RecordDigests)
		}
		return writeOutput(cmd, path, plan, runner.Record)
	}))
}

// throughJournal starts the output only when the journal is whole, so that a kill leaves no partial file.
func (c *recordCommand) throughJournal(cmd *cobra.Command, plan runner.Plan, path string) error {
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	journal := c.resume.file(plan, ".record")
	var wipe func()
	plan.Progress, wipe = showProgress(cmd, plan.Suite.Name())
	err := checkpoint.Record(cmd.Context(), plan, c.digestOnly, journal, c.resume.budget)
	if wipe(); err != nil {
		return err
	}
	return writeOutput(cmd, path, plan, func(_ context.Context, _ runner.Plan, w io.Writer) error {
		return checkpoint.Export(journal, w)
	})
}

// writeOutput runs a plan into the file that -o names.
func writeOutput(cmd *cobra.Command, path string, plan runner.Plan, run func(context.Context, runner.Plan, io.Writer) error) error {
	var wipe func()
	plan.Progress, wipe = showProgress(cmd, plan.Suite.Name())
	defer wipe()
	fill := func(w io.Writer) error { return run(cmd.Context(), plan, w) }
	switch path {
	case "":
		return errors.New("-o is required: name the file to write, or - for standard output")
	case "-":
		return fill(terminal.Raw(cmd.OutOrStdout()))
	}
	err := files.Write(path, fill)
	if errors.Is(err, errInterrupted) {
		return fmt.Errorf("%w, so %s was not written", err, path)
	}
	return err
}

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
	"everyfloat.example/everyfloat/internal/text/terminal"
	"everyfloat.example/everyfloat/runner"
)

func init() { register(newRecord) }

type recordCommand struct {
	requestFlags
	resume     resumeFlags
	output     string
	digestOnly bool
}

func newRecord() *cobra.Command {
	var c recordCommand
	cmd := &cobra.Command{
		Use:   "record FUNC --impl SRC -o FILE",
		Short: "Record an implementation's outputs, to compare with later or elsewhere",
		Long:  "Record stores a function's outputs, compressed, with their origin. Use the file as file:FILE.\n\n" + sourcesHelp(),
		Example: `  everyfloat record asinf --impl libm -o asinf.efr
  everyfloat record asinf --impl libm --digest-only -o asinf-digests.efr`,
		Args: needs(1, 1, "the name of one function"),
		RunE: c.run,
	}
	c.addTo(cmd)
	c.add(cmd, rangeOptions...)
	c.Take("nan").Usage = "with --digest-only: hash `any` NaN alike, or its bits (default: any for exact, otherwise bits)"
	c.add(cmd, "quick", "nan")
	c.resume.addTo(cmd)
	cmd.Flags().StringVarP(&c.output, "output", "o", "", "the `FILE` to write; - is standard output")
	cmd.Flags().BoolVar(&c.digestOnly, "digest-only", false, "keep only a digest of each block, in a file small enough to commit")
	return cmd
}

func (c *recordCommand) run(cmd *cobra.Command, args []string) error {
	_, plan, err := c.plan(cmd, args[0])
	if err != nil {
		return err
	}
	if plan.Policy.NaN != "" && !c.digestOnly {
		return errors.New("--nan needs --digest-only: a full recording keeps every bit")
	}
	plan.Shard = c.resume.shard
	release, err := c.resume.begin(cmd)
	if err != nil {
		return err
	}
	defer release()
	switch {
	case c.resume.folder != "" && c.output != "":
		return c.resume.end(c.throughJournal(cmd, plan))
	case c.digestOnly:
		return writeOutput(cmd, c.output, plan, runner.RecordDigests)
	}
	return writeOutput(cmd, c.output, plan, runner.Record)
}

// throughJournal starts the output only when the journal is whole, so that a kill leaves no partial file.
func (c *recordCommand) throughJournal(cmd *cobra.Command, plan runner.Plan) error {
	if _, err := os.Stat(filepath.Dir(c.output)); err != nil {
		return fmt.Errorf("cannot write %s: %w", c.output, err)
	}
	journal := c.resume.file(plan, ".record")
	var wipe func()
	plan.Progress, wipe = showProgress(cmd, plan.Suite.Name())
	err := checkpoint.Record(cmd.Context(), plan, c.digestOnly, journal, c.resume.budget)
	if wipe(); err != nil {
		return err
	}
	return writeOutput(cmd, c.output, plan, func(_ context.Context, _ runner.Plan, w io.Writer) error {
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

package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/sweep/merge"
	"everyfloat.example/everyfloat/internal/text/terminal"
)

func init() { register(newMerge) }

type mergeCommand struct {
	format formatFlag
	output string
}

func newMerge() *cobra.Command {
	var c mergeCommand
	cmd := &cobra.Command{
		Use:   "merge FILE...",
		Short: "Join the shards of a sweep or of a recording",
		Long: `Merge joins the JSON results, or the recordings, of shards 1/N to N/N into what one run would have given.
It refuses a gap, an overlap, and shards of different plans or libraries. For results, its exit status is the sweep's.`,
		Example: `  everyfloat merge shard-*.json --format junit
  everyfloat merge shard-*.efr -o asinf.efr`,
		Args: needs(1, -1, "the files of the shards"),
		RunE: c.run,
	}
	c.format.addTo(cmd)
	cmd.Flags().StringVarP(&c.output, "output", "o", "", "the `FILE` to write; - is standard output (the default for results)")
	return cmd
}

func (c *mergeCommand) run(cmd *cobra.Command, paths []string) error {
	shards, err := merge.OpenRecordings(paths)
	if err != nil {
		return err
	}
	if shards == nil {
		return c.mergeResults(cmd, paths)
	}
	defer shards.Close()
	switch {
	case cmd.Flags().Changed("format"):
		return errors.New("--format is for results, and these are recordings")
	case c.output == "":
		return errors.New("-o is required for recordings: name the file to write, or - for standard output")
	}
	if warning := shards.Warning(); warning != "" {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", warning)
	}
	return c.write(terminal.Raw(cmd.OutOrStdout()), shards.Write)
}

func (c *mergeCommand) write(stdout io.Writer, fill func(io.Writer) error) error {
	if c.output == "" || c.output == "-" {
		return fill(stdout)
	}
	return files.Write(c.output, fill)
}

func (c *mergeCommand) mergeResults(cmd *cobra.Command, paths []string) error {
	format, err := c.format.format()
	if err != nil {
		return err
	}
	whole, err := merge.Results(paths)
	if err != nil {
		return err
	}
	if err := c.write(cmd.OutOrStdout(), func(w io.Writer) error { return format.write(whole, w) }); err != nil {
		return err
	}
	return verdictError(whole.Totals())
}

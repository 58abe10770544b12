package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/recording/set"
	"everyfloat.example/everyfloat/internal/sweep/merge"
	"everyfloat.example/everyfloat/internal/text/terminal"
)

type mergeCommand struct {
	format formatFlag
	export exportFlag
	output string
}

func newMerge() *cobra.Command {
	var c mergeCommand
	cmd := &cobra.Command{
		Use:   "merge FILE...",
		Short: "Join the shards of a sweep or of a recording",
		Long: `Merge joins shards 1/N to N/N into what one run would have given. Each FILE is what "sweep --shard"
printed with --format json, or what "record --shard" wrote. Folders of recordings are joined
function by function, into the folder that -o names.

It refuses a gap, an overlap, and shards that ran different flags or code. For a sweep, the exit
status is that of the whole sweep.`,
		Example: `  everyfloat merge shard-*.json
  everyfloat merge shard-*.json --format junit --export worst.csv
  everyfloat merge shard-*.efr -o asinf.efr
  everyfloat merge golden-1 golden-2 -o golden`,
		Args: needs(1, -1, "the files of the shards"),
		RunE: c.run,
	}
	c.format.addTo(cmd)
	c.export.addTo(cmd, "as many as the shards' --worst kept")
	cmd.Flags().StringVarP(&c.output, "output", "o", "", "write to `FILE`, or to a folder; - is standard output, which is the default for results")
	return cmd
}

func (c *mergeCommand) run(cmd *cobra.Command, paths []string) error {
	if slices.ContainsFunc(paths, set.IsFolder) {
		return set.Merge(paths, c.output, func(paths []string, output string) error {
			shards, err := merge.OpenRecordings(paths)
			if shards == nil {
				return cmp.Or(err, fmt.Errorf("%s is not a recording; move it out of the folder", paths[0]))
			}
			return c.mergeRecordings(cmd, shards, output)
		})
	}
	shards, err := merge.OpenRecordings(paths)
	if err != nil {
		return err
	}
	if shards == nil {
		return c.mergeResults(cmd, paths)
	}
	return c.mergeRecordings(cmd, shards, c.output)
}

func (c *mergeCommand) mergeRecordings(cmd *cobra.Command, shards *merge.Recordings, output string) error {
	defer shards.Close()
	switch {
	case cmd.Flags().Changed("format"):
		return errors.New("--format is for results, and these are recordings; leave it out")
	case cmd.Flags().Changed("export"):
		return errors.New("--export is for results, and these are recordings; leave it out")
	case output == "":
		return errors.New("-o is required for recordings: name the file to write, or - for standard output")
	}
	if warning := shards.Warning(); warning != "" {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", warning)
	}
	return writeMerged(output, terminal.Raw(cmd.OutOrStdout()), shards.Write)
}

func writeMerged(path string, stdout io.Writer, fill func(io.Writer) error) error {
	if path == "" || path == "-" {
		return fill(stdout)
	}
	return files.Write(path, fill)
}

func (c *mergeCommand) mergeResults(cmd *cobra.Command, paths []string) error {
	format, err := c.format.format()
	if err != nil {
		return err
	}
	exported, err := c.export.file(cmd)
	if err != nil {
		return err
	}
	if exported != nil && (filepath.Clean(c.export.path) == filepath.Clean(c.output) || sameFile(c.export.path, c.output)) {
		return fmt.Errorf("the result and the export cannot both be %s; give each its own file", c.output)
	}
	whole, err := merge.Results(paths)
	if err == nil && exported != nil {
		complete, _ := whole.Totals()
		err = exported.Write(whole.Results(), complete, cmd.ErrOrStderr())
	}
	if err != nil {
		return err
	}
	if err := writeMerged(c.output, cmd.OutOrStdout(), func(w io.Writer) error { return format.write(whole, w) }); err != nil {
		return err
	}
	return verdictError(whole.Totals())
}

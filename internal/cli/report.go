package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/render/report"
	"everyfloat.example/everyfloat/internal/request"
	"everyfloat.example/everyfloat/internal/wire/child"
)

type reportCommand struct {
	output, title   string
	baselines, zoom []string
	plots           bool
	jobs            int
}

func newReport() *cobra.Command {
	var c reportCommand
	cmd := &cobra.Command{
		Use:   "report FILE... -o FILE",
		Short: "Turn results into one HTML page that works offline",
		Long: `Report writes results as an HTML page. Each FILE is what sweep printed with --format json, a stored
night, or a folder of these. The page lists the failures, each with a command that reproduces it,
and has a table by implementation, function and mode that leads to the details.

Several nights give a history instead: each check's trend, and the nights on which it changed.

Exit status: 0 if it wrote the page, whatever the results say, and otherwise 2.`,
		Example: `  everyfloat report glibc.json musl.json -o report.html
  everyfloat report new.json --baseline old.json --plots --range core -o report.html
  everyfloat report everyfloat-nightly/nights -o history.html`,
		Args: needs(1, -1, "the files of results"),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVarP(&c.output, "output", "o", "", "write the page to `FILE`; - is standard output")
	flags.StringVar(&c.title, "title", "", "use `TEXT` as the page's title")
	flags.StringArrayVar(&c.baselines, "baseline", nil, "show what changed since the earlier results in `FILE`; repeatable")
	flags.BoolVar(&c.plots, "plots", false, "add plots of the errors; this loads the libraries and runs the commands that the results name")
	flags.StringArrayVar(&c.zoom, "range", nil, "plot only the inputs in `RANGE`, written as for sweep; repeatable (default: those that were swept)")
	flags.IntVar(&c.jobs, "jobs", 0, "run `N` jobs at once (default: one for each core)")
	return cmd
}

func (c *reportCommand) run(cmd *cobra.Command, paths []string) error {
	switch {
	case c.output == "":
		return errors.New("-o is required: name the file to write, or - for standard output")
	case !c.plots && (len(c.zoom) > 0 || cmd.Flags().Changed("jobs")):
		return errors.New("--range and --jobs need --plots")
	case cmd.Flags().Changed("jobs") && c.jobs < 1:
		return errors.New("--jobs must be at least 1")
	}
	paths, err := report.Files(paths)
	if err != nil {
		return err
	}
	if c.baselines, err = report.Files(c.baselines); err != nil {
		return err
	}
	for _, path := range slices.Concat(paths, c.baselines) {
		if sameFile(path, c.output) {
			return fmt.Errorf("-o would replace %s, which is one of the results; name another file", path)
		}
	}
	r, err := report.Read(paths)
	if err != nil {
		return err
	}
	if r.History != nil && (c.plots || len(c.baselines) > 0) {
		return errors.New("--plots and --baseline take sweeps or one night, not several nights")
	}
	if c.title != "" {
		r.Title = c.title
	}
	if len(c.baselines) > 0 {
		earlier, err := report.Read(c.baselines)
		if err != nil {
			return err
		}
		if earlier.History != nil {
			return errors.New("--baseline takes sweeps or one night, not several nights")
		}
		if r.CompareWith(earlier.Entries) == 0 {
			return errors.New("--baseline has no result for any function here that lacks a baseline; name earlier results of the same functions")
		}
	}
	write := func(w io.Writer) error {
		if err := c.draw(cmd, &r); err != nil {
			return err
		}
		return report.Write(w, r)
	}
	if c.output == "-" {
		return write(cmd.OutOrStdout())
	}
	return files.Write(c.output, write)
}

func (c *reportCommand) draw(cmd *cobra.Command, r *report.Report) error {
	if !c.plots {
		return nil
	}
	supervisor, err := child.Self("supervised")
	if err != nil {
		return err
	}
	return r.Draw(cmd.Context(), report.Drawing{
		Request:  request.Request{Ranges: c.zoom, Jobs: c.jobs, Supervisor: supervisor},
		Progress: progressOn(cmd), Warnings: cmd.ErrOrStderr(),
	})
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}

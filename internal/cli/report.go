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

func init() { register(newReport) }

type reportCommand struct {
	output, title   string
	baselines, zoom []string
	plots           bool
	jobs            int
}

func newReport() *cobra.Command {
	var c reportCommand
	cmd := &cobra.Command{
		Use:   "report RESULT.json|FOLDER... -o FILE",
		Short: "Write results as one HTML file that works offline",
		Long: `Report reads what sweep printed with --format json, or a stored night, and writes a page: the failures, each with a
command to reproduce it, and a matrix of implementation by function by mode, which leads to the tallies and the origin.
Several nights, or their folder, give a history: each check's trend, and the nights on which it changed.
It exits 0 if it wrote the page, whatever the results say.`,
		Example: `  everyfloat report glibc.json musl.json -o report.html
  everyfloat report new.json --baseline old.json --plots --range core -o report.html
  everyfloat report everyfloat-nightly/nights -o history.html`,
		Args: needs(1, -1, "the files of results"),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVarP(&c.output, "output", "o", "", "the `FILE` to write; - is standard output")
	flags.StringVar(&c.title, "title", "", "the page's `TITLE`")
	flags.StringArrayVar(&c.baselines, "baseline", nil, "earlier results to compare the tallies with, a `FILE`; repeatable")
	flags.BoolVar(&c.plots, "plots", false, "add error signatures; this loads the libraries and runs the commands that the results name")
	flags.StringArrayVar(&c.zoom, "range", nil, "the `inputs` of the signatures; repeatable (default: those swept)")
	flags.IntVar(&c.jobs, "jobs", 0, "how many jobs run at once for --plots (default: one for each core)")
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
			return fmt.Errorf("-o would replace %s, which is one of the results", path)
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
			return errors.New("--baseline has no result for any function here that lacks a baseline")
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

package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/nightly"
	"everyfloat.example/everyfloat/internal/render/report"
	"everyfloat.example/everyfloat/internal/text/textfile"
	"everyfloat.example/everyfloat/runner"
)

const maxReportInputMiB = 1024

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
		Use:   "report RESULT.json... -o FILE",
		Short: "Write results as one HTML file that works offline",
		Long: `Report reads what sweep printed with --format json, or a stored night, and writes a page: a matrix of implementation
by function by mode, which leads to the tallies, the worst inputs, the origin and a command to reproduce.
It exits 0 if it wrote the page, whatever the results say.`,
		Example: `  everyfloat report glibc.json musl.json -o report.html
  everyfloat report new.json --baseline old.json --plots --range core -o report.html`,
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
	r, err := c.read(paths)
	if err != nil {
		return err
	}
	if c.title != "" {
		r.Title = c.title
	}
	if len(c.baselines) > 0 {
		earlier, err := c.read(c.baselines)
		if err != nil {
			return err
		}
		if r.CompareWith(earlier.Entries) == 0 {
			return errors.New("--baseline has no result for any function here that lacks a baseline")
		}
	}
	write := func(w io.Writer) error {
		if err := c.draw(cmd, r.Entries); err != nil {
			return err
		}
		return report.Write(w, r)
	}
	if c.output == "-" {
		return write(cmd.OutOrStdout())
	}
	return files.Write(c.output, write)
}

func (c *reportCommand) read(paths []string) (report.Report, error) {
	r := report.Report{Title: "everyfloat report"}
	for _, path := range paths {
		if sameFile(path, c.output) {
			return r, fmt.Errorf("-o would replace %s, which is one of the results", path)
		}
		text, err := textfile.Read(path, maxReportInputMiB)
		if err != nil {
			return r, err
		}
		if err := addResults(&r, path, []byte(text), len(paths) == 1); err != nil {
			return r, fmt.Errorf("%s: %w", path, err)
		}
	}
	return r, nil
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}

func addResults(r *report.Report, path string, text []byte, alone bool) error {
	if nightly.IsNight(text) {
		night, err := nightly.ParseNight(text)
		switch {
		case err != nil:
			return err
		case !alone:
			return errors.New("it is a night, which is reported alone")
		}
		*r = report.FromNight(night)
		return nil
	}
	single, survey, err := parseSweep(text)
	if single != nil {
		r.AddSweep(single)
	} else if survey != nil {
		r.AddSurvey(path, survey)
	}
	return err
}

// draw adds the signatures that it can. The tallies are worth a page without the others.
func (c *reportCommand) draw(cmd *cobra.Command, entries []report.Entry) error {
	for i := range entries {
		e := &entries[i]
		if !c.plots || e.Result == nil || e.Result.Fault != nil {
			continue
		}
		progress, wipe := showProgress(cmd, e.Function)
		err := e.Draw(cmd.Context(), runner.Plan{Jobs: c.jobs, Progress: progress}, c.zoom)
		if wipe(); err != nil && cmd.Context().Err() != nil {
			return err
		} else if err != nil {
			e.Notes = append(e.Notes, fmt.Sprintf("There is no error signature: %v", err))
			fmt.Fprintf(cmd.ErrOrStderr(), "warning: no plot of %s of %s: %v\n", e.Function, e.Implementation, err)
		}
	}
	return nil
}

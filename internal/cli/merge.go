package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/internal/recording/splice"
	"everyfloat.example/everyfloat/internal/sweep/survey"
	"everyfloat.example/everyfloat/refdata"
	"everyfloat.example/everyfloat/results"
)

const maxResultFile = 256 << 20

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
	var streams []splice.Stream
	var machines []merging.Machine
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			continue // a pipe can hold a result
		}
		r, err := refdata.Open(path)
		if errors.Is(err, refdata.ErrNotRecording) {
			continue
		}
		if err != nil {
			return err
		}
		defer r.Close()
		streams, machines = append(streams, splice.Read(r)), append(machines, merging.Machine{Name: path, Features: r.Header().Origin.Features})
	}
	switch {
	case len(streams) == 0:
		return c.mergeResults(cmd, paths)
	case len(streams) < len(paths):
		return fmt.Errorf("%s is a recording and some other files are not; merge results and recordings apart", streams[0].Name)
	case cmd.Flags().Changed("format"):
		return errors.New("--format is for results, and these are recordings")
	case c.output == "":
		return errors.New("-o is required for recordings: name the file to write, or - for standard output")
	}
	if warning := merging.MixedCPUs(machines); warning != "" {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", warning)
	}
	return c.write(cmd, func(w io.Writer) error { return splice.Merge(w, streams...) })
}

func (c *mergeCommand) write(cmd *cobra.Command, fill func(io.Writer) error) error {
	if c.output == "" || c.output == "-" {
		return fill(cmd.OutOrStdout())
	}
	return files.Write(c.output, fill)
}

func (c *mergeCommand) mergeResults(cmd *cobra.Command, paths []string) error {
	format, err := c.format.format()
	if err != nil {
		return err
	}
	var singles []*results.Result
	var surveys []*survey.Survey
	for _, path := range paths {
		single, all, err := readShard(path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if single != nil {
			singles = append(singles, single)
		} else {
			surveys = append(surveys, all)
		}
	}
	if len(singles) > 0 && len(surveys) > 0 {
		return errors.New("the results are not of one sweep: some have one function, and some several")
	}
	if len(surveys) > 0 {
		whole, err := survey.Merge(surveys...)
		if err == nil {
			err = c.write(cmd, func(w io.Writer) error { return format.several(whole, w) })
		}
		if err != nil {
			return err
		}
		return verdictError(whole.Complete, whole.Mismatches)
	}
	whole, err := results.Merge(singles...)
	if err == nil {
		err = c.write(cmd, func(w io.Writer) error { return format.one(whole, w) })
	}
	if err != nil {
		return err
	}
	return verdictError(whole.Complete, whole.Mismatches)
}

// readShard reads what a sweep of one function, or of several, printed as JSON.
func readShard(path string) (*results.Result, *survey.Survey, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), maxResultFile+1))
	if err != nil {
		return nil, nil, err
	}
	return parseSweep(text)
}

// parseSweep returns a result or a survey, whichever text is.
func parseSweep(text []byte) (*results.Result, *survey.Survey, error) {
	var several struct {
		Results                  []json.RawMessage
		Missing, Skipped, Errors []string
	}
	if json.Unmarshal(text, &several) != nil || several.Results == nil && several.Errors == nil {
		single, err := results.ReadJSON(bytes.NewReader(text))
		return single, nil, err
	}
	all := &survey.Survey{Missing: several.Missing, Skipped: several.Skipped, Errors: several.Errors}
	for _, one := range several.Results {
		r, err := results.ReadJSON(bytes.NewReader(one))
		if err != nil {
			return nil, nil, err
		}
		all.Add(r, nil)
	}
	return nil, all, nil
}

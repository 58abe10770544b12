package cli

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/render/cireport"
	"everyfloat.example/everyfloat/internal/sweep/compare"
	"everyfloat.example/everyfloat/internal/sweep/survey"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/results"
)

// A format prints the result of one function, those of several, or a comparison.
type format struct {
	one      func(*results.Result, io.Writer) error
	several  func(*survey.Survey, io.Writer) error
	compared func(*compare.Report, io.Writer) error
}

func (f format) write(o *survey.Output, w io.Writer) error {
	if o.One != nil {
		return f.one(o.One, w)
	}
	return f.several(o.Several, w)
}

var formats = map[string]format{
	"text":     {survey.WriteResultText, (*survey.Survey).WriteText, (*compare.Report).WriteText},
	"json":     {(*results.Result).WriteJSON, (*survey.Survey).WriteJSON, writeJSON[*compare.Report]},
	"junit":    {cireport.ResultJUnit, cireport.SurveyJUnit, cireport.ComparisonJUnit},
	"markdown": {cireport.ResultMarkdown, cireport.SurveyMarkdown, cireport.ComparisonMarkdown},
}

// formatFlag is --format.
type formatFlag struct{ name string }

func (f *formatFlag) addTo(cmd *cobra.Command) {
	addFormat(cmd, &f.name, slices.Sorted(maps.Keys(formats))...)
}

func addFormat(cmd *cobra.Command, format *string, names ...string) {
	cmd.Flags().StringVar(format, "format", "text", "print in this `FORMAT`: "+strings.Join(names, ", "))
	completeWith(cmd, "format", names...)
}

func (f *formatFlag) format() (format, error) {
	chosen, ok := formats[f.name]
	if !ok {
		return chosen, words.Unknown("format", f.name, slices.Sorted(maps.Keys(formats)))
	}
	return chosen, nil
}

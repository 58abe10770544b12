package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/render/plot"
	"everyfloat.example/everyfloat/internal/request/option"
)

type plotCommand struct {
	requestFlags
	labels       []string
	x, y, output string
}

func newPlot() *cobra.Command {
	c := new(plotCommand)
	cmd := &cobra.Command{
		Use:   "plot FUNC --impl SRC -o FILE",
		Short: "Draw the error of every input, as PNG or SVG",
		Long: `Plot draws the error of every input against x, in ULP from the true value, as a density. With --ref
it draws the difference from that source instead. Each candidate and mode gets a panel, and the
panels share their axes.`,
		Example: `  everyfloat plot asinf --impl libm --range core --mode nearest -o asinf.png
  everyfloat plot asinf --impl libm --impl last:muladd --range 0.4..0.5 --mode nearest -o last.svg
  everyfloat plot asinf --impl libm --ref shipped:musl --range core -o difference.png`,
		Args: needs(1, 1, "the name of one function"),
		RunE: c.run,
	}
	c.takeSeveral(fmt.Sprintf("%s; repeatable, up to %d", option.CandidateUsage, plot.MostSources))
	c.addTo(cmd)
	c.add(cmd, rangeOptions...)
	c.add(cmd, referenceOptions...)
	flags := cmd.Flags()
	flags.StringArrayVar(&c.labels, "label", nil, "put `TEXT` above a candidate's panels; give one for each --impl (default: its name and version)")
	flags.StringVar(&c.x, "x", "", "lay out the x axis by this `SCALE`: value or bits (default: value, unless the range has huge values or NaNs)")
	flags.StringVar(&c.y, "y", "", "draw the y axis over `LO..HI`, in ULP (default: enough for all but outliers)")
	flags.StringVarP(&c.output, "output", "o", "", "draw the plot in `FILE`, which ends in .png or .svg")
	completeWith(cmd, "x", plot.Value, plot.Bits)
	return cmd
}

func (c *plotCommand) plotRequest(cmd *cobra.Command, function string) (r plot.Request, err error) {
	asked, plan, err := c.plan(cmd, function)
	if err != nil {
		return r, err
	}
	r = plot.Request{Plan: plan, Sources: asked.Candidates, Labels: c.labels, X: c.x}
	if cmd.Flags().Changed("y") {
		r.Y, err = plot.ParseLimits(c.y)
	}
	return r, err
}

func (c *plotCommand) run(cmd *cobra.Command, args []string) error {
	request, err := c.plotRequest(cmd, args[0])
	if err != nil {
		return err
	}
	if c.output == "" {
		return errors.New("-o is required: name a .png or .svg file to write")
	}
	format, err := plot.Format(c.output)
	if err != nil {
		return err
	}
	// The file is opened first, so that a bad path does not cost a sweep.
	return files.Write(c.output, func(w io.Writer) error {
		var wipe func()
		request.Plan.Progress, wipe = showProgress(cmd, request.Plan.Suite.Name())
		figure, err := plot.Measure(cmd.Context(), request)
		if wipe(); err != nil {
			return err
		}
		return figure.Write(w, format)
	})
}

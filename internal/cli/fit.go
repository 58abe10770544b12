package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/fit/model"
)

func init() { register(newFit) }

type fitCommand struct {
	requestFlags
	form, output, format string
	degrees              []string
	centre               float32

	methods         []string
	at              []float64
	maxULP          float64
	denominator     int
	absolute, fma   bool
	reduction, plot string

	impl   string // what --match names
	budget time.Duration
	using  []string
}

var (
	onlyForFitting  = []string{"method", "at", "max-ulp", "denominator", "absolute", "fma", "reduction", "plot", "quick"}
	onlyForMatching = []string{"budget", "using", "mode", "timeout", "own", "define-range"}
)

func newFit() *cobra.Command {
	var c fitCommand
	cmd := &cobra.Command{
		Use:   "fit FUNC [--range R] [--degree D | --max-ulp X | --match SRC] [-o MODEL]",
		Short: "Fit an approximation to embed, or recover another library's from its outputs",
		Long: `Fit approximates a function by a polynomial or a ratio R with float32 coefficients, and sweeps the result.
With no --degree it finds the lowest that meets --max-ulp. With no --range it makes a whole asinf.

With --match it looks instead for the reductions, tables, coefficients and thresholds that give a source's very bits.

Forms: plain R(x), even R(x^2), odd x*R(x^2), x+xR x + x*R(x^2), x+x3R x + x^3*R(x^2),
x+x2R x + x^2*R(x), 1+x+x2R 1 + x + x^2*R(x).

` + sourcesHelp(),
		Example: `  everyfloat fit asinf --max-ulp 1 -o asinf.toml
  everyfloat fit emit asinf.toml -o asinf.go
  everyfloat fit expf --range -0.35..0.35 --method taylor,remez --degree 3,4 --plot errors.png
  everyfloat fit asinf --match libm --mode all -o glibc.toml`,
		Args:              needs(1, 1, "the name of one function"),
		ValidArgsFunction: completeFunctions,
		RunE:              c.run,
	}
	c.add(cmd, functionOptions...)
	c.add(cmd, rangeOptions...)
	c.add(cmd, "quick", "timeout", "mode")
	flags := cmd.Flags()
	flags.StringVar(&c.form, "form", "", "the `form` around R (default: the one that suits the function)")
	flags.Float32Var(&c.centre, "centre", 0, "use x - `C` in place of x in the form")
	flags.StringSliceVar(&c.degrees, "degree", nil, "`degrees` of R, as in 4 or 2/1 or a comma list; at most 16/8")
	flags.StringSliceVar(&c.methods, "method", []string{"remez"}, "`methods`: taylor, pade, chebyshev, least-squares, remez, or a comma list")
	flags.Float64SliceVar(&c.at, "at", nil, "`points` about which taylor and pade expand, as values of R's argument (default 0)")
	flags.Float64Var(&c.maxULP, "max-ulp", 1, "find the lowest degree whose float32 evaluation is within so many `ULP`")
	flags.IntVar(&c.denominator, "denominator", 0, "the `degree` of the denominator, for --max-ulp")
	flags.BoolVar(&c.absolute, "absolute", false, "make the absolute error small, not the relative error")
	flags.BoolVar(&c.fma, "fma", false, "judge and write the evaluation with FMA")
	flags.StringVar(&c.reduction, "reduction", "float64", "`how` a whole asinf computes above 0.5: float64, compensated, split or float32")
	flags.StringVar(&c.plot, "plot", "", "draw the error curves to a .png or .svg `FILE`")
	flags.StringVar(&c.impl, "match", "", "recover the computation of this `SRC`")
	flags.DurationVar(&c.budget, "budget", time.Minute, "how long --match may search for float32 coefficients")
	flags.StringArrayVar(&c.using, "using", nil, "a `MODEL` of a function that the recovered one may call, such as expm1f for tanhf; may be repeated")
	flags.Lookup("mode").Usage = "the rounding `modes` to match (default: all that a recording has, and otherwise nearest)"
	flags.StringVarP(&c.output, "output", "o", "", "write the best model to `FILE`")
	addTextOrJSON(cmd, &c.format)
	completeWith(cmd, "form", "plain", "even", "odd", "x+xR", "x+x3R", "x+x2R", "1+x+x2R")
	completeWith(cmd, "method", "taylor", "pade", "chebyshev", "least-squares", "remez")
	completeWith(cmd, "reduction", "float64", "compensated", "split", "float32")
	mustRegister(cmd.RegisterFlagCompletionFunc("match", completeSources))
	cmd.AddCommand(newFitEmit())
	return cmd
}

func (c *fitCommand) run(cmd *cobra.Command, args []string) error {
	if centre := float64(c.centre); math.IsNaN(centre) || math.IsInf(centre, 0) {
		return fmt.Errorf("--centre must be finite, not %v", centre)
	}
	if err := checkFolders(c.output, c.plot); err != nil {
		return err
	}
	c.Take("impl").Default = cmp.Or(c.impl, "exact") // a plan needs a candidate, which each sweep of a fit replaces
	if cmd.Flags().Changed("match") {
		if err := refuseFlags(cmd, "does not go with --match", onlyForFitting...); err != nil {
			return err
		}
		return c.recover(cmd, args[0])
	}
	if err := refuseFlags(cmd, "needs --match", onlyForMatching...); err != nil {
		return err
	}
	return c.approximate(cmd, args[0])
}

func refuseFlags(cmd *cobra.Command, why string, names ...string) error {
	for _, name := range names {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s %s", name, why)
		}
	}
	return nil
}

// checkFolders finds the commonest reason that a file cannot be written, before any work is done.
func checkFolders(paths ...string) error {
	for _, path := range paths {
		if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
			return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
		}
		if path == "-" {
			return fmt.Errorf("cannot write %s: standard output is for the report, so name a file", path)
		}
	}
	return nil
}

// finish prints the report, and then writes the model if asked to.
func (c *fitCommand) finish(cmd *cobra.Command, report interface{ Text() string }, m *model.Model) error {
	err := printAs(cmd, c.format, report, func(w io.Writer) error {
		_, err := io.WriteString(w, report.Text())
		return err
	})
	if err != nil || c.output == "" {
		return err
	}
	text, err := m.Text()
	if err != nil {
		return err
	}
	return files.WriteBytes(c.output, text)
}

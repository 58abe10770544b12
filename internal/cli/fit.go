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
		Use:   "fit FUNC [--degree DEGREE | --max-ulp X | --match SRC] [-o FILE]",
		Short: "Make an approximation to embed, or recover another library's from its outputs",
		Long: `Fit approximates a function by a polynomial or a ratio of polynomials, called R, with float32
coefficients, and then sweeps the result. Without --degree it finds the lowest degree that meets
--max-ulp. Every function but asinf needs a --range.

With --match it recovers another implementation instead. It looks for the reductions, tables,
coefficients and thresholds that give the same bits as that source.

Either way the result is a model, which -o saves and "everyfloat fit emit" turns into C or Go.

--form says how R is used:
  plain    R(x)                x+x2R     x + x^2*R(x)
  even     R(x^2)              x+x3R     x + x^3*R(x^2)
  odd      x*R(x^2)            1+x+x2R   1 + x + x^2*R(x)
  x+xR     x + x*R(x^2)`,
		Example: `  everyfloat fit asinf --max-ulp 1 -o asinf.toml
  everyfloat fit emit asinf.toml -o asinf.go
  everyfloat fit expf --range -0.35..0.35 --method taylor,remez --degree 3,4 --plot errors.png
  everyfloat fit asinf --match libm --mode all -o glibc.toml`,
		Args:              needs(1, 1, "the name of one function"),
		ValidArgsFunction: completeFunctions,
		RunE:              c.run,
	}
	c.Take("range").Usage = "cover the inputs in `RANGE`, such as 0..0.5, written as for sweep; repeatable"
	c.Take("quick").Usage = "measure the error on the quick sample, not on every input"
	c.add(cmd, functionOptions...)
	c.add(cmd, rangeOptions...)
	c.add(cmd, "quick", "timeout", "mode")
	flags := cmd.Flags()
	flags.StringVar(&c.form, "form", "", "use R in this `FORM`, from the list above (default: the one that suits the function)")
	flags.Float32Var(&c.centre, "centre", 0, "use x - `C` in place of x in the form")
	flags.StringSliceVar(&c.degrees, "degree", nil, "give R this `DEGREE`, such as 4 or the ratio 2/1, up to 16/8; a comma list tries each")
	flags.StringSliceVar(&c.methods, "method", []string{"remez"}, "fit by this `METHOD`: taylor, pade, chebyshev, least-squares or remez; a comma list tries each")
	flags.Float64SliceVar(&c.at, "at", nil, "expand taylor and pade about `X`, a value of R's argument; a comma list tries each (default: 0)")
	flags.Float64Var(&c.maxULP, "max-ulp", 1, "find the lowest degree whose error in float32 is at most `X` ULP")
	flags.IntVar(&c.denominator, "denominator", 0, "with --max-ulp, give the denominator this `DEGREE`")
	flags.BoolVar(&c.absolute, "absolute", false, "minimize the absolute error, not the relative error")
	flags.BoolVar(&c.fma, "fma", false, "evaluate with fused multiply-add, in the sweep and in the model")
	flags.StringVar(&c.reduction, "reduction", "float64", "for a whole asinf, compute inputs above 0.5 by this `METHOD`: float64, compensated, split or float32")
	flags.StringVar(&c.plot, "plot", "", "draw the error curves in `FILE`, which ends in .png or .svg")
	flags.StringVar(&c.impl, "match", "", "recover the implementation whose outputs `SRC` gives")
	flags.DurationVar(&c.budget, "budget", time.Minute, "search for float32 coefficients for at most this `TIME`")
	flags.StringArrayVar(&c.using, "using", nil, "let the recovered function call the model in `FILE`, as tanhf may call expm1f; repeatable")
	flags.Lookup("mode").Usage = "match in this rounding `MODE`, a comma list, or all (default: every mode that a recording has, and otherwise nearest)"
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
		if err := refuseFlags(cmd, "does not go with --match; leave one of them out", onlyForFitting...); err != nil {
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
			return fmt.Errorf("cannot write %s: there is no folder %s; make it first", path, filepath.Dir(path))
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

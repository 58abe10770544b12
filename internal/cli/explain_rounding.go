package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/explain/observed"
	"everyfloat.example/everyfloat/rounding"
	"everyfloat.example/everyfloat/runner"
)

const roundingHelp = `With --rounding or --observed, and for any function but one from float32 to float32 with an oracle, it says only which
rounding modes fit the outputs bit for bit, whether the code follows the CPU's mode or forces its own, and which inputs
would tell the remaining modes apart. A source is compared with --ref, or exact, or failing both with itself.
Observations are compared with --impl, or exact. Each line of their file holds the arguments, the output and optionally
the CPU's mode, parted by commas, semicolons or spaces; --mode gives the CPU's mode for the lines that have none.`

// roundingFlags turn explain to the rounding mode alone.
type roundingFlags struct {
	only     bool
	observed string
}

func (f *roundingFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.only, "rounding", false, "say only which rounding modes fit the outputs bit for bit")
	cmd.Flags().StringVar(&f.observed, "observed", "", "say which rounding modes fit a `FILE` of inputs and the outputs seen for them")
}

// applies reports whether the rounding mode is all that is asked for, or all that can be explained.
func (f *roundingFlags) applies(plan runner.Plan) bool {
	return f.only || f.observed != "" || plan.Suite.Unary() == nil
}

func (f *roundingFlags) explain(cmd *cobra.Command, plan runner.Plan, format string) error {
	var err error
	var wipe func()
	plan.Progress, wipe = showProgress(cmd, plan.Suite.Name())
	var report *rounding.Report
	if f.observed == "" {
		report, err = rounding.Detect(cmd.Context(), plan)
	} else {
		report, err = f.fit(cmd, plan)
	}
	if wipe(); err != nil {
		return err
	}
	if err := printAs(cmd, format, report, report.WriteText); err != nil {
		return err
	}
	if f.observed != "" && report.Verdict == rounding.NoFit {
		return fmt.Errorf("%s fits no rounding mode; if its numbers are decimals, a float32 needs 9 digits and a float64 17", f.observed)
	}
	return nil
}

func (f *roundingFlags) fit(cmd *cobra.Command, plan runner.Plan) (*rounding.Report, error) {
	switch {
	case plan.Reference != nil:
		return nil, errors.New("--observed takes no --ref: name the model with --impl")
	case !plan.Suite.HasOracle() && !cmd.Flags().Changed("impl"):
		return nil, fmt.Errorf("%s has no oracle: name the code that made the outputs with --impl", plan.Suite.Name())
	case len(plan.Modes) > 1:
		return nil, errors.New("with --observed, --mode is the one mode that the CPU was in")
	}
	seen, err := observed.Read(f.observed, plan.Suite.Spec())
	if err != nil {
		return nil, err
	}
	for i := 0; len(plan.Modes) == 1 && i < len(seen); i++ {
		seen[i].Ambient = cmp.Or(seen[i].Ambient, &plan.Modes[0])
	}
	report, err := rounding.Fit(cmd.Context(), plan, seen)
	if err == nil {
		report.Source = f.observed
	}
	return report, err
}

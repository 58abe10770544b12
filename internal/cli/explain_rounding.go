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

// roundingFlags turn explain to the rounding mode alone.
type roundingFlags struct {
	only     bool
	observed string
}

func (f *roundingFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.only, "rounding", false, "say only which rounding modes fit the outputs bit for bit")
	cmd.Flags().StringVar(&f.observed, "observed", "", "say which rounding modes fit the inputs and outputs that are listed in `FILE`")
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
		return nil, errors.New("with --observed, --mode is the one mode that the CPU was in; name only one")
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

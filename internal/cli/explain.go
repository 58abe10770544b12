package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/explain"
	"everyfloat.example/everyfloat/suites"
)

func newExplain() *cobra.Command {
	var flags requestFlags
	var modes roundingFlags
	var format string
	cmd := &cobra.Command{
		Use:   "explain FUNC (--impl SRC | --observed FILE)",
		Short: "Infer from its outputs how an implementation computes",
		Long: `Explain studies an implementation's outputs. It says where the implementation changes method, which
last operation fits, how large the approximation's error is, how the rounding mode is treated,
whether the outputs are symmetric, and which shipped recording they equal. With --ref it also says
where two sources differ. It gives the evidence for each finding, or says that it cannot tell.

With --rounding or --observed it answers only these questions: which rounding modes fit the outputs
bit for bit, whether the code follows the CPU's mode or sets its own, and which inputs would tell
the remaining modes apart. It does the same for any function that is not from one float32 to a
float32, or that has no oracle. A source is compared with --ref, or else with exact, or else with
itself.

The file of --observed is compared with --impl, or else with exact. Each line holds the arguments,
the output and optionally the CPU's mode, separated by commas, semicolons or spaces. --mode gives
the CPU's mode for the lines that have none.`,
		Example: `  everyfloat explain asinf --impl libm --range core
  everyfloat explain asinf --impl file:asinf.efr --ref shipped:musl --range core --format json
  everyfloat explain f64_to_f32 --impl truncate --quick
  everyfloat explain f64_to_f32 --observed trace.csv --mode nearest`,
		Args: needs(1, 1, "the name of one function"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if modes.observed != "" {
				flags.Take("impl").Default = "exact"
			}
			_, plan, err := flags.plan(cmd, args[0])
			switch {
			case err != nil:
				return err
			case modes.applies(plan):
				return modes.explain(cmd, plan, format)
			case plan.Depth == suites.Quick:
				return errors.New("--quick needs --rounding: the method shows only in runs of neighbouring inputs")
			}
			var wipe func()
			plan.Progress, wipe = showProgress(cmd, plan.Suite.Name())
			explanation, err := explain.Explain(cmd.Context(), plan)
			if wipe(); err != nil {
				return err
			}
			return printAs(cmd, format, explanation, explanation.WriteText)
		},
	}
	flags.addTo(cmd)
	flags.add(cmd, rangeOptions...)
	flags.add(cmd, "quick")
	modes.addTo(cmd)
	flags.Take("ref").Default = ""
	flags.add(cmd, referenceOptions...)
	addTextOrJSON(cmd, &format)
	return cmd
}

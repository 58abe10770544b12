package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/explain"
	"everyfloat.example/everyfloat/suites"
)

func init() { register(newExplain) }

func newExplain() *cobra.Command {
	var flags requestFlags
	var modes roundingFlags
	var format string
	cmd := &cobra.Command{
		Use:   "explain FUNC (--impl SRC | --observed FILE)",
		Short: "Infer how a function is computed, from its outputs alone",
		Long: `Explain says where an implementation changes method, which last operation fits it, what error its approximation
has, how it treats the rounding mode, whether it is symmetric, and which shipped recording it equals. With --ref it also
says where two sources differ. It gives the evidence for each, or says that it cannot tell.

` + roundingHelp + "\n\n" + sourcesHelp(),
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

package cli

import (
	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
)

// policyFlags say which differences are mismatches.
type policyFlags struct {
	nan              string
	maxULP           float64
	monotonic, flags bool
}

func (f *policyFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.nan, "nan", "", "when NaNs are equal: `any` or bits (default: any against exact, otherwise bits)")
	flags.Float64Var(&f.maxULP, "max-ulp", 0, "let a result pass if its error is at most this many `ULP` (default: bit for bit)")
	flags.BoolVar(&f.monotonic, "monotonic", false, "also check that results keep the function's order")
	flags.BoolVar(&f.flags, "flags", false, "also check exception flags and errno against C's Annex F")
	completeWith(cmd, "nan", "any", "bits")
}

// apply sets the plan's policy.
func (f *policyFlags) apply(cmd *cobra.Command, plan *runner.Plan) error {
	plan.Policy = results.Policy{NaN: results.NaNPolicy(f.nan), Monotonic: f.monotonic, Flags: f.flags}
	if cmd.Flags().Changed("max-ulp") {
		plan.Policy.Limits = []results.Limit{{ULP: f.maxULP}}
	}
	return nil
}

package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/profile"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
)

// policyFlags say which differences are mismatches.
type policyFlags struct {
	nan              string
	maxULP           float64
	monotonic, flags bool
	profileName      string
	profile          *profile.Profile // read once, so that every function of a run gets the same
}

func (f *policyFlags) addTo(cmd *cobra.Command) {
	f.addBasicsTo(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.profileName, "profile", "", "judge by a `profile`: "+strings.Join(profile.Names(), ", ")+", or a TOML file of limits")
	flags.BoolVar(&f.monotonic, "monotonic", false, "also check that results keep the function's order")
	mustRegister(cmd.RegisterFlagCompletionFunc("profile", cobra.FixedCompletions(profile.Names(), cobra.ShellCompDirectiveDefault)))
}

// addBasicsTo adds the flags that can judge one call alone.
func (f *policyFlags) addBasicsTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.nan, "nan", "", "when NaNs are equal: `any` or bits (default: any against exact, otherwise bits)")
	flags.Float64Var(&f.maxULP, "max-ulp", 0, "let a result pass if its error is at most this many `ULP` (default: bit for bit)")
	flags.BoolVar(&f.flags, "flags", false, "also check exception flags and errno against C's Annex F")
	completeWith(cmd, "nan", "any", "bits")
}

// apply sets the plan's policy. A profile may also change its inputs and its reference.
func (f *policyFlags) apply(cmd *cobra.Command, plan *runner.Plan) (err error) {
	plan.Policy = results.Policy{NaN: results.NaNPolicy(f.nan), Monotonic: f.monotonic, Flags: f.flags}
	if cmd.Flags().Changed("max-ulp") {
		plan.Policy.Limits = []results.Limit{{ULP: f.maxULP}}
	}
	if !cmd.Flags().Changed("profile") {
		return nil
	}
	if f.profile == nil {
		if f.profile, err = profile.Load(f.profileName); err != nil {
			return err
		}
	}
	if !cmd.Flags().Changed("ref") {
		plan.Reference = nil
	}
	if err = f.profile.Apply(cmd.Context(), plan); errors.Is(err, profile.ErrNotCovered) {
		return notApplicable{err}
	}
	return err
}

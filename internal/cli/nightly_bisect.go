package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/nightly"
	"everyfloat.example/everyfloat/internal/text/words"
)

func (c *nightlyCommand) newBisect() *cobra.Command {
	var ask nightly.Bisection
	cmd := &cobra.Command{
		Use:   "bisect [NAME/FUNC]",
		Short: "Find the commit that changed an output",
		Long: `Bisect finds the commit that caused a change in the last night. It runs git bisect in a temporary
working tree, so your checkout is left as it is. At each commit it runs the plan's build, and then
the first input or block that changed. NAME/FUNC chooses one function of the entry [sweep.NAME].

Exit status: 0 if it names one commit, and 2 if it cannot.`,
		Example: `  everyfloat nightly bisect
  everyfloat nightly bisect mine/sinf --good v1.2`,
		Args: needs(0, 1, "at most one check"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if ask.Log = cmd.ErrOrStderr(); len(args) > 0 {
				ask.Check = args[0]
			}
			return c.withPlan(cmd, func(plan *nightly.Plan) error {
				warnOfUnfinished(cmd, plan)
				return plan.Bisect(cmd.Context(), ask, cmd.OutOrStdout())
			})
		},
	}
	cmd.Flags().StringVar(&ask.Good, "good", "", "a `COMMIT` that gives the baseline's outputs (default: the baseline's revision)")
	cmd.Flags().StringVar(&ask.Bad, "bad", "", "a `COMMIT` that has the change (default: the last night's revision)")
	return cmd
}

func (c *nightlyCommand) newRecheck() *cobra.Command {
	var part nightly.Part
	var modes []string
	var onlyWorse bool
	cmd := &cobra.Command{
		Use:   "recheck NAME/FUNC",
		Short: "Build, and compare one check with its baseline",
		Long: `Recheck runs the plan's build and one check, and compares the outputs with the baseline. NAME/FUNC
is one function of the plan's entry [sweep.NAME]. It stores no night.

Exit status: 0 if no output changed, 1 if one did, and 2 if it could not tell. The plan's gate and
limits do not excuse a change, unless you give --worse.`,
		Example: `  everyfloat nightly recheck mine/sinf
  everyfloat nightly recheck mine/sinf --mode nearest --range 3f800123:3f800124`,
		Args: needs(1, 1, "one check"),
		RunE: func(cmd *cobra.Command, args []string) error {
			part.Mode = strings.Join(modes, ",")
			return c.withPlan(cmd, func(plan *nightly.Plan) error {
				o, err := plan.Recheck(cmd.Context(), args[0], part, cmd.ErrOrStderr())
				if err != nil {
					return err
				}
				verdict := "PASS: %s has its baseline's bits in %s\n"
				switch {
				case onlyWorse && o.Worse():
					verdict, err = "FAIL: %s is worse than its baseline in a run of %s\n", errMismatch
				case onlyWorse && o.Broken() && !o.Change.Rated:
					return errors.New("its mismatches cannot all be compared with the baseline's in this run; everyfloat nightly gives the verdict")
				case onlyWorse:
					verdict = "PASS: %s is no worse than its baseline in %s\n"
				case o.Changed():
					verdict, err = "FAIL: %s differs from its baseline in a run of %s\n", errMismatch
				}
				fmt.Fprint(cmd.OutOrStdout(), o.Change.Details())
				fmt.Fprintf(cmd.OutOrStdout(), verdict, o.ID(), words.Plural(o.Change.Compared, "input"))
				return err
			})
		},
	}
	cmd.Flags().BoolVar(&onlyWorse, "worse", false, "fail only if an output is worse than the baseline's, not whenever one changed")
	cmd.Flags().StringArrayVar(&modes, "mode", nil, "run only this rounding `MODE`, or a comma list; repeatable (default: what the plan says)")
	cmd.Flags().StringArrayVar(&part.Ranges, "range", nil, "run only the inputs in `RANGE`, written as for sweep; repeatable (default: what the plan says)")
	return cmd
}

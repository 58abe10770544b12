package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/request/sources"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/suites"
)

// errNotApplicable marks flags that make no sense for one function, which "sweep all" then skips.
var errNotApplicable = errors.New("not applicable")

type notApplicable struct{ error }

func (notApplicable) Is(target error) bool { return target == errNotApplicable }

// planFlags are the flags that mean the same in every command that runs a source.
type planFlags struct {
	suiteFlags
	sourceFlags
	mode        string
	ranges      []string
	quick       bool
	environment results.Environment
	jobs        int
	timeout     time.Duration
}

// addTo adds the flags that choose the function, the source and how it is run.
func (f *planFlags) addTo(cmd *cobra.Command) {
	f.suiteFlags.addTo(cmd)
	f.sourceFlags.addTo(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.mode, "mode", "", "rounding `modes`: nearest, zero, up, down, a comma list, or all (default: all that the sources have)")
	flags.BoolVar(&f.environment.FlushToZero, "ftz", false, "run with flush-to-zero on")
	flags.BoolVar(&f.environment.DenormalsAreZero, "daz", false, "run with denormals-are-zero on")
	flags.IntVar(&f.environment.X87Precision, "x87-precision", 0, "run with the x87 precision set to 24, 53 or 64 `bits`")
	flags.DurationVar(&f.timeout, "timeout", 20*time.Second, "how long a source may take over 4096 inputs before it counts as hung")
	completeWith(cmd, "mode", "nearest", "zero", "up", "down", "all")
	cmd.ValidArgsFunction = completeFunctions
}

// addRangesTo adds the flags of a command that runs many inputs.
func (f *planFlags) addRangesTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.ranges, "range", nil, "`inputs`: a range's name, LO:HI in hex bits with HI left out, or values A..B; repeatable (default: all)")
	flags.IntVar(&f.jobs, "jobs", 0, "how many jobs run at once (default: one for each core)")
	mustRegister(cmd.RegisterFlagCompletionFunc("range", completeRanges))
}

func (f *planFlags) addQuickTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.quick, "quick", false, "run only the edges, the hard cases and a fixed sample, as go test does")
}

// plan returns the plan that the flags describe for a function and a candidate.
func (f *planFlags) plan(cmd *cobra.Command, function, impl string) (runner.Plan, error) {
	suite, err := f.suite(function)
	if err != nil {
		return runner.Plan{}, err
	}
	return f.planFor(cmd, suite, impl)
}

func (f *planFlags) planFor(cmd *cobra.Command, suite *suites.Suite, impl string) (plan runner.Plan, err error) {
	plan = runner.Plan{Suite: suite, Environment: f.environment, Jobs: f.jobs, Patience: f.timeout}
	if cmd.Flags().Changed("jobs") && f.jobs < 1 {
		return plan, errors.New("--jobs must be at least 1")
	}
	if f.quick {
		plan.Depth = suites.Quick
	}
	if cmd.Flags().Changed("mode") {
		if plan.Modes, err = ranges.ParseModes(f.mode); err != nil {
			return plan, err
		}
	}
	for _, text := range f.ranges {
		set, err := suite.ParseRange(text)
		if err != nil {
			return plan, notApplicable{err}
		}
		plan.Ranges = plan.Ranges.Union(set)
	}
	if plan.Candidate, plan.Reference, err = f.sources(impl); err != nil {
		return plan, err
	}
	plan.Supervisor, err = ownCommand("supervised")
	return plan, err
}

// ownCommand returns the command line that runs this program with args.
func ownCommand(args ...string) ([]string, error) {
	return child.Self(args...)
}

// sourcesHelp lists the forms of SRC for a command's help.
func sourcesHelp() string {
	text := "SRC is one of:"
	for _, k := range sources.Kinds() {
		text += fmt.Sprintf("\n  %-20s %s", k.Form, k.About)
	}
	return text
}

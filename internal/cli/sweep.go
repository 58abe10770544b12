package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/request/option"
	"everyfloat.example/everyfloat/internal/sweep/survey"
	"everyfloat.example/everyfloat/internal/vectors/export"
)

type sweepCommand struct {
	requestFlags
	resume resumeFlags
	output formatFlag
	export exportFlag
}

func newSweep() *cobra.Command {
	var c sweepCommand
	cmd := &cobra.Command{
		Use:   "sweep FUNC... --impl SRC",
		Short: "Compare an implementation with a reference on every input",
		Long: `Sweep runs the candidate on every input in each rounding mode, and compares each output with the
reference. By default the reference is the correctly rounded result, and the bits must be equal.

FUNC is a function's name, such as asinf; "everyfloat list" shows them. With several functions,
"all" or several candidates, sweep prints one table.

Exit status: 0 if every output passes, 1 if there is a mismatch, and 2 if it could not tell.`,
		Example: `  everyfloat sweep asinf --impl libm --max-ulp 1 --mode nearest --quick
  everyfloat sweep asinf --impl lib:./libmine.so#my_asinf --ref libm
  everyfloat sweep all --impl 'lib:./libcr.so#cr_{function}' --quick
  everyfloat sweep all --type float16 --impl float32:libm --quick
  everyfloat sweep myact --formula 'x/(1+exp(-x))' --impl compile:act.c#silu --max-ulp 4
  everyfloat sweep asinf --impl libm --range core --export worst.csv`,
		SuggestFor:        []string{"test", "run", "verify"},
		Args:              needs(1, -1, "the names of functions, or all"),
		ValidArgsFunction: completeFunctions,
		RunE:              c.run,
	}
	c.takeSeveral(option.CandidateUsage + "; repeatable")
	c.add(cmd, option.Names()...)
	c.resume.addTo(cmd)
	c.output.addTo(cmd)
	c.export.addTo(cmd, fmt.Sprintf("%d for each mode, or as many as --worst says", export.DefaultWorst))
	return cmd
}

func (c *sweepCommand) run(cmd *cobra.Command, args []string) error {
	format, err := c.output.format()
	if err != nil {
		return err
	}
	r, err := c.request()
	if err != nil {
		return err
	}
	if len(r.Candidates) > 1 && c.resume.folder != "" {
		return errors.New("--checkpoint takes one candidate; everyfloat nightly resumes a run of several")
	}
	r.Functions, r.Symmetry, r.Shard = functionsIn(args), true, c.resume.shard
	sweeper := survey.Sweeper{Request: r, Names: c.Given("impl"), Alone: c.resume.sweep, Progress: progressOn(cmd), Command: c.Command}
	exported, err := c.export.file(cmd)
	if err != nil {
		return err
	}
	if exported != nil {
		sweeper.Accepts, sweeper.Request.Worst = exported.Accepts, cmp.Or(r.Worst, export.DefaultWorst)
	}
	release, err := c.resume.begin(cmd)
	if err != nil {
		return err
	}
	defer release()
	found, err := sweeper.Run(cmd.Context())
	if found != nil && exported != nil {
		complete, _ := found.Totals()
		err = errors.Join(err, exported.Write(found.Results(), complete, cmd.ErrOrStderr()))
		if r.Worst == 0 && c.output.name != "json" { // merge may need them
			found.DropWorst()
		}
	}
	if found != nil {
		err = errors.Join(format.write(found, cmd.OutOrStdout()), err)
	}
	if err := c.resume.end(err); err != nil {
		return err
	}
	return verdictError(found.Totals())
}

// functionsIn returns the names in arguments, each of which may be a comma list.
func functionsIn(args []string) []string { return strings.Split(strings.Join(args, ","), ",") }

// verdictError returns the error that gives a printed result its exit status.
func verdictError(complete bool, mismatches uint64) error {
	switch {
	case !complete:
		return errors.New("the run is incomplete, so there is no verdict; run it again to its end")
	case mismatches > 0:
		return errMismatch
	}
	return nil
}

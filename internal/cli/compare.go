package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/request/option"
	"everyfloat.example/everyfloat/internal/request/sources"
	"everyfloat.example/everyfloat/internal/sweep/compare"
)

type compareCommand struct {
	requestFlags
	bases  []string
	output formatFlag
}

func newCompare() *cobra.Command {
	var c compareCommand
	cmd := &cobra.Command{
		Use:   "compare FUNC... --base SRC --impl SRC",
		Short: "Check that an implementation is no worse than an earlier one",
		Long: `Compare runs an earlier implementation (the base) and a new one (the candidate) on the same inputs,
and judges both against the reference. An input got worse if it passed and now fails, or if it still
fails and its error grew. Faults that the base already had do not fail the comparison.

Exit status: 0 if nothing got worse, 1 if something did, and 2 if it could not tell.`,
		Example: `  everyfloat compare all --base lib:old/libmine.so --impl lib:./libmine.so --quick
  everyfloat compare powf --base lib:old/libmine.so --impl lib:./libmine.so --max-ulp 1
  everyfloat compare asinf --base file:asinf.efr --impl libm --mode nearest`,
		SuggestFor:        []string{"diff"},
		Args:              needs(1, -1, "the names of functions, or all"),
		ValidArgsFunction: completeFunctions,
		RunE:              c.run,
	}
	c.add(cmd, slices.DeleteFunc(option.Names(), func(name string) bool { return name == "worst" })...)
	cmd.Flags().Lookup("search").Hidden = true // it is taken only to be refused with the reason
	cmd.Flags().StringArrayVar(&c.bases, "base", nil, "the base: the `SRC` of the earlier implementation, or of its recording")
	mustRegister(cmd.RegisterFlagCompletionFunc("base", optionCompletions["impl"]))
	c.output.addTo(cmd)
	return cmd
}

func (c *compareCommand) run(cmd *cobra.Command, args []string) error {
	if len(c.bases) != 1 || c.bases[0] == "" {
		return errors.New("compare needs one --base: the earlier implementation, as in --base lib:old/libmine.so")
	}
	format, err := c.output.format()
	if err != nil {
		return err
	}
	base, err := sources.Parse(c.bases[0])
	if err != nil {
		return engine.InField("base", err)
	}
	r, err := c.request()
	if err != nil {
		return err
	}
	r.Functions = functionsIn(args)
	command := func(function string) []string {
		return slices.Concat([]string{"everyfloat", "compare", function, "--base", c.bases[0]}, c.Command(function, 0)[3:])
	}
	report, err := compare.Comparer{Request: r, Base: base, Progress: progressOn(cmd), Command: command}.Run(cmd.Context())
	if report != nil {
		err = errors.Join(format.compared(report, cmd.OutOrStdout()), err)
	}
	if err != nil {
		return err
	}
	return verdictError(report.Complete, report.Worse)
}

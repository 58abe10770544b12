package cli

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/request"
	"everyfloat.example/everyfloat/internal/request/option"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/runner"
)

// The options that commands take together.
var (
	functionOptions  = []string{"type", "own", "formula", "define-range", "fix", "samples", "seed"}
	candidateOptions = []string{"impl", "impl-without", "mode", "ftz", "daz", "x87-precision", "timeout"}
	rangeOptions     = []string{"range", "jobs"}
	referenceOptions = []string{"ref", "ref-without"}
)

// requestFlags are a command's flags that come from the table of options.
type requestFlags struct{ option.Settings }

// add makes a flag of each option. A command that wants another usage or default sets it first.
func (f *requestFlags) add(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		value := f.Take(name)
		cmd.Flags().VarPF(value, name, "", value.Usage).NoOptDefVal = value.Alone()
		if complete := optionCompletions[name]; complete != nil {
			mustRegister(cmd.RegisterFlagCompletionFunc(name, complete))
		} else if value.Choices != nil {
			completeWith(cmd, name, value.Choices...)
		}
	}
}

// addTo adds the flags that choose the function, the source and how it is run.
func (f *requestFlags) addTo(cmd *cobra.Command) {
	f.add(cmd, functionOptions...)
	f.add(cmd, candidateOptions...)
	cmd.ValidArgsFunction = completeFunctions
}

// takeSeveral makes --impl repeatable.
func (f *requestFlags) takeSeveral(usage string) {
	impl := f.Take("impl")
	impl.Usage = usage
	impl.AllowSeveral()
}

func (f *requestFlags) request() (r request.Request, err error) {
	if r, err = f.Request(); err == nil {
		r.Supervisor, err = child.Self("supervised")
	}
	return r, err
}

// plan is planWithNotes for a command whose output has no place for notes. They go to standard error.
func (f *requestFlags) plan(cmd *cobra.Command, function string) (request.Request, runner.Plan, error) {
	r, plan, err := f.planWithNotes(cmd, function)
	for _, note := range plan.Notes {
		fmt.Fprintf(cmd.ErrOrStderr(), "Note: %s.\n", note)
	}
	return r, plan, err
}

// planWithNotes returns the request, and its plan for a function and the first candidate.
func (f *requestFlags) planWithNotes(cmd *cobra.Command, function string) (r request.Request, plan runner.Plan, err error) {
	if r, err = f.request(); err != nil {
		return r, plan, err
	}
	r.Functions = []string{function}
	suite, err := r.Suite(function)
	if err != nil {
		return r, plan, err
	}
	plan, err = r.Plan(cmd.Context(), suite)
	return r, plan, err
}

// nameFlag puts the flag that err blames before it, if the user gave that flag and the message does not have its name.
func nameFlag(cmd *cobra.Command, err error) error {
	blamed, ok := errors.AsType[*engine.FieldError](err)
	if !ok || !cmd.Flags().Changed(blamed.Field) || regexp.MustCompile(`\b`+regexp.QuoteMeta(blamed.Field)+`\b`).MatchString(err.Error()) {
		return err
	}
	return fmt.Errorf("--%s: %w", blamed.Field, err)
}

package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/compose"
	"everyfloat.example/everyfloat/internal/fit/match"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
)

func (c *fitCommand) recover(cmd *cobra.Command, function string) error {
	switch {
	case c.impl == "":
		return errors.New("--match needs a source, as in --match libm")
	case c.budget < 0:
		return errors.New("--budget cannot be negative")
	}
	_, plan, err := c.plan(cmd, function)
	if err != nil {
		return err
	}
	if sameFile(session.FillIn(session.TraitsOf(plan.Candidate).File, plan.Suite.Name()), c.output) {
		return fmt.Errorf("-o would replace %s, which --match reads; name another file", c.output)
	}
	options := match.Options{Budget: c.budget}
	if options.Degrees, err = fit.ParseDegrees(c.degrees); err != nil {
		return err
	}
	if options.Forms, err = c.formsToMatch(); err != nil {
		return err
	}
	if options.Using, err = c.modelsToUse(plan.Suite.Name()); err != nil {
		return err
	}
	if !cmd.Flags().Changed("mode") {
		plan.Modes = nil
	}
	var wipe func()
	plan.Progress, wipe = showProgress(cmd, plan.Suite.Name())
	const every = 3 * time.Second
	began, shown := time.Now(), time.Now()
	options.Decided = func(line string) {
		wipe()
		shown = time.Now()
		fmt.Fprintln(cmd.ErrOrStderr(), line)
	}
	options.Progress = func(line string) {
		if time.Since(shown) >= every {
			options.Decided(fmt.Sprintf("%v: %s", time.Since(began).Round(time.Second), line))
		}
	}
	report, err := match.Recover(cmd.Context(), plan, options)
	if wipe(); err != nil {
		return err
	}
	if err := c.finish(cmd, report, report.Model); err != nil {
		return err
	}
	return verdictError(report.Complete, report.Mismatches)
}

// modelsToUse loads the models that --using names.
func (c *fitCommand) modelsToUse(function string) (models []*model.Model, err error) {
	if len(c.using) > 0 && (c.form != "" || c.centre != 0 || len(c.degrees) > 0) {
		return nil, errors.New("--using does not go with --form, --centre or --degree, which ask for a polynomial or a ratio")
	}
	for _, name := range c.using {
		path := strings.TrimPrefix(name, "model:")
		if sameFile(path, c.output) {
			return nil, fmt.Errorf("-o would replace %s, which --using reads; name another file", c.output)
		}
		m, err := model.Load(path)
		if err != nil {
			return nil, err
		}
		switch calls := compose.Calls(function); {
		case len(calls) == 0:
			return nil, fmt.Errorf("--using is of no use here, since no way is known to build %s from another function", function)
		case !slices.Contains(calls, m.Function):
			return nil, fmt.Errorf("%s is a model of %s, and %s is built only from %s", path, m.Function, function, words.List(calls))
		case slices.ContainsFunc(models, func(other *model.Model) bool { return other.Function == m.Function }):
			return nil, fmt.Errorf("--using names two models of %s", m.Function)
		}
		models = append(models, m)
	}
	return models, nil
}

// formsToMatch returns nil if the flags leave the choice open.
func (c *fitCommand) formsToMatch() ([]fit.Form, error) {
	if c.form == "" && c.centre == 0 {
		return nil, nil
	}
	forms := fit.Forms()
	if c.form != "" {
		form, err := fit.ParseForm(c.form)
		if err != nil {
			return nil, err
		}
		forms = []fit.Form{form}
	}
	for i := range forms {
		forms[i].Centre = float64(c.centre)
	}
	return forms, nil
}

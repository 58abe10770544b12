package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"everyfloat.example/everyfloat/internal/nightly"
	"everyfloat.example/everyfloat/internal/nightly/checkpoint"
	"everyfloat.example/everyfloat/internal/recording/efr"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/refdata/shipped"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// mostSamplesInFull is the largest sample whose baseline is full by default. Sampled outputs do not compress.
const mostSamplesInFull = 1 << 24

// entryFlags returns the flags of sweep that an entry of a plan may set.
func entryFlags() (names []string) {
	newSweep().Flags().VisitAll(func(f *pflag.Flag) {
		if !slices.Contains([]string{"shard", "for", "checkpoint", "format"}, f.Name) {
			names = append(names, f.Name)
		}
	})
	return names
}

// lineError is an error whose line in the plan is known.
type lineError struct {
	error
	line int
}

// checksOf returns a check for each function of an entry, and notes in the file what is wrong with it.
func checksOf(ctx context.Context, file *nightly.File, e nightly.Entry) (checks []nightly.Check) {
	functions, all := e.Functions, len(e.Functions) == 1 && e.Functions[0].Text == "all"
	if all {
		functions = nil
		for _, s := range suites.All() {
			functions = append(functions, nightly.Word{Text: s.Name(), Line: e.Functions[0].Line})
		}
	}
	var skipped func()
	for _, function := range functions {
		c, err := checkOf(ctx, e, function.Text)
		refuse := func() { file.Refuse(blame(ctx, e, function, err), err) }
		switch c.Optional = all; {
		case all && errors.Is(err, errNotApplicable):
			skipped = refuse
		case err != nil:
			if refuse(); all {
				return nil
			}
		case slices.ContainsFunc(checks, func(other nightly.Check) bool { return other.Plan.Suite.Name() == c.Plan.Suite.Name() }):
			file.Refuse(function.Line, fmt.Errorf("%s is listed twice", c.Plan.Suite.Name()))
		default:
			checks = append(checks, c)
		}
	}
	if len(checks) == 0 && skipped != nil {
		skipped()
	}
	return checks
}

// checkOf hands an entry's keys to the sweep command, so that the two cannot come to differ.
func checkOf(ctx context.Context, e nightly.Entry, function string) (c nightly.Check, err error) {
	var sweep sweepCommand
	cmd := sweep.command()
	cmd.SetContext(ctx)
	cName := function
	if suite, err := suites.Lookup(function); err == nil && !slices.ContainsFunc(e.Flags, func(s nightly.Setting) bool { return s.Key == "own" }) {
		cName = suite.Name()
	}
	for _, s := range e.Flags {
		if err := setFlag(cmd.Flags(), s, cName); err != nil {
			return c, lineError{err, s.Line}
		}
	}
	c = nightly.Check{Name: e.Name, Gate: e.Gate, Inputs: append([]string{sweep.mode}, sweep.ranges...)}
	if c.Plan, err = sweep.sweepPlan(cmd, function, sweep.impl); err != nil {
		return c, err
	}
	c.Plan.Symmetry, c.Command = false, commandLine(cmd, c.Plan.Suite.Name(), sweep.impl)
	if err := errors.Join(c.Plan.Check(), checkShipped(c.Plan.Candidate), checkShipped(c.Plan.Reference)); err != nil {
		return c, err
	}
	c.Keep, err = keepOf(e, c)
	return c, err
}

func setFlag(flags *pflag.FlagSet, s nightly.Setting, function string) error {
	flag := flags.Lookup(s.Key)
	var values []string
	for _, word := range s.Values {
		values = append(values, strings.ReplaceAll(word.Text, "{function}", function))
	}
	switch _, repeatable := flag.Value.(pflag.SliceValue); {
	case s.Key == "mode":
		values = []string{strings.Join(values, ",")}
	case len(values) > 1 && !repeatable:
		return fmt.Errorf("%s takes one value, not a list", s.Key)
	case flag.NoOptDefVal != "" && slices.Equal(values, []string{"true"}):
		values[0] = flag.NoOptDefVal
	}
	for _, value := range values {
		if err := flags.Set(s.Key, value); err != nil {
			return err
		}
	}
	return nil
}

// checkShipped refuses a misspelt name, which a source would report only when it is opened.
func checkShipped(s source.Source) error {
	if name, ok := strings.CutPrefix(fmt.Sprint(s), "shipped:"); ok {
		if _, err := shipped.Open(name, ""); !errors.Is(err, session.ErrLacks) {
			return err
		}
	}
	return nil
}

func keepOf(e nightly.Entry, c nightly.Check) (checkpoint.Keep, error) {
	if e.Baseline.Text == "none" {
		return checkpoint.KeepNothing, nil
	}
	suite := c.Plan.Suite
	inputs := suite.Inputs(cmp.Or(c.Plan.Depth, suites.Full))
	if c.Plan.Ranges != nil {
		inputs = inputs.Intersect(c.Plan.Ranges)
	}
	if err := efr.Fits(inputs.Count()); err != nil {
		return "", lineError{fmt.Errorf(`%s needs baseline = "none": %w`, suite.Name(), err), e.Line}
	}
	largeSample := suite.Spec().Mapping == "stream" && inputs.Count() > mostSamplesInFull
	if e.Baseline.Text == "digests" || e.Baseline.Text == "" && largeSample {
		return checkpoint.KeepDigests, nil
	}
	return checkpoint.KeepOutputs, nil
}

// blame returns the line of the key without which an error goes away, or failing that turns into another. If there is
// none, the function is at fault.
func blame(ctx context.Context, e nightly.Entry, function nightly.Word, cause error) int {
	if known, ok := errors.AsType[lineError](cause); ok {
		return known.line
	}
	line := 0
	for i, s := range slices.Backward(e.Flags) {
		trial := e
		if trial.Flags = slices.Delete(slices.Clone(e.Flags), i, i+1); s.Key == "impl" {
			trial.Flags = append(trial.Flags, nightly.Setting{Key: "impl", Values: []nightly.Word{{Text: "go"}}})
		}
		switch _, err := checkOf(ctx, trial, function.Text); {
		case err == nil:
			return s.Line
		case err.Error() != cause.Error() && line == 0:
			line = s.Line
		}
	}
	return cmp.Or(line, function.Line)
}

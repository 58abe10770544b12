package everyfloat

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/profile"
	"everyfloat.example/everyfloat/internal/request"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// config is the test of one function.
type config struct {
	name    string // the function's, or its key in a table
	suite   *suites.Suite
	request request.Request // what the options fill
	plan    runner.Plan

	path            string // of a recording
	golden, noWorse bool
	update          bool
	base            source.Source // the recording to be no worse than, if it is there

	// An option that a table shares may name a range that this function lacks. Those are kept with their errors.
	sharing bool
	lacked  map[string]error

	news
}

func configure(ctx context.Context, suite *suites.Suite, candidate any, shared, own []Option) (c *config, err error) {
	if suite == nil {
		return nil, errors.New("the suite is nil")
	}
	c = &config{name: suite.Name(), suite: suite, lacked: map[string]error{}}
	c.request = request.Request{Candidates: []source.Source{asSource(candidate)}, Modes: []ranges.Mode{ranges.Nearest}}
	if c.request.Depth, err = chosenDepth(); err != nil {
		return nil, err
	}
	// A search's size is its depth, and one small float is run whole at any.
	if engine.IsSearch(suite) || session.IsSmall(suite.Spec().Args[0]) && suite.Size() <= 1<<16 {
		c.request.Depth = suites.Full
	}
	c.sharing = true
	if err := c.apply(shared); err != nil {
		return nil, err
	}
	table := c.request // a row's ranges and limits replace its table's
	c.sharing, c.request.Ranges, c.request.Limits, c.request.Profile = false, nil, request.Limits{}, nil
	if err := c.apply(own); err != nil {
		return nil, err
	}
	if c.request.Ranges == nil {
		if c.request.Ranges, err = rangesOfTable(table.Ranges, suite); err != nil {
			return nil, err
		}
	}
	if c.request.Limits == (request.Limits{}) && c.request.Profile == nil {
		c.request.Limits, c.request.Profile = table.Limits, table.Profile
	}
	switch {
	case c.request.MaxULP != nil && c.request.Profile != nil:
		return nil, errors.New("the options MaxULP and Profile each set the limits; give one")
	case c.request.Limits != request.Limits{} && c.request.Profile != nil:
		return nil, errors.New("the option Profile sets the limits, so it cannot go with MaxAbs or MaxRel")
	case c.golden && c.request.Reference != nil:
		return nil, errors.New("the options Golden and Against each name a reference; give one")
	case c.golden && c.request.Profile != nil:
		return nil, errors.New("the options Golden and Profile each name a reference; give one")
	case c.golden && c.noWorse:
		return nil, errors.New("the option Golden lets no bit change, and NoWorseThan lets some; give one")
	}
	if c.plan, err = c.request.Plan(ctx, suite); err != nil {
		return nil, err
	}
	all := ranges.Span(0, suite.Size())
	if c.plan.Ranges == nil {
		c.plan.Ranges = all
	}
	switch outside := c.plan.Ranges.Minus(all); {
	case len(outside) > 0:
		return nil, fmt.Errorf("%s has no inputs %s", suite.Name(), outside)
	case len(engine.Inputs(c.plan)) == 0:
		// Ranges that slip between the inputs of a sample are small enough to run whole.
		c.plan.Depth = suites.Full
	}
	return c, nil
}

func (c *config) apply(options []Option) error {
	for _, option := range options {
		if err := option(c); err != nil {
			return err
		}
	}
	return nil
}

// rangesOfTable rewrites a table's [Ranges] for one of its functions, which must have them all.
func rangesOfTable(texts []string, suite *suites.Suite) (own []string, err error) {
	for _, text := range texts {
		set, err := profile.ParseSharedRange(text, suite)
		switch {
		case err != nil:
			return nil, err
		case strings.Contains(text, ":"):
			own = append(own, set.Texts()...)
		default:
			own = append(own, text) // the request notes how it read the numbers
		}
	}
	return own, nil
}

// parseRanges returns the inputs that [Exclude] or [Known] names.
func (c *config) parseRanges(texts []string) (all ranges.Set, err error) {
	parse := profile.ParseRange
	if c.sharing {
		parse = profile.ParseSharedRange
	}
	for _, text := range texts {
		switch set, err := parse(text, c.suite); {
		case err == nil:
			all = all.Union(set)
		case c.sharing && errors.Is(err, profile.ErrNotCovered):
			c.lacked[text] = err
		default:
			return nil, err
		}
	}
	return all, nil
}

// unknownRange returns the error of a range that none of the functions has.
func unknownRange(configs ...*config) error {
	for _, text := range slices.Sorted(maps.Keys(configs[0].lacked)) {
		if !slices.ContainsFunc(configs, func(c *config) bool { return c.lacked[text] == nil }) {
			return configs[0].lacked[text]
		}
	}
	return nil
}

func asSource(f any) source.Source {
	if s, ok := f.(source.Source); ok {
		return s
	}
	return source.Func(f)
}

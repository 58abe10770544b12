package everyfloat

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/request"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// Option changes what [Test] does.
type Option func(*config) error

type config struct {
	request request.Request // what the options fill
	plan    runner.Plan
	golden  string
	update  bool
	notes   []string
}

func configure(ctx context.Context, suite *suites.Suite, candidate any, options []Option) (c *config, err error) {
	if suite == nil {
		return nil, errors.New("the suite is nil")
	}
	c = &config{request: request.Request{Candidates: []source.Source{asSource(candidate)}, Modes: []ranges.Mode{ranges.Nearest}}}
	if c.request.Depth, err = chosenDepth(); err != nil {
		return nil, err
	}
	for _, option := range options {
		if err := option(c); err != nil {
			return nil, err
		}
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
	if c.golden != "" && c.plan.Reference != nil {
		return nil, errors.New("the options Golden and Against each name a reference; give one")
	}
	return c, nil
}

func setting(set func(*config)) Option {
	return func(c *config) error {
		set(c)
		return nil
	}
}

// Modes runs the candidate in these rounding modes, in place of nearest alone.
func Modes(modes ...ranges.Mode) Option {
	return func(c *config) error {
		if c.request.Modes = slices.Compact(slices.Sorted(slices.Values(modes))); len(modes) == 0 {
			return errors.New("the option Modes needs at least one mode")
		}
		return nil
	}
}

// AllModes runs the candidate in all four rounding modes.
func AllModes() Option { return Modes(ranges.AllModes()...) }

// Ranges runs only some inputs. Each is a range's name ("core"), hex bits with the upper end left out
// ("38800000:3f800000"), or values ("0.5..1").
func Ranges(inputs ...string) Option {
	return func(c *config) error {
		if len(inputs) == 0 {
			return errors.New("the option Ranges needs at least one range")
		}
		c.request.Ranges = append(c.request.Ranges, inputs...)
		return nil
	}
}

// MaxULP lets a result pass if its error is at most limit: in ULP from the true value, or in float32 steps from any
// other reference.
func MaxULP(limit float64) Option {
	return setting(func(c *config) { c.request.MaxULP = &limit })
}

// AnyNaN lets any NaN stand for any other, which is the default against the correctly rounded result.
func AnyNaN() Option { return setting(func(c *config) { c.request.NaN = results.AnyNaN }) }

// NaNBits compares NaNs bit for bit, which is the default against any other reference.
func NaNBits() Option { return setting(func(c *config) { c.request.NaN = results.NaNBits }) }

// Monotonic also checks that results keep the function's order, between each input and the one run before it.
func Monotonic() Option { return setting(func(c *config) { c.request.Monotonic = true }) }

// AllLanes runs every input of vector code beside unlike values, in place of a share of them.
func AllLanes() Option { return setting(func(c *config) { c.request.AllLanes = true }) }

// Environment runs the candidate with flush-to-zero, denormals-are-zero or another x87 precision.
func Environment(e results.Environment) Option {
	return setting(func(c *config) { c.request.Environment = e })
}

// Against compares the candidate with another Go function or a source, in place of the correctly rounded result.
func Against(reference any) Option {
	return setting(func(c *config) { c.request.Reference = asSource(reference) })
}

// Golden compares the candidate with the recording at path, which must exist. With update it first records the
// candidate there, at the depth being run; it refuses to replace a recording that holds more.
func Golden(path string, update bool) Option {
	return func(c *config) error {
		if c.golden, c.update = path, update; path == "" {
			return errors.New("the option Golden needs a path")
		}
		return nil
	}
}

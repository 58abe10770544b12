package cli

import (
	"context"
	"fmt"
	"math"

	"everyfloat.example/everyfloat/drift"
	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/request/sources"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// conversion is a source of f64_to_f32 that is asked for one input at a time, since each depends on the one before.
type conversion struct {
	drift.Arithmetic
	close func()
}

// openConversion opens a source. If it fails later, its conversion calls fail and gives NaN.
func openConversion(ctx context.Context, name string, mode ranges.Mode, fail func(error)) (conversion, error) {
	from, err := sources.Parse(name)
	if err != nil {
		return conversion{}, err
	}
	c := conversion{Arithmetic: drift.Arithmetic{Name: fmt.Sprintf("%s in %s", from, mode)}, close: func() {}}
	// Two need no session, which would cost ten times as much as the step.
	switch {
	case from.String() == source.Truncation().String():
		c.Arithmetic = drift.Truncation()
		return c, nil
	case from.String() == source.Exact().String() && mode == ranges.Nearest:
		c.Name = mode.String()
		return c, nil
	}
	modes := []ranges.Mode{mode}
	listed, err := tryConversion(ctx, from, modes)
	if err != nil {
		return c, err
	}
	opened, err := from.Open(ctx, &session.Request{Suite: listed, Ranges: ranges.Span(0, listed.Size()), Modes: modes})
	if err != nil {
		return c, err
	}
	c.close = func() { _ = opened.Close() } // all that it gave has been used
	if info := opened.Info(); !info.Live && !info.Exact {
		c.close()
		return c, fmt.Errorf("%s holds stored outputs, and drift needs code that can convert any value", from)
	}
	b, out := &block.Block{N: 1, Args: make([]block.Args, 1)}, block.NewOutputs()
	c.Narrow = func(x float64) float32 {
		b.Args[0][0] = math.Float64bits(x)
		out.Reset(1)
		if err := opened.Fill(b, modes, out); err != nil {
			fail(fmt.Errorf("%s, converting %016x: %w", from, b.Args[0][0], err))
			return float32(math.NaN())
		}
		return math.Float32frombits(out.Bits[mode][0])
	}
	return c, nil
}

// tryConversion runs a few inputs through the runner, which reports a missing mode, a crash or a hang as a sweep would.
// It returns their suite.
func tryConversion(ctx context.Context, from source.Source, modes []ranges.Mode) (*suites.Suite, error) {
	listed, err := suites.FromFloat64.List("0", "0.1", "-3065.01")
	if err != nil {
		return nil, err
	}
	supervisor, err := ownCommand("supervised")
	if err != nil {
		return nil, err
	}
	_, _, err = runner.Outputs(ctx, runner.Plan{Suite: listed, Candidate: from, Modes: modes, Jobs: 1, Supervisor: supervisor})
	return listed, err
}

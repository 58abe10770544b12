// Package platform runs the platform of package drift with sources of f64_to_f32 as its conversions.
package platform

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"everyfloat.example/everyfloat/drift"
	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// batch is the steps in a task. Package drift takes as many at a time, so no conversion runs that it would not have.
const batch = 4096

// Side is a source in a rounding mode.
type Side struct {
	Source source.Source
	Mode   ranges.Mode
}

// Request is what to run.
type Request struct {
	Plan                 drift.Plan // all but the recurrence and the arithmetics
	Amplitude            float64
	Candidate, Reference Side
	Timeout              time.Duration
	Supervisor           []string
}

// Run is [drift.Run]. A source that fails ends it early too.
func Run(ctx context.Context, r Request) (_ *drift.Result, err error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	plan := r.Plan
	if plan.Recurrence, err = drift.Platform(r.Amplitude, plan.Period); err != nil {
		return nil, err
	}
	for i, arithmetic := range []*drift.Arithmetic{&plan.Candidate, &plan.Reference} {
		side := []Side{r.Candidate, r.Reference}[i]
		// Two need no worker, which would cost ten times as much as the step.
		switch traits := session.TraitsOf(side.Source); {
		case traits.Narrow != nil:
			*arithmetic = drift.Arithmetic{Name: side.Source.String(), Narrow: traits.Narrow}
		case traits.Oracle && side.Mode == ranges.Nearest:
			*arithmetic = drift.Arithmetic{}
		default:
			c, err := open(ctx, r, side, fail)
			if err != nil {
				return nil, err
			}
			defer c.pool.Close()
			*arithmetic = drift.Arithmetic{Name: fmt.Sprintf("%s in %s", side.Source, side.Mode), Narrow: c.narrow}
		}
	}
	return drift.Run(ctx, plan)
}

func init() { engine.Register(new(steps)) }

// steps is the job that runs the recurrence beside its source, since each conversion depends on the one before. A task's
// inputs are the numbers of its steps, and its state is the height before them.
type steps struct {
	Amplitude float64
	Period    uint64

	recurrence drift.Recurrence
}

func (s *steps) Do(t engine.Task, sides *engine.Sides) (heights []uint32, err error) {
	if s.recurrence == nil {
		if s.recurrence, err = drift.Platform(s.Amplitude, s.Period); err != nil {
			return nil, err
		}
	}
	b, out := &block.Block{N: 1, Args: make([]block.Args, 1)}, sides.Candidate.Out
	step := s.recurrence(func(x float64) float32 {
		b.Args[0][0] = math.Float64bits(x)
		err = sides.Candidate.Fill(b, t.Modes, out)
		return math.Float32frombits(out.Bits[t.Modes[0]][0])
	})
	y := uint32(t.State)
	for n := t.Inputs[0].Lo; n < t.Inputs[0].Hi && err == nil && number.Float32.IsFinite(y); n++ {
		y = math.Float32bits(step(math.Float32frombits(y), n))
		heights = append(heights, y)
	}
	return heights, err
}

// conversion gives package drift, a step at a time, the heights that a worker has reached.
type conversion struct {
	Side
	pool *engine.Pool
	take func(engine.Task) ([]uint32, error)
	fail func(error)

	y           uint32
	done, total uint64 // steps
	heights     []uint32
	// fault is that of a batch, which is being taken again step by step to find its input.
	fault *results.Fault
}

func open(ctx context.Context, r Request, side Side, fail func(error)) (*conversion, error) {
	// The arguments come from the job, so any list of them will do.
	listed, err := suites.FromFloat64.List("0")
	if err != nil {
		return nil, err
	}
	pool, err := engine.Start(ctx, engine.Plan{
		Suite: listed, Candidate: side.Source, Modes: []ranges.Mode{side.Mode}, Patience: r.Timeout, Supervisor: r.Supervisor,
	}, engine.Options{})
	if err != nil {
		return nil, err
	}
	if !pool.Candidate.Live && !pool.Candidate.Exact {
		pool.Close()
		return nil, fmt.Errorf("%s holds stored outputs, and drift needs code that can convert any value", side.Source)
	}
	return &conversion{
		Side: side, pool: pool, take: engine.OnDemand(ctx, pool, &steps{Amplitude: r.Amplitude, Period: r.Plan.Period}), fail: fail,
		y: math.Float32bits(r.Plan.Start), total: r.Plan.Cycles * r.Plan.Period,
	}, nil
}

// narrow gives NaN once the source has failed.
func (c *conversion) narrow(x float64) float32 {
	if len(c.heights) == 0 {
		if err := c.refill(x); err != nil {
			c.fail(err)
			return float32(math.NaN())
		}
	}
	c.y, c.heights, c.done = c.heights[0], c.heights[1:], c.done+1
	return math.Float32frombits(c.y)
}

// refill takes the steps from the one that converts x.
func (c *conversion) refill(x float64) (err error) {
	batchEnd := min(c.done/batch*batch+batch, c.total)
	end := batchEnd
	if c.fault != nil {
		end = c.done + 1
	}
	c.heights, err = c.take(engine.Task{Inputs: ranges.Span(c.done, end), Modes: c.pool.Plan.Modes, State: uint64(c.y)})
	input := suites.Float64.Hex(math.Float64bits(x))
	switch fault, faulted := errors.AsType[*results.Fault](err); {
	case faulted && fault.Source != "":
		return fault
	case faulted && end == c.done+1:
		fault.Source, fault.Input, fault.Mode = c.Source.String(), input, c.Mode.String()
		return fault
	case faulted:
		c.fault = fault
		return c.refill(x)
	case err != nil:
		return fmt.Errorf("%s, in the steps from that which converts %s: %w", c.Source, input, err)
	case c.fault != nil && end == batchEnd:
		c.fault.Source = c.Source.String()
		return fmt.Errorf("%w; that was before step %d, and it did not happen again", c.fault, end+1)
	}
	return nil
}

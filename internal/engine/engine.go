package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"time"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/nightly/moved"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// Outcome is what a task gives. Which field is set depends on the operation.
type Outcome struct {
	Tallies [][]results.Mode // for each candidate
	Chunk   chunk.Chunk
	Raw     []byte
	Outputs *block.Outputs
	Moved   []moved.Tally
}

// A worker does tasks, one at a time: an engine in this process, or a child that has one.
type worker interface {
	do(Task) (Outcome, error)
	Close() error
}

// yieldEvery is under the 10 ms after which Go's monitor thread preempts a goroutine. If it finds one in C, it then wakes
// every 20 µs for a while, which costs several percent on a virtual machine.
const yieldEvery = 6 * time.Millisecond

// engine holds one job's sessions and buffers.
type engine struct {
	setup
	ctx       context.Context
	operation Operation
	suite     *suites.Suite
	sessions  []session.Session
	pulse     *atomic.Uint64 // counts blocks, to show that no source hangs
	yielded   time.Time

	args []block.Args
	out  [2]*block.Outputs

	panel   panel
	encoder *chunk.Encoder
	whole   [4][]uint32 // a task's outputs in each mode
	visitor Visitor
	keeper  keeper
}

func openEngine(ctx context.Context, o order, suite *suites.Suite, sources []source.Source, pulse *atomic.Uint64) (*engine, error) {
	e := &engine{
		ctx: ctx, operation: o.Operation, suite: suite, pulse: pulse, keeper: keeper{operation: o.Keep},
		args: make([]block.Args, block.Size), out: [2]*block.Outputs{block.NewOutputs(), block.NewOutputs()},
	}
	var infos []session.Info
	for side, from := range sources {
		s, err := from.Open(ctx, &session.Request{
			Suite: suite, Ranges: o.Plan.Ranges, Modes: o.Plan.Modes, Environment: o.Plan.Environment,
			Flags: o.Plan.Policy.Flags && side != 1,
		})
		if err != nil {
			return nil, errors.Join(err, e.Close())
		}
		e.sessions, infos = append(e.sessions, s), append(infos, s.Info())
		pulse.Add(1)
	}
	var err error
	if e.setup, err = settle(o, suite, infos); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

func (e *engine) Close() (err error) {
	for _, s := range e.sessions {
		err = errors.Join(err, s.Close())
	}
	return err
}

func (e *engine) do(t Task) (Outcome, error) {
	switch {
	case t.Probe:
		return Outcome{}, e.probe(t)
	case e.operation == Compare && e.digests() != nil:
		return e.keeping(t, e.compareDigests)
	case e.operation == Compare:
		if e.panel == nil {
			e.panel = newPanel(e)
		}
		return e.keeping(t, e.panel.compare)
	case e.operation == contrast:
		if e.panel == nil {
			e.panel = panel{newComparer(e)}
		}
		return e.panel.contrast(t)
	case e.operation == Record:
		return e.encode(t)
	case e.operation == Digest:
		return e.hash(t)
	case e.operation == Dump:
		return e.raw(t)
	case e.operation == observe:
		return e.observe(t)
	case e.operation == visit:
		return Outcome{}, e.visit(t)
	}
	return Outcome{}, fmt.Errorf("unknown operation %d", e.operation)
}

// fill asks one side for the outputs of a prepared block.
func (e *engine) fill(side int, b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
	if err := e.ctx.Err(); err != nil {
		return err
	}
	out.Reset(b.N)
	err := e.sessions[side].Fill(b, modes, out)
	if e.pulse.Add(1); time.Since(e.yielded) > yieldEvery {
		runtime.Gosched()
		e.yielded = time.Now()
	}
	return err
}

// eachBlock fills one side for each block of a task in turn.
func (e *engine) eachBlock(side int, t Task, use func(*block.Block, *block.Outputs) error) error {
	for b := range block.Cut(t.Inputs) {
		sealed.Of(e.suite).Prepare(b, e.args)
		if err := e.fill(side, b, t.Modes, e.out[side]); err != nil {
			return err
		}
		if err := use(b, e.out[side]); err != nil {
			return err
		}
	}
	return nil
}

func (e *engine) probe(t Task) error {
	return e.eachBlock(t.Side, t, func(*block.Block, *block.Outputs) error { return nil })
}

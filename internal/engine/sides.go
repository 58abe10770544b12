package engine

import (
	"context"
	"errors"
	"iter"
	"runtime"
	"sync/atomic"
	"time"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// yieldEvery is under the 10 ms after which Go's monitor thread preempts a goroutine. If it finds one in C, it then wakes
// every 20 µs for a while, which costs several percent on a virtual machine.
const yieldEvery = 6 * time.Millisecond

// Sources are listed in this order. Further ones follow, and only a plan with a reference has any.
const candidateSide, referenceSide = 0, 1

// opening is what a worker opens its sources for.
type opening struct {
	Plan                results.Plan // as it was asked for
	Sources             []string
	ReferenceInAllModes bool
}

// modesOf returns the modes in which a side runs, given the candidate's.
func (o opening) modesOf(side int, modes []ranges.Mode) []ranges.Mode {
	if side == referenceSide && o.ReferenceInAllModes {
		return ranges.AllModes()
	}
	return modes
}

// Sides is one worker's open sources.
type Sides struct {
	Suite     *suites.Suite
	Plan      results.Plan
	Candidate *Side
	Reference *Side // nil if the plan has none
	Others    []*Side

	all       []*Side
	ctx       context.Context
	args      []block.Args
	heartbeat *atomic.Uint64 // counts blocks, to show that no source hangs
	yielded   time.Time
}

// Side is an open source.
type Side struct {
	session.Info
	Session session.Session
	Out     *block.Outputs // a buffer for the job to fill

	sides *Sides
}

func openSides(ctx context.Context, o opening, suite *suites.Suite, sources []source.Source, heartbeat *atomic.Uint64, disposable bool) (*Sides, []session.Info, error) {
	s := &Sides{Suite: suite, ctx: ctx, args: make([]block.Args, block.Size), heartbeat: heartbeat}
	var infos []session.Info
	for at, from := range sources {
		opened, err := from.Open(ctx, &session.Request{
			Suite: suite, Ranges: o.Plan.Ranges, Modes: o.modesOf(at, o.Plan.Modes), Environment: o.Plan.Environment,
			Flags: o.Plan.Policy.Flags && at != referenceSide, Disposable: disposable, Beat: s.Beat,
			TakesUndecided: len(sources) > referenceSide && (at == referenceSide || session.TraitsOf(sources[referenceSide]).Oracle),
		})
		if err != nil {
			return nil, nil, errors.Join(err, s.close())
		}
		s.all, infos = append(s.all, &Side{opened.Info(), opened, block.NewOutputs(), s}), append(infos, opened.Info())
		s.Beat()
	}
	if s.Candidate = s.all[candidateSide]; len(s.all) > referenceSide {
		s.Reference, s.Others = s.all[referenceSide], s.all[referenceSide+1:]
	}
	return s, infos, nil
}

func (s *Sides) close() (err error) {
	for _, side := range s.all {
		err = errors.Join(err, side.Session.Close())
	}
	return err
}

// Beat shows that the worker has not hung. Filling a block does so too.
func (s *Sides) Beat() { s.heartbeat.Add(1) }

// Prepare gives a block its arguments, which are valid until the next is prepared.
func (s *Sides) Prepare(b *block.Block) { sealed.Of(s.Suite).Prepare(b, s.args) }

// Blocks yields the prepared blocks that cover a set.
func (s *Sides) Blocks(inputs ranges.Set) iter.Seq[*block.Block] {
	return func(yield func(*block.Block) bool) {
		for b := range block.Cut(inputs) {
			if s.Prepare(b); !yield(b) {
				return
			}
		}
	}
}

// Visit fills the candidate's buffer and the reference's for each block of a task in turn, and shows them to see.
func (s *Sides) Visit(t Task, see func(b *block.Block, candidate, reference *block.Outputs)) error {
	for b := range s.Blocks(t.Inputs) {
		for _, side := range []*Side{s.Candidate, s.Reference} {
			if err := side.Fill(b, t.Modes, side.Out); err != nil {
				return err
			}
		}
		see(b, s.Candidate.Out, s.Reference.Out)
	}
	return nil
}

// Fill asks the source for the outputs of a prepared block.
func (side *Side) Fill(b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
	s := side.sides
	if err := s.ctx.Err(); err != nil {
		return err
	}
	out.Reset(b.N)
	err := side.Session.Fill(b, modes, out)
	s.Beat()
	if time.Since(s.yielded) > yieldEvery {
		runtime.Gosched()
		s.yielded = time.Now()
	}
	return err
}

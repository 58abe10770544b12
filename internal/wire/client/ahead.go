package client

import (
	"runtime"
	"sort"
	"time"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/wire"
	"everyfloat.example/everyfloat/ranges"
)

// briskly is the round trip under which requests grow. It is far below any timeout, so a slow function never comes to
// look hung for being asked more at once.
const briskly = 100 * time.Millisecond

// ahead asks for several blocks at once while they are wanted in order, since a round trip through a pipe costs as much
// as a block of a fast function.
type ahead struct {
	// planned is the planned inputs, cut at least where tasks end. Those also end on a coarser grid than requests, so none
	// leaves its task, and a fault is met in the task that holds its input.
	planned []ranges.Interval
	reach   int
	streams [3]stream // for positive and negative runs, which a check of symmetry takes in turn, and for lists
}

// A stream holds answers that have not been given out yet. Each is given once, so asking again really runs it again.
type stream struct {
	wire.Answer
	own     []byte // holds the payload, unless shared memory does
	used    int
	next    uint64 // the input after the last one given out
	flowing bool   // the last block was a whole run, or lacked only a tie
}

func newAhead(request *session.Request, lanes int) ahead {
	a, edges := ahead{reach: block.Size}, session.TaskEdges(request.Suite)
	if lanes > 1 { // a block must meet the same lanes when it is run again alone
		edges = block.Edges(request.Suite.Ranges())
	}
	for piece := range block.Split(request.Ranges, edges, 1<<63) {
		a.planned = append(a.planned, piece...)
	}
	return a
}

// extend returns how many inputs to ask for, given that b is wanted now.
func (a *ahead) extend(b *block.Block, most uint64) int {
	i := sort.Search(len(a.planned), func(i int) bool { return a.planned[i].Hi > b.First })
	if i == len(a.planned) || a.planned[i].Lo > b.First {
		return b.N
	}
	return max(b.N, int(min(uint64(a.reach), a.planned[i].Hi-b.First, most-b.First%most)))
}

func (w *worker) Fill(b *block.Block, list []ranges.Mode, out *block.Outputs) error {
	b = wire.AsSpan(b, w.spec)
	modes, s := wire.ModesOf(list), &w.streams[b.First>>31&1]
	switch {
	case b.Args == nil:
	case w.padding != nil && !b.Mixed && b.N < vectorBody:
		if err := w.fillPadded(b, modes, out); err != nil {
			return err
		}
		return w.checkWidth(list, out)
	case b.N == 1 && !b.Mixed && w.spec.IndexIsArgument() && b.Args[0][0] == s.next && s.used < s.Count && modes == s.Modes:
		b = &block.Block{First: s.next, N: 1} // a tie, whose answer came with the run around it
	default:
		s = &w.streams[2]
	}
	follows, whole := b.Args == nil && b.First == s.next && modes == s.Modes, b.Args == nil && b.N == block.Size
	if !follows || s.used+b.N > s.Count {
		asked, most := *b, modes.MaxCount(w.offer.Batch)
		if follows && whole && s.flowing {
			asked.N = w.extend(b, uint64(most))
		}
		began := time.Now()
		if err := w.fetch(&asked, modes, s); err != nil {
			*s = stream{}
			return err
		}
		if s.used = 0; time.Since(began) > briskly {
			w.reach = max(w.reach/2, block.Size)
		} else if asked.N == w.reach {
			w.reach = min(w.reach*2, most)
		}
	}
	s.Take(s.used, out)
	runtime.KeepAlive(w.shared)
	out.HasMoved = out.HasMoved && !b.Mixed // a worker takes it for any list, and shuffles it
	s.used, s.next, s.flowing = s.used+b.N, b.First+uint64(b.N), b.Args == nil && b.N >= block.Size-1
	return w.checkWidth(list, out)
}

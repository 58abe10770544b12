package plot

import (
	"context"
	"math"
	"sync"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/suites"
)

// A lane holds the results that have no row, so that every input is somewhere in the picture.
type lane int

const (
	noLane lane = iota
	above
	below
	bothNaN
	oneNaN
	rightInfinity // the true value is infinite or overflows, and the result is the correct one
	wrongInfinity
	laneCount
)

// column counts the inputs in each row and lane.
type column struct {
	Rows  []uint64
	Lanes [laneCount]uint64
}

// extreme is an error and the lowest input that has it.
type extreme struct {
	Error float64
	Index uint64
}

// bound returns how far the errors of the inputs before last may go without taking the record. A tie would take it from last.
func (e extreme) bound(last uint64, inward float32) float64 {
	if e.Index == last {
		return float64(math.Nextafter32(float32(e.Error), inward))
	}
	return e.Error
}

type extremes struct{ Lowest, Highest extreme }

func noExtremes() extremes {
	return extremes{extreme{Error: math.Inf(1)}, extreme{Error: math.Inf(-1)}}
}

func (x *extremes) any() bool { return x.Lowest.Error <= x.Highest.Error }

func (x *extremes) add(other extremes) {
	if e := other.Lowest; e.Error < x.Lowest.Error || e.Error == x.Lowest.Error && e.Index < x.Lowest.Index {
		x.Lowest = e
	}
	if e := other.Highest; e.Error > x.Highest.Error || e.Error == x.Highest.Error && e.Index < x.Highest.Index {
		x.Highest = e
	}
}

// panel is the histogram of one source in one mode.
type panel struct {
	title string
	mode  ranges.Mode

	mutex    sync.Mutex
	columns  []column
	extremes extremes
}

func (p *panel) inLane(l lane) (n uint64) {
	for i := range p.columns {
		n += p.columns[i].Lanes[l]
	}
	return n
}

// errorOf returns the error of a block's i'th result, or else the lane that it belongs in.
func (f *Figure) errorOf(got, want *block.Outputs, m ranges.Mode, i int) (float64, lane) {
	result, correct := got.Bits[m][i], want.Bits[m][i]
	if f.result != suites.Float32 {
		if f.result == suites.Uint32 {
			return float64(result) - float64(correct), noLane
		}
		return float64(int32(result)) - float64(int32(correct)), noLane
	}
	nearest := correct
	if f.inULP {
		nearest = want.Bits[ranges.Nearest][i]
	}
	switch finite := number.Float32.IsFinite(result) && number.Float32.IsFinite(nearest); {
	case finite && f.inULP:
		return number.Float32.Error(result, nearest, want.Residual[i]), noLane
	case finite:
		return float64(number.Float32.Position(result) - number.Float32.Position(correct)), noLane
	case number.Float32.IsNaN(result) && number.Float32.IsNaN(correct):
		return 0, bothNaN
	case number.Float32.IsNaN(result) || number.Float32.IsNaN(correct):
		return 0, oneNaN
	case result == correct:
		return 0, rightInfinity
	}
	return 0, wrongInfinity
}

// fill runs the plan's candidate, and returns a panel for each of its modes.
func (f *Figure) fill(ctx context.Context, plan runner.Plan) (panels []*panel, sides []results.Side, err error) {
	for _, m := range plan.Modes {
		p := &panel{mode: m, columns: make([]column, f.x.columns), extremes: noExtremes()}
		for i := range p.columns {
			p.columns[i].Rows = make([]uint64, f.y.rows)
		}
		panels = append(panels, p)
	}
	var all []*counter
	_, sides, err = engine.Visit(ctx, plan, func() engine.Visitor {
		var counters []*counter
		for _, p := range panels {
			counters = append(counters, f.newCounter(p))
		}
		all = append(all, counters...)
		return func(b *block.Block, _ []ranges.Mode, got, want *block.Outputs) error {
			var end int
			for first := 0; first < b.N; first = end {
				run := f.x.runOf(b.Index(first))
				if end = first + 1; b.Indexes == nil {
					end = int(min(uint64(b.N), run.Hi-b.First))
				}
				for _, c := range counters {
					if c.at != run.column {
						c.flush()
						c.at = run.column
					}
					c.count(b, got, want, first, end)
				}
			}
			return nil
		}
	})
	if err != nil {
		return nil, nil, err
	}
	for _, c := range all {
		c.flush()
	}
	return panels, sides, nil
}

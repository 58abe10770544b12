package plot

import (
	"context"
	"math"
	"sort"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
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

	columns  []column
	extremes extremes
	whole    uint64 // if it is set, a cell's share is of so many inputs, and not of its column's
}

func (p *panel) inLane(l lane) (n uint64) {
	for i := range p.columns {
		n += p.columns[i].Lanes[l]
	}
	return n
}

// gauge turns a result into an error and a column.
type gauge struct {
	InULP bool // errors are from the true value, and otherwise in steps from the reference's result
	Runs  []run

	format *number.Format
}

func (f *Figure) gauge() gauge { return gauge{InULP: f.inULP, Runs: f.x.runs} }

func (g *gauge) runOf(index uint64) run {
	return g.Runs[sort.Search(len(g.Runs), func(i int) bool { return g.Runs[i].Hi > index })]
}

// errorOf returns the error of a block's i'th result, or else the lane that it belongs in.
func (g *gauge) errorOf(got, want *block.Outputs, m ranges.Mode, i int) (float64, lane) {
	f, result, correct := g.format, got.Bits[m][i], want.Bits[m][i]
	nearest := correct
	if g.InULP {
		nearest = want.Bits[ranges.Nearest][i]
	}
	switch finite := f.IsFinite(result) && f.IsFinite(nearest); {
	case finite && g.InULP:
		return f.Error(result, nearest, want.Residual[i]), noLane
	case finite:
		return float64(f.Position(result) - f.Position(correct)), noLane
	case f.IsNaN(result) && f.IsNaN(correct):
		return 0, bothNaN
	case f.IsNaN(result) || f.IsNaN(correct):
		return 0, oneNaN
	case result == correct:
		return 0, rightInfinity
	}
	return 0, wrongInfinity
}

func init() { engine.Register(new(histogram)) }

// histogram is the job that counts errors. Its part has an entry for each mode.
type histogram struct {
	Gauge gauge
	Y     yAxis

	counters []*counter
}

// counts is what a task adds to a panel.
type counts struct {
	Columns  []placedColumn
	Extremes extremes
}

type placedColumn struct {
	At     int
	Column column
}

func (h *histogram) Do(t engine.Task, sides *engine.Sides) (part []counts, err error) {
	h.Gauge.format = number.Of(sides.Plan.Suite.Result)
	for _, m := range t.Modes[len(h.counters):] {
		h.counters = append(h.counters, newCounter(&h.Gauge, h.Y, m))
	}
	err = sides.Visit(t, func(b *block.Block, got, want *block.Outputs) {
		var end int
		for first := 0; first < b.N; first = end {
			run := h.Gauge.runOf(b.Index(first))
			if end = first + 1; b.Indexes == nil {
				end = int(min(uint64(b.N), run.Hi-b.First))
			}
			for _, c := range h.counters {
				c.moveTo(run.Column)
				c.count(b, got, want, first, end)
			}
		}
	})
	for _, c := range h.counters {
		c.moveTo(noColumn)
		part, c.finished = append(part, counts{c.finished, c.extremes}), nil
	}
	return part, err
}

func (p *panel) add(more counts) {
	for _, placed := range more.Columns {
		sum := &p.columns[placed.At]
		for row, n := range placed.Column.Rows {
			sum.Rows[row] += n
		}
		for l, n := range placed.Column.Lanes {
			sum.Lanes[l] += n
		}
	}
	p.extremes.add(more.Extremes)
}

// fill runs the plan's candidate, and returns a panel for each of its modes.
func (f *Figure) fill(ctx context.Context, plan runner.Plan) (panels []*panel, ran *engine.Pool, err error) {
	for _, m := range plan.Modes {
		p := &panel{mode: m, columns: make([]column, f.x.columns), extremes: noExtremes()}
		for i := range p.columns {
			p.columns[i].Rows = make([]uint64, f.y.Rows)
		}
		panels = append(panels, p)
	}
	ran, err = engine.Run(ctx, plan, &histogram{Gauge: f.gauge(), Y: f.y}, func(_ engine.Task, part []counts) error {
		for i, p := range panels {
			p.add(part[i])
		}
		return nil
	})
	return panels, ran, err
}

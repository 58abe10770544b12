package plot

import (
	"context"
	"errors"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

const (
	pilotColumns = 256
	pilotInputs  = 512 // in each column
	// A column's errors are outliers if they are this many times those of nine columns in ten.
	outlying = 8
)

// pilot runs a few inputs from each column, since the rows must be known before they are filled. It returns the modes
// that all sources have, and limits that hold the bulk of their errors.
func (f *Figure) pilot(ctx context.Context, r Request) (shared []ranges.Mode, limits Limits, err error) {
	var sample []ranges.Interval
	for _, run := range f.x.runs {
		n := min(pilotInputs, run.Count())
		lo := run.Lo + (run.Count()-n)/2
		sample = append(sample, ranges.Interval{Lo: lo, Hi: lo + n})
	}
	plan := r.Plan
	plan.Ranges, plan.Progress = ranges.NewSet(sample...), nil
	shared = ranges.AllModes()
	var reaches [][4][]Limits // by source, mode and column
	for _, plan.Candidate = range r.Sources {
		var reach [4][]Limits
		for m := range reach {
			reach[m] = make([]Limits, f.x.columns)
		}
		ran, err := engine.Run(ctx, plan, &reachJob{f.gauge()}, func(_ engine.Task, part [4]map[int]Limits) error {
			for m, columns := range part {
				for at, more := range columns {
					reach[m][at] = reach[m][at].holding(more)
				}
			}
			return nil
		})
		if err != nil {
			return nil, limits, err
		}
		shared = slices.DeleteFunc(shared, func(m ranges.Mode) bool { return !slices.Contains(ran.Plan.Modes, m) })
		reaches = append(reaches, reach)
	}
	if len(shared) == 0 {
		return nil, limits, errors.New("the sources share no mode; plot each by itself")
	}
	for _, reach := range reaches {
		for _, m := range shared {
			limits = limits.holding(bulk(reach[m]))
		}
	}
	if !f.inULP {
		return shared, limits.holding(Limits{-2, 2}), nil
	}
	return shared, limits.roomy(), nil
}

func init() { engine.Register(new(reachJob)) }

// reachJob finds how far the errors go from zero, by mode and column.
type reachJob struct{ Gauge gauge }

func (j *reachJob) Do(t engine.Task, sides *engine.Sides) ([4]map[int]Limits, error) {
	reach := [4]map[int]Limits{{}, {}, {}, {}}
	j.Gauge.format = number.Of(sides.Plan.Suite.Result)
	return reach, sides.Visit(t, func(b *block.Block, got, want *block.Outputs) {
		for i := range b.N {
			at := j.Gauge.runOf(b.Index(i)).Column
			for _, m := range t.Modes {
				if e, lane := j.Gauge.errorOf(got, want, m, i); lane == noLane {
					reach[m][at] = reach[m][at].holding(Limits{e, e})
				}
			}
		}
	})
}

func (l Limits) holding(other Limits) Limits { return Limits{min(l.Lo, other.Lo), max(l.Hi, other.Hi)} }

func (l Limits) size() float64 { return max(-l.Lo, l.Hi) }

// bulk returns the limits of all columns but the outliers.
func bulk(columns []Limits) (all Limits) {
	sizes := []float64{0}
	for _, c := range columns {
		if c.size() > 0 {
			sizes = append(sizes, c.size())
		}
	}
	slices.Sort(sizes)
	most := min(outlying*max(1, sizes[(len(sizes)-1)*9/10]), widestLimit)
	for _, c := range columns {
		if c.size() <= most {
			all = all.holding(c)
		}
	}
	return all
}

// roomy returns round limits, with room for the errors that a sample misses.
func (l Limits) roomy() Limits {
	l = l.holding(Limits{-0.5, 0.5})
	spare := (l.Hi - l.Lo) / 12
	step := math.Pow(10, math.Floor(math.Log10(l.Hi-l.Lo))-1)
	return Limits{math.Floor((l.Lo-spare)/step) * step, math.Ceil((l.Hi+spare)/step) * step}
}

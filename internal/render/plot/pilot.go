package plot

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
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
		var mutex sync.Mutex
		visitor := func(b *block.Block, modes []ranges.Mode, got, want *block.Outputs) error {
			mutex.Lock()
			defer mutex.Unlock()
			for i := range b.N {
				column := f.x.runOf(b.Index(i)).column
				for _, m := range modes {
					if e, lane := f.errorOf(got, want, m, i); lane == noLane {
						reach[m][column] = reach[m][column].holding(Limits{e, e})
					}
				}
			}
			return nil
		}
		modes, _, err := engine.Visit(ctx, plan, func() engine.Visitor { return visitor })
		if err != nil {
			return nil, limits, err
		}
		shared = slices.DeleteFunc(shared, func(m ranges.Mode) bool { return !slices.Contains(modes, m) })
		reaches = append(reaches, reach)
	}
	if len(shared) == 0 {
		return nil, limits, errors.New("the sources share no mode")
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

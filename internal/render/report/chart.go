package report

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// The chart's own units. page.html stretches it to fit.
const chartWidth, chartHeight = 1000, 60

// chart shows where a mode's mismatches lie, from the cells that a result keeps.
type chart struct {
	Bars    string // an SVG path
	Tallest string
	Ticks   []chartTick // evenly spaced, from end to end
}

type chartTick struct{ Index, Value string }

// Chart returns nil if there is nothing to draw.
func (c cell) Chart() *chart {
	spec := c.Result.Plan.Suite
	size, cells := merging.CellSize(spec.Size), map[uint64]results.Cell{}
	var tallest uint64
	for _, kind := range c.Tally.Kinds {
		for _, next := range kind.Cells {
			at := uint64(next.First) / size
			if sum, ok := cells[at]; ok {
				next = results.Cell{First: min(sum.First, next.First), Last: max(sum.Last, next.Last), Count: sum.Count + next.Count}
			}
			cells[at], tallest = next, max(tallest, next.Count)
		}
	}
	if tallest == 0 || len(c.Result.Plan.Ranges) == 0 {
		return nil
	}
	bounds := c.Result.Plan.Ranges.Bounds()
	place := func(index results.Index) float64 {
		return (float64(index) - float64(bounds.Lo)) / float64(bounds.Count()) * chartWidth
	}
	var bars strings.Builder
	for _, at := range slices.Sorted(maps.Keys(cells)) {
		const narrowest, lowest = 3, 8 // so that one mismatch shows
		bar := cells[at]
		left := min(place(bar.First), chartWidth-narrowest)
		height := lowest + (chartHeight-lowest)*math.Log1p(float64(bar.Count)-1)/math.Log1p(float64(tallest))
		fmt.Fprintf(&bars, "M%.1f %dv-%.1fh%.1fV%[2]dz", left, chartHeight, height, max(narrowest, place(bar.Last+1)-left-1))
	}
	drawn := &chart{Bars: bars.String(), Tallest: words.Count(tallest)}
	for _, index := range []uint64{bounds.Lo, bounds.Lo + bounds.Count()/2, bounds.Hi - 1} {
		tick := chartTick{Index: results.Index(index).String()}
		if spec.IndexIsArgument() && slices.Equal(spec.Args, []suites.Type{suites.Float32}) {
			tick.Value = suites.Float32.Decimal(index)
		}
		drawn.Ticks = append(drawn.Ticks, tick)
	}
	return drawn
}

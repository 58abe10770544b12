package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/results"
)

// The chart's own units. The style sheet stretches it to fit.
const chartWidth, chartHeight = 1000, 60

// chart shows where a mode's mismatches lie, from the cells that a result keeps.
type chart struct {
	Bars    string // an SVG path
	Tallest string
	Ticks   []chartTick // evenly spaced, from end to end
}

type chartTick struct{ Index, Value string }

// Chart returns nil if there is nothing to draw. A place in a stream of several arguments would tell a reader nothing.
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
	if tallest == 0 || len(c.Result.Plan.Ranges) == 0 || len(spec.Args) > 1 && !spec.IndexIsArgument() {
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
		if spec.IndexIsArgument() && len(spec.Args) == 1 {
			if format := number.Of(spec.Args[0]); format.IsFloat() {
				tick = chartTick{format.Hex(index), format.Decimal(index)}
			}
		}
		drawn.Ticks = append(drawn.Ticks, tick)
	}
	return drawn
}

// bar is a row of a bar chart.
type bar struct {
	Label   string
	Count   uint64
	Percent int
}

// scaled gives bars logarithmic lengths, so that one input shows beside billions.
func scaled(bars []bar) []bar {
	most := uint64(1)
	for _, b := range bars {
		most = max(most, b.Count)
	}
	for i, b := range bars {
		bars[i].Percent = int(math.Ceil(100 * (math.Log1p(float64(b.Count)) / math.Log1p(float64(most)))))
	}
	return bars
}

// Histogram is empty for a result that kept none.
func (c cell) Histogram() (bars []bar) {
	for _, bin := range c.Tally.Histogram {
		bars = append(bars, bar{Label: bin.String(), Count: bin.Count})
	}
	if len(bars) > 0 && c.Tally.NonFinite > 0 {
		bars = append(bars, bar{Label: "not finite", Count: c.Tally.NonFinite})
	}
	return scaled(bars)
}

// Regions locates the mismatches of all kinds by the values of their arguments, with the most first.
func (c cell) Regions() (bars []bar) {
	var all results.Mode
	for _, kind := range c.Tally.Kinds {
		if len(kind.Regions) == 0 {
			return nil // the other kinds would pass for the whole
		}
		all.Add(results.Mode{Kinds: []results.Finding{{Regions: kind.Regions}}}, c.Result.Plan.Suite.Size)
	}
	for _, region := range all.Finding("").Regions {
		bars = append(bars, bar{Label: region.String(), Count: region.Count})
	}
	slices.SortStableFunc(bars, func(a, b bar) int { return cmp.Compare(b.Count, a.Count) })
	return scaled(bars)
}

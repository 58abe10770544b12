// Package driftplot draws both sides of a recurrence over time, above the rate at which they drift apart.
package driftplot

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"everyfloat.example/everyfloat/drift"
)

// mostPoints is about two for each pixel.
const mostPoints = 1600

var (
	blue, orange = color.RGBA{0, 114, 178, 255}, color.RGBA{213, 94, 0, 255}
	dashes       = []vg.Length{5, 3}
)

// Draw returns the picture as "png" or "svg".
func Draw(r *drift.Result, format string) ([]byte, error) {
	if len(r.Cycles) < 2 {
		return nil, errors.New("there is no whole cycle to plot; run longer, with --time or --cycles")
	}
	unit, seconds := timeUnit(r.End.Seconds)
	candidate, reference, rate := curves(r, seconds)
	values, rates := panel("value at the end of a cycle"), panel("drift an hour")
	values.Title.Text, rates.X.Label.Text = fmt.Sprintf("%s against %s", r.Candidate, r.Reference), unit
	values.Legend.Top, values.Legend.Left = true, true
	values.Legend.XOffs, values.Legend.ThumbnailWidth = 8, 30

	lines := []*plotter.Line{
		{XYs: candidate, LineStyle: draw.LineStyle{Color: blue, Width: 1.6}},
		{XYs: reference, LineStyle: draw.LineStyle{Color: orange, Width: 1.6, Dashes: dashes}},
	}
	values.Add(lines[0], lines[1])
	values.Legend.Add(r.Candidate, lines[0])
	values.Legend.Add(r.Reference, lines[1])
	rates.Add(&plotter.Line{XYs: rate, LineStyle: lines[0].LineStyle, StepStyle: plotter.PreStep})
	rates.Y.Min, rates.Y.Max = min(rates.Y.Min, 0), max(rates.Y.Max, 0)
	for i, p := range []*plot.Plot{values, rates} {
		height := max(p.Y.Max-p.Y.Min, 1e-6*math.Abs(p.Y.Max), 1e-30)
		p.Y.Min, p.Y.Max = p.Y.Min-0.04*height, p.Y.Max+[]float64{0.18, 0.06}[i]*height // the legend needs a clear band
		for _, s := range r.Stretches[1:] {
			x := s.From.Seconds / seconds
			p.Add(&plotter.Line{
				XYs: plotter.XYs{{X: x, Y: p.Y.Min}, {X: x, Y: p.Y.Max - []float64{0.16, 0}[i]*height}}, LineStyle: draw.LineStyle{Color: color.Gray{120}, Width: 0.6, Dashes: []vg.Length{1.5, 2}},
			})
		}
	}
	if len(r.Stretches) > 1 {
		rates.X.Label.Text += " (dotted where the rate changes)"
	}
	return render(format, values, rates)
}

func timeUnit(total float64) (name string, seconds float64) {
	switch {
	case total >= 2*86400:
		return "days", 86400
	case total >= 2*3600:
		return "hours", 3600
	case total >= 120:
		return "minutes", 60
	}
	return "seconds", 1
}

// curves samples the cycles evenly. Each rate is the mean since the sample before.
func curves(r *drift.Result, unit float64) (candidate, reference, rate plotter.XYs) {
	cycles := len(r.Cycles) - 1
	points, cycleSeconds := min(cycles, mostPoints), float64(r.Period)/r.StepsPerSecond
	for i, before := 0, 0; i <= points; i++ {
		n := int(int64(i) * int64(cycles) / int64(points))
		x, v := float64(n)*cycleSeconds/unit, r.Cycles[n]
		candidate, reference = append(candidate, plotter.XY{X: x, Y: float64(v.Candidate)}), append(reference, plotter.XY{X: x, Y: float64(v.Reference)})
		if i > 0 {
			rate = append(rate, plotter.XY{X: x, Y: (v.Drift() - r.Cycles[before].Drift()) * 3600 / (float64(n-before) * cycleSeconds)})
		}
		before = n
	}
	return candidate, reference, slices.Insert(rate, 0, plotter.XY{Y: rate[0].Y})
}

func panel(label string) *plot.Plot {
	p := plot.New()
	p.Y.Label.Text = label
	p.X.Tick.Marker, p.Y.Tick.Marker = plot.TickerFunc(roundTicks), plot.TickerFunc(roundTicks)
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{232}, color.Gray{232}
	p.Add(grid)
	return p
}

// roundTicks labels the multiples of 1, 2 or 5 times a power of ten.
func roundTicks(lo, hi float64) (ticks []plot.Tick) {
	const most = 9
	step := math.Pow(10, math.Floor(math.Log10((hi-lo)/most)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (hi-lo)/step > most {
			step *= factor
		}
	}
	for n := math.Ceil(lo / step); n*step <= hi && len(ticks) <= most; n++ {
		ticks = append(ticks, plot.Tick{Value: n * step, Label: fmt.Sprintf("%.9g", n*step+0)})
	}
	return ticks
}

func render(format string, upper, lower *plot.Plot) ([]byte, error) {
	canvas, err := draw.NewFormattedCanvas(9*vg.Inch, 6.5*vg.Inch, format)
	if err != nil {
		return nil, err
	}
	tiles := draw.Tiles{Rows: 2, Cols: 1, PadY: 10, PadTop: 6, PadBottom: 6, PadLeft: 6, PadRight: 14}
	places := plot.Align([][]*plot.Plot{{upper}, {lower}}, tiles, draw.New(canvas))
	upper.Draw(places[0][0])
	lower.Draw(places[1][0])
	var picture bytes.Buffer
	_, err = canvas.WriteTo(&picture)
	return picture.Bytes(), err
}

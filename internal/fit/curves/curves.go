// Package curves draws the error curves of several fits on one pair of axes.
package curves

import (
	"bytes"
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"

	"everyfloat.example/everyfloat/internal/fit"
)

// Curve is the error of one fit.
type Curve struct {
	Label  string
	Points []fit.CurvePoint
}

func (c Curve) height() (h float64) {
	for _, p := range c.Points {
		h = max(h, math.Abs(p.Error))
	}
	return h
}

// Okabe and Ito's colours, which people with any common colour blindness can tell apart.
var colours = []color.RGBA{{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {230, 159, 0, 255}, {0, 0, 0, 255}}

// Draw returns the picture. Curves of very different heights get an axis that is logarithmic away from zero.
func Draw(title, yLabel, format string, curves []Curve) ([]byte, error) {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, "x", yLabel
	p.Legend.Top, p.Legend.Left, p.Legend.ThumbnailWidth = true, true, 36
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{225}, color.Gray{225}
	p.Add(grid)
	var heights []float64
	for i, c := range curves {
		points := make(plotter.XYs, len(c.Points))
		for j, point := range c.Points {
			points[j] = plotter.XY{X: point.X, Y: point.Error}
		}
		slices.SortFunc(points, func(a, b plotter.XY) int { return cmp.Compare(a.X, b.X) })
		line, err := plotter.NewLine(points)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.Label, err)
		}
		line.Color, line.Dashes, line.Width = colours[i%len(colours)], plotutil.Dashes(i), 1.3
		p.Add(line)
		p.Legend.Add(c.Label, line)
		heights = append(heights, max(c.height(), 1e-30))
	}
	lowest, highest := slices.Min(heights), slices.Max(heights)
	axis := signedLog{knee: 100 * highest}
	if highest > 10*lowest {
		axis.knee = math.Pow(10, math.Floor(math.Log10(lowest)))
		p.Y.Tick.Marker = axis
	} else {
		p.Y.Tick.Marker = plot.TickerFunc(shortTicks)
	}
	// The legend gets a clear band above the curves.
	top, bottom := axis.forward(max(p.Y.Max, 0)), axis.forward(min(p.Y.Min, 0))
	span := max(top-bottom, 1e-9)
	p.Y.Scale, p.Y.Min, p.Y.Max = axis, axis.back(bottom-0.03*span), axis.back(top+(0.05+0.045*float64(len(curves)))*span)
	canvas, err := p.WriterTo(9*vg.Inch, 5.5*vg.Inch, format)
	if err != nil {
		return nil, err
	}
	var picture bytes.Buffer
	_, err = canvas.WriteTo(&picture)
	return picture.Bytes(), err
}

func shortTicks(lo, hi float64) []plot.Tick {
	ticks := plot.DefaultTicks{}.Ticks(lo, hi)
	for i, t := range ticks {
		if !t.IsMinor() {
			ticks[i].Label = fmt.Sprintf("%.3g", t.Value)
		}
	}
	return ticks
}

// signedLog is an axis that is linear below its knee, and logarithmic above.
type signedLog struct{ knee float64 }

func (s signedLog) forward(v float64) float64 { return math.Asinh(2 * v / s.knee) }
func (s signedLog) back(v float64) float64    { return math.Sinh(v) * s.knee / 2 }

func (s signedLog) Normalize(lo, hi, v float64) float64 {
	return (s.forward(v) - s.forward(lo)) / (s.forward(hi) - s.forward(lo))
}

func (s signedLog) Ticks(lo, hi float64) []plot.Tick {
	ticks := []plot.Tick{{Label: "0"}}
	for size := s.knee; size <= max(hi, -lo); size *= 10 {
		for _, v := range []float64{size, -size} {
			if lo <= v && v <= hi {
				ticks = append(ticks, plot.Tick{Value: v, Label: fmt.Sprintf("%.0e", v)})
			}
		}
	}
	return ticks
}

package plot

import (
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func (c canvas) mark(shape draw.GlyphDrawer, x, y float64) {
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: vermilion, Radius: 8 * pixel, Shape: shape}, c.point(x, y))
}

// downGlyph is a pyramid upside down.
type downGlyph struct{}

func (downGlyph) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	style.Radius = -style.Radius
	draw.PyramidGlyph{}.DrawGlyph(c, style, at)
}

// crossGlyph and ringGlyph are bolder than gonum's.
type crossGlyph struct{}

func (crossGlyph) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	r := style.Radius * 0.8
	c.StrokeLine2(meanLine, at.X-r, at.Y-r, at.X+r, at.Y+r)
	c.StrokeLine2(meanLine, at.X-r, at.Y+r, at.X+r, at.Y-r)
}

type ringGlyph struct{}

func (ringGlyph) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	var ring vg.Path
	ring.Move(vg.Point{X: at.X + style.Radius, Y: at.Y})
	ring.Arc(at, style.Radius, 0, 2*math.Pi)
	ring.Close()
	c.SetLineStyle(meanLine)
	c.Stroke(ring)
}

package plot

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/results"
)

var (
	ink       = color.Gray{20}
	faintInk  = color.Gray{90}
	agreeing  = color.Gray{175}
	vermilion = color.RGBA{204, 51, 17, 255}

	titleText = typeface(28, ink)
	plainText = typeface(24, ink)
	smallText = typeface(21, ink)
	faintText = typeface(19, faintInk)

	axisLine     = draw.LineStyle{Color: ink, Width: 2 * pixel}
	ruleLine     = draw.LineStyle{Color: faintInk, Width: pixel}
	meanLine     = draw.LineStyle{Color: vermilion, Width: 2.5 * pixel}
	boundaryLine = draw.LineStyle{Color: faintInk, Width: 1.5 * pixel, Dashes: []vg.Length{6 * pixel, 5 * pixel}}
)

// layout is how many panels stand side by side, and the size of each one's histogram.
type layout struct{ across, width, height int }

// newLayout gives each source a row of modes, unless that would leave one long row or column.
func newLayout(sources, modes int) layout {
	across := modes
	if n := sources * modes; sources == 1 || modes == 1 {
		across = []int{1: 1, 2, 3, 2, 3, 3}[n]
	}
	return []layout{1: {1, 1200, 640}, {2, 760, 520}, {3, 600, 520}, {4, 520, 420}}[across]
}

// strip is a row of marks above or below the histogram.
type strip struct {
	label        string
	right, wrong lane
	glyph        draw.GlyphDrawer
}

const (
	stripHeight = 26
	gap         = 44 // between panels
	headHeight  = 92 // a panel's title, summary and names of ranges
)

// page is where everything goes.
type page struct {
	*Figure
	width, height float64
	bands         bands
	over, under   []strip
	xTicks        []tick
	yTicks        []tick
	boxes         []box // the histograms
}

func (f *Figure) page() *page {
	p := &page{Figure: f, bands: equalize(f.panels), xTicks: f.x.ticks(float64(f.layout.width)), yTicks: f.y.ticks(!f.inULP)}
	unused := func(s strip) bool {
		return !slices.ContainsFunc(f.panels, func(p *panel) bool { return p.inLane(s.right)+p.inLane(s.wrong) > 0 })
	}
	p.over = slices.DeleteFunc([]strip{
		{"above", noLane, above, draw.PyramidGlyph{}}, {"±∞", rightInfinity, wrongInfinity, crossGlyph{}}, {"NaN", bothNaN, oneNaN, crossGlyph{}},
	}, unused)
	p.under = slices.DeleteFunc([]strip{{"below", noLane, below, downGlyph{}}}, unused)

	left := widthOf(smallText, "above")
	for _, t := range p.yTicks {
		left = max(left, widthOf(smallText, t.label))
	}
	left = math.Ceil(left) + 70
	width, height, y := float64(f.layout.width), float64(f.layout.height), 60.0
	for row := range slices.Chunk(f.panels, f.layout.across) {
		y += headHeight + float64(len(p.over))*stripHeight
		for i := range row {
			p.boxes = append(p.boxes, box{left + float64(i)*(width+gap), y, width, height})
		}
		if y += height + float64(len(p.under))*stripHeight + 50; !f.x.byValue && f.x.format != nil {
			y += 26
		}
	}
	p.width, p.height = left+float64(f.layout.across)*(width+gap)+8, y+190
	return p
}

func titleOf(side results.Side) string {
	name, version := side.Source, strings.ReplaceAll(side.Origin.Version, "`", "")
	switch {
	case version == "" || name == "exact":
		return name
	case strings.HasPrefix(name, "shipped:"):
		return version
	}
	return fmt.Sprintf("%s (%s)", name, version)
}

func (p *page) draw(c canvas) {
	c.fill(box{0, 0, p.width, p.height}, color.White)
	first, last := p.boxes[0], p.boxes[len(p.boxes)-1]
	what, yLabel := "error from the true value", "error (ULP)"
	if !p.inULP {
		what, yLabel = "difference from "+titleOf(p.reference), "difference (ULP)"
	}
	spec := p.suite.Spec()
	if spec.Mapping == block.Pairs { // the axis says so
		spec.About = ""
	}
	title := fmt.Sprintf("%s: %s on %s, %s", spec, what, words.Plural(p.inputs.Count(), "input"), p.inputs)
	if p.environment != (results.Environment{}) {
		title += fmt.Sprintf(", with %s", p.environment)
	}
	c.write(titleText, text.XLeft, first.x, 34, shortened(titleText, title, p.width-first.x-16))

	xLabel := "index of the input"
	if p.x.byValue {
		xLabel = "x"
	} else if p.x.format != nil {
		xLabel = "x (bit pattern and value)"
	} else if spec.Mapping == block.Pairs {
		xLabel = "bits of the first argument, then of the second"
	}
	upright := plainText
	upright.Rotation = math.Pi / 2
	for i, b := range p.boxes {
		leftmost := i%p.layout.across == 0
		p.drawPanel(c, p.panels[i], b, leftmost)
		if leftmost {
			c.write(upright, text.XCenter, 26, b.y+b.height/2, yLabel)
		}
		if b.y == last.y {
			c.write(plainText, text.XCenter, b.x+b.width/2, p.height-182, xLabel)
		}
	}
	p.drawLegend(c, box{first.x, p.height - 146, p.width - first.x - gap - 8, 140})
}

func (p *page) drawLegend(c canvas, area box) {
	whole := "a column's"
	if p.isSparse() {
		whole = "all"
	}
	c.write(smallText, text.XLeft, area.x, area.y+12, "share of "+whole+" inputs in each cell, %, in equalized bands")
	bar := box{area.x, area.y + 32, min(area.width, 1100), 22}
	width := bar.width / float64(len(bandColours))
	for i, share := range p.bands {
		if i < p.bands.count() {
			c.fill(box{bar.x + float64(i)*width, bar.y, width, bar.height}, p.bands.colour(i))
		}
		if !math.IsInf(share, 0) && share > 0 {
			c.write(faintText, text.XCenter, bar.x+float64(i)*width, bar.bottom()+16, numberText(100*share, 3))
		}
	}
	x, y := area.x, area.y+112
	key := func(label string, mark func(middle float64)) {
		mark(x + 14)
		c.write(smallText, text.XLeft, x+36, y, label)
		x += widthOf(smallText, label) + 60
	}
	glyph := func(shape draw.GlyphDrawer) func(float64) {
		return func(middle float64) { c.mark(shape, middle, y) }
	}
	if p.inULP {
		key("mean", func(middle float64) { c.line(meanLine, middle-14, y, middle+14, y) })
	}
	key("largest", glyph(ringGlyph{}))
	if len(p.boundaries()) > 0 {
		key("end of a range", func(middle float64) { c.line(boundaryLine, middle, y-14, middle, y+14) })
	}
	used := func(lanes ...lane) bool {
		return slices.ContainsFunc(p.panels, func(panel *panel) bool { return panel.inLane(lanes[0])+panel.inLane(lanes[1]) > 0 })
	}
	if used(above, below) {
		key("off the scale", glyph(draw.PyramidGlyph{}))
	}
	if used(bothNaN, rightInfinity) {
		key("NaN or ∞ as expected", func(middle float64) { c.fill(box{middle - 14, y - 5, 28, 10}, agreeing) })
	}
	if used(oneNaN, wrongInfinity) {
		key("NaN or ∞ on one side", glyph(crossGlyph{}))
	}
}

package plot

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"everyfloat.example/everyfloat/internal/text/words"
)

func (p *page) drawPanel(c canvas, panel *panel, b box, leftmost bool) {
	over, under := float64(len(p.over))*stripHeight, float64(len(p.under))*stripHeight
	whole := box{b.x, b.y - over, b.width, b.height + over + under}
	mode := ", " + panel.mode.String()
	c.write(plainText, text.XLeft, b.x, whole.y-72, shortened(plainText, panel.title, b.width-widthOf(plainText, mode))+mode)
	c.write(faintText, text.XLeft, b.x, whole.y-45, shortened(faintText, p.summary(panel), b.width+gap/2))

	c.DrawImage(c.rectangle(b), p.picture(panel, p.bands))
	if p.inULP {
		p.drawMean(c, panel, b)
	}
	p.drawRanges(c, whole)
	for i, s := range slices.Concat(p.over, p.under) {
		area := box{b.x, b.y - float64(i+1)*stripHeight, b.width, stripHeight}
		if i >= len(p.over) {
			area.y = b.bottom()
		}
		p.drawStrip(c, panel, s, area, leftmost)
	}
	c.line(ruleLine, b.x, b.y, b.right(), b.y)
	c.frame(whole)
	if e := panel.largest(); panel.extremes.any() && e.Error != 0 && e.Error >= p.y.Lo && e.Error <= p.y.Hi {
		c.mark(ringGlyph{}, b.x+b.width*p.x.share(p.x.position(e.Index)), b.bottom()-b.height*p.y.share(e.Error))
	}

	for _, t := range p.xTicks {
		x := b.x + t.share*b.width
		c.line(axisLine, x, whole.bottom(), x, whole.bottom()+9)
		// A label at an end is moved in, clear of the next panel's.
		spare := max(0, widthOf(smallText, t.label)/2-gap/2+6)
		c.write(smallText, text.XCenter, min(max(x, b.x+spare), b.right()-spare), whole.bottom()+24, t.label)
	}
	for _, t := range p.yTicks {
		y := b.bottom() - t.share*b.height
		c.line(axisLine, b.x-9, y, b.x, y)
		crowded := t.share > 0.98 && len(p.over) > 0 || t.share < 0.02 && len(p.under) > 0
		if leftmost && !crowded {
			c.write(smallText, text.XRight, b.x-14, y, t.label)
		}
	}
}

func (p *panel) largest() extreme {
	lowest, highest := p.extremes.Lowest, p.extremes.Highest
	if -lowest.Error > highest.Error || -lowest.Error == highest.Error && lowest.Index < highest.Index {
		return lowest
	}
	return highest
}

// summary gives in figures what the picture cannot.
func (f *Figure) summary(p *panel) string {
	summary := "no finite result"
	if e := p.largest(); p.extremes.any() && e.Error == 0 {
		summary = "all finite results agree"
	} else if p.extremes.any() {
		input, _ := f.suite.Input(e.Index)
		summary = fmt.Sprintf("largest %s at %s", numberText(e.Error, 4), input)
	}
	if n := p.inLane(above) + p.inLane(below); n > 0 {
		summary += fmt.Sprintf("; %s off scale", words.Count(n))
	}
	if n := p.inLane(oneNaN) + p.inLane(wrongInfinity); n > 0 {
		summary += fmt.Sprintf("; %s NaN or ∞", words.Count(n))
	}
	return summary
}

// drawMean joins the mean errors of the columns in which rounding noise averages out. What is left is the approximation's.
func (p *page) drawMean(c canvas, panel *panel, b box) {
	const leastInputs = 256
	var line []vg.Point
	end := func() {
		if len(line) > 1 {
			c.StrokeLines(meanLine, line)
		}
		line = nil
	}
	for i := range panel.columns {
		column := &panel.columns[i]
		var sum, n float64
		for row, count := range column.Rows {
			sum, n = sum+float64(count)*p.y.centre(row), n+float64(count)
		}
		// The mean of only those errors that are on the scale would mislead.
		if n < leastInputs || float64(column.Lanes[above]+column.Lanes[below]) > n/1000 {
			end()
			continue
		}
		line = append(line, c.point(b.x+b.width*(float64(i)+0.5)/float64(p.x.columns), b.bottom()-b.height*p.y.share(sum/n)))
	}
	end()
}

func (p *page) drawStrip(c canvas, panel *panel, s strip, area box, leftmost bool) {
	middle, width := area.y+area.height/2, area.width/float64(p.x.columns)
	c.line(ruleLine, area.x, area.y, area.right(), area.y)
	if leftmost {
		c.write(smallText, text.XRight, area.x-14, middle, s.label)
	}
	for first := 0; first < p.x.columns; first++ {
		end := first
		for end < p.x.columns && panel.columns[end].Lanes[s.right] > 0 {
			end++
		}
		if end > first {
			c.fill(box{area.x + float64(first)*width, middle - 6, max(2, float64(end-first)*width), 10}, agreeing)
		}
		first = end
	}
	const closest = 6 // pixels between marks
	last := math.Inf(-1)
	for i := range panel.columns {
		if x := area.x + (float64(i)+0.5)*width; panel.columns[i].Lanes[s.wrong] > 0 && x-last >= closest {
			c.mark(s.glyph, x, middle)
			last = x
		}
	}
}

// extent is where a part of a named range lies, in shares of the x axis.
type extent struct {
	name   string
	lo, hi float64
}

func (f *Figure) extents() (extents []extent) {
	const mostParts = 64 // the ends of more, as of a conversion's ties, would hide the errors
	for _, r := range f.suite.Ranges() {
		parts := f.x.bySign(r.Set.Intersect(f.inputs))
		if len(parts) > mostParts {
			continue
		}
		for _, v := range parts {
			a, b := f.x.share(f.x.position(v.Lo)), f.x.share(f.x.position(v.Hi-1))
			extents = append(extents, extent{r.Name, min(a, b), max(a, b)})
		}
	}
	return extents
}

// boundaries returns the ends of ranges that are clear of the frame and of each other.
func (f *Figure) boundaries() (shares []float64) {
	near := 3 / float64(f.layout.width)
	half := f.x.share(f.x.lo) // of the gap between two inputs
	for _, e := range f.extents() {
		for _, at := range []float64{e.lo - half, e.hi + half} {
			if at > near && at < 1-near && !slices.ContainsFunc(shares, func(s float64) bool { return math.Abs(s-at) < near }) {
				shares = append(shares, at)
			}
		}
	}
	return shares
}

func (p *page) drawRanges(c canvas, b box) {
	for _, share := range p.boundaries() {
		c.line(boundaryLine, b.x+share*b.width, b.y-24, b.x+share*b.width, b.bottom())
	}
	for _, e := range p.extents() {
		if name := shortened(faintText, e.name, b.width); widthOf(faintText, name)+6 < (e.hi-e.lo)*b.width {
			c.write(faintText, text.XCenter, b.x+(e.lo+e.hi)/2*b.width, b.y-15, name)
		}
	}
}

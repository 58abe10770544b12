package plot

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Lengths here count a PNG's pixels, which are half a point.
const (
	pixel = vg.Length(0.5)
	dpi   = 144
)

// Format returns "png" or "svg", by the path's extension.
func Format(path string) (string, error) {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	if format != "png" && format != "svg" {
		return "", fmt.Errorf("a plot's name must end in .png or .svg, and %q does not", path)
	}
	return format, nil
}

// Write draws the figure in a format that [Format] gave.
func (f *Figure) Write(w io.Writer, format string) error {
	page := f.page()
	width, height := vg.Length(page.width)*pixel, vg.Length(page.height)*pixel
	if format == "svg" {
		c := vgsvg.New(width, height)
		page.draw(canvas{draw.New(c), page.height})
		var svg bytes.Buffer
		if _, err := c.WriteTo(&svg); err != nil {
			return err
		}
		// Arial has the same widths, and is on the systems that lack Liberation.
		_, err := w.Write(bytes.ReplaceAll(svg.Bytes(), []byte("font-family:Liberation Sans"), []byte("font-family:Liberation Sans,Arial,sans-serif")))
		return err
	}
	c := vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(dpi))
	page.draw(canvas{draw.New(c), page.height})
	return png.Encode(w, paletted(c.Image()))
}

// paletted keeps a picture's 256 commonest colours, which halves its size. The others are at the edges of lines.
func paletted(full image.Image) image.Image {
	bounds, counts := full.Bounds(), map[color.RGBA]int{}
	pixels := full.(*image.RGBA) // as vgimg makes it
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			if c := pixels.RGBAAt(x, y); x == 0 || c != pixels.RGBAAt(x-1, y) {
				counts[c]++
			}
		}
	}
	commonest := slices.SortedFunc(maps.Keys(counts), func(a, b color.RGBA) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a.R, b.R), cmp.Compare(a.G, b.G), cmp.Compare(a.B, b.B))
	})
	small, indexes := image.NewPaletted(bounds, nil), map[color.RGBA]uint8{}
	for _, c := range commonest {
		if len(small.Palette) < 256 {
			small.Palette = append(small.Palette, c)
		}
		indexes[c] = uint8(small.Palette.Index(c))
	}
	for y := range bounds.Dy() {
		var index uint8
		for x := range bounds.Dx() {
			if c := pixels.RGBAAt(x, y); x == 0 || c != pixels.RGBAAt(x-1, y) {
				index = indexes[c]
			}
			small.SetColorIndex(x, y, index)
		}
	}
	return small
}

// canvas draws in pixels from the top left.
type canvas struct {
	draw.Canvas
	height float64
}

// box is a rectangle by its top left corner.
type box struct{ x, y, width, height float64 }

func (b box) right() float64  { return b.x + b.width }
func (b box) bottom() float64 { return b.y + b.height }

func (c canvas) point(x, y float64) vg.Point {
	return vg.Point{X: vg.Length(x) * pixel, Y: vg.Length(c.height-y) * pixel}
}

func (c canvas) rectangle(b box) vg.Rectangle {
	return vg.Rectangle{Min: c.point(b.x, b.bottom()), Max: c.point(b.right(), b.y)}
}

func (c canvas) fill(b box, colour color.Color) {
	c.SetColor(colour)
	c.Fill(c.rectangle(b).Path())
}

func (c canvas) line(style draw.LineStyle, x0, y0, x1, y1 float64) {
	c.StrokeLines(style, []vg.Point{c.point(x0, y0), c.point(x1, y1)})
}

func (c canvas) frame(b box) {
	c.SetLineStyle(axisLine)
	c.Stroke(c.rectangle(box{b.x - 1, b.y - 1, b.width + 2, b.height + 2}).Path())
}

// write puts text with the middle of its first line at y. align is text.XLeft, XCenter or XRight.
func (c canvas) write(style text.Style, align text.XAlignment, x, y float64, words string) {
	style.XAlign, style.YAlign = align, text.YCenter
	for line := range strings.SplitSeq(words, "\n") {
		c.FillText(style, c.point(x, y-2), line)
		y += 1.2 * float64(style.Font.Size/pixel)
	}
}

func typeface(size vg.Length, colour color.Color) text.Style {
	return text.Style{Color: colour, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size * pixel}, Handler: gonum.DefaultTextHandler}
}

func widthOf(style text.Style, words string) float64 { return float64(style.Width(words) / pixel) }

// shortened returns a user's text as one line no wider than width, with its middle left out if need be.
func shortened(style text.Style, words string, width float64) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, words))
	words = string(runes)
	for keep := min(len(runes)/2, 200); keep > 0 && widthOf(style, words) > width; keep-- {
		words = string(runes[:keep-1]) + "…" + string(runes[len(runes)-keep:])
	}
	return words
}

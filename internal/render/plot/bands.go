package plot

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"
)

// bandColours grow lighter with density, so their order survives greyscale and colour blindness. The rarest errors are the
// darkest, since they must stand out from the white page.
var bandColours = []color.RGBA{
	{24, 16, 64, 255}, {44, 48, 122, 255}, {40, 86, 156, 255}, {36, 122, 166, 255}, {44, 152, 164, 255},
	{80, 178, 154, 255}, {136, 198, 142, 255}, {192, 212, 134, 255}, {238, 222, 140, 255},
}

// bands is the shares at which each colour begins, and then the largest share.
type bands []float64

// total returns how many inputs a column has.
func (c *column) total() (n uint64) {
	for _, counts := range [][]uint64{c.Rows, c.Lanes[:]} {
		for _, count := range counts {
			n += count
		}
	}
	return n
}

// eachShare calls use with each cell that is not empty, and its share of its column. A plain count would mostly show that
// float32s crowd toward zero.
func (p *panel) eachShare(use func(column, row int, share float64)) {
	for i := range p.columns {
		total := float64(cmp.Or(p.whole, p.columns[i].total()))
		for row, n := range p.columns[i].Rows {
			if n > 0 {
				use(i, row, float64(n)/total)
			}
		}
	}
}

// equalize returns bands that each colour about as many cells. Contrast is limited: one level of share counts for only so
// many, or most colours would go to the noise of counting where rounding spreads the errors evenly.
func equalize(panels []*panel) bands {
	const perOctave, octaves = 6, 41
	var cells [perOctave*octaves + 1]float64
	var left, least, most float64 = 0, 1, 0
	for _, p := range panels {
		p.eachShare(func(_, _ int, share float64) {
			cells[int((math.Log2(share)+octaves)*perOctave)]++
			left, least, most = left+1, min(least, share), max(most, share)
		})
	}
	limit := left / 60
	for i, n := range cells {
		cells[i] = min(n, limit)
		left -= n - cells[i]
	}
	b, inBand := bands{least}, 0.0
	for i, n := range cells {
		if fair := left / float64(len(bandColours)+1-len(b)); n > 0 && inBand > 0 && inBand+n/2 > fair && len(b) < len(bandColours) {
			b, left, inBand = append(b, math.Exp2(float64(i)/perOctave-octaves)), left-inBand, 0
		}
		inBand += n
	}
	return append(b, most)
}

func (b bands) count() int { return len(b) - 1 }

func (b bands) colour(band int) color.RGBA {
	return bandColours[band*(len(bandColours)-1)/max(b.count()-1, 1)]
}

func (b bands) of(share float64) int {
	band, found := slices.BinarySearch(b[1:b.count()], share)
	if found {
		band++
	}
	return band
}

// picture returns a panel's cells at their final size, so that nothing resamples them.
func (f *Figure) picture(p *panel, b bands) image.Image {
	width, height := f.layout.width, f.layout.height
	palette := color.Palette{color.White}
	for band := range b.count() {
		palette = append(palette, b.colour(band))
	}
	picture := image.NewPaletted(image.Rect(0, 0, width, height), palette)
	inset := height / f.y.Rows / 5 // tall rows are whole numbers, which have gaps between them
	p.eachShare(func(column, row int, share float64) {
		colour := uint8(b.of(share) + 1)
		for y := row*height/f.y.Rows + inset; y < (row+1)*height/f.y.Rows-inset; y++ {
			for x := column * width / f.x.columns; x < (column+1)*width/f.x.columns; x++ {
				picture.SetColorIndex(x, height-1-y, colour)
			}
		}
	})
	return picture
}

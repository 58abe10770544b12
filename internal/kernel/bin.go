package kernel

import (
	"math"

	"everyfloat.example/everyfloat/internal/number"
)

// Binning puts errors in the rows of a histogram.
type Binning struct {
	Origin, Scale float32 // an error e is in row ⌊(e - Origin) × Scale⌋
	Rows          uint32
	Lo, Hi        float32 // errors beyond these are left to the caller
}

// Row returns the row of an error from Lo to Hi.
func (b *Binning) Row(e float32) uint32 { return min(uint32(int32((e-b.Origin)*b.Scale)), b.Rows-1) }

// Bin gives the row of each result's signed error from a true value that is residual ULP beyond nearest. It gives b.Rows
// where the error is beyond the limits, or where [Compare] would not measure it.
func Bin(f *number.Format, rows []uint32, b *Binning, got, nearest []uint32, residual []float32) {
	start, n := 0, len(rows)
	if f == number.Float32 {
		start = binVectors(rows, b, got[:n], nearest[:n], residual[:n])
	}
	binFrom(start, f, rows, b, got, nearest, residual)
}

func binFrom(start int, f *number.Format, rows []uint32, b *Binning, got, nearest []uint32, residual []float32) {
	got, nearest, residual = got[:len(rows)], nearest[:len(rows)], residual[:len(rows)]
	l, toSign := layoutOf(f), (32-f.Bits)&31
	for i := start; i < len(rows); i++ {
		g, near, r := got[i], nearest[i], residual[i]
		binade := (near - math.Float32bits(r)>>31) & l.binade
		e := math.Float32frombits(math.Float32bits(float32(int32(g-near))-r) ^ near&l.sign<<toSign)
		if rows[i] = b.Rows; g-binade <= l.binadeLength && binade&l.magnitude < l.topBinade && e >= b.Lo && e <= b.Hi {
			rows[i] = b.Row(e)
		}
	}
}

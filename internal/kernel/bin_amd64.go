//go:build amd64 && !purego

package kernel

func binVectors(rows []uint32, b *Binning, got, nearest []uint32, residual []float32) (n int) {
	if n = wholeEights(len(rows)); n > 0 {
		binAVX2(n, rows, b, got, nearest, residual)
	}
	return n
}

//go:noescape
func binAVX2(n int, rows []uint32, b *Binning, got, nearest []uint32, residual []float32)

//go:build amd64 && !purego

package kernel

// Each function here does as many whole vectors as it can, and returns how many elements that was.

// wholeVectors rounds n down to a multiple of width, or to 0 on a CPU that cannot run these kernels.
func wholeVectors(n, width int) int {
	if !useAVX2 || !useFMA {
		return 0
	}
	return n &^ (width - 1)
}

func polynomialVector(dst []float64, c *[7]float64, start, step float64) int {
	n := wholeVectors(len(dst), 16)
	if n > 0 {
		polynomialAVX2(&dst[0], n, c, start, step)
	}
	return n
}

func waveVector(dst []float64, c *[11]float64, phase *Phase) int {
	n := wholeVectors(len(dst), 16)
	if n > 0 {
		waveAVX2(&dst[0], n, c, phase)
	}
	return n
}

func divideVector(dst, divisor []float64) int {
	n := wholeVectors(len(dst), 4)
	if n > 0 {
		divideAVX2(&dst[0], &divisor[0], n)
	}
	return n
}

func narrowVector(nearest []uint32, residual []float32, values []float64, rule *Narrowing) (n int, undecided bool) {
	n = wholeVectors(len(values), 8)
	return n, n > 0 && narrowAVX2(&nearest[0], &residual[0], &values[0], n, rule)
}

func rampVector(nearest []uint32, residual []float32, first, step uint32, rest float32) int {
	n := wholeVectors(len(nearest), 8)
	if n > 0 {
		rampAVX2(&nearest[0], &residual[0], n, first, step, rest)
	}
	return n
}

//go:noescape
func polynomialAVX2(dst *float64, n int, c *[7]float64, start, step float64)

//go:noescape
func waveAVX2(dst *float64, n int, c *[11]float64, phase *Phase)

//go:noescape
func divideAVX2(dst, divisor *float64, n int)

//go:noescape
func narrowAVX2(nearest *uint32, residual *float32, values *float64, n int, rule *Narrowing) bool

//go:noescape
func rampAVX2(nearest *uint32, residual *float32, n int, first, step uint32, rest float32)

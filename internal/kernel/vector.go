//go:build (amd64 || arm64) && !purego

package kernel

// Each loop here does the whole turns at the start of its input, and returns where its Go twin must go on.

func polynomialVector(dst []float64, c *[7]float64, start, step float64) int {
	n := wholeVectors(len(dst), 16)
	if n > 0 {
		polynomialLoop(&dst[0], n, c, start, step)
	}
	return n
}

func waveVector(dst []float64, c *[11]float64, phase *Phase) int {
	n := wholeVectors(len(dst), 16)
	if n > 0 {
		waveLoop(&dst[0], n, c, phase)
	}
	return n
}

func divideVector(dst, divisor []float64) int {
	n := wholeTurns(len(dst))
	if n > 0 {
		divideLoop(&dst[0], &divisor[0], n)
	}
	return n
}

func narrowVector(nearest []uint32, residual []float32, values []float64, rule *Narrowing) (n int, undecided bool) {
	n = wholeTurns(len(values))
	return n, n > 0 && narrowLoop(&nearest[0], &residual[0], &values[0], n, rule)
}

func rampVector(nearest []uint32, residual []float32, first, step uint32, rest float32) int {
	n := wholeTurns(len(nearest))
	if n > 0 {
		rampLoop(&nearest[0], &residual[0], n, first, step, rest)
	}
	return n
}

//go:noescape
func polynomialLoop(dst *float64, n int, c *[7]float64, start, step float64)

//go:noescape
func waveLoop(dst *float64, n int, c *[11]float64, phase *Phase)

//go:noescape
func divideLoop(dst, divisor *float64, n int)

//go:noescape
func narrowLoop(nearest *uint32, residual *float32, values *float64, n int, rule *Narrowing) bool

//go:noescape
func rampLoop(nearest *uint32, residual *float32, n int, first, step uint32, rest float32)

func compareVectors(s *Sorting, rule *Rule, got, want, nearest []uint32, residual []float32) (n int) {
	if n = wholeTurns(len(got)); n > 0 {
		compareLoop(n, s, rule, got, want, nearest, residual)
	}
	return n
}

//go:noescape
func compareLoop(n int, s *Sorting, rule *Rule, got, want, nearest []uint32, residual []float32)

func screenVectors(s *Screen) (n int) {
	if n = wholeTurns(len(s.nearest)) &^ (screenWidth - 1); n > 0 {
		screenLoop(n, s)
	}
	return n
}

//go:noescape
func screenLoop(n int, s *Screen)

func findVectors(list []float32, value float32) (n int) {
	if n = wholeTurns(len(list)); n > 0 {
		return findLoop(n, list, value)
	}
	return 0
}

//go:noescape
func findLoop(n int, list []float32, value float32) int

func directVectors(dst, nearest []uint32, residual []float32, flip, either uint32) (n int) {
	if n = wholeTurns(len(dst)); n > 0 {
		directLoop(n, dst, nearest, residual, flip, either)
	}
	return n
}

//go:noescape
func directLoop(n int, dst, nearest []uint32, residual []float32, flip, either uint32)

func shortenVectors(s *shortening, nearest []uint32, residual []float32) (n int) {
	if n = wholeTurns(len(nearest)); n > 0 {
		shortenLoop(n, s, nearest, residual)
	}
	return n
}

//go:noescape
func shortenLoop(n int, s *shortening, nearest []uint32, residual []float32)

func alikeVectors(list []uint32) (n int) {
	if n = wholeTurns(len(list)); n > 0 {
		alikeLoop(n, list)
	}
	return n
}

//go:noescape
func alikeLoop(n int, list []uint32)

func unlikeVectors(m *Mask, a, b []uint32, flip uint32) (n int) {
	if n = wholeTurns(len(a)); n > 0 {
		unlikeLoop(n, m, a, b, flip)
	}
	return n
}

//go:noescape
func unlikeLoop(n int, m *Mask, a, b []uint32, flip uint32)

func stepsVectors(dst []uint32, first, step uint32) (n int) {
	if n = wholeTurns(len(dst)) &^ 31; n > 0 {
		stepsLoop(n, dst, first, step)
	}
	return n
}

//go:noescape
func stepsLoop(n int, dst []uint32, first, step uint32)

func accumulateVectors(list []uint32, carry uint32) (n int) {
	if n = wholeTurns(len(list)); n > 0 {
		accumulateLoop(n, list, carry)
	}
	return n
}

//go:noescape
func accumulateLoop(n int, list []uint32, carry uint32)

func widenVectors(dst []uint32, src []byte) (n int) {
	if n = wholeTurns(len(dst)); n > 0 {
		widenLoop(n, dst, src)
	}
	return n
}

//go:noescape
func widenLoop(n int, dst []uint32, src []byte)

func binVectors(rows []uint32, b *Binning, got, nearest []uint32, residual []float32) (n int) {
	if n = wholeTurns(len(rows)); n > 0 {
		binLoop(n, rows, b, got, nearest, residual)
	}
	return n
}

//go:noescape
func binLoop(n int, rows []uint32, b *Binning, got, nearest []uint32, residual []float32)

func countVectors(m *Mask) (n uint64, done bool) {
	if wholeTurns(len(m)) == 0 {
		return 0, false
	}
	return countLoop(m), true
}

//go:noescape
func countLoop(m *Mask) uint64

package kernel

import "math"

// Polynomial sets dst[i] to c[0] + c[1]t + ... + c[6]t⁶ at t = start + i×step, by Horner's rule with fused
// multiply-adds. Every such t, and 16×step, must be exact in float64.
func Polynomial(dst []float64, c *[7]float64, start, step float64) {
	done := polynomialVector(dst, c, start, step)
	polynomialPlain(dst[done:], c, math.FMA(float64(done), step, start), step)
}

func polynomialPlain(dst []float64, c *[7]float64, start, step float64) {
	for i := range dst {
		t := math.FMA(float64(i), step, start)
		y := math.FMA(math.FMA(math.FMA(c[6], t, c[5]), t, c[4]), t, c[3])
		dst[i] = math.FMA(math.FMA(math.FMA(y, t, c[2]), t, c[1]), t, c[0])
	}
}

// Phase is the angle (Start + i×Step) + (StartLow + i×StepLow) at index i, in half turns. The first sum must be exact
// in float64 and under 2^51.
type Phase struct{ Start, Step, StartLow, StepLow float64 }

// Wave sets dst[i] to (-1)^k r (c[0] + c[1]r² + ... + c[10]r²⁰), where k is the integer nearest to the high part of the
// phase at i, and r is the phase less k. With the Taylor coefficients of sin(πr) that is the sine of the phase.
func Wave(dst []float64, c *[11]float64, phase *Phase) {
	wavePlain(dst, c, phase, waveVector(dst, c, phase))
}

// wholeShifter, added to a number, leaves the nearest integer in the low bits of the sum.
const wholeShifter = 0x1.8p52

func wavePlain(dst []float64, c *[11]float64, phase *Phase, from int) {
	for i := from; i < len(dst); i++ {
		high := math.FMA(float64(i), phase.Step, phase.Start)
		shifted := high + wholeShifter
		r := (high - (shifted - wholeShifter)) + math.FMA(float64(i), phase.StepLow, phase.StartLow)
		square, sum := float64(r*r), c[10]
		for k := 9; k >= 0; k-- {
			sum = math.FMA(sum, square, c[k])
		}
		dst[i] = math.Float64frombits(math.Float64bits(sum*r) ^ math.Float64bits(shifted)<<63)
	}
}

// Divide divides each dst[i] by divisor[i].
func Divide(dst, divisor []float64) {
	divisor = divisor[:len(dst)]
	for i := divideVector(dst, divisor); i < len(dst); i++ {
		dst[i] /= divisor[i]
	}
}

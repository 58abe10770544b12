package oracle

import "math"

// Fmin is the lesser argument, or the one that is not NaN. Of -0 and +0 it gives -0, although C allows either.
var Fmin = choice(func(x, y, _ float64) float64 { return min(numberOr(x, y), numberOr(y, x)) })

// Fmax is the greater argument, or the one that is not NaN. Of -0 and +0 it gives +0, although C allows either.
var Fmax = choice(func(x, y, _ float64) float64 { return max(numberOr(x, y), numberOr(y, x)) })

// Fminimum is IEEE 754's minimum: -0 is less than +0, and any NaN gives NaN.
var Fminimum = choice(func(x, y, _ float64) float64 { return min(x, y) })

// Fmaximum is IEEE 754's maximum: +0 is greater than -0, and any NaN gives NaN.
var Fmaximum = choice(func(x, y, _ float64) float64 { return max(x, y) })

// choice is for a function that follows an argument or stays level, so that it gains on no line of slope 0 or 1.
func choice(choose func(x, y, _ float64) float64) *Binary {
	return newBinary(operation{proxy: choose, shape: everywhere(monotonic | straight)})
}

func numberOr(x, otherwise float64) float64 {
	if math.IsNaN(x) {
		return otherwise
	}
	return x
}

package number

import "math"

// A true value is held as the float nearest to it and a residual: its magnitude less that float's, in ULP.

// Spacing returns the distance between neighbouring floats from 2^exponent up to twice that.
func (f *Format) Spacing(exponent int) float64 {
	return powerOfTwo(max(exponent, f.MinExp) - f.Precision + 1)
}

// SpacingAt returns the spacing in the binade of a finite x.
func (f *Format) SpacingAt(x float64) float64 {
	return f.Spacing(int(math.Float64bits(x)>>52&0x7ff) - 1023)
}

// ULP returns the spacing in the binade of a finite true value.
func (f *Format) ULP(nearest uint32, residual float32) float64 {
	towardZero := nearest & uint32(f.magnitude)
	if residual < 0 {
		towardZero--
	}
	return f.Spacing(int(towardZero>>((f.Precision-1)&31)) - 1 + f.MinExp)
}

// Above returns the true value less the nearest result, in ULP.
func (f *Format) Above(nearest uint32, residual float32) float64 {
	if uint64(nearest)&f.sign != 0 {
		return -float64(residual)
	}
	return float64(residual)
}

// Beyond returns the true value less the nearest result.
func (f *Format) Beyond(nearest uint32, residual float32) float64 {
	return float64(f.Above(nearest, residual) * f.ULP(nearest, residual))
}

// Error returns got less the true value, in ULP. Both must be finite.
func (f *Format) Error(got, nearest uint32, residual float32) float64 {
	return (f.Value(uint64(got))-f.Value(uint64(nearest)))/f.ULP(nearest, residual) - f.Above(nearest, residual)
}

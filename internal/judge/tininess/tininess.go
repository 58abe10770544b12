// Package tininess tells whether a true value is below the normal range, in both ways that IEEE 754 allows.
package tininess

import (
	"math"
	"math/big"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// enoughBits holds any sum of a product of float32s and another.
const enoughBits = 600

// Of reports whether the true value of a call is tiny before rounding, and after rounding with no limit on the exponent.
// That value is residual ULP beyond the magnitude of nearest. Zero is not tiny.
func Of(suite *suites.Suite, args block.Args, mode ranges.Mode, nearest uint32, residual float32) (before, after bool) {
	f := number.Of(suite.Spec().Result)
	if nearest&f.SignBit() != 0 {
		mode = mode.Mirror()
	}
	// With no limit on the exponent there would be one more float, half a ULP under the least normal one.
	switch {
	case f.IsTiny(nearest):
		tiny := !f.IsZero(nearest) || residual != 0
		return tiny, tiny
	case !f.IsLeastNormal(nearest) || residual >= 0:
		return false, false
	case mode == ranges.Up:
		return true, residual == -0.5
	case mode != ranges.Nearest:
		return true, true
	case math.Abs(float64(residual)+0.25) > 0x1p-10:
		return true, residual < -0.25
	}
	value := suite.TrueValue(args, enoughBits)
	return true, value != nil && value.Abs(value).Cmp(big.NewFloat(f.Value(uint64(f.LeastNormal()))-f.Spacing(f.MinExp)/4)) < 0
}

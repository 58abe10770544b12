package kernel

import (
	"math"

	"everyfloat.example/everyfloat/internal/number"
)

// Narrowing says when an approximation in float64 settles how the true value rounds to float32.
type Narrowing struct {
	// Margin is a bound on the error, in float64 ULPs, under 2^26.
	Margin uint32
	// Least and Most are the bits of the smallest and largest magnitude that may be trusted, both normal float32s.
	Least, Most uint32
	// Offset is taken from the bits of each result.
	Offset uint32
}

// Undecided is the bit pattern, a NaN, of a residual that [Narrow] leaves open.
const Undecided = 0xffffffff

// Narrow rounds each value to the nearest float32 and gives what is left, (|value| - |nearest|) in float32 ULPs. Where a
// value is within the margin of a float32 or of a midpoint between two, or is not of a trusted magnitude, the residual
// is [Undecided]. It reports whether any is.
func Narrow(nearest []uint32, residual []float32, values []float64, rule *Narrowing) (undecided bool) {
	nearest, residual = nearest[:len(values)], residual[:len(values)]
	done, undecided := narrowVector(nearest, residual, values, rule)
	return narrowPlain(nearest[done:], residual[done:], values[done:], rule) || undecided
}

func narrowPlain(nearest []uint32, residual []float32, values []float64, rule *Narrowing) (undecided bool) {
	for i, v := range values {
		bits := math.Float32bits(float32(v))
		nearest[i] = bits - rule.Offset
		// A float64 has 29 bits more than a float32, and the boundaries are where the last 28 are zero.
		low := uint32(math.Float64bits(v))
		if size := bits &^ number.SignBit; (low+rule.Margin)&(1<<28-1) <= 2*rule.Margin || size < rule.Least || size > rule.Most {
			residual[i], undecided = math.Float32frombits(Undecided), true
			continue
		}
		r := float32(int32(low<<3)) * 0x1p-32
		if r > number.MostResidual {
			r = number.MostResidual
		} else if r < -number.MostResidual {
			r = -number.MostResidual
		}
		residual[i] = r
	}
	return undecided
}

// Ramp sets nearest[i] to first + i×step and every residual to rest.
func Ramp(nearest []uint32, residual []float32, first, step uint32, rest float32) {
	residual = residual[:len(nearest)]
	for i := rampVector(nearest, residual, first, step, rest); i < len(nearest); i++ {
		nearest[i], residual[i] = first+uint32(i)*step, rest
	}
}

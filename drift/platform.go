package drift

import (
	"fmt"

	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/oracle"
)

const longestSineTable = 1 << 16

// Platform returns the recurrence of a bobbing platform in Super Mario 64:
//
//	y = narrow(float64(y) - float64(sine(t)) * amplitude)
//
// where t starts at 0 and advances by 1/period of a turn, and sine is a table of correctly rounded float32s. The game has
// an amplitude of 0.58 and a period of 256, at 30 steps a second.
func Platform(amplitude float64, period uint64) (Recurrence, error) {
	if period < 1 || period > longestSineTable {
		return nil, fmt.Errorf("the period must be from 1 to %s frames, not %d", words.Count(longestSineTable), period)
	}
	if notFinite(amplitude) {
		return nil, fmt.Errorf("the amplitude must be finite, not %g", amplitude)
	}
	sine := make([]float32, period)
	// Folding the angle into the first quadrant keeps the table symmetric, so that the exact motion is periodic.
	for t := uint64(1); 2*t < period; t++ {
		halfTurns := float64(min(2*t, period-2*t)) / float64(period)
		sine[t], _ = oracle.Sinpi.Value(halfTurns, 80).Float32()
		sine[period-t] = -sine[t]
	}
	return func(narrow func(float64) float32) Step {
		return func(y float32, n uint64) float32 {
			// The outer conversion keeps the product from being fused with the subtraction.
			return narrow(float64(y) - float64(float64(sine[n%period])*amplitude))
		}
	}, nil
}

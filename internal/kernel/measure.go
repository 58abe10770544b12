package kernel

import (
	"math"
	"math/bits"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
)

// The units of [Measure].
const (
	ULP = iota
	Absolute
	Relative
)

// Unsettled is the length of an output that the caller must judge.
const Unsettled = 0xff

// Peak is the largest error in one unit, and the first output that has it. It is negative if none was measured.
type Peak struct {
	Error float64
	At    int
}

// Measures is a block's errors in every unit.
type Measures struct {
	// Lengths has the length in bits of each output's steps from the wanted result, if it passes.
	Lengths [block.Size]uint8
	Peaks   [3]Peak
	ForZero uint64 // the finite outputs that are some steps off, where the nearest result is zero
}

// Measure takes the errors of outputs in any binade. One passes if it is the wanted result, or if both are finite, not both
// zero, and its error is under one of the bounds. The true value is residual ULP beyond nearest. With no true value to hand,
// pass want and zeros, and set inSteps to count steps in place of ULP. An error in ULP under 2^24 is rounded to float32, as
// [Compare] has it. There is no relative error where nearest is zero.
func Measure(m *Measures, under *[3]float64, inSteps bool, got, want, nearest []uint32, residual []float32) {
	m.Peaks, m.ForZero = [3]Peak{{Error: -1}, {Error: -1}, {Error: -1}}, 0
	n := len(got)
	measureFrom(measureVectors(m, under, inSteps, got, want[:n], nearest[:n], residual[:n]), m, under, inSteps, got, want, nearest, residual)
}

func measureFrom(start int, m *Measures, under *[3]float64, inSteps bool, got, want, nearest []uint32, residual []float32) {
	f := number.Float32
	for i := start; i < len(got); i++ {
		g, w, near := got[i], want[i], nearest[i]
		if m.Lengths[i] = Unsettled; g == w {
			m.Lengths[i] = 0
		}
		if !f.IsFinite(g) || !f.IsFinite(near) {
			continue
		}
		ulp, steps := f.ULP(near, residual[i]), f.Position(g)-f.Position(w)
		beyond, y := float64(f.Above(near, residual[i])*ulp), number.Float32Value(near)
		abs, steps := math.Abs(number.Float32Value(g)-y-beyond), max(steps, -steps)
		errors := [3]float64{abs / ulp, abs, abs / math.Abs(y+beyond)}
		if inSteps {
			errors[ULP] = float64(steps)
		}
		if y == 0 {
			errors[Relative], m.ForZero = math.NaN(), m.ForZero+uint64(min(steps, 1))
		}
		if steps > 0 && f.IsFinite(w) && (errors[ULP] < under[ULP] || abs < under[Absolute] || errors[Relative] < under[Relative]) {
			m.Lengths[i] = uint8(bits.Len64(uint64(steps)))
		}
		if errors[ULP] < 1<<24 {
			errors[ULP] = float64(float32(errors[ULP]))
		}
		for unit := range errors {
			if errors[unit] > m.Peaks[unit].Error {
				m.Peaks[unit] = Peak{errors[unit], i}
			}
		}
	}
}

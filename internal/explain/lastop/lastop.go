// Package lastop models the last operation of a function that returns x plus a correction.
package lastop

import (
	"math"

	"everyfloat.example/everyfloat/ranges"
)

// Operation is a way to end a calculation. c and w are float32 values.
type Operation string

// The operations.
const (
	Add    Operation = "add"    // c + x
	MulAdd Operation = "muladd" // w*x + x, rounded after each
	Fused  Operation = "fma"    // fma(w, x, x)
	Wide   Operation = "wide"   // one rounding of a wider result
)

// All returns the operations.
func All() []Operation { return []Operation{Add, MulAdd, Fused, Wide} }

// Words returns the operation as a sentence would name it.
func (o Operation) Words() string {
	return map[Operation]string{
		Add: "`+ x`", MulAdd: "`* x + x`", Fused: "a fused multiply-add", Wide: "one rounding of a wider result",
	}[o]
}

// Round returns v rounded to float32 in a mode. The CPU must be rounding to nearest.
func Round(v float64, mode ranges.Mode) float64 {
	near := float32(v)
	if mode == ranges.Nearest || float64(near) == v || math.IsNaN(v) {
		return float64(near)
	}
	bits, beyond := math.Float32bits(near), math.Abs(float64(near)) > math.Abs(v)
	switch away := mode == ranges.Up && v > 0 || mode == ranges.Down && v < 0; {
	case away && !beyond:
		bits++
	case !away && beyond:
		bits--
	}
	return float64(math.Float32frombits(bits))
}

// roundSum rounds a + b once. An inexact float64 sum is made odd, which keeps it on its side of every float32 boundary.
func roundSum(a, b float64, mode ranges.Mode) float64 {
	sum := a + b
	part := sum - a
	if lost, bits := (a-(sum-part))+(b-part), math.Float64bits(sum); lost != 0 && bits&1 == 0 {
		if bits--; (lost > 0) == (sum > 0) {
			bits += 2
		}
		sum = math.Float64frombits(bits)
	}
	return Round(sum, mode)
}

// Apply returns the result for an x that is not 0, if everything before the operation is exact.
func (o Operation) Apply(x, correction float64, mode ranges.Mode) float32 {
	switch o {
	case Add:
		correction = Round(correction, mode)
	case MulAdd:
		correction = Round(Round(correction/x, mode)*x, mode)
	case Fused:
		correction = float64(Round(correction/x, mode) * x)
	case Wide:
	}
	return float32(roundSum(x, correction, mode))
}

// Threshold returns the correction, before any rounding, at which the result for a positive x moves up across a
// rounding boundary. The boundary is gap above x, and tieRises says which way a sum that lies on it goes.
//
// It is not gap itself because the operand is a float32: the result moves halfway between the last operand that falls
// short and the first that does not.
func (o Operation) Threshold(x, gap float64, tieRises bool, mode ranges.Mode) float64 {
	if o == Wide {
		return gap
	}
	factor := x
	if o == Add {
		factor = 1
	}
	rises := func(operand float32) bool {
		c := float64(operand) * factor
		if o == MulAdd {
			c = Round(c, mode)
		}
		return c > gap || c == gap && tieRises
	}
	operand := float32(gap / factor)
	side, toward := rises(operand), float32(math.Inf(1))
	if side {
		toward = -toward
	}
	// A few steps are enough unless the gap is 0, where the operands are so dense that it makes no difference.
	for range 6 {
		next := math.Nextafter32(operand, toward)
		if rises(next) != side {
			return (float64(operand) + float64(next)) / 2 * factor
		}
		operand = next
	}
	return gap
}

package fenv

import (
	"fmt"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/ranges"
)

// A control word here is MXCSR in the low half and the x87 control word in the high half. C's fesetround sets both, and
// glibc's fegetround reads only the second.
const (
	controlBits = 0xffc0 | 0x0f3f<<32

	denormalsAreZero = 1 << 6
	flushToZero      = 1 << 15
	sseRounding      = 13
	x87Rounding      = 32 + 10
	x87Precision     = 32 + 8
)

var (
	roundingField  = [4]uint64{ranges.Nearest: 0, ranges.Down: 1, ranges.Up: 2, ranges.Zero: 3}
	precisionField = map[int]uint64{24: 0, 53: 2, 64: 3}
)

func get() uint64
func set(control uint64)

func supports(s State) error {
	if _, ok := precisionField[s.X87Precision]; !ok && s.X87Precision != 0 {
		return fmt.Errorf("the x87 precision is 24, 53 or 64 bits, not %d", s.X87Precision)
	}
	return nil
}

func encode(s State, base uint64) uint64 {
	control := base &^ (3<<sseRounding | 3<<x87Rounding | flushToZero | denormalsAreZero)
	control |= roundingField[s.Mode]<<sseRounding | roundingField[s.Mode]<<x87Rounding
	if s.FlushToZero {
		control |= flushToZero
	}
	if s.DenormalsAreZero {
		control |= denormalsAreZero
	}
	if s.X87Precision != 0 {
		control = control&^(3<<x87Precision) | precisionField[s.X87Precision]<<x87Precision
	}
	return control
}

func decode(control uint64) State {
	modes := [4]ranges.Mode{ranges.Nearest, ranges.Down, ranges.Up, ranges.Zero}
	return State{
		Mode:             modes[control>>sseRounding&3],
		FlushToZero:      control&flushToZero != 0,
		DenormalsAreZero: control&denormalsAreZero != 0,
	}
}

func describe(control uint64) string {
	return fmt.Sprintf("MXCSR %04x, x87 %04x", uint32(control), control>>32)
}

// exceptionAt names the low bits of MXCSR and of the x87 status word. The second is not IEEE 754's.
var exceptionAt = [...]block.Flags{block.Invalid, 0, block.DivideByZero, block.Overflow, block.Underflow, block.Inexact}

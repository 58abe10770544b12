package fenv

import (
	"errors"
	"fmt"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/ranges"
)

// A control word here is FPCR.
const (
	controlBits = 0xffffffff

	flushToZero = 1 << 24
	rounding    = 22
)

var roundingField = [4]uint64{ranges.Nearest: 0, ranges.Up: 1, ranges.Down: 2, ranges.Zero: 3}

func get() uint64
func set(control uint64)

func supports(s State) error {
	if s.X87Precision != 0 {
		return errors.New("arm64 has no x87 precision to set")
	}
	if s.FlushToZero != s.DenormalsAreZero {
		return errors.New("arm64 has one switch for flush-to-zero and denormals-are-zero: ask for both")
	}
	return nil
}

func encode(s State, base uint64) uint64 {
	control := base&^(3<<rounding|flushToZero) | roundingField[s.Mode]<<rounding
	if s.FlushToZero {
		control |= flushToZero
	}
	return control
}

func decode(control uint64) State {
	modes := [4]ranges.Mode{ranges.Nearest, ranges.Up, ranges.Down, ranges.Zero}
	flush := control&flushToZero != 0
	return State{Mode: modes[control>>rounding&3], FlushToZero: flush, DenormalsAreZero: flush}
}

func describe(control uint64) string { return fmt.Sprintf("FPCR %08x", control) }

// exceptionAt names the low bits of FPSR.
var exceptionAt = [...]block.Flags{block.Invalid, block.DivideByZero, block.Overflow, block.Underflow, block.Inexact}

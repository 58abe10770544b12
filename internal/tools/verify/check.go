//go:build mpfr

package verify

// #include "checks.h"
import "C"

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/tools/mpfr"
	"everyfloat.example/everyfloat/ranges"
)

const (
	// BlockSize is how many inputs are checked at once.
	BlockSize = 1 << 16

	signBit = 1 << 31
	// tolerance is how far the oracle promises that a residual is from the truth.
	tolerance = 0x1p-23
)

// Tally counts inputs by what confirmed the oracle's results for them.
type Tally struct{ Libm, MPFR, Ends, Symmetry uint64 }

// Total is how many inputs were confirmed.
func (t Tally) Total() uint64 { return t.Libm + t.MPFR + t.Ends + t.Symmetry }

// Checker checks one function, block by block.
type Checker struct {
	Tally Tally
	// Fill gives the results under test. It starts as the oracle's.
	Fill func(first uint32, nearest []uint32, residual []float32)

	function     Function
	precise      mpfr.Unary
	entry        *C.check
	block, other filled
	doubts       []uint32
	repeated     map[uint32]mpfr.Result
	hard         []HardCase
}

type filled struct {
	nearest  []uint32
	residual []float32
}

func newBlock() filled { return filled{make([]uint32, BlockSize), make([]float32, BlockSize)} }

func (b filled) from(i int) (*C.uint32_t, *C.float) {
	return (*C.uint32_t)(&b.nearest[i]), (*C.float)(&b.residual[i])
}

// NewChecker returns a checker of f.
func NewChecker(f Function) (*Checker, error) {
	precise, err := Precise(f.Name)
	if err != nil {
		return nil, err
	}
	return &Checker{
		Fill: f.Oracle.Fill, function: f, precise: precise, entry: findCheck(f.Name + "f"),
		block: newBlock(), other: newBlock(), doubts: make([]uint32, BlockSize), repeated: map[uint32]mpfr.Result{},
	}, nil
}

// Check checks the block that starts at first, a multiple of BlockSize below 2^31, and its negative.
func (c *Checker) Check(first uint32) error {
	c.Fill(first, c.block.nearest, c.block.residual)
	if err := c.checkBlock(first, c.block); err != nil {
		return err
	}
	c.Fill(first|signBit, c.other.nearest, c.other.residual)
	if c.function.Symmetry != None && c.mirrored() {
		c.Tally.Symmetry += BlockSize
		return nil
	}
	return c.checkBlock(first|signBit, c.other)
}

func (c *Checker) mirrored() bool {
	var flip C.uint32_t
	if c.function.Symmetry == Odd {
		flip = signBit
	}
	nearest, residual := c.block.from(0)
	nearest2, residual2 := c.other.from(0)
	return C.mirrored(BlockSize, nearest, residual, nearest2, residual2, flip) != 0
}

// checkBlock takes the first input apart, as it may be a zero, an infinity or the end of the domain.
func (c *Checker) checkBlock(first uint32, b filled) error {
	if err := c.confirm(first, b, 0, c.precise.At(uint64(first))); err != nil {
		return err
	}
	if c.confirmedByEnds(first+1, b) {
		c.Tally.Ends += BlockSize - 1
		return nil
	}
	nearest, residual := b.from(1)
	doubts := c.doubts[:C.screen(c.entry, C.uint32_t(first+1), BlockSize-1, nearest, residual, (*C.uint32_t)(&c.doubts[0]))]
	c.Tally.Libm += uint64(BlockSize - 1 - len(doubts))
	for k, i := range doubts {
		input := first + 1 + i
		want := c.truth(input)
		if err := c.confirm(input, b, int(i)+1, want); err != nil {
			return err
		}
		// Where neighbours are near a boundary too, a whole stretch hugs it, which is no coincidence worth keeping.
		if (k == 0 || doubts[k-1] != i-1) && (k == len(doubts)-1 || doubts[k+1] != i+1) {
			c.noteHard(input, want)
		}
	}
	return nil
}

// confirmedByEnds applies where MPFR finds the same float32, the input itself or its half, with the truth on the same side
// of it and hardly moving, at both ends of a block. A monotonic function then does so all the way between. So does one
// near x, since f(x) - x is monotonic for every function here as far as f(x) rounds to x, and likewise for x/2.
func (c *Checker) confirmedByEnds(first uint32, b filled) bool {
	x := float64(math.Float32frombits(first))
	if !math.IsNaN(x) && C.is_monotonic(c.entry, C.double(x)) == 0 {
		return false
	}
	last := first + BlockSize - 2
	head, tail := c.precise.At(uint64(first)), c.precise.At(uint64(last))
	var step C.uint32_t
	below := first - head.Rounded[ranges.Nearest]
	halved := below == 1<<23 && math.Abs(x) >= 0x1p-125
	if (below == 0 || halved) && tail.Rounded[ranges.Nearest] == last-below && math.Abs(x) < 0x1p-10 {
		step = 1
	} else if head.Rounded != tail.Rounded {
		return false
	}
	lower, upper := min(head.Residual, tail.Residual), max(head.Residual, tail.Residual)
	least, most := upper-tolerance, lower+tolerance
	switch {
	case lower > 0:
		least = max(least, 0x1p-40)
	case upper < 0:
		most = min(most, -0x1p-40)
	case lower == 0 && upper == 0:
		least, most = 0, 0
	default:
		return false
	}
	nearest, residual := b.from(1)
	return C.within(BlockSize-1, nearest, residual, C.uint32_t(head.Rounded[ranges.Nearest]), step, C.float(least), C.float(most)) != 0
}

// truth asks MPFR, but only once for each of the results that period 2 repeats millions of times: those of the
// functions of πx at multiples of 1/4, and the poles of lgamma.
func (c *Checker) truth(input uint32) mpfr.Result {
	x := float64(math.Float32frombits(input))
	periodic := slices.Contains([]string{"sinpi", "cospi", "tanpi"}, c.function.Name) && 4*x == math.Floor(4*x)
	if !periodic && (c.function.Name != "lgamma" || x > 0 || x != math.Floor(x)) {
		return c.precise.At(uint64(input))
	}
	input = math.Float32bits(float32(math.Copysign(x-2*math.Trunc(x/2), x)))
	want, ok := c.repeated[input]
	if !ok {
		want = c.precise.At(uint64(input))
		c.repeated[input] = want
	}
	return want
}

func (c *Checker) confirm(input uint32, b filled, i int, want mpfr.Result) error {
	c.Tally.MPFR++
	if err := Compare(b.nearest[i], b.residual[i], want); err != nil {
		return fmt.Errorf("%s(%08x): %w", c.function.Name, input, err)
	}
	return nil
}

// Compare returns an error unless nearest and residual give MPFR's result in all four modes, and its residual.
func Compare(nearest uint32, residual float32, want mpfr.Result) error {
	toward, away := nearest, nearest
	if residual < 0 {
		toward--
	} else if residual > 0 {
		away++
	}
	got := [4]uint32{ranges.Nearest: nearest, ranges.Zero: toward, ranges.Up: away, ranges.Down: toward}
	if nearest&signBit != 0 {
		got[ranges.Up], got[ranges.Down] = toward, away
	}
	return compareRounded(got, residual, want)
}

func compareRounded(got [4]uint32, residual float32, want mpfr.Result) error {
	size := math.Abs(float64(residual))
	near := math.Abs(float64(residual)-want.Residual) <= tolerance && (size == 0 || size >= 0x1p-40)
	sameSide := cmp.Compare(residual, 0) == cmp.Compare(want.Residual, 0)
	if got != want.Rounded || !near || !sameSide || (size == 0.5) != (math.Abs(want.Residual) == 0.5) {
		return fmt.Errorf("got %08x with residual %g, but MPFR has %08x with %g", got, residual, want.Rounded, want.Residual)
	}
	return nil
}

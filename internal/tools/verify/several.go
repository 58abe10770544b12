//go:build mpfr

package verify

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/tools/mpfr"
	"everyfloat.example/everyfloat/oracle"
)

// PairSearch says where to look for the hardest inputs of a function of two arguments.
// It draws a run of first arguments and the bits of a second, and fills in their results.
type PairSearch func(rng *rand.Rand, nearest []uint32, residual []float32) (first uint32, second uint64)

// PairSearches are for the functions whose hardest inputs cannot be constructed.
var PairSearches = map[string]PairSearch{
	"powf": ofFloats(oracle.Pow, drawPower), "powrf": ofFloats(oracle.Powr, drawPower),
	"atan2f": ofFloats(oracle.Atan2, drawPoint), "atan2pif": ofFloats(oracle.Atan2pi, drawPoint),
	"pownf": withInteger(oracle.Pown, 0, 1, 120), "rootnf": withInteger(oracle.Rootn, -100, 100, 1000),
	"compoundnf": withInteger(oracle.Compoundn, -12, -1, 200),
}

func ofFloats(f *oracle.Binary, draw func(*rand.Rand) [2]float32) PairSearch {
	return func(rng *rand.Rand, nearest []uint32, residual []float32) (uint32, uint64) {
		args := draw(rng)
		first := math.Float32bits(args[0]) &^ (BlockSize - 1)
		f.Fill([2]float32{math.Float32frombits(first), args[1]}, 0, nearest, residual)
		return first, uint64(math.Float32bits(args[1]))
	}
}

// withInteger draws a positive x from 2^lo up to 2^hi, and an n of either sign. That is at least 5, since the lowest powers
// lie near a boundary by their algebra, and the stream has those.
func withInteger(f *oracle.WithInteger, lo, hi int, most int64) PairSearch {
	return func(rng *rand.Rand, nearest []uint32, residual []float32) (uint32, uint64) {
		first := math.Float32bits(drawFloat(rng, lo, hi)) &^ (signBit | (BlockSize - 1))
		n := (5 + rng.Int64N(most-4)) * (1 - 2*rng.Int64N(2))
		f.Fill(math.Float32frombits(first), n, nearest, residual)
		return first, uint64(n)
	}
}

func drawPower(rng *rand.Rand) [2]float32 {
	return [2]float32{float32(math.Abs(float64(drawFloat(rng, -8, 8)))), drawFloat(rng, -2, 3)}
}

func drawPoint(rng *rand.Rand) [2]float32 {
	return [2]float32{drawFloat(rng, -3, 3), drawFloat(rng, -3, 3)}
}

// drawFloat returns a number of either sign with a magnitude from 2^lo up to 2^hi.
func drawFloat(rng *rand.Rand, lo, hi int) float32 {
	return math.Float32frombits(uint32(127+lo+rng.IntN(hi-lo))<<23 | rng.Uint32()&(signBit|(1<<23-1)))
}

// nextHard returns the first index from i at which a residual is within 2^-25 of a boundary, or the length.
func nextHard(residual []float32, i int) int {
	least, most := math.Float32bits(0x1p-25)+1, math.Float32bits(number.MostResidual)
	for ; i < len(residual) && math.Float32bits(residual[i])&^signBit-least < most-least; i++ {
	}
	return i
}

// HardPair is a [HardCase] with a second argument.
type HardPair struct {
	HardCase
	Second uint64
}

// Hardest tries seeded runs of [BlockSize] values of the first argument, and returns the inputs nearest to each kind of
// boundary, the hardest first.
func (p PairSearch) Hardest(name string, runs int) ([]HardPair, error) {
	precise, err := mpfr.FindSeveral(name)
	if err != nil {
		return nil, err
	}
	var found []HardPair
	rng, b := rand.New(rand.NewPCG(0, 0)), newBlock()
	for range runs {
		first, second := p(rng, b.nearest, b.residual)
		for i := nextHard(b.residual, 0); i < BlockSize; i = nextHard(b.residual, i+1) {
			input := first + uint32(i)
			want := precise.At([3]uint64{uint64(input), second})
			if err := Compare(b.nearest[i], b.residual[i], want); err != nil {
				return nil, fmt.Errorf("%s(%08x,%08x): %w", name, input, second, err)
			}
			if h := hardCase(input, want); h.Distance > 0 && !slices.Contains(found, HardPair{h, second}) {
				found = append(found, HardPair{h, second})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b HardPair) int { return cmp.Compare(a.Distance, b.Distance) })
	var hardest []HardPair
	for _, midpoint := range []bool{true, false} {
		kind := slices.DeleteFunc(slices.Clone(found), func(h HardPair) bool { return h.Midpoint != midpoint })
		hardest = append(hardest, kind[:min(len(kind), hardPerKind)]...)
	}
	return hardest, nil
}

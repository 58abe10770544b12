//go:build mpfr

package verify

import (
	"cmp"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/tools/mpfr"
)

// HardCase is an input whose true result is very near a rounding boundary, but not on it.
type HardCase struct {
	Input uint32
	// Midpoint says that the boundary is a midpoint, which matters in nearest, and not a float32, as in the other modes.
	Midpoint bool
	// Distance is how near, in ULPs.
	Distance float64
}

const (
	hardPerKind   = 24
	hardPerBinade = 3
)

func hardCase(input uint32, truth mpfr.Result) HardCase {
	size := math.Abs(truth.Residual)
	return HardCase{input, size > 0.25, min(size, 0.5-size)}
}

func (c *Checker) noteHard(input uint32, truth mpfr.Result) {
	if h := hardCase(input, truth); h.Distance > 0 {
		c.hard = append(c.hard, h)
	}
}

// Hardest returns the inputs so far that were nearest to each kind of boundary, the hardest first. For variety it takes
// only a few from a binade, and no significand twice. For a function with a symmetry, all are positive.
func (c *Checker) Hardest() []HardCase {
	slices.SortFunc(c.hard, func(a, b HardCase) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.Input, b.Input))
	})
	var hardest []HardCase
	for _, midpoint := range []bool{true, false} {
		binades, significands := map[uint32]int{}, map[uint32]bool{}
		for _, h := range c.hard {
			binade, significand := h.Input>>23, h.Input%(1<<23)
			if h.Midpoint == midpoint && len(significands) < hardPerKind && binades[binade] < hardPerBinade && !significands[significand] {
				binades[binade]++
				significands[significand] = true
				hardest = append(hardest, h)
			}
		}
	}
	return hardest
}

package explain

import (
	"fmt"
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// shortcut follows the run of the smallest inputs for which every mode returns x itself, or f(0) where that is not 0.
type shortcut struct {
	suite  *suites.Suite
	inputs ranges.Interval
	atZero uint32
	end    uint64
}

func newShortcut(suite *suites.Suite, v ranges.Interval) *shortcut {
	atZero := math.Float32bits(suite.Unary().Round(0, ranges.Nearest))
	return &shortcut{suite: suite, inputs: v, atZero: atZero, end: v.Hi}
}

func (c *shortcut) result(input uint64) uint32 {
	if c.atZero == 0 {
		return uint32(input)
	}
	return c.atZero
}

func (c *shortcut) see(s *stretch) {
	step := c.result(1) - c.result(0)
	for _, m := range s.modes {
		if s.first >= c.end {
			break
		}
		want := c.result(s.first)
		for i, got := range s.got[m] {
			if got != want {
				c.end = min(c.end, s.first+uint64(i))
				break
			}
			want += step
		}
	}
}

// split returns the end of the run, unless rounding alone would end it there.
func (c *shortcut) split(g *grid) (Split, bool) {
	run := ranges.Interval{Lo: c.inputs.Lo, Hi: c.end}
	if run.Count() < block.Size || c.end == c.inputs.Hi || !number.Float32.IsNormal(uint32(c.end)) {
		return Split{}, false
	}
	var misrounded uint64
	for _, t := range g.total(run).Modes {
		misrounded += uint64(t.Misrounded)
	}
	nearest, residual := make([]uint32, 1), make([]float32, 1)
	c.suite.Unary().Fill(uint32(c.end-1), nearest, residual)
	off := math.Abs(number.Float32.Error(c.result(c.end-1), nearest[0], residual[0]))
	// A polynomial whose first coefficient is a little off leaves x a little early or late.
	const slack = 0.03
	if misrounded == 0 || math.Abs(off-0.5) < slack || math.Abs(off-1) < slack {
		return Split{}, false
	}
	returned := "x itself"
	if c.atZero != 0 {
		returned = suites.Float32.Decimal(uint64(c.atZero))
	}
	evidence := fmt.Sprintf("nearer to zero every result is %s, though %s of them should not be", returned, words.Count(misrounded))
	if c.end%block.Size > 1 {
		if off < 0x1p-20 {
			return Split{}, false // this is where a float64 intermediate first has room for the correction
		}
		evidence += "; the threshold is not a round number, so it may only be where an intermediate result first changes"
	}
	return Split{At: results.Index(c.end), Within: ranges.Interval{Lo: c.end, Hi: c.end + 1}, Kind: Tiny, Evidence: evidence}, true
}

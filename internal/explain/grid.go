package explain

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

const (
	// Sums are whole multiples of 1/fixedOne, so that the order in which jobs add to them cannot matter.
	fixedOne = 1 << 16
	// A result more than wildSteps from the correct one is wild.
	wildSteps = 1 << 20
	// What needs only a sample looks at one input in stride, a prime.
	stride = 61

	mostCellBits   = 17
	leastCellShift = 12
)

// tally sums how far a mode's results are from the correctly rounded ones, in magnitude. That has the mean of the error
// before the last rounding, with none of that rounding's noise. Its unit is 2^-23 of the result, from 1 to 2 ULP, which
// does not jump at powers of two.
type tally struct{ Sum, Size, Misrounded int64 }

// cell is what is known of a few thousand neighbouring inputs.
type cell struct {
	Inputs, Wild int64
	Modes        [4]tally

	Sampled  int64 // inputs whose true value is normal
	Abnormal int64 // and those whose true value is not
	Ulp      int64 // the sum of the sample's ULPs, in the unit of a tally
	// turns is how many ULPs the true value travels across the float32 grid. Averages mean something only over many.
	Turns  int64
	Binade uint32 // the exponent of the last true value

	ModeEvidence
}

func (c *cell) add(other cell) {
	c.Inputs += other.Inputs
	c.Wild += other.Wild
	for m, t := range other.Modes {
		c.Modes[m].Sum += t.Sum
		c.Modes[m].Size += t.Size
		c.Modes[m].Misrounded += t.Misrounded
	}
	c.Sampled += other.Sampled
	c.Abnormal += other.Abnormal
	c.Ulp += other.Ulp
	c.Turns += other.Turns
	c.Binade = max(c.Binade, other.Binade)
	c.ModeEvidence.add(other.ModeEvidence)
}

func (c *cell) usable() bool { return c.Sampled > 0 && c.Abnormal == 0 && c.Wild == 0 }

func (c *cell) mean(sum int64) float64 { return float64(sum) / fixedOne / float64(c.Inputs) }

// meanULP returns a ULP in the unit of a tally.
func (c *cell) meanULP() float64 { return float64(c.Ulp) / fixedOne / float64(c.Sampled) }

// grid is the cells of an interval, each aligned to its width of 2^shift inputs.
type grid struct {
	inputs ranges.Interval
	shift  int
	cells  []cell
}

func newGrid(inputs ranges.Interval, shift int) *grid {
	return &grid{inputs, shift, make([]cell, (inputs.Hi-1)>>shift-inputs.Lo>>shift+1)}
}

func (g *grid) cellOf(index uint64) int { return int(index>>g.shift - g.inputs.Lo>>g.shift) }

// span returns the inputs of the cells from first up to end.
func (g *grid) span(first, end int) ranges.Interval {
	base := g.inputs.Lo >> g.shift
	return ranges.Interval{
		Lo: max(g.inputs.Lo, (base+uint64(max(first, 0)))<<g.shift), Hi: min(g.inputs.Hi, (base+uint64(end))<<g.shift),
	}
}

// within returns the first and the end of the cells that lie wholly in v.
func (g *grid) within(v ranges.Interval) (first, end int) {
	if v.Lo >= v.Hi {
		return 0, 0
	}
	first, end = g.cellOf(v.Lo), g.cellOf(v.Hi-1)+1
	if g.span(first, end).Lo < v.Lo {
		first++
	}
	if g.span(first, end).Hi > v.Hi {
		end--
	}
	return first, max(first, end)
}

func (g *grid) total(v ranges.Interval) (sum cell) {
	first, end := g.within(v)
	for _, c := range g.cells[first:end] {
		sum.add(c)
	}
	return sum
}

// trim cuts off the ends of v in which no true value is normal.
func (g *grid) trim(v ranges.Interval) ranges.Interval {
	first, end := g.within(v)
	for ; first < end && g.cells[first].Sampled == 0; first++ {
		v.Lo = g.span(first, first+1).Hi
	}
	for ; first < end && g.cells[end-1].Sampled == 0; end-- {
		v.Hi = g.span(end-1, end).Lo
	}
	if first == end {
		return ranges.Interval{}
	}
	return v
}

// coarser returns the grid with four cells in each.
func (g *grid) coarser() *grid {
	coarse := newGrid(g.inputs, g.shift+2)
	for i, c := range g.cells {
		coarse.cells[coarse.cellOf(g.span(i, i+1).Lo)].add(c)
	}
	return coarse
}

// stretch is consecutive inputs, with the candidate's results and the oracle's.
type stretch struct {
	first     uint64
	modes     []ranges.Mode
	got, want [4][]uint32
	residual  []float32
}

// eachStretch calls use on each part of a block that is in v and within one multiple of 2^shift.
func eachStretch(b *block.Block, modes []ranges.Mode, got, want *block.Outputs, v ranges.Interval, shift int, use func(*stretch)) {
	if b.Index(b.N-1) < v.Lo || b.First >= v.Hi {
		return
	}
	s := stretch{modes: modes}
	var n int
	for i := 0; i < b.N; i += n {
		s.first, n = b.Index(i), 1
		if b.Indexes == nil && s.first < v.Lo {
			n = int(v.Lo - s.first)
		}
		if s.first < v.Lo || s.first >= v.Hi {
			continue
		}
		if b.Indexes == nil {
			n = int(min(uint64(b.N-i), min(v.Hi, (s.first>>shift+1)<<shift)-s.first))
		}
		for m := range s.got {
			s.got[m], s.want[m] = got.Bits[m][i:i+n], want.Bits[m][i:i+n]
		}
		s.residual = want.Residual[i : i+n]
		use(&s)
	}
}

// relativeULP returns the ULP of a normal float32 in the unit of a tally.
func relativeULP(bits uint32) float32 { return 1 / math.Float32frombits(bits&(1<<23-1)|127<<23) }

func (s *stretch) measure() cell {
	nearest := s.want[ranges.Nearest]
	c := cell{Inputs: int64(len(nearest))}
	var misrounded kernel.Mask
	for _, m := range s.modes {
		got, want := s.got[m], s.want[m]
		kernel.Unlike(number.Float32, &misrounded, got, want, 0)
		var sum, size float64
		for i := range misrounded.Each {
			steps := int64(got[i]) - int64(want[i])
			if steps < -wildSteps || steps > wildSteps || !number.Float32.IsFinite(got[i]) || !number.Float32.IsFinite(want[i]) {
				c.Wild++
				continue
			}
			distance := float64(float32(steps) * relativeULP(want[i]))
			sum, size = sum+distance, size+math.Abs(distance)
		}
		c.Modes[m] = tally{int64(sum * fixedOne), int64(size * fixedOne), int64(misrounded.Count())}
	}
	var ulp, turns float32
	for i := 0; i < len(nearest); i += stride {
		if !number.Float32.IsNormal(nearest[i]) {
			c.Abnormal++
			continue
		}
		c.Sampled++
		c.Binade, ulp = nearest[i]&number.Magnitude>>23, ulp+relativeULP(nearest[i])
		if i > 0 {
			moved := max(s.residual[i]-s.residual[i-stride], s.residual[i-stride]-s.residual[i])
			turns += min(moved, 1-moved)
		}
	}
	c.Ulp, c.Turns = int64(ulp*fixedOne), int64(turns*fixedOne)
	c.ModeEvidence = s.modeEvidence(turns >= 2)
	return c
}

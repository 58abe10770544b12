package plot

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// counter is one job's counts for the column that it has reached in a panel.
type counter struct {
	*Figure
	panel   *panel
	at      int
	binning kernel.Binning

	// Neighbours often share a row, and with four counts for each they need not wait for one another. The last row
	// counts what kernel.Bin leaves.
	rows     [][4]uint64
	lanes    [laneCount]uint64
	extremes extremes
	binned   [block.Size]uint32
}

func (f *Figure) newCounter(p *panel) *counter {
	binning := kernel.Binning{Origin: float32(f.y.Lo), Scale: float32(float64(f.y.rows) / (f.y.Hi - f.y.Lo)), Rows: uint32(f.y.rows)}
	return &counter{Figure: f, panel: p, binning: binning, rows: make([][4]uint64, f.y.rows+1), extremes: noExtremes()}
}

func (c *counter) flush() {
	c.panel.mutex.Lock()
	defer c.panel.mutex.Unlock()
	sum := &c.panel.columns[c.at]
	for row := range sum.Rows {
		n := &c.rows[row]
		sum.Rows[row] += n[0] + n[1] + n[2] + n[3]
	}
	for l, n := range c.lanes {
		sum.Lanes[l] += n
	}
	c.panel.extremes.add(c.extremes)
	clear(c.rows)
	clear(c.lanes[:])
}

// countOne counts n results that are all like the i'th.
func (c *counter) countOne(b *block.Block, got, want *block.Outputs, i int, n uint64) {
	e, l := c.errorOf(got, want, c.panel.mode, i)
	if l != noLane {
		c.lanes[l] += n
		return
	}
	if c.inULP && math.Abs(e) < math.MaxFloat32 {
		e = float64(float32(e)) // as kernel.Bin has it, so that it cannot matter which of the two counts an input
	}
	c.extremes.add(extremes{extreme{e, b.Index(i)}, extreme{e, b.Index(i)}})
	switch {
	case e > float64(float32(c.y.Hi)):
		c.lanes[above] += n
	case e < float64(c.binning.Origin):
		c.lanes[below] += n
	default:
		c.rows[c.binning.Row(float32(e))][0] += n
	}
}

// count counts the results from first up to end.
func (c *counter) count(b *block.Block, got, want *block.Outputs, first, end int) {
	results, correct := got.Bits[c.panel.mode][first:end], want.Bits[c.panel.mode][first:end]
	nearest := correct
	if c.inULP {
		nearest = want.Bits[ranges.Nearest][first:end]
	}
	switch {
	case (!c.inULP || !number.Float32.IsFinite(nearest[0])) && kernel.Uniform(results) && kernel.Uniform(correct) && kernel.Uniform(nearest):
		c.countOne(b, got, want, first, uint64(end-first))
	case c.inULP:
		c.countErrors(b, got, want, first, end)
	default:
		c.countSteps(b, got, want, first, end)
	}
}

// countErrors leaves to countOne only the results that have no row, or that may set a record.
func (c *counter) countErrors(b *block.Block, got, want *block.Outputs, first, end int) {
	// Along a smooth error each result would set a record in turn, so the last is seen first, without being counted.
	c.countOne(b, got, want, end-1, 0)
	last := b.Index(end - 1)
	c.binning.Lo = float32(max(c.extremes.Lowest.bound(last, math.MaxFloat32), c.y.Lo))
	c.binning.Hi = float32(min(c.extremes.Highest.bound(last, -math.MaxFloat32), c.y.Hi))
	binned, rows := c.binned[:end-first], c.rows
	kernel.Bin(binned, &c.binning, got.Bits[c.panel.mode][first:], want.Bits[ranges.Nearest][first:], want.Residual[first:])
	rest := binned
	if kernel.Uniform(binned) {
		rows[binned[0]][0], rest = rows[binned[0]][0]+uint64(len(binned)), nil
	}
	for ; len(rest) >= 4; rest = rest[4:] {
		rows[rest[0]][0]++
		rows[rest[1]][1]++
		rows[rest[2]][2]++
		rows[rest[3]][3]++
	}
	for _, row := range rest {
		rows[row][0]++
	}
	if rows[c.y.rows] == [4]uint64{} {
		return
	}
	rows[c.y.rows] = [4]uint64{}
	for i, row := range binned {
		if row == c.binning.Rows {
			c.countOne(b, got, want, first+i, 1)
		}
	}
}

// countSteps counts all the equal, finite results at once, since most are.
func (c *counter) countSteps(b *block.Block, got, want *block.Outputs, first, end int) {
	correct := want.Bits[c.panel.mode][first:end]
	var firstEqual int
	var equal uint64
	for i, result := range got.Bits[c.panel.mode][first:end] {
		if result != correct[i] || !number.Float32.IsFinite(result) {
			c.countOne(b, got, want, first+i, 1)
		} else if equal++; equal == 1 {
			firstEqual = first + i
		}
	}
	if equal > 0 {
		c.countOne(b, got, want, firstEqual, equal)
	}
}

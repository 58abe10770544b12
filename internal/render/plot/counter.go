package plot

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/ranges"
)

const noColumn = -1

// counter is one worker's counts in one mode, for the column that it has reached.
type counter struct {
	*gauge
	y        yAxis
	mode     ranges.Mode
	at       int
	finished []placedColumn // in this task
	binning  kernel.Binning

	// Neighbours often share a row, and with four counts for each they need not wait for one another. The last row
	// counts what kernel.Bin leaves.
	rows     [][4]uint64
	lanes    [laneCount]uint64
	extremes extremes
	binned   [block.Size]uint32
}

func newCounter(g *gauge, y yAxis, mode ranges.Mode) *counter {
	binning := kernel.Binning{Origin: float32(y.Lo), Scale: float32(float64(y.Rows) / (y.Hi - y.Lo)), Rows: uint32(y.Rows)}
	return &counter{gauge: g, y: y, mode: mode, at: noColumn, binning: binning, rows: make([][4]uint64, y.Rows+1), extremes: noExtremes()}
}

func (c *counter) moveTo(at int) {
	if c.at != at && c.at != noColumn {
		sum := column{Rows: make([]uint64, c.y.Rows), Lanes: c.lanes}
		for row := range sum.Rows {
			n := &c.rows[row]
			sum.Rows[row] = n[0] + n[1] + n[2] + n[3]
		}
		c.finished = append(c.finished, placedColumn{c.at, sum})
		clear(c.rows)
		clear(c.lanes[:])
	}
	c.at = at
}

// countOne counts n results that are all like the i'th.
func (c *counter) countOne(b *block.Block, got, want *block.Outputs, i int, n uint64) {
	e, l := c.errorOf(got, want, c.mode, i)
	if l != noLane {
		c.lanes[l] += n
		return
	}
	if c.InULP && math.Abs(e) < math.MaxFloat32 {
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
	results, correct := got.Bits[c.mode][first:end], want.Bits[c.mode][first:end]
	nearest := correct
	if c.InULP {
		nearest = want.Bits[ranges.Nearest][first:end]
	}
	switch {
	case (!c.InULP || !c.format.IsFinite(nearest[0])) && kernel.Uniform(results) && kernel.Uniform(correct) && kernel.Uniform(nearest):
		c.countOne(b, got, want, first, uint64(end-first))
	case c.InULP:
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
	kernel.Bin(c.format, binned, &c.binning, got.Bits[c.mode][first:], want.Bits[ranges.Nearest][first:], want.Residual[first:])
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
	if rows[c.y.Rows] == [4]uint64{} {
		return
	}
	rows[c.y.Rows] = [4]uint64{}
	for i, row := range binned {
		if row == c.binning.Rows {
			c.countOne(b, got, want, first+i, 1)
		}
	}
}

// countSteps counts all the equal, finite results at once, since most are.
func (c *counter) countSteps(b *block.Block, got, want *block.Outputs, first, end int) {
	correct := want.Bits[c.mode][first:end]
	var firstEqual int
	var equal uint64
	for i, result := range got.Bits[c.mode][first:end] {
		if result != correct[i] || !c.format.IsFinite(result) {
			c.countOne(b, got, want, first+i, 1)
		} else if equal++; equal == 1 {
			firstEqual = first + i
		}
	}
	if equal > 0 {
		c.countOne(b, got, want, firstEqual, equal)
	}
}

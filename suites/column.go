package suites

import (
	"sync"

	"everyfloat.example/everyfloat/internal/kernel"
)

// batch is inputs of one family that are drawn together, one in each lane of its columns. A family takes no branch on what
// it draws: it works out both sides, and chooses in each lane.
type batch struct {
	n       int
	columns []column // reused by the next batch
	used    int
}

var spareBatches = sync.Pool{New: func() any { return new(batch) }}

// column is a number for each input of a batch. It never changes. Integers and float32 values are held as float64s.
type column = *columnData

type columnData struct {
	*kernel.Lanes
	batch *batch
	// raw says that the lanes hold the bits of float32 values, since a conversion would quieten a signalling NaN.
	raw bool
	// The first filled lanes are known to hold constant, so that a family's next batch finds its constants in place.
	filled   int
	constant float64
}

// operand is a column, or an int or a float64 that is the same in all lanes.
type operand = any

func (b *batch) nextColumn() column {
	if b.used == len(b.columns) {
		b.columns = append(b.columns, &columnData{Lanes: new(kernel.Lanes), batch: b})
	}
	c := b.columns[b.used]
	b.used++
	return c
}

func (b *batch) newColumn() column {
	c := b.nextColumn()
	c.raw, c.filled = false, 0
	return c
}

func (b *batch) constant(value float64) column {
	c := b.nextColumn()
	if c.filled < b.n || c.constant != value {
		c.Fill(value, b.n)
		c.raw, c.filled, c.constant = false, b.n, value
	}
	return c
}

func (b *batch) columnOf(v operand) column {
	switch v := v.(type) {
	case int:
		return b.constant(float64(v))
	case float64:
		return b.constant(v)
	}
	return v.(column)
}

func (x column) apply(op kernel.Op, y, z operand) column {
	b, result := x.batch, x.batch.newColumn()
	kernel.Apply(op, result.Lanes, x.Lanes, b.columnOf(y).Lanes, b.columnOf(z).Lanes, b.n)
	return result
}

func (x column) plus(y operand) column  { return x.apply(kernel.OpAdd, y, x) }
func (x column) minus(y operand) column { return x.apply(kernel.OpSub, y, x) }
func (x column) times(y operand) column { return x.apply(kernel.OpMul, y, x) }
func (x column) over(y operand) column  { return x.apply(kernel.OpDiv, y, x) }
func (x column) negated() column        { return x.times(-1) }
func (x column) squared() column        { return x.times(x) }
func (x column) sqrt() column           { return x.apply(kernel.OpSqrt, x, x) }
func (x column) abs() column            { return x.apply(kernel.OpAbs, x, x) }

// timesPlus returns x × y + z, rounded twice.
func (x column) timesPlus(y, z operand) column { return x.apply(kernel.OpMulAdd, y, z) }

// from returns y - x.
func (x column) from(y operand) column { return x.batch.columnOf(y).minus(x) }

// quotient divides integers as Go does.
func (x column) quotient(y operand) column { return x.over(y).apply(kernel.OpTrunc, x, x) }

func (x column) atMost(y operand) column  { return x.below(y).choose(x, y) }
func (x column) atLeast(y operand) column { return x.below(y).choose(y, x) }

// exponent is floor(log2 |x|), or -1023 for zero.
func (x column) exponent() column { return x.apply(kernel.OpExponent, x, x) }

// shifted returns x × 2^n.
func (x column) shifted(n operand) column { return x.apply(kernel.OpScale, n, x) }

// narrow rounds x to float32, but never to an infinity.
func (x column) narrow() column { return x.apply(kernel.OpNarrow, x, x) }

// scaled returns x × 2^n, rounded.
func (x column) scaled(n operand) column { return x.apply(kernel.OpScaleNarrow, n, x) }

// lookUp returns table[x].
func (x column) lookUp(table *kernel.Lanes) column {
	result := x.batch.newColumn()
	kernel.Apply(kernel.OpLookup, result.Lanes, table, x.Lanes, x.Lanes, x.batch.n)
	return result
}

// halfULP is the distance from the float32 x to the next midpoint away from zero.
func (x column) halfULP() column {
	return x.batch.constant(0x1p-24).shifted(x.exponent().atLeast(-126))
}

// float32Bits returns the bits of the float32 values in x, or zeros if x is nil.
func (b *batch) float32Bits(x column) *kernel.Lanes {
	switch {
	case x == nil:
		return b.constant(0).Lanes
	case x.raw:
		return x.Lanes
	}
	return x.apply(kernel.OpFloat32Bits, x, x).Lanes
}

// condition holds in the lanes whose sign bit is set, or if it is inverted, in the others.
type condition struct {
	sign     column
	inverted bool
}

// below is x < y, where x is not -0 and neither is infinite.
func (x column) below(y operand) condition { return condition{sign: x.minus(y)} }

func (c condition) not() condition { return condition{c.sign, !c.inverted} }

// choose returns yes in the lanes where c holds, and no in the others.
func (c condition) choose(yes, no operand) column {
	if c.inverted {
		yes, no = no, yes
	}
	return c.sign.apply(kernel.OpChoose, yes, no)
}

// swap exchanges x and y in the lanes where c holds.
func (c condition) swap(x, y column) (column, column) { return c.choose(y, x), c.choose(x, y) }

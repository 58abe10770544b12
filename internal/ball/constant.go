package ball

import "sync"

// Constant is a number that is computed at first use, to whatever precision is needed.
type Constant struct {
	compute func(one Real) Real
	once    sync.Once
	pair    Real
	precise sync.Map // from precision to Real
}

// The constants that formulas need.
var (
	Pi    = &Constant{compute: func(one Real) Real { return atanSeries(one).Scale(2) }}
	InvPi = &Constant{compute: func(one Real) Real { return one.Div(Pi.Like(one)) }}
	Ln2   = &Constant{compute: log1pSeries}
	Ln10  = &Constant{compute: func(one Real) Real { return one.Times(10).Log() }}
	LnPi  = &Constant{compute: func(one Real) Real { return Pi.Like(one).Log() }}

	twoOverRootPi = &Constant{compute: func(one Real) Real { return InvPi.Like(one).Sqrt().Scale(1) }}
)

// tableBits is the precision from which double-doubles are rounded.
const tableBits = 128

// Like returns the constant at the precision of x.
func (c *Constant) Like(x Real) Real {
	if x.isBig() {
		return c.at(x.precision())
	}
	c.once.Do(func() { c.pair = c.at(tableBits).toPair() })
	return c.pair
}

func (c *Constant) at(prec uint) Real {
	prec = (prec + 63) &^ 63 // bounds the cache
	value, ok := c.precise.Load(prec)
	if !ok {
		value, _ = c.precise.LoadOrStore(prec, c.compute(Precise(1, prec)))
	}
	return value.(Real)
}

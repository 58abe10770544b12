package ball

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// A formula, and the magnitudes of the arguments to try it on.
type formula struct {
	name     string
	f        func(Real) Real
	from, to float64
	signed   bool
}

var formulas = []formula{
	{"arithmetic", func(x Real) Real { return x.Mul(x).Plus(3).Div(x.Times(0.7).Plus(1)).Sub(x.Scale(-3)) }, 1e-9, 1e9, false},
	{"sqrt", Real.Sqrt, 1e-40, 1e38, false},
	{"exp", Real.Exp, 1e-9, 150, true},
	{"expm1", Real.Expm1, 1e-40, 80, true},
	{"log", Real.Log, 1e-40, 1e38, false},
	{"log1p", Real.Log1p, 1e-20, 0.99, true},
	{"sinpi", Real.SinPi, 1e-3, 100, true},
	{"cos", func(x Real) Real { return x.HalfTurns().CosPi() }, 0.1, 1e38, true},
	{"atan", Real.Atan, 1e-4, 1e4, true},
	{"erf", Real.Erf, 1e-3, 5.5, true},
	{"erfc", Real.Erfc, 0.3, 11, false},
	{"lgamma", Real.LogGamma, 1e-3, 1e3, true},
	{"large lgamma", Real.LogGamma, 1e3, 1e36, false},
	{"y1", Y1.At, 0.01, 40, false},
	{"large j0", J0.At, 170, 500, false},
}

func (f formula) argument(rng *rand.Rand) float64 {
	x := f.from * math.Pow(f.to/f.from, rng.Float64())
	if f.signed && rng.IntN(2) == 0 {
		x = -x
	}
	return float64(float32(x))
}

func (f formula) truth(t *testing.T, x float64) Real {
	t.Helper()
	y := f.f(Precise(x, 320))
	if _, ok := y.Float(150); !ok {
		t.Fatalf("%s(%x) has under 150 of 320 bits", f.name, x)
	}
	return y
}

// holds reports whether x, a plain or math/big ball, reaches the centre of the much narrower truth.
func holds(x, truth Real) bool {
	b := x.toBig()
	if !x.isBig() {
		b = &bigBall{new(big.Float).SetPrec(2000).Add(big.NewFloat(x.hi), big.NewFloat(x.lo)), big.NewFloat(x.rad)}
	}
	return abs(new(big.Float).SetPrec(2000).Sub(b.mid, truth.ext.big.mid)).Cmp(b.rad) <= 0
}

func trials() int {
	if testing.Short() {
		return 4
	}
	return 60
}

func TestBallsHoldTheTruthTightly(t *testing.T) {
	for _, f := range formulas {
		rng := rand.New(rand.NewPCG(1, 2))
		caught := false
		for range trials() {
			x := f.argument(rng)
			truth, pair := f.truth(t, x), f.f(Exact(x))
			if !holds(pair, truth) || !(pair.rad < 0x1p-56*math.Abs(pair.hi)) {
				t.Errorf("%s(%x) = %x + %x ± %x in double-double", f.name, x, pair.hi, pair.lo, pair.rad)
			}
			if coarse := f.f(Precise(x, 192)); !holds(coarse, truth) {
				t.Errorf("%s(%x) at 192 bits misses its value at 320", f.name, x)
			}
			pair.rad *= 0x1p-20
			caught = caught || !holds(pair, truth)
		}
		if !caught {
			t.Errorf("%s: a planted fault, radii a million times too small, went unseen", f.name)
		}
	}
}

// Wide intervals make the dropped terms the main error, and narrow ones the rounding.
func TestPolynomialsHoldTheTruth(t *testing.T) {
	var arena Arena
	for _, f := range formulas {
		rng := rand.New(rand.NewPCG(3, 4))
		bounded, worst := 0, 0.0
		for trial := range trials() {
			centre := min(f.argument(rng), 1e20)
			if f.name == "cos" {
				centre = math.Mod(centre, 8)
			}
			halfWidth := math.Ldexp(1, Exact(centre).Exponent()-14+trial%10)
			c, err := f.f(arena.Line(centre, halfWidth)).Polynomial()
			if !(err < math.Inf(1)) {
				continue
			}
			bounded++
			for _, at := range []float64{-1, 1, float64(rng.IntN(256))/128 - 1} {
				y := 0.0
				for k := Degree; k >= 0; k-- {
					y = math.FMA(y, at, c[k])
				}
				worst = max(worst, math.Abs(f.truth(t, centre+halfWidth*at).Plus(-y).Mid())/err)
			}
		}
		// The lower limit shows that a bound ten times too small would have been caught.
		if worst > 1 || worst < 0.1 || bounded < trials()/2 {
			t.Errorf("%s: the largest error in %d polynomials is %g of its bound", f.name, bounded, worst)
		}
	}
}

// A bound below a true Taylor coefficient would cut a series short without widening the ball enough.
func TestTableBoundsCoverTheCoefficients(t *testing.T) {
	for name, table := range map[string]*table{
		"expm1": expm1Table, "log1p": log1pTable, "sinpi": sinPiTable, "atan": atanTable, "erf": erfTable, "erfcx": erfcxTable,
		"j0": &J0.table, "y1": &Y1.table,
	} {
		for index := table.from * table.density; index <= table.to*table.density; index += float64(240 / trials()) {
			for n, c := range table.node(index)[1:] {
				if least, _ := c.Magnitude(); least > table.bound(n+1) {
					t.Errorf("%s: coefficient %d at %g is %g, over its bound", name, n+1, index/table.density, c.hi)
				}
			}
		}
	}
}

// The Wronskian ties the four functions together, by whichever series each precision takes.
func TestBesselWronskianIsTwoOverPiX(t *testing.T) {
	for _, at := range []float64{0x1p-140, 0.9, 2, 17.3, 32, 70, 300, 1e9} {
		for bound, x := range map[float64]Real{0x1p-62: Exact(at), 0x1p-85: Precise(at, 128), 0x1p-270: Precise(at, 320)} {
			off := J1.At(x).Mul(Y0.At(x)).Sub(J0.At(x).Mul(Y1.At(x))).Mul(Pi.Like(x)).Mul(x).Plus(-2)
			if hi, _, rad := off.Pair(); !(math.Abs(hi) <= rad && rad < bound) {
				t.Errorf("at %g with %d bits it is off by %x ± %x", at, x.precision(), hi, rad)
			}
		}
	}
}

func TestWhatCannotBeBoundedIsUnknown(t *testing.T) {
	var arena Arena
	for kind, aroundZero := range map[string]Real{
		"pair": Exact(1e-9).Widen(Exact(1e-3)), "polynomial": arena.Line(1e-9, 1e-3), "big": Precise(1e-9, 128).Widen(Exact(1e-3)),
	} {
		for name, y := range map[string]Real{
			"1/x": Exact(1).Div(aroundZero), "|x|": aroundZero.Abs(), "log x": aroundZero.Log(), "lgamma x": aroundZero.LogGamma(),
			"lgamma(x-20)": aroundZero.Plus(-20).LogGamma(), "exp(x+1e6)": aroundZero.Plus(1e6).Exp(),
			"0 sin(1/x)": Exact(1).Div(aroundZero).SinPi().Times(0), "y0 x": Y0.At(aroundZero),
		} {
			if _, _, rad := y.Pair(); rad < math.Inf(1) {
				t.Errorf("%s of a %s around zero has radius %g", name, kind, rad)
			}
		}
	}
}

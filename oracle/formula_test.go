package oracle_test

import (
	"flag"
	"math"
	"strings"
	"testing"
	"time"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
)

var everyInput = flag.Bool("every-input", false, "compare the identities on all 2^32 inputs")

func formulaOracle(t testing.TB, text string) *oracle.Unary {
	t.Helper()
	f, err := oracle.Formula(text)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

var textbook = map[string]string{
	"sigmoid": "1/(1+exp(-x))", "silu": "x/(1+exp(-x))", "softplus": "log(1+exp(x))", "gelu": "0.5*x*(1+erf(x/sqrt(2)))",
}

func TestKnownResultsOfActivations(t *testing.T) {
	named := map[string]*oracle.Unary{"silu": oracle.SiLU, "gelu": oracle.GELU, "softplus": oracle.Softplus}
	for _, c := range []struct {
		name        string
		input, want uint32
		mode        ranges.Mode
	}{
		{"silu", 0x00000001, 0x00000001, ranges.Nearest}, // x/2 is a tie, and x²/4 decides it
		{"silu", 0x00000003, 0x00000002, ranges.Nearest},
		{"silu", 0x80000001, 0x80000000, ranges.Nearest},
		{"silu", 0x41f00000, 0x41efffff, ranges.Down},
		{"gelu", 0x3f800000, 0x3f57625f, ranges.Nearest},
		{"gelu", 0xc0b115c4, 0xb3ba169b, ranges.Nearest}, // 1 + erf cancels
		{"gelu", 0xc1500000, 0x81d87b8a, ranges.Nearest},
		{"softplus", 0xc1456d5d, 0x3692dc11, ranges.Nearest},
	} {
		for _, f := range []*oracle.Unary{named[c.name], formulaOracle(t, textbook[c.name])} {
			if got := math.Float32bits(f.Round(math.Float32frombits(c.input), c.mode)); got != c.want {
				t.Errorf("%s(%08x), %s: got %08x, want %08x", c.name, c.input, c.mode, got, c.want)
			}
		}
	}
	if got := math.Float32bits(oracle.GELU.Round(float32(math.Inf(-1)), ranges.Nearest)); got != number.SignBit {
		t.Errorf("gelu(-Inf) is %08x", got)
	}
}

func TestTheLanguage(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for _, c := range []struct {
		text    string
		x, want float32
	}{
		{"-x^2", 3, -9}, {"2*x**2", 3, 18}, {"2^x^2", 3, 512}, {"(2^x)^2", 3, 64}, {"x^-1", 4, 0.25}, {"1 - x/2*4", 3, -5},
		{"x--1", 3, 4}, {"where(x<-1, 5, 6)", -2, 5}, {"where(!(x > 0) || x == 3 && x != 4, 5, 6)", 3, 5},
		{"0.1*30 - x", 3, 0}, {"1e-50*x*1e50", 3, 3}, {"0x1.8p1 - x", 3, 0}, {"010 + x", 0, 10},
		{"min(x, 2) + max(x, 5) + abs(-x)", 3, 10}, {"pow(x, 3)", -2, -8}, {"sqrtf(x)", 9, 3}, {"log(e^x)", 3, 3}, {"cos(pi*x)", 3, -1},
		{"log(x)", -1, nan}, {"x/x", 0, nan}, {"x^0.5", -1, nan}, {"max(log(x), 0)", -1, nan}, {"0*x + 1", nan, nan}, {"1", nan, nan},
		{"1/x", 0, inf}, {"1^x", inf, 1}, {"where(x == 0, 1, sin(x)/x)", 0, 1}, {"exp(x)/exp(x)", 1e30, 1},
	} {
		f := formulaOracle(t, c.text)
		for _, mode := range ranges.AllModes() {
			if got := f.Round(c.x, mode); got != c.want && !(math.IsNaN(float64(got)) && math.IsNaN(float64(c.want))) {
				t.Errorf("%s at %g, %s: got %g, want %g", c.text, c.x, mode, got, c.want)
			}
		}
		if _, residual := fill(f, math.Float32bits(c.x), 1); residual[0] != 0 {
			t.Errorf("%s at %g is not exact", c.text, c.x)
		}
	}
}

func TestBadFormulasAreExplained(t *testing.T) {
	for text, want := range map[string]string{
		"":               "empty",
		"x/(1+exp(-x)":   "expected ')', found the end, at character 13:\n  x/(1+exp(-x)\n              ^",
		"x^2 + epx(x)":   `unknown function "epx"; did you mean "exp"?, at character 7`,
		"y":              `unknown name "y"`,
		"exp":            "exp is a function",
		"x < 0 ? 0 : x":  "where(x < 0, a, b)",
		"x * (x > 0)":    "a condition is no number",
		"where(x, 1, 2)": "a condition is needed",
		"min(x)":         "min takes 2 arguments, not 1",
		"x % 2":          "% is no operator",
		"x // 2":         "found '/', at character 5",
		"x/^2^/+1":       "expected operand, found '/'",
		"2(x)":           "a product needs *",
		"1e999999999":    "exponent may be at most 1000",
		"x[0]":           "only numbers, names, operators and calls",
		"'x'":            "only numbers, names, operators and calls",
		"\"x\" + 1i":     "only numbers, names, operators and calls",
		strings.Repeat("exp(", 65) + "x" + strings.Repeat(")", 65): "nested 65 deep; the limit is 64",
		strings.Repeat("x+", 257) + "x":                            "257 operations; the limit is 256",
		strings.Repeat("(", 5000):                                  "longer than 4096 bytes",
	} {
		if _, err := oracle.Formula(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", text, err, want)
		}
	}
}

// The functions' own oracles are verified on every input, and give the shipped digests.
func TestIdentitiesGiveTheSameBits(t *testing.T) {
	for _, c := range []struct {
		f    *oracle.Unary
		text string
	}{
		{oracle.Asin, "2*atan(x/(1 + sqrt(1 - x^2)))"},
		{oracle.Tanh, "where(abs(x) == inf, where(x < 0, -1, 1), where(x == 0, x, (exp(x) - exp(-x))/(exp(x) + exp(-x))))"},
		{oracle.Erfc, "1 - erf(x)"},
	} {
		f, n, stride := formulaOracle(t, c.text), 300, uint64(1<<23+0x4321)
		if *everyInput {
			n, stride = 4096, 4096
		}
		nearest, residual, want, wantResidual := make([]uint32, n), make([]float32, n), make([]uint32, n), make([]float32, n)
		for first := uint64(0); first < 1<<32; first += stride {
			f.Fill(uint32(first), nearest, residual)
			c.f.Fill(uint32(first), want, wantResidual)
			for i, r := range residual {
				if w := wantResidual[i]; nearest[i] != want[i] || (r < 0) != (w < 0) || (r > 0) != (w > 0) || !(r-w <= 0x1p-22 && w-r <= 0x1p-22) {
					t.Fatalf("%s at %08x: got %08x, %g; want %08x, %g", c.text, first+uint64(i), nearest[i], r, want[i], w)
				}
			}
		}
	}
}

func TestUndecidedResultsAreNaN(t *testing.T) {
	one := formulaOracle(t, "sin(x)^2 + cos(x)^2")
	for _, n := range []int{1, 100} {
		if nearest, residual := fill(one, 0x3fc00000, n); nearest[0] != 0x3f800000 || !math.IsNaN(float64(residual[0])) {
			t.Errorf("in %d inputs: got %08x, %g", n, nearest[0], residual[0])
		}
	}
	if nearest, up := one.Round(1.5, ranges.Nearest), one.Round(1.5, ranges.Up); nearest != 1 || !math.IsNaN(float64(up)) {
		t.Errorf("got %g in nearest and %g upward", nearest, up)
	}
	if v := formulaOracle(t, "1/(sin(x)^2 + cos(x)^2 - 1)").Value(1.5, 53); v != nil {
		t.Errorf("got the value %g", v)
	}
}

func TestEffortIsBounded(t *testing.T) {
	f := formulaOracle(t, "sin(x*x*1e30)") // which needs math/big for each input
	if much, little := f.UndecidedWithin(time.Second, 0x3fc00000, 64), f.UndecidedWithin(time.Millisecond, 0x3fc00000, 64); much > 0 || little < 32 {
		t.Errorf("%d inputs are undecided after much effort, and %d after little", much, little)
	}
}

func TestAQuotientKeepsWhatIsLeftAfterItsSeries(t *testing.T) {
	const x = 0x1p-12
	f := formulaOracle(t, "1/(1 + x) - (1 - x + x^2 - x^3 + x^4)")
	if got, want := f.Round(x, ranges.Nearest), float32(-x*x*x*x*x/(1+x)); got != want {
		t.Errorf("got %g, want %g", got, want)
	}
}

func TestAQuotientOfOneHugePowerIsKnown(t *testing.T) {
	if got := formulaOracle(t, "2^x/(1 + 2^x)").Round(1e30, ranges.Nearest); got != 1 {
		t.Errorf("got %g", got)
	}
}

// The exact parts of this are long, and new at each input.
func TestRationalArithmeticCountsAsEffort(t *testing.T) {
	if n := formulaOracle(t, "(1 + 0.001*floor(x) + 0.0001*x)^1000/2^x").UndecidedWithin(5*time.Millisecond, 0x4a000000, 64); n < 32 {
		t.Errorf("only %d inputs were given up", n)
	}
}

func FuzzFormula(f *testing.F) {
	for _, text := range textbook {
		f.Add(text, uint32(0xc1500000))
	}
	f.Add("where(x<-1 || !(x!=2), 2^-x**3, min(pi, tgamma(x))) - floor(1e300*x)", uint32(0x7f7ffff0))
	f.Add("sinpi(0x1p700*x+0x1p300/3/x-0x1p700)", uint32(0x3f800000))
	f.Fuzz(func(t *testing.T, text string, first uint32) {
		g, err := oracle.Formula(text)
		if err != nil {
			return
		}
		nearest, residual := fill(g, first, 20)
		for _, i := range []uint32{0, 13} {
			n, r := fill(g, first+i, 1)
			if a, b := float64(residual[i]), float64(r[0]); !math.IsNaN(a+b) && (position(nearest[i], residual[i]) != position(n[0], r[0]) || math.Abs(a-b) > 0x1p-22) {
				t.Errorf("%08x is %08x, %g in a run and %08x, %g alone", first+i, nearest[i], a, n[0], b)
			}
		}
	})
}

// position orders the float32s, the midpoints, and the gaps between those: they are 4n, 4n+2 and the odd numbers.
func position(nearest uint32, residual float32) int64 {
	at := 4 * int64(nearest&number.Magnitude)
	if size := math.Abs(float64(residual)); size > 0 {
		at += int64(math.Copysign(1+math.Floor(2*size), float64(residual)))
	}
	if nearest&number.SignBit != 0 {
		return -at
	}
	return at
}

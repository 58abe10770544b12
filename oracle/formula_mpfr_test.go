//go:build mpfr

package oracle_test

import (
	"flag"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/tools/mpfr"
	"everyfloat.example/everyfloat/internal/tools/verify"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
)

var (
	formulaCount = flag.Uint64("formulas", 250, "how many random formulas to compare with MPFR")
	firstFormula = flag.Uint64("first-formula", 0, "the seed of the first")
)

// tree is a formula that MPFR can evaluate without the parser.
type tree struct {
	op   string
	args []*tree
}

var operators = map[string]string{"+": "addf", "-": "subf", "*": "mulf", "/": "divf", "^": "powf", "min": "fminimumf", "max": "fmaximumf"}

func (t *tree) String() string {
	var args []string
	for _, arg := range t.args {
		args = append(args, arg.String())
	}
	switch {
	case len(args) == 0:
		return t.op
	case t.op == "where":
		return fmt.Sprintf("where(%s < %s, %s, %s)", args[0], args[1], args[2], args[3])
	case len(t.op) == 1 && len(args) == 2:
		return "(" + strings.Join(args, " "+t.op+" ") + ")"
	case t.op == "-":
		return "(-" + args[0] + ")"
	}
	return t.op + "(" + strings.Join(args, ", ") + ")"
}

func randomTree(rng *rand.Rand, depth int) *tree {
	pick := func(list ...string) string { return list[rng.IntN(len(list))] }
	with := func(op string, count int) *tree {
		t := &tree{op: op}
		for range count {
			t.args = append(t.args, randomTree(rng, depth-1))
		}
		return t
	}
	switch roll := rng.IntN(100); {
	case depth == 0 || roll < 12 && depth < 3:
		return &tree{op: pick("x", "x", "x", "x", "x", "x", "x", "x", "1", "1", "2", "0.5", "3", "0.1", "1.702", "1e-5", "100", "0", "pi", "e")}
	case roll < 52:
		return with(pick("+", "-", "-", "*", "*", "/"), 2)
	case roll < 58:
		return &tree{"^", []*tree{randomTree(rng, depth-1), {op: pick("2", "3", "0.5", "1.5", "x")}}}
	case roll < 62:
		return with(pick("min", "max", "^"), 2)
	case roll < 64:
		return with("where", 4)
	case roll < 71:
		return with(pick("-", "-", "abs", "floor", "ceil", "trunc", "round", "roundeven"), 1)
	case roll < 82:
		return with(pick("exp", "exp", "log", "sqrt", "erf", "tanh", "cos"), 1)
	}
	functions := verify.Functions()
	return with(functions[rng.IntN(len(functions))].Name, 1)
}

const mpfrBits = 1500

// shaken evaluates a tree with each inexact result moved by a few last bits. Two such values differ about as much as either
// errs, even where every digit has cancelled.
type shaken struct {
	t      *testing.T
	x      float32
	by     float64
	rng    *rand.Rand
	beyond bool // some value was too large or too small
}

func precisely(v float64) *big.Float { return new(big.Float).SetPrec(mpfrBits).SetFloat64(v) }

func (s *shaken) take(p mpfr.Precise) *big.Float {
	if y := p.Value; p.OutOfRange || y != nil && max(y.MantExp(nil), -y.MantExp(nil)) > 2000 {
		s.beyond = true
		return nil
	}
	if shake := s.by * float64(2*s.rng.IntN(1000)-999); p.Inexact {
		move := new(big.Float).SetMantExp(big.NewFloat(shake), 8-mpfrBits)
		p.Value.Add(p.Value, move.Mul(move, p.Value))
	}
	return p.Value
}

func (s *shaken) value(t *tree) *big.Float {
	switch t.op {
	case "x":
		return precisely(float64(s.x))
	case "pi":
		return s.take(findInMPFR(s.t, "acos").Of(precisely(-1)))
	case "e":
		return s.take(findInMPFR(s.t, "exp").Of(precisely(1)))
	case "where":
		if a, b := s.value(t.args[0]), s.value(t.args[1]); a != nil && b != nil && a.Cmp(b) < 0 {
			return s.value(t.args[2])
		}
		return s.value(t.args[3])
	}
	var args []*big.Float
	for _, arg := range t.args {
		args = append(args, s.value(arg))
	}
	switch {
	case slices.Contains(args, nil):
		return nil
	case len(args) == 0:
		y, _ := precisely(0).SetString(t.op)
		return s.take(mpfr.Precise{Value: y, Inexact: y.Acc() != big.Exact})
	case t.op == "/" && isNoise(args[1]), t.op == "atanh" && isNoise(precisely(0).Sub(precisely(1), precisely(0).Abs(args[0]))):
		s.beyond = true // shaking cannot show that it is on the pole, as with cos(pi)
		return nil
	case len(args) == 2:
		f, err := mpfr.FindSeveral(operators[t.op])
		if err != nil {
			s.t.Fatal(err)
		}
		return s.take(f.Of(args[0], args[1]))
	}
	if y := exactly(t.op, args[0]); y != nil {
		return y
	}
	if x, _ := args[0].Float64(); strings.HasPrefix(t.op, "erf") && math.Abs(x*x-3) < 1e-9 { // MPFR 4.2.0 aborts there
		s.beyond = true
		return nil
	}
	return s.take(findInMPFR(s.t, t.op).Of(args[0]))
}

func isNoise(x *big.Float) bool { return x.MantExp(nil) < 100-mpfrBits }

// exactly computes the functions that do not round, and returns nil for the others.
func exactly(op string, x *big.Float) *big.Float {
	switch op {
	case "-":
		return precisely(0).Neg(x)
	case "abs":
		return precisely(0).Abs(x)
	case "floor", "ceil", "trunc", "round", "roundeven":
	default:
		return nil
	}
	if x.IsInf() || x.IsInt() {
		return x
	}
	size := precisely(0).Abs(x)
	whole, _ := size.Int(nil)
	half := size.Sub(size, precisely(0).SetInt(whole)).Cmp(big.NewFloat(0.5))
	if map[string]bool{"floor": x.Signbit(), "ceil": !x.Signbit(), "round": half >= 0, "roundeven": half > 0 || half == 0 && whole.Bit(0) == 1}[op] {
		whole.Add(whole, big.NewInt(1))
	}
	if y := precisely(0).SetInt(whole); !x.Signbit() {
		return y
	} else {
		return y.Neg(y)
	}
}

// bracket returns numbers between which MPFR puts the true value, or two nils for NaN.
func bracket(t *testing.T, f *tree, x float32) (low, high *big.Float, ok bool) {
	a, b := shaken{t: t, x: x, by: 1, rng: rand.New(rand.NewPCG(1, 1))}, shaken{t: t, x: x, by: -3, rng: rand.New(rand.NewPCG(1, 1))}
	low, high = a.value(f), b.value(f)
	switch {
	case a.beyond || b.beyond || (low == nil) != (high == nil):
		return nil, nil, false
	case low == nil || low.Cmp(high) == 0:
		return low, high, true
	case low.IsInf() || high.IsInf():
		return nil, nil, false
	}
	spread := precisely(0).Sub(low, high)
	spread.SetMantExp(spread.Abs(spread), 100)
	return precisely(0).Sub(low, spread), high.Add(low, spread), spread.MantExp(nil) < low.MantExp(nil)-100
}

// rounded returns y as the oracle would, with a residual in more bits.
func rounded(y *big.Float) (at int64, residual float64) {
	nearest, _ := y.Float32()
	size := precisely(0).Abs(y)
	if y.IsInf() || y.Sign() == 0 {
		return position(math.Float32bits(nearest), 0), 0
	} else if size.Cmp(big.NewFloat(0x1p128)) >= 0 {
		return position(math.Float32bits(nearest), -0.25), 0
	}
	ulp := max(size.MantExp(nil)-24, -149)
	size.Sub(size, big.NewFloat(min(math.Abs(float64(nearest)), 0x1p128))).SetMantExp(size, -ulp)
	residual, _ = size.Float64()
	side := float32(size.Sign()) / 4
	if size.Abs(size).Cmp(big.NewFloat(0.5)) == 0 {
		side *= 2
	}
	return position(math.Float32bits(nearest), side), residual
}

type formulaTally struct{ compared, undecided, beyondMPFR int }

// compare checks the oracle's results for a block against MPFR's for a tree, at a few of its inputs.
func (tally *formulaTally) compare(t *testing.T, f *oracle.Unary, truth *tree, b *block.Block, places ...int) (problem string) {
	out := block.NewOutputsFor(b.N)
	sealed.Of(f).Enclose(b, out)
	upper := out
	if out.Upper != nil {
		upper = out.Upper
	}
	for _, i := range places {
		input, nearest, residual := uint32(b.ArgsAt(i)[0]), out.Bits[ranges.Nearest][i], out.Residual[i]
		from, to := position(nearest, residual), position(upper.Bits[ranges.Nearest][i], upper.Residual[i])
		if number.Float32.IsNaN(input) {
			continue
		}
		low, high, ok := bracket(t, truth, math.Float32frombits(input))
		if !ok {
			tally.beyondMPFR++
			continue
		}
		tally.compared++
		isNaN, wrong := number.Float32.IsNaN(nearest), false
		switch decided := from == to && residual == upper.Residual[i]; {
		case !decided && isNaN:
			tally.undecided++
		case isNaN || low == nil:
			wrong = isNaN != (low == nil)
		default:
			least, want := rounded(low)
			most, _ := rounded(high)
			wrong = to < least || from > most || decided && least == most && nearest&number.Magnitude < number.Infinity && math.Abs(want-float64(residual)) > 0x1p-23
			if !decided {
				tally.undecided++
			}
		}
		if wrong {
			return fmt.Sprintf("%s at %08x in %d inputs: got %08x with residual %g, but MPFR has %.70x", truth, input, b.N, nearest, residual, low)
		}
	}
	return ""
}

// compareAll takes runs, and inputs alone: anywhere, where functions vary most, and at round numbers.
func (tally *formulaTally) compareAll(t *testing.T, f *oracle.Unary, truth *tree, rng *rand.Rand) (problem string) {
	input := func(k int) uint32 {
		round := []float32{0, 0x1p-149, 0x1p-126, 0.5, 1, 2, 3, 10, 0x1p23, 0x1p24, math.MaxFloat32, float32(math.Inf(1))}
		return [...]uint32{rng.Uint32(), rng.Uint32()&0x87ffffff + 0x3b000000, rng.Uint32()&0x9fffffff + 0x28000000,
			math.Float32bits(round[rng.IntN(len(round))]) | rng.Uint32()&number.SignBit}[k%4]
	}
	list := &block.Block{N: 12}
	for k := range list.N {
		list.Args = append(list.Args, block.Args{uint64(input(k))})
	}
	problem = tally.compare(t, f, truth, list, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)
	for k := 0; k < 8 && problem == ""; k++ {
		n := 32 << rng.IntN(4)
		problem = tally.compare(t, f, truth, &block.Block{First: uint64(min(input(k), -uint32(n))), N: n}, 0, rng.IntN(n), n-1)
	}
	return problem
}

func TestRandomFormulasAgainstMPFR(t *testing.T) {
	var tally formulaTally
	for seed := *firstFormula; seed < *firstFormula+*formulaCount; seed++ {
		rng := rand.New(rand.NewPCG(seed, 18))
		truth := randomTree(rng, 2+int(seed%3))
		if problem := tally.compareAll(t, formulaOracle(t, truth.String()), truth, rng); problem != "" {
			t.Errorf("seed %d: %s", seed, problem)
		}
	}
	t.Logf("%+v", tally)
	if tally.undecided > tally.compared/20 || tally.beyondMPFR > tally.compared/4 {
		t.Error("too little was compared")
	}
}

func TestMPFRSeesAFormulaThatIsATraceOff(t *testing.T) {
	x := &tree{op: "x"}
	for text, truth := range map[string]*tree{
		"x + x*1e-300":       x,
		"sin(x)*(1 + 1e-13)": {"sin", []*tree{x}},
		"sqrt(abs(x))":       {"sqrt", []*tree{x}},
	} {
		if new(formulaTally).compareAll(t, formulaOracle(t, text), truth, rand.New(rand.NewPCG(1, 2))) == "" {
			t.Errorf("%s passed for %s", text, truth)
		}
	}
}

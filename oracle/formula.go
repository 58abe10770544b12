package oracle

import (
	"math"
	"math/big"
	"sync"
	"sync/atomic"
	"time"

	"everyfloat.example/everyfloat/internal/ball"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/formula"
)

// Formula returns the oracle of an expression in x, such as "x/(1+exp(-x))". docs/formulas.md gives the language.
//
// No effort decides every input of every formula. Where the result is left undecided, Round and Value give NaN and nil, and
// Fill gives a residual of NaN, beside a nearest result that is NaN unless it is known.
func Formula(text string) (*Unary, error) {
	compiled, err := formula.Compile(text, library())
	if err != nil {
		return nil, err
	}
	return fromFormula(func() *formula.Formula { return compiled }), nil
}

// library is the functions that a formula may call, beside those that package formula defines in full.
var library = sync.OnceValue(func() map[string]*formula.Function {
	functions := map[string]*formula.Function{}
	for name, f := range map[string]*Unary{
		"asin": Asin, "acos": Acos, "atan": Atan, "asinpi": Asinpi, "acospi": Acospi, "atanpi": Atanpi,
		"sin": Sin, "cos": Cos, "tan": Tan, "sinpi": Sinpi, "cospi": Cospi, "tanpi": Tanpi,
		"sinh": Sinh, "cosh": Cosh, "tanh": Tanh, "asinh": Asinh, "acosh": Acosh, "atanh": Atanh,
		"exp2": Exp2, "exp10": Exp10, "expm1": Expm1, "exp2m1": Exp2m1, "exp10m1": Exp10m1,
		"log2": Log2, "log10": Log10, "log1p": Log1p, "log2p1": Log2p1, "log10p1": Log10p1,
		"sqrt": Sqrt, "rsqrt": Rsqrt, "cbrt": Cbrt, "erfc": Erfc, "lgamma": Lgamma, "tgamma": Tgamma,
		"j0": J0, "j1": J1, "y0": Y0, "y1": Y1,
		"ceil": Ceil, "floor": Floor, "trunc": Trunc, "round": Round, "roundeven": RoundEven, "logb": Logb,
	} {
		functions[name] = &formula.Function{Exact: f.exact, Ball: f.formula}
	}
	return functions
})

// written is what a [Unary] has in place of a formula in Go, exact cases and stretches.
type written struct {
	evaluators sync.Pool
	pieces     func() *pieces
}

type pieces [1 << (32 - pieceBits)]atomic.Pointer[piece]

func fromFormula(compiled func() *formula.Formula) *Unary {
	f := newUnary(Unary{written: &written{
		evaluators: sync.Pool{New: func() any { return compiled().NewEvaluator() }},
		pieces:     sync.OnceValue(func() *pieces { return new(pieces) }),
	}})
	sealed.Of(f).Enclose, sealed.Of(f).WithSpans = f.enclose, f.withSpans
	return f
}

// polynomial is the ball that follows the formula over n inputs from first.
func (f *Unary) polynomial(first uint32, n int, w *workspace) ball.Real {
	r := run{first: first, work: w}
	x, _ := r.line(n)
	if f.written == nil {
		return f.formula(x)
	}
	y := w.evaluator.Along(x, r.step()).Ball()
	if least, most := y.Magnitude(); !(least > 0x1p-160 && most < 0x1p160) { // beyond which it may keep only its sign
		return y.Widen(ball.Exact(inf))
	}
	return y
}

// writtenValue is [Unary.Value] for a formula.
func (f *Unary) writtenValue(x float64, prec uint) *big.Float {
	w := f.begin()
	defer f.end(w)
	w.evaluator.Allow(0, callEffort*time.Duration(1+prec/256))
	for _, extra := range precisions {
		v := w.evaluator.Precisely(x, prec+extra)
		if y, ok := v.Special(); math.IsNaN(x) || ok && math.IsNaN(y) {
			return nil
		} else if ok {
			return new(big.Float).SetPrec(prec).SetFloat64(y)
		}
		if y, ok := v.Float(prec + 2); ok {
			return new(big.Float).SetPrec(prec).Set(y)
		}
	}
	return nil
}

package oracle

import "everyfloat.example/everyfloat/internal/ball"

// Several holds every function of several arguments as a function of three, so that one test serves all.
var Several = map[string]*Ternary{
	"powf": newTernary(Pow.op), "atan2f": newTernary(Atan2.op), "hypotf": newTernary(Hypot.op), "fmodf": newTernary(Fmod.op), "remainderf": newTernary(Remainder.op),
	"fminf": newTernary(Fmin.op), "fmaxf": newTernary(Fmax.op), "fminimumf": newTernary(Fminimum.op), "fmaximumf": newTernary(Fmaximum.op),
	"addf": newTernary(Add.op), "subf": newTernary(Sub.op), "mulf": newTernary(Mul.op), "divf": newTernary(Div.op), "fmaf": FMA,
	"atan2pif": newTernary(Atan2pi.op), "powrf": newTernary(Powr.op), "fdimf": newTernary(Fdim.op),
	"copysignf": newTernary(Copysign.op), "nextafterf": newTernary(Nextafter.op),
}

// Proxy returns the float64 from which f's result is rounded.
func (f *Ternary) Proxy(a, b, c float32) float64 {
	return f.op.proxy(float64(a), float64(b), float64(c))
}

// ExactPow finds the powers that may be a rounding boundary.
var ExactPow = exactPow

// RoundBothWays rounds a float64 as a proxy, and as the functions of one argument do.
func RoundBothWays(y float64) (quick, slow any) { return roundProxy(y), exactResult(y) }

// Watched returns f, telling point of each input that it takes alone and polynomial of each that it tries.
func (f *Ternary) Watched(point, polynomial func()) *Ternary {
	g := *f
	g.op.proxy = func(a, b, c float64) float64 {
		point()
		return f.op.proxy(a, b, c)
	}
	g.op.formula = func(a, b, c ball.Real) ball.Real {
		polynomial()
		return f.op.formula(a, b, c)
	}
	return &g
}

// Watched is [Ternary.Watched].
func (f *WithInteger) Watched(point, polynomial func()) *WithInteger {
	return &WithInteger{(&Ternary{op: f.op}).Watched(point, polynomial).op}
}

// Proxy is [Ternary.Proxy].
func (f *WithInteger) Proxy(x float32, n int64) float64 {
	high, low := splitInteger(n)
	return f.op.proxy(float64(x), high, low)
}

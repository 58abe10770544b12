package oracle

import "everyfloat.example/everyfloat/internal/ball"

// Several holds every function of several arguments as a function of three, so that one test serves all.
var Several = map[string]*Ternary{
	"powf": {Pow.op}, "atan2f": {Atan2.op}, "hypotf": {Hypot.op}, "fmodf": {Fmod.op}, "remainderf": {Remainder.op},
	"fminf": {Fmin.op}, "fmaxf": {Fmax.op}, "fminimumf": {Fminimum.op}, "fmaximumf": {Fmaximum.op},
	"addf": {Add.op}, "subf": {Sub.op}, "mulf": {Mul.op}, "divf": {Div.op}, "fmaf": FMA,
}

// Proxy returns the float64 from which f's result is rounded.
func (f *Ternary) Proxy(a, b, c float32) float64 {
	return f.op.proxy(float64(a), float64(b), float64(c))
}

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

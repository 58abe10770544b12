package oracle

import (
	"time"

	"everyfloat.example/everyfloat/internal/ball"
)

// IsWritten reports whether f is a formula given as text, on which watching, skewing and blurring have no effect.
func (f *Unary) IsWritten() bool { return f.written != nil }

// TakenAlone counts the inputs of a run for which a written function is evaluated one by one.
func (f *Unary) TakenAlone(first uint32, n int) int {
	w := f.begin()
	defer f.end(w)
	f.fill(run{first, make([]uint32, n), make([]float32, n), w})
	return w.alone
}

// UndecidedWithin counts the inputs of a run that a written function leaves undecided after so much effort.
func (f *Unary) UndecidedWithin(effort time.Duration, first uint32, n int) int {
	w := f.begin()
	defer f.end(w)
	w.evaluator.Allow(effort, effort)
	f.fill(run{first, make([]uint32, n), make([]float32, n), w})
	return len(w.undecided)
}

// Watched returns f, telling point of each input that it takes alone and precise of each use of math/big.
func (f *Unary) Watched(point func(x float64), precise func()) *Unary {
	g := *f
	g.exact = func(x float64) (float64, bool) {
		point(x)
		return f.exact(x)
	}
	g.formula = func(x ball.Real) ball.Real {
		if _, ok := x.Float(0); ok {
			precise()
		}
		return f.formula(x)
	}
	return &g
}

// Skewed returns f with a planted fault: an error of the given relative size that its bounds know nothing of.
func (f *Unary) Skewed(by float64) *Unary {
	g := *f
	g.formula = func(x ball.Real) ball.Real {
		y := f.formula(x)
		return y.Add(y.Times(by))
	}
	return &g
}

// Blurred returns f with radii so wide, outside math/big, that nothing else can decide an input.
func (f *Unary) Blurred() *Unary {
	g := *f
	g.formula = func(x ball.Real) ball.Real {
		y := f.formula(x)
		if _, ok := x.Float(0); ok {
			return y
		}
		return y.Widen(y)
	}
	return &g
}

// Edges returns the magnitudes at which f changes method.
func (f *Unary) Edges() []float32 {
	var edges []float32
	for _, s := range f.stretches {
		edges = append(edges, s.from, s.to)
	}
	return edges
}

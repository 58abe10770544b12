package oracle

import (
	"math"
	"slices"
	"sync"

	"everyfloat.example/everyfloat/internal/formula"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
)

// A formula's stretches are found as they are needed, in pieces of 2^pieceBits inputs.
const pieceBits = 19

// pieceMargin is the largest error, in float64 ULPs, of a polynomial that serves a whole piece. With more, too many results
// beside a float32 would be left undecided.
const pieceMargin = 6

type piece struct {
	method method // nil where a polynomial is tried
	// smooth, if set, fills any run of the piece from one polynomial.
	smooth method
	// hopeless says that math/big decided none of a few inputs, as where the formula is a float32 by an identity.
	hopeless func() bool
}

func (f *Unary) pieceAt(input uint32) *piece {
	slot := &f.written.pieces()[input>>pieceBits]
	if p := slot.Load(); p != nil {
		return p
	}
	first, n := input>>pieceBits<<pieceBits, 1<<pieceBits
	if first&number.Magnitude == 0 {
		first, n = first+1, n-1
	}
	w := f.begin()
	defer f.end(w)
	r := run{first: first, work: w}
	x, t := r.line(n)
	w.evaluator.Allow(pieceEffort, 0)
	y := w.evaluator.Along(x, r.step())
	p := &piece{method: quickly(y, r, n), hopeless: sync.OnceValue(func() bool { return f.isHopeless(first, n) })}
	main, hasMain := y.Main()
	if c, ok := curveOf(y.Ball()); ok && p.method == nil && c.rule.Margin <= pieceMargin && (hasMain || !main.LacksOnlyTrace()) {
		p.smooth = func(f *Unary, r run) {
			r.work.main, r.work.hasMain = main, hasMain
			f.fillCurve(&c, abscissa{math.FMA(float64(r.first-first), t.step, t.start), t.step}, r)
		}
	}
	slot.Store(p)
	return p
}

func (f *Unary) isHopeless(first uint32, n int) bool {
	w := f.begin()
	defer f.end(w)
	return !slices.ContainsFunc([]int{n / 3, n * 6 / 7}, func(i int) bool {
		w.failures = 1 // so as to spare the highest precision
		return w.decide(run{first: first}.input(i | 1)).decided()
	})
}

// quickly returns a method for n inputs from r's first, if their results are all the same or are evenly spaced.
func quickly(y formula.Result, r run, n int) method {
	if v, ok := y.Special(); ok {
		return constant(v, exactly)
	}
	if same, ok := roundPair(y.Ball().Pair()); ok {
		return func(_ *Unary, r run) { r.setAll(same) }
	}
	main, ok := y.Main()
	if !ok || !main.Straight() {
		return nil
	}
	first, okFirst := roundMain(main, r.input(0))
	last, okLast := roundMain(main, r.input(n-1))
	rise, steps := int32(last.nearest-first.nearest), int32(n-1)
	// A line that meets a float32 at both ends, and rises by whole steps in one binade, meets one at every input.
	if !okFirst || !okLast || first != (result{first.nearest, last.residual}) || math.Abs(float64(first.residual)) > leastResidual ||
		first.nearest>>23 != last.nearest>>23 || first.nearest&number.Magnitude >= number.Infinity || rise%steps != 0 ||
		!isFloat32(main, r.input(0)) || !isFloat32(main, r.input(n-1)) {
		return nil
	}
	origin, step := r.first, uint32(rise/steps)
	return func(_ *Unary, r run) {
		kernel.Ramp(r.nearest, r.residual, first.nearest+(r.first-origin)*step, step, first.residual)
	}
}

func isFloat32(main formula.Main, x float64) bool {
	y, _ := main.At(x)
	return float64(float32(y)) == y
}

// roundMain rounds a value whose main part is a float64, if its trace is too small to matter but for its sign.
func roundMain(main formula.Main, x float64) (result, bool) {
	y, ok := main.At(x)
	switch {
	case !ok || y == 0 && main.Trace == 0: // only the evaluator knows the sign of such a zero
		return result{}, false
	case main.Trace == 0:
		return exactResult(y), true
	case y == 0:
		return beside(0, main.Trace), math.Abs(main.Trace) <= 0x1p-172
	case math.Abs(main.Trace) > math.Abs(y)*0x1p-20:
		return result{}, false
	}
	near := beside(y, main.Trace)
	far, _ := roundPair(y, main.Trace, 0)
	return near, near.nearest == far.nearest && near.residual*far.residual > 0 && math.Abs(float64(near.residual-far.residual)) <= 0x1p-23
}

// beside rounds a value that is nearer to y than any other float64 is, on the given side.
func beside(y, side float64) result {
	if y == 0 {
		return exactResult(math.Copysign(0x1p-300, side))
	}
	r, _ := roundPair(y, math.Copysign(y*0x1p-100, side), 0)
	return r
}

// probe is how many inputs are tried as a run, to learn whether halving a longer one is worthwhile.
const probe = 16

// fillWritten follows a formula with polynomials where it can.
func fillWritten(f *Unary, r run) {
	w, p, rest := r.work, f.pieceAt(r.first), r.len()-probe
	w.hopeless = r.len() >= shortestRun && p.hopeless()
	switch {
	case p.smooth != nil:
		p.smooth(f, r)
	case r.len() >= shortestRun && f.follow(r):
	case rest > 0 && f.follow(r.slice(rest, r.len())):
		f.halve(r.slice(0, rest))
	default:
		w.hasMain = false
		fillPoints(f, r)
	}
	w.hopeless, w.hasMain = false, false
}

func (f *Unary) halve(r run) {
	for _, half := range []run{r.slice(0, r.len()/2), r.slice(r.len()/2, r.len())} {
		if r.work.hasMain = false; half.len() < shortestRun {
			fillPoints(f, half)
		} else if !f.follow(half) {
			f.halve(half)
		}
	}
}

// follow fills a run from one evaluation along it, if that is enough.
func (f *Unary) follow(r run) bool {
	w := r.work
	x, t := r.line(r.len())
	y := w.evaluator.Along(x, r.step())
	if method := quickly(y, r, r.len()); method != nil {
		method(f, r)
		return true
	}
	w.main, w.hasMain = y.Main()
	if f.fillFrom(y.Ball(), t, r) {
		return true
	}
	// An exact polynomial needs no approximation, even where it crosses zero.
	if w.hasMain && w.main.Trace == 0 {
		if _, ok := roundMain(w.main, r.input(r.len()-1)); ok {
			fillPoints(f, r)
			return true
		}
	}
	return false
}

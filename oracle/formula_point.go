package oracle

import (
	"math"
	"time"

	"everyfloat.example/everyfloat/internal/formula"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
)

// The effort on the inputs of one call. docs/formulas.md states it.
var (
	precisions = [...]uint{128, 320, 1024}
	// mostFailures is, for each precision, after how many undecided inputs it is no longer tried.
	mostFailures = [len(precisions)]int{32, 4, 1}
)

const (
	callEffort  = 2 * time.Second
	pieceEffort = 10 * time.Millisecond // a call on scattered inputs may meet hundreds of new pieces
)

// effort is the part of a workspace that serves a formula.
type effort struct {
	evaluator *formula.Evaluator
	failures  int
	alone     int // inputs that were evaluated one by one
	undecided []upperEnd

	// Of the run in hand.
	main     formula.Main
	hasMain  bool
	hopeless bool
}

// enclosure holds a true value. Where nothing is known, low is NaN and high is not.
type enclosure struct{ low, high result }

var anything = enclosure{result{nearest: number.QuietNaN}, result{nearest: number.Infinity}}

func (e enclosure) decided() bool { return e.low == e.high }

// upperEnd is the upper end for an input whose result in the run is only the lower one.
type upperEnd struct {
	input uint32
	high  result
}

// around encloses the values within rad of y+lo.
func around(y, lo, rad float64) enclosure {
	if rad = float64((math.Abs(lo)+rad)*(1+0x1p-50)) + float64(math.Abs(y)*0x1p-51); !(math.Abs(y)+rad <= math.MaxFloat64) {
		return anything
	}
	return enclosure{exactResult(y - rad), exactResult(y + rad)}
}

// setWritten is [Unary.setPoint] for a formula.
func (w *workspace) setWritten(r run, i int, rule *kernel.Narrowing) {
	if w.hasMain {
		if y, ok := roundMain(w.main, r.input(i)); ok {
			r.set(i, y)
			return
		}
	}
	var e enclosure
	if w.hopeless && rule != nil {
		approximation := w.values[i]
		rad := float64(math.Abs(approximation) * float64(float64(rule.Margin)*0x1p-52))
		if rule.Offset != 0 {
			approximation -= math.Copysign(0x1p-126, approximation)
		}
		e = around(approximation, 0, rad)
	} else {
		e = w.decide(r.input(i))
	}
	if r.set(i, e.low); !e.decided() {
		w.undecided = append(w.undecided, upperEnd{r.first + uint32(i), e.high})
	}
}

// decide evaluates one input at rising precision, within the effort that is left.
func (w *workspace) decide(x float64) enclosure {
	w.alone++
	e := round(w.evaluator.At(x), x)
	if e.decided() || w.hopeless {
		return e
	}
	for k, prec := range precisions {
		if w.failures >= mostFailures[k] {
			break
		}
		finer := round(w.evaluator.Precisely(x, prec), 0)
		if finer.decided() {
			return finer
		} else if finer != anything {
			e = finer
		}
	}
	w.failures++
	return e
}

// round rounds a value, or else encloses it. x is the input if the value's exact part is in terms of one, and otherwise 0.
func round(v formula.Result, x float64) enclosure {
	if y, ok := v.Special(); ok {
		return enclosure{exactResult(y), exactResult(y)}
	}
	hi, lo, rad := v.Ball().Pair()
	r, ok := roundPair(hi, lo, rad)
	if ok {
		return enclosure{r, r}
	}
	if main, ok := v.Main(); ok && x != 0 {
		if r, ok := roundMain(main, x); ok {
			return enclosure{r, r}
		}
	}
	// A ball that is narrow enough failed for holding a boundary, and the exact part may tell the side.
	halfULP := math.Ldexp(1, max(math.Ilogb(max(math.Abs(hi), 0x1p-126))-24, -150))
	if boundary := math.RoundToEven(hi/halfULP) * halfULP; math.Abs(hi-boundary)+math.Abs(lo)+rad <= halfULP*0x1p-24 {
		if side, ok := v.Compare(boundary); ok && side != 0 {
			return enclosure{beside(boundary, side), beside(boundary, side)}
		} else if ok && boundary != 0 {
			return enclosure{exactResult(boundary), exactResult(boundary)}
		}
	}
	return around(hi, lo, rad)
}

package oracle

import (
	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/formula"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// This file gives the suites a formula's bounds, as [formula.Oracle] describes them.

func (f *Unary) enclose(b *block.Block, out *block.Outputs) {
	w := f.begin()
	defer f.end(w)
	nearest := out.Bits[ranges.Nearest]
	if b.Args == nil {
		f.fill(run{uint32(b.First), nearest, out.Residual, w})
	}
	for i := range w.undecided {
		w.undecided[i].input -= uint32(b.First)
	}
	for i, args := range b.Args {
		before := len(w.undecided)
		if f.fill(run{uint32(args[0]), nearest[i : i+1], out.Residual[i : i+1], w}); len(w.undecided) > before {
			w.undecided[before].input = uint32(i)
		}
	}
	if out.Upper = nil; len(w.undecided) > 0 {
		out.BeginUpper()
	}
	for _, u := range w.undecided { // whose inputs are places by now
		out.Upper.Bits[ranges.Nearest][u.input], out.Upper.Residual[u.input] = u.high.nearest, u.high.residual
	}
}

func (f *Unary) withSpans(use func(formula.Span)) {
	w := f.begin()
	defer f.end(w)
	use(w.span)
}

func (w *workspace) span(first uint32, n int) (low, high float32, exact, ok bool) {
	r := run{first: first, work: w}
	e := anything
	if n == 1 {
		e = round(w.evaluator.At(r.input(0)), r.input(0))
	} else if first&number.Magnitude != 0 {
		x, _ := r.line(n)
		y := w.evaluator.Along(x, r.step())
		if v, ok := y.Special(); ok {
			e = enclosure{exactResult(v), exactResult(v)}
		} else if e = around(y.Ball().Pair()); e != anything && (e.low.nearest^e.high.nearest)&number.SignBit != 0 {
			if y.Sign() > 0 { // which a wide ball may have lost
				e.low = beside(0, 1)
			} else if y.Sign() < 0 {
				e.high = beside(0, -1)
			}
		}
	}
	return e.low.round(ranges.Nearest), e.high.round(ranges.Nearest), e.decided() && e.low.residual == 0, e != anything
}

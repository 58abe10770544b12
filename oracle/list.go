package oracle

import (
	"sync"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
)

type onLists = sealed.Box[block.Operation]

func newBinary(op operation) *Binary {
	f := &Binary{op: op}
	*sealed.Of(f) = block.Operation{Fill: f.op.fillList, Monotonic: f.op.isMonotonic}
	return f
}

func newTernary(op operation) *Ternary {
	f := &Ternary{op: op}
	*sealed.Of(f) = block.Operation{Fill: f.op.fillList, Monotonic: f.op.isMonotonic}
	return f
}

func (op *operation) isMonotonic(first, last block.Args, varied int) bool {
	values := func(args block.Args) (x operands) {
		for k, bits := range args {
			x[k] = number.Float32Value(uint32(bits))
		}
		return x
	}
	return op.shape(values(first), values(last), varied)&monotonic != 0
}

// columns holds the arguments of n inputs, and room for their proxies.
type columns struct {
	a, b, c, proxies kernel.Lanes
	open             kernel.Mask
	n                int
}

var spareColumns = sync.Pool{New: func() any { return new(columns) }}

func (op *operation) fillList(list []block.Args, nearest []uint32, residual []float32) {
	w := spareColumns.Get().(*columns)
	defer spareColumns.Put(w)
	for at := 0; at < len(list); at += w.n {
		w.n = min(len(list)-at, kernel.LaneCount)
		kernel.SplitArgs(&w.a, &w.b, &w.c, list[at:at+w.n])
		if op.proxies != nil {
			op.proxies(w)
		} else {
			for i := range w.n {
				w.proxies[i] = op.proxy(w.a[i], w.b[i], w.c[i])
			}
		}
		kernel.RoundProxies(nearest[at:], residual[at:], w.proxies[:w.n])
	}
}

// applying is for a function whose proxy is one operation of the kernel.
func applying(op kernel.Op) func(*columns) {
	return func(w *columns) { kernel.Apply(op, &w.proxies, &w.a, &w.b, &w.c, w.n) }
}

// adding is for a + sign × b.
func adding(sign float64) func(*columns) {
	return func(w *columns) {
		w.c.Fill(sign, w.n)
		kernel.Apply(kernel.OpFMAToOdd, &w.proxies, &w.b, &w.c, &w.a, w.n)
	}
}

// approximate is for a function whose kernel leaves some inputs open, for decide to finish one at a time.
func (w *columns) approximate(all func(dst []float64, open *kernel.Mask, a, b []float64), decide func(a, b, approximation float64) float64) {
	w.open = kernel.Mask{}
	all(w.proxies[:w.n], &w.open, w.a[:], w.b[:])
	for i := range w.open.Each {
		w.proxies[i] = decide(w.a[i], w.b[i], w.proxies[i])
	}
}

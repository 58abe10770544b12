package formula

import "everyfloat.example/everyfloat/internal/block"

// Oracle is what the suites get from the oracle of a formula, beside its exported methods.
type Oracle struct {
	// Enclose fills in the nearest results and residuals of a prepared block, and Upper if it leaves any undecided.
	Enclose func(b *block.Block, out *block.Outputs)
	// WithSpans lends a Span, whose calls share the effort of one block.
	WithSpans func(use func(Span))
}

// Span bounds the nearest results of n inputs from first, which share a sign and a binade. The bounds are both NaN if every
// result is. exact says that every true value is one and the same float32, and ok that the bounds are known.
type Span func(first uint32, n int) (low, high float32, exact, ok bool)

package formula

import "everyfloat.example/everyfloat/internal/block"

// Oracle is what the suites get from the oracle of a formula, beside its exported methods.
type Oracle struct {
	// Enclose fills in the nearest results and residuals of a prepared block, and Upper if it leaves any undecided.
	Enclose func(b *block.Block, out *block.Outputs)
	// Span bounds the results of n inputs from first, which share a sign and a binade.
	// The bounds are rounded to nearest. They are both NaN if every result is. exact says that every result is just that
	// one float32, and ok that the bounds are known.
	Span func(first uint32, n int) (low, high float32, exact, ok bool)
}

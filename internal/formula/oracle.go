package formula

import "everyfloat.example/everyfloat/internal/block"

// Oracle is what the suites get from the oracle of a formula, beside its exported methods.
type Oracle struct {
	// Enclose fills in the nearest results and residuals of a prepared block, and Upper if it leaves any undecided.
	Enclose func(b *block.Block, out *block.Outputs)
	// Span bounds the results of n inputs from first, which share a sign and a binade and hold no zero unless n is 1.
	// The bounds are rounded to nearest. They are both NaN if every result is, and ok is false if they are not known.
	Span func(first uint32, n int) (low, high float32, exact, ok bool)
}

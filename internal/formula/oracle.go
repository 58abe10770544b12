package formula

import "everyfloat.example/everyfloat/internal/block"

// Oracle is what the oracle of a function of one float32 gives this module besides its methods.
type Oracle struct {
	// Polynomial follows the function over the 2^k bit patterns that share all but their last k bits with input, for k from
	// 1 to 23. The i'th of them is at t = (2i+1)/2^k - 1. It returns the coefficients in t, constant first, and a bound on
	// the error. It returns none where the function is not finite and smooth, or has a quicker way.
	Polynomial func(input uint32, k int) (coefficients []float64, bound float64)

	// The others are set only for a formula that was given as text.

	// Enclose fills in the nearest results and residuals of a prepared block, and Upper if it leaves any undecided.
	Enclose func(b *block.Block, out *block.Outputs)
	// WithSpans lends a Span, whose calls share the effort of one block.
	WithSpans func(use func(Span))
}

// Span bounds the nearest results of n inputs from first, which share a sign and a binade. The bounds are both NaN if every
// result is. exact says that every true value is one and the same float32, and ok that the bounds are known.
type Span func(first uint32, n int) (low, high float32, exact, ok bool)

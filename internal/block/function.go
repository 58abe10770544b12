package block

import "everyfloat.example/everyfloat/ranges"

// Function is the part of a suite that works on blocks. Package sealed gets it from the suite.
type Function struct {
	// Args maps an index to arguments. It is nil when the one argument is the index.
	Args func(index uint64) Args
	// FillArgs, if set, is Args for a whole run of indexes, and quicker.
	FillArgs func(first uint64, list []Args)
	// Truth fills in the correct results for a prepared block. It is nil for a user's own function.
	Truth func(b *Block, modes []ranges.Mode, out *Outputs)
	// Directs is set if Truth gives residuals, and rounds them in the directed modes with no exception.
	Directs bool
	// Rounds is set for a search. It has the first index of each round, whose inputs depend on the results before it.
	Rounds []uint64

	Conduct Conduct
	Bounds  *[2]float32 // if set, the least and greatest result of any mode
	Signals SignalRule  // nil if the general rules always hold
}

// Operation is what the oracle of a function of several float32s gives the suites besides its methods.
type Operation struct {
	// Fill gives the nearest results and residuals of unrelated inputs.
	Fill func(list []Args, nearest []uint32, residual []float32)
	// Monotonic reports that the function never turns while one argument runs through normal values of a sign and a binade, and
	// that it is NaN throughout if it is at both ends.
	Monotonic func(first, last Args, varied int) bool
}

// A SignalRule gives the exceptions and errno values that a call with the right result want must signal, and those that it
// may. Unless ok, the general rules hold. It need not be asked about a normal float other than the least and the largest.
// A function with an integer result needs one that always answers, or its flags cannot be judged.
type SignalRule func(args Args, want uint32) (required, optional Flags, ok bool)

// Search is the mapping of a suite that has rounds, and the name of their range.
const Search = "search"

// Fixed is the mapping of a suite that holds all arguments but one, whose bits are the index.
const Fixed = "fixed"

// Pairs is the mapping of all pairs of two 16-bit floats. The first is the high half of the index.
const Pairs = "pairs"

// Conduct is how a function signals, where that is unlike most of C's.
type Conduct uint8

// The ways.
const (
	ExactFlags       Conduct = 1 << iota // IEEE 754 says just when it raises inexact and underflow
	NoErrno                              // C does not ask it to set errno
	InexactIfChanged                     // it is inexact when its result is not its argument
	OnBits                               // it may work on bits, and so ignore flush-to-zero and denormals-are-zero
	trapsSignalling

	// Operator is an operator or a conversion of the language. It also raises invalid for a signalling NaN.
	Operator = ExactFlags | NoErrno | trapsSignalling
)

// ArgsOf returns the arguments that index stands for.
func (f *Function) ArgsOf(index uint64) Args {
	if f.Args == nil {
		return Args{index}
	}
	return f.Args(index)
}

// Prepare gives b its arguments where it needs them, in buffer.
func (f *Function) Prepare(b *Block, buffer []Args) {
	if f.Args == nil && b.Indexes == nil {
		b.Args = nil
		return
	}
	b.Args = buffer[:b.N]
	if f.FillArgs != nil && b.Indexes == nil {
		f.FillArgs(b.First, b.Args)
		return
	}
	for i := range b.Args {
		b.Args[i] = f.ArgsOf(b.Index(i))
	}
}

// Package suites describes the functions that can be swept: their arguments, their classified ranges, their hard
// inputs and their correct results.
package suites

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
)

// Symmetry is how f(-x) follows from f(x).
type Symmetry string

// The symmetries. Under Odd, rounding up mirrors rounding down.
const (
	Asymmetric Symmetry = ""
	Odd        Symmetry = "odd"
	Even       Symmetry = "even"
)

// Suite describes one function, and how an index becomes its arguments. It never changes, and is safe to share.
type Suite struct {
	onBlocks

	spec     Spec
	parts    []*Suite        // of a function that has several; the other fields are then the first one's
	about    string          // the function in a few words
	aliases  []string        // other names that Lookup takes
	ranges   []ranges.Range  // these tile the indexes
	symmetry Symmetry        // for a function of one float; its "sign" range mirrors others
	hard     func() []uint64 // the indexes that are hardest to round, which only a sample needs
	rising   ranges.Set      // intervals of indexes over which the result never falls as the argument rises
	falling  ranges.Set      // and those over which it never rises
	goFunc   any             // the function as Go's math package gives it, or nil
	conduct  block.Conduct
	bounds   *[2]float32 // the least and greatest result of any mode, if it has any

	oracle *oracle.Unary // nil unless it is a function of one float32 that package oracle has
	op     *operation    // nil unless it is a function of several arguments

	// values, if set, reads a range of values A..B.
	values func(text string) (ranges.Set, error)
	// showArg and showResult, if set, print values in a user's own terms.
	showArg, showResult func(bits uint32) string
	// sample replaces the usual choice of inputs at the depths short of Full.
	sample func(Depth) ranges.Set
	// value gives the unrounded result, or nil where there is none to show.
	value func(args block.Args, prec uint) *big.Float
	// allows reports that a result other than truth's is correct too.
	allows func(args block.Args, got uint32) bool
}

type onBlocks = sealed.Box[block.Function]

// Name returns the function's C name, such as "asinf". One of [Suite.Parts] has its own after a dot, as in "sincosf.cos".
func (s *Suite) Name() string { return s.spec.Function }

// About describes the function in a few words.
func (s *Suite) About() string { return s.about }

// Spec returns what identifies the suite in a stored file.
func (s *Suite) Spec() Spec { return s.spec }

// Size returns the number of indexes. They count from 0.
func (s *Suite) Size() uint64 { return s.spec.Size }

// Ranges returns the classes of input. Every index is in exactly one.
func (s *Suite) Ranges() []ranges.Range { return slices.Clone(s.ranges) }

// ParseRange reads inputs in any form that [ranges.Parse] does. Values make sense only where an index follows one
// argument.
func (s *Suite) ParseRange(text string) (ranges.Set, error) {
	if strings.Contains(text, "..") && s.values != nil {
		return s.values(text)
	}
	if strings.Contains(text, "..") && (s.spec.Args[0] != Float32 || s.spec.Size != 1<<32 || s.spec.Sampled) {
		return nil, fmt.Errorf("range %q: the inputs of %s are not indexed by a float, so give LO:HI in hex or a range's name", text, s.spec)
	}
	return ranges.Parse(text, s.ranges)
}

// Symmetry returns how f(-x) follows from f(x).
func (s *Suite) Symmetry() Symmetry { return s.symmetry }

// Monotonic returns the intervals of indexes over each of which the function never falls, or never rises, as its
// argument rises.
func (s *Suite) Monotonic() (rising, falling ranges.Set) { return s.rising, s.falling }

// HasOracle reports whether the correct results are known.
func (s *Suite) HasOracle() bool { return sealed.Of(s).Truth != nil }

// Unary returns the oracle of a function from float32 to float32, or nil if the suite is of another kind.
func (s *Suite) Unary() *oracle.Unary { return s.oracle }

// GoFunc returns the function as Go's math package gives it, rounded to float32, or nil if there is none.
func (s *Suite) GoFunc() any { return s.goFunc }

// Args returns the bits of the arguments that index stands for. Unused ones are 0.
func (s *Suite) Args(index uint64) [3]uint64 { return sealed.Of(s).ArgsOf(index) }

// Input returns the arguments that index stands for, joined by commas, in hex and in decimal.
func (s *Suite) Input(index uint64) (hex, decimal string) { return s.Arguments(s.Args(index)) }

// Arguments is [Suite.Input] for the bits of any arguments.
func (s *Suite) Arguments(args [3]uint64) (hex, decimal string) {
	var hexes, decimals []string
	for i, t := range s.spec.Args {
		hexes, decimals = append(hexes, t.Hex(args[i])), append(decimals, show(s.showArg, t, args[i]))
	}
	return strings.Join(hexes, ","), strings.Join(decimals, ", ")
}

// Output returns a result in hex and in decimal.
func (s *Suite) Output(bits uint32) (hex, decimal string) {
	return s.spec.Result.Hex(uint64(bits)), show(s.showResult, s.spec.Result, uint64(bits))
}

// TrueValue returns the unrounded result for args to prec bits, or nil if it is NaN or unknown.
func (s *Suite) TrueValue(args [3]uint64, prec uint) *big.Float {
	if s.value == nil {
		return nil
	}
	return s.value(args, prec)
}

// Allows reports whether got is correct for args although the oracle gives other bits, as where C leaves a choice.
func (s *Suite) Allows(args [3]uint64, got uint32) bool {
	return s.allows != nil && s.allows(args, got)
}

package interval

import (
	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/fit/interval/barrier"
	"everyfloat.example/everyfloat/internal/fit/proposal"
	"everyfloat.example/everyfloat/ranges"
)

// family is the ways in which one function may be computed.
type family struct {
	about     string                  // ends "the outputs fit no ..."
	reference func(x float64) float64 // the function, well enough to tell which outputs are close calls
	inputs    ranges.Set              // where the steps make sense
	trivial   ranges.Set              // where no coefficient can change a result
	// dense picks, from the inputs at hand, those that a sample must hold without gaps. It may be nil.
	dense func(ranges.Set) ranges.Set
	// symmetric says that a negative input tells nothing that its magnitude does not.
	symmetric bool
	// literal says that a source may have given y for x with no arithmetic. It may be nil.
	literal func(x, y float32) bool
	// noise bounds how far float64 roundings, and the choice among a form's variants, move the value v at x.
	noise func(x, v float64) float64
	// boundary is the magnitude of the result where two kernels meet, or 0. Either may have given an output there.
	boundary float64
	// search returns the simplest form that fits the observations, or nil.
	search func(f *fitter, pool []observation) *candidate
}

var families = map[string]func() *family{
	"expf": exp.family, "exp2f": exp2.family, "exp10f": exp10.family,
	"logf": log.family, "log2f": log2.family, "log10f": log10.family,
	"sinf": sine.family, "cosf": cosine.family, "tanf": tangent.family,
	"cbrtf": cbrtFamily,
}

// form is one structure of a family. Its unknowns are corrections to what mathematics suggests, and so start at zero.
type form interface {
	// String describes the structure in a few words.
	String() string
	unknowns() int
	// proposals gives steps for disjoint inputs. In each, the step named v is what is rounded to float32.
	proposals(unknowns []float64) []proposal.Proposal
	// gradient gives the derivatives of v.
	gradient(unknowns []float64) gradient
	// stepLimits is nil if v is linear in the unknowns. Otherwise it says how far each may move at once, with 0 for no limit.
	stepLimits() []float64
	// variants are forms with the same unknowns, which differ from this one only by noise. The plainest come first.
	variants() []form
}

// gradient is given the values of the float64 steps at one input, by name.
type gradient func(step func(name string) float64) []barrier.Term

// magnitudes returns the inputs of both signs whose magnitudes have the patterns from lo up to hi.
func magnitudes(lo, hi uint32) ranges.Set {
	positive := ranges.Span(uint64(lo), uint64(hi))
	return positive.Union(block.Float32Sign.Negated(positive))
}

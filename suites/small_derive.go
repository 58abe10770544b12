package suites

import (
	"math"
	"math/big"
	"slices"
	"sort"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/ranges"
)

// derive returns a built-in float32 function in a 16-bit format.
func (s *Suite) derive(t Type) *Suite {
	var parts []*Suite
	for _, part := range s.Parts() {
		small := widening{t, part}.suite()
		switch {
		case part.op != nil:
			small = part.op.in(small).rows(DefaultSamples, 0)
		case parts == nil:
			small.ranges = small.classifyResults(part.symmetry, nil)
		default:
			small.ranges = parts[0].ranges
		}
		parts = append(parts, small)
	}
	if s.parts == nil {
		return parts[0]
	}
	whole := wholeOf(parts)
	whole.about = s.about
	return whole
}

// A widening gets a function in a 16-bit format from the float32 one, whose arguments hold the same values.
type widening struct {
	Type
	wide *Suite
}

// suite returns the function without ranges, and with the mapping of one argument.
func (w widening) suite() *Suite {
	wide, spec := w.wide, bitsSpec(nameIn(w.Type, w.wide.spec), w.Type, w.inPlaceOf(w.wide.spec.Result)[0])
	spec.Args, spec.Results, spec.Part = w.inPlaceOf(wide.spec.Args...), w.inPlaceOf(wide.spec.Results...), wide.spec.Part
	s := &Suite{spec: spec, about: strings.ReplaceAll(wide.about, string(Float32), string(w.Type)), symmetry: wide.symmetry}
	s.runWhole(w.Type)
	s.rising, s.falling = w.within(wide.rising), w.within(wide.falling)
	if wide.showResult != nil {
		s.showResult = showWritten(spec.Result)
	}
	from := sealed.Of(wide)
	*sealed.Of(s) = block.Function{Truth: w.truth, Directs: from.Directs && from.Conduct&block.OnBits == 0, Conduct: from.Conduct}
	if bounds := from.Bounds; bounds != nil {
		sealed.Of(s).Bounds = &[2]float32{w.rounded(bounds[0], ranges.Down), w.rounded(bounds[1], ranges.Up)}
	}
	if from.Signals != nil {
		sealed.Of(s).Signals = w.signals
	}
	if from.Conduct&block.OnBits == 0 { // the float32 after x is not the value of nextup
		s.value = func(args block.Args, prec uint) *big.Float { return wide.TrueValue(w.args(args), prec) }
	}
	s.allows = func(args block.Args, got uint32) bool { return wide.Allows(w.args(args), w.result(got)) }
	return s
}

// runWhole is for a suite whose index is a small float.
func (s *Suite) runWhole(t Type) {
	s.values, s.sample = t.rangeReader(), func(Depth) ranges.Set { return ranges.Span(0, s.Size()) }
}

// inPlaceOf returns the types with this one for each float32.
func (w widening) inPlaceOf(types ...Type) []Type {
	types = slices.Clone(types)
	for i := range types {
		if types[i] == Float32 {
			types[i] = w.Type
		}
	}
	return types
}

func (w widening) result(bits uint32) uint32 {
	if w.wide.spec.Result != Float32 {
		return bits
	}
	return w.format().ToFloat32(bits)
}

// signals shows the rule a subnormal float32 for a subnormal result, since it goes by the result's class.
func (w widening) signals(args block.Args, want uint32) (required, optional block.Flags, ok bool) {
	if w.wide.spec.Result != Float32 || !w.format().IsTiny(want) {
		want = w.result(want)
	}
	return sealed.Of(w.wide).Signals(w.args(args), want)
}

func (w widening) rounded(x float32, mode ranges.Mode) float32 {
	bits, residual := []uint32{math.Float32bits(x)}, []float32{0}
	kernel.ShortenIn(w.format(), bits, residual, mode)
	return float32(w.Value(uint64(bits[0])))
}

// within returns the small floats that lie in intervals of float32s, and keeps those intervals apart.
func (t Type) within(wide ranges.Set) (set ranges.Set) {
	f := t.format()
	firstFrom := func(bits uint64) uint64 {
		return uint64(sort.Search(1<<f.Bits, func(i int) bool { return uint64(f.ToFloat32(uint32(i))) >= bits }))
	}
	for _, v := range wide {
		lo, hi := firstFrom(v.Lo), firstFrom(v.Hi)
		if len(set) > 0 && set.Bounds().Hi == lo {
			lo++
		}
		if lo < hi {
			set = append(set, ranges.Interval{Lo: lo, Hi: hi})
		}
	}
	return set
}

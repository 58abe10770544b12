package suites

import (
	"fmt"
	"math"
	"math/big"
	"strings"
	"sync"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// smallConversions has the conversions to and from each small format. They round in the current mode, as IEEE 754 does.
var smallConversions = map[Type][]entry{}

var smallTypes = number.SmallNames[Type]()

func init() {
	for _, t := range smallTypes {
		add := func(name string, build func(name string, t Type) *Suite) {
			smallConversions[t] = append(smallConversions[t], entry{[]string{name}, sync.OnceValue(func() *Suite { return build(name, t) })})
		}
		short := suffixOf(t)
		if short == "" {
			short = string(t)
			add("f32_to_"+short+"_sat", saturatingTo)
		} else {
			add("f64_to_"+short, float64To)
		}
		add("f32_to_"+short, float32To)
		add(short+"_to_f32", toFloat32)
	}
}

// conversion returns a suite whose true value is its argument.
func conversion(spec Spec, about string, f block.Function) *Suite {
	s := &Suite{spec: spec, about: about, value: argumentOf(spec.Args[0])}
	f.Conduct |= block.Operator
	*sealed.Of(s) = f
	return s
}

func toFloat32(name string, t Type) *Suite {
	f := t.format()
	s := conversion(bitsSpec(name, t, Float32), "convert from "+string(t), block.Function{
		Conduct: block.OnBits,
		Truth: func(b *block.Block, modes []ranges.Mode, out *block.Outputs) {
			dst := out.Bits[modes[0]]
			for i := range dst {
				dst[i] = f.ToFloat32(uint32(argument(b, i)))
			}
			kernel.MakeNaNsAlike(number.Float32, dst)
			copyFirstMode(modes, out)
		},
	})
	s.runWhole(t)
	s.rising = magnitudes(f, 0, f.LeastNaN())
	s.ranges = tile(s.Size(), Asymmetric, "x is normal", argumentClasses(f, "x"))
	return s
}

func float32To(name string, t Type) *Suite {
	return fromFloat32(name, t, "convert to "+string(t), number.Infinity)
}

// saturatingTo gives the largest value for all beyond it, and for an infinity.
func saturatingTo(name string, t Type) *Suite {
	largest := t.format().ToFloat32(t.format().Infinity() - 1)
	s := fromFloat32(name, t, "convert to "+string(t)+", saturating", largest)
	unlimited := s.value
	s.value = func(args block.Args, prec uint) *big.Float {
		return unlimited(block.Args{uint64(atMost(uint32(args[0]), largest))}, prec)
	}
	return s
}

// atMost limits the magnitude of a float32, and makes all NaNs alike.
func atMost(bits, limit uint32) uint32 {
	if number.Float32.IsNaN(bits) {
		return number.QuietNaN
	}
	return bits&number.SignBit | min(bits&number.Magnitude, limit)
}

func roundFloat32s(f *number.Format, limit uint32, b *block.Block, nearest []uint32, residual []float32) {
	first, last := uint32(b.First), uint32(b.First)+uint32(b.N-1)
	switch isRun := b.Args == nil && first^last < number.SignBit; {
	case isRun && last&number.Magnitude <= limit:
		kernel.ShortenRun(f, first, nearest, residual)
	case isRun && atMost(first, limit) == atMost(last, limit):
		bits, rest := f.FromFloat32(atMost(first, limit), 0)
		kernel.Ramp(nearest, residual, bits, 0, rest)
	default:
		for i := range nearest {
			nearest[i], residual[i] = atMost(uint32(argument(b, i)), limit), 0
		}
		kernel.Shorten(f, nearest, residual)
	}
}

func fromFloat32(name string, t Type, about string, limit uint32) *Suite {
	f := t.format()
	s := conversion(bitsSpec(name, Float32, t), about, block.Function{
		Directs: true,
		Truth: func(b *block.Block, modes []ranges.Mode, out *block.Outputs) {
			roundFloat32s(f, limit, b, out.Bits[ranges.Nearest], out.Residual)
			roundEachWay(f, modes, out)
		},
	})
	largest, least := uint64(f.ToFloat32(f.Infinity()-1)), uint64(f.ToFloat32(f.LeastNormal()))
	s.rising = everyNumber
	s.ranges = classify(Asymmetric, "the rest, whose results are normal",
		class("tie", "a midpoint between two results", mirrored(midpoints(f, 0, everyResult))),
		class("overflow-edge", fmt.Sprintf("less than a step beyond ±%s, the largest result", f.Decimal(uint64(f.Infinity()-1))), eitherSign(largest+1, uint64(f.Overflow()))),
		class("overflow", "any larger finite x", eitherSign(uint64(f.Overflow()), infinity)),
		class("underflow", "x whose nearest result is zero", eitherSign(0, midpointAfter(f, 0))),
		class("subnormal", "the other x under the least normal result", eitherSign(0, least)),
	)
	s.sample = func(depth Depth) ranges.Set { return roundingEdges(f, depth) }
	return s
}

// midpointAfter returns the float32 halfway between a small float that is finite and not negative, and the next.
func midpointAfter(f *number.Format, bits uint32) uint64 {
	x := f.Value(uint64(bits))
	return at(float32(x + f.SpacingAt(x)/2))
}

func everyResult(uint32) bool { return true }

// midpoints returns the float32s within reach of the midpoint after each of the chosen results.
func midpoints(f *number.Format, reach uint64, chosen func(result uint32) bool) ranges.Set {
	var list picks
	for bits := range f.Infinity() {
		if chosen(bits) {
			list.around(midpointAfter(f, bits), reach)
		}
	}
	return ranges.NewSet(list...)
}

// roundingEdges is the shallow depths of a conversion from float32. Quick has every tie and every result with their neighbours,
// and Short those at the ends of each binade. Both have each bit that may decide a rounding there.
func roundingEdges(f *number.Format, depth Depth) ranges.Set {
	atEnd := func(bits uint32) bool {
		return (bits+2)%f.LeastNormal() < 4 || bits&(bits-1) == 0 || bits+2 >= f.Infinity()
	}
	chosen := atEnd
	if depth == Quick {
		chosen = everyResult
	}
	var list picks
	for bits := range f.Infinity() {
		value, tie := uint64(f.ToFloat32(bits)), midpointAfter(f, bits)
		if chosen(bits) {
			list.around(value, 1)
		}
		for bit := uint64(1); atEnd(bits) && bit < min(tie-value, number.LeastNormal); bit *= 2 {
			list.around(value+bit, 0)
			list.around(tie-bit, 0)
			list.around(tie+bit, 0)
		}
	}
	for exponent := range uint64(256) {
		list.around(exponent<<23, neighbours)
	}
	for bit := range 23 { // the subnormals, and the NaNs whose payload may be dropped
		list.around(1<<bit, 1)
		list.around(infinity+1<<bit, 1)
		list.around(number.SignBit-1<<bit, 0)
	}
	list.around(uint64(f.Overflow()), neighbours)
	set := ranges.NewSet(list...).Union(midpoints(f, 1, chosen))
	if depth == Quick {
		set = set.Union(evenly(positive(0, number.SignBit), spread))
	}
	return mirrored(set)
}

// nudges is how many of a float64's low bits are each set or cleared beside a boundary. All lie below a 16-bit float's last.
const nudges = 40

// float64To samples the doubles that a conversion by way of float32 gets wrong. For each result, each of [places] has a row
// for each size of nudge. After them come the same exponents as for [FromFloat64].
func float64To(name string, t Type) *Suite {
	type place struct {
		halves uint64
		nudge  int64
	}
	var rows []place
	var classes []ranges.Range
	for _, p := range places {
		first := uint64(len(rows))
		for bit := 0; bit == 0 || bit < nudges && p.nudge != 0; bit++ {
			rows = append(rows, place{p.halves, p.nudge << bit})
		}
		classes = append(classes, class(p.name, strings.ReplaceAll(p.about, string(Float32), string(t)), ranges.Span(first*rowLength, uint64(len(rows))*rowLength)))
	}
	f, end := t.format(), uint64(len(rows))*rowLength
	spec := Spec{
		Function: name, Args: []Type{Float64}, Result: t, Mapping: "boundaries", Version: 1,
		Size: end + patterns<<12, Sampled: true, About: "the doubles that decide rounding, around every " + string(t),
	}
	s := conversion(spec, "convert from float64 to "+string(t), block.Function{
		Args: func(index uint64) block.Args {
			if index >= end {
				return block.Args{doubleAt(placed + index - end)}
			}
			p, bits := rows[index/rowLength], uint32(index%rowLength)
			size := bits &^ f.SignBit()
			wide := wideInfinity | uint64(f.ToFloat32(size))%number.LeastNormal<<extraBits
			if x := f.Value(uint64(size)); f.IsFinite(size) {
				wide = math.Float64bits(x + float64(float64(p.halves)*f.SpacingAt(x)/2))
			}
			return block.Args{uint64(bits/f.SignBit())<<63 | (wide + uint64(p.nudge))}
		},
		Directs: true,
		Truth: func(b *block.Block, modes []ranges.Mode, out *block.Outputs) {
			roundDoubles(b, onlyNearest, out)
			shorten(f, modes, out)
		},
	})
	s.ranges = append(classes, class("exponents", everyExponent, ranges.Span(end, s.Size())))
	s.sample = func(depth Depth) ranges.Set {
		if depth != Quick {
			return evenly(ranges.Span(0, s.Size()), spread)
		}
		ties, _ := s.ParseRange("tie")
		return evenly(ranges.Span(0, s.Size()), 8*spread).Union(ties)
	}
	return s
}

package suites

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// FromFloat64 is f64_to_f32, the conversion of a float64 in the current mode.
//
// An index is place<<32 | bits: for each float32, six doubles from it up to the next in magnitude. The places are the
// float32 itself, just above it, just below the midpoint, the midpoint, just above that, and just below the next
// float32. After them come a few significands at every exponent of a float64, most of which no float32 is near.
var FromFloat64 = fromFloat64()

const (
	extraBits = 52 - 23 // that a float64's significand has
	oneStep   = 1 << extraBits
	halfStep  = oneStep / 2

	wideSign     = 1 << 63
	wideInfinity = 0x7ff << 52
	wideRebias   = 1023 - 127

	placed   = uint64(len(places)) << 32
	patterns = 4 * 52
)

// A place lies some half steps beyond a float32, and then a nudge of one float64 step.
var places = [...]struct {
	name, about string
	halves      uint64
	nudge       int64
}{
	{"exact", "a float32 already", 0, 0},
	{"above", "just beyond a float32", 0, 1},
	{"below-tie", "just short of a midpoint", 1, -1},
	{"tie", "a midpoint between two float32s", 1, 0},
	{"above-tie", "just beyond a midpoint", 1, 1},
	{"below-next", "just short of the next float32", 2, -1},
}

func fromFloat64() *Suite {
	spec := Spec{
		Function: "f64_to_f32", Args: []Type{Float64}, Result: Float32, Mapping: "boundaries", Version: 1,
		Size: placed + patterns<<12, Sampled: true, About: "the doubles that decide rounding, around every float32",
	}
	s := &Suite{
		spec: spec, about: "convert from float64", aliases: []string{"narrow"}, conduct: block.Operator, value: argumentOf(Float64),
		goFunc: func(x float64) float32 { return float32(x) },
		values: func(text string) (ranges.Set, error) {
			set, err := ranges.Parse(text, nil)
			return inEveryPlace(set), err
		},
		ranges: narrowingRanges(), hard: narrowingEdges,
	}
	*sealed.Of(s) = block.Function{
		Args: func(index uint64) block.Args { return block.Args{doubleAt(index)} }, FillArgs: fillDoubles,
		Truth: roundDoubles, Directs: true,
	}
	return register(s)
}

func inEveryPlace(floats ranges.Set) ranges.Set {
	var all []ranges.Interval
	for start := uint64(0); start < placed; start += 1 << 32 {
		for _, v := range floats {
			all = append(all, ranges.Interval{Lo: start + v.Lo, Hi: start + v.Hi})
		}
	}
	return ranges.NewSet(all...)
}

const everyExponent = "every float64 exponent, with each bit of the significand set and clear"

func narrowingRanges() []ranges.Range {
	infinities := eitherSign(infinity, infinity+1)
	tiles := []ranges.Range{
		class("nan", "NaN, also with a payload that a float32 has no room for", inEveryPlace(eitherSign(infinity, number.SignBit)).Minus(infinities)),
		class("overflow", "the largest float32 up to 2^128, or an infinity", inEveryPlace(eitherSign(infinity-1, infinity)).Union(infinities)),
		class("subnormal", "|x| < 2^-126, zero included", inEveryPlace(under(0x1p-126))),
	}
	normal := inEveryPlace(eitherSign(at(0x1p-126), infinity-1))
	for i, p := range places {
		tiles = append(tiles, class(p.name, p.about, normal.Intersect(ranges.Span(uint64(i)<<32, uint64(i+1)<<32))))
	}
	return append(tiles, class("exponents", everyExponent, ranges.Span(placed, placed+patterns<<12)))
}

// narrowingEdges is the ends of each binade in every place, each exponent, and each bit that may decide a rounding.
func narrowingEdges() (edges []uint64) {
	for start := uint64(1 << 32); start < placed; start += 1 << 23 {
		edges = append(edges, start, start+1, start+1<<23-1)
	}
	for top := range uint64(1 << 12) {
		edges = append(edges, placed+top*patterns+top%patterns)
	}
	for pattern := range uint64(patterns) {
		edges = append(edges, placed+1023*patterns+pattern, placed+(wideRebias-10)*patterns+pattern)
	}
	return edges
}

// doubleAt returns the bits of the float64 that an index stands for.
func doubleAt(index uint64) uint64 {
	if index >= placed {
		top, pattern := (index-placed)/patterns, (index-placed)%patterns
		bit := uint64(1) << (pattern / 4)
		return top<<52 | [4]uint64{bit, bit - 1, 1<<52 - 1 - bit, bit ^ halfStep}[pattern%4]
	}
	p, size := &places[index>>32], index%number.SignBit
	wide := size<<extraBits + p.halves*halfStep
	switch {
	case size >= infinity:
		wide += wideInfinity - infinity<<extraBits
	case size >= 1<<23:
		wide += wideRebias << 52
	default:
		wide = math.Float64bits(float64(2*size+p.halves) * 0x1p-150) // exact
	}
	return index&number.SignBit<<32 | (wide + uint64(p.nudge))
}

func fillDoubles(first uint64, list []block.Args) {
	last := first + uint64(len(list)-1)
	if last >= placed || first>>23 != last>>23 || first%number.SignBit < 1<<23 {
		for i := range list {
			list[i] = block.Args{doubleAt(first + uint64(i))}
		}
		return
	}
	x := doubleAt(first)
	for i := range list {
		args := &list[i]
		args[0], args[1], args[2] = x, 0, 0
		x += oneStep
	}
}

func roundDoubles(b *block.Block, modes []ranges.Mode, out *block.Outputs) {
	nearest, residual := out.Bits[ranges.Nearest], out.Residual
	first, rest := roundDouble(b.Args[0][0])
	switch {
	case !stepsThroughBinade(b.Args):
		for i := range b.Args {
			nearest[i], residual[i] = roundDouble(b.Args[i][0])
		}
	case b.Args[0][0]%oneStep != halfStep:
		kernel.Ramp(nearest, residual, first, 1, rest)
	default: // ties go up and down in turn
		upper := first + uint32(rest+0.5)
		for i := range nearest {
			nearest[i], residual[i] = (upper+uint32(i))&^1, rest
			rest = -rest
		}
	}
	roundEachWay(number.Float32, modes, out)
}

// stepsThroughBinade reports whether the doubles are one float32 step apart, in a binade of normal float32s.
func stepsThroughBinade(list []block.Args) bool {
	next := list[0][0]
	if exponent := next >> 52 & 0x7ff; exponent <= wideRebias || exponent >= wideRebias+255 || next>>52 != list[len(list)-1][0]>>52 {
		return false
	}
	var strays uint64
	for i := range list {
		strays |= list[i][0] ^ next
		next += oneStep
	}
	return strays == 0
}

// roundDouble returns the nearest float32, found with integers alone, and the residual in ULP.
func roundDouble(bits uint64) (nearest uint32, residual float32) {
	const leastResidual = 0x1p-40
	sign, size := uint32(bits>>32)&number.SignBit, bits&^wideSign
	exponent, significand := size>>52, size%(1<<52)
	switch {
	case size > wideInfinity:
		return number.QuietNaN, 0
	case size == wideInfinity:
		return sign | infinity, 0
	case exponent >= wideRebias+255:
		return sign | infinity, -leastResidual
	case exponent > 0:
		significand |= 1 << 52
	}
	// A subnormal result has the spacing of the lowest binade. The leading 1 of any other adds one to its exponent.
	binade := max(exponent, wideRebias+1)
	dropped := extraBits + binade - max(exponent, 1)
	shift := min(dropped, 62) // which already drops all, and less than a half
	half := uint64(1) << (shift - 1)
	kept := (significand + half - 1 + significand>>shift&1) >> shift
	nearest = sign | uint32((binade-wideRebias-1)<<23+kept)

	rest := int64(significand - kept<<shift)
	ulps := float64(rest) * math.Float64frombits((1023-dropped)<<52)
	if size := math.Abs(ulps); rest != 0 && size != 0.5 {
		ulps = math.Copysign(max(leastResidual, min(size, number.MostResidual)), ulps)
	}
	return nearest, float32(ulps)
}

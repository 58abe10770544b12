package suites

import (
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
)

// Recordings hold only indexes, so what an index of a stream stands for must never change. That takes in the grid, the
// hardest inputs, the random source and every family. A test pins them.

const (
	// DefaultSamples is the length of the stream in the suite of a function of several arguments. Its seed is 0.
	DefaultSamples = 1 << 26

	mappingStream = "stream"
	maxSamples    = 1 << 40

	// How many inputs of each family the shallow depths take, besides all that comes before them.
	shortSamples, quickSamples = 1 << 8, 1 << 13
)

func init() { remappers[mappingStream] = resample }

// resample rebuilds a sampled suite from its size and seed.
func resample(base *Suite, spec Spec) (*Suite, error) {
	listed := base.Size() - DefaultSamples
	return base.Sample(spec.Size-min(spec.Size, listed), spec.Seed)
}

// Sample returns the suite of a function of several arguments that runs every combination of some special values, the
// hardest inputs known, and then a stream of n inputs, from 1 to 2^40, aimed at the function's hard places. The stream
// depends only on n and the seed. A longer one holds all the inputs of a shorter one, at other indexes.
//
// Of the 16-bit functions only fma is sampled, and n is rounded up to a multiple of 2^16.
func (s *Suite) Sample(n, seed uint64) (*Suite, error) {
	if s.parts != nil {
		return s.eachPart(func(part *Suite) (*Suite, error) { return part.Sample(n, seed) })
	}
	if n < 1 || n > maxSamples {
		return nil, fmt.Errorf("a stream has from 1 to 2^40 samples, not %s", words.Count(n))
	}
	op, err := s.operation()
	switch {
	case err != nil:
		return nil, err
	case op.wide == nil:
		return op.stream(n, seed), nil
	case len(op.names) < 3:
		return nil, argumentsError{fmt.Errorf("%s runs %s, so there is no need to sample", s.spec.CName(), op.rows(n, seed).spec.About)}
	}
	return op.rows(n, seed), nil
}

// family is one kind of input. It draws a batch of them. An argument that the function lacks is nil. An integer argument is
// b, plus c if that is not nil.
type family struct {
	name, about string
	draw        func(rng random) (a, b, c column)
}

// commonFamilies draw each argument alike.
func commonFamilies(arity int) []family {
	each := func(draw func(rng random) column) func(rng random) (a, b, c column) {
		return func(rng random) (a, b, c column) {
			if arity == 3 {
				return draw(rng), draw(rng), draw(rng)
			}
			return draw(rng), draw(rng), nil
		}
	}
	return []family{
		{"random", "any bit patterns", each(random.anyBits)},
		{"special", "special values among others", each(random.oftenSpecial)},
		{"core", "magnitudes from 2^-8 to 2^8", each(func(rng random) column { return rng.number(-8, 7) })},
	}
}

// specials are the magnitudes of the grid. A function of three arguments has only the first ternarySpecials.
var specials = []uint32{
	0, infinity, 0x7fc00000, 0x7fa00000, // zero, infinity, and a quiet and a signalling NaN
	1, 2, 0x007fffff, 0x00800000, 0x00800001, 0x7f000000, 0x7f7fffff, // the ends of the subnormal and normal ranges
	0x3f000000, 0x3f7fffff, one, 0x3f800001, 0x3fc00000, 0x40000000, 0x40400000, // 0.5, around 1, 1.5, 2, 3
	0x33800000, 0x4b800000, // 2^-24, 2^24

	3, 0x00400000, 0x00ffffff, 0x01000000, 0x7e800000, 0x7effffff, 0x7f7ffffe, 0x7f800001, 0x7fffffff,
	0x1a000000, 0x1f800000, 0x20000000, 0x5f000000, 0x5f7fffff, 0x5f800000, // whose squares are at the ends
	0x33000000, 0x34000000, 0x39800000, 0x3dcccccd, 0x3e800000, 0x3eaaaaab, 0x3effffff, 0x3f000001, 0x3f400000,
	0x3fb504f3, 0x3fffffff, 0x40000001, 0x40200000, 0x402df854, 0x40490fdb, // √2, around 2, 2.5, e, π
	0x40800000, 0x40a00000, 0x40e00000, 0x41100000, 0x41200000, // 4, 5, 7, 9, 10
	0x42fc0000, 0x42fe0000, 0x43000000, 0x43150000, 0x43160000, // 126, 127, 128, 149, 150
	0x4affffff, 0x4b000000, 0x4b000001, 0x4b7fffff, 0x4b800001, // the last fraction, and the last odd integers
	0x4f000000, 0x4f800000, // 2^31, 2^32
}

const ternarySpecials = 20

// gridSide is the number of values that each argument takes: every magnitude with both signs.
func gridSide(arity int) uint64 {
	if arity == 3 {
		return 2 * ternarySpecials
	}
	return 2 * uint64(len(specials))
}

func gridSize(arity int) uint64 {
	side := gridSide(arity)
	if arity == 3 {
		return side * side * side
	}
	return side * side
}

func special(n uint64) uint64 { return uint64(specials[n/2]) | n%2*number.SignBit }

// stream lays out the grid, the hardest inputs, and then each family in turn.
type stream struct {
	arity    int
	integer  Type   // of the second argument, if that is no float32
	grid     uint64 // its size
	hardest  []block.Args
	families []family
	starts   []uint64 // of each family, and then the end
	seed     uint64
}

func (op *operation) stream(n, seed uint64) *Suite {
	t := &stream{arity: len(op.names), hardest: op.hardest, families: slices.Concat(commonFamilies(len(op.names)), op.families), seed: seed}
	if t.grid, t.integer = gridSize(t.arity), op.integer; t.integer != "" {
		t.grid = gridSide(2) * uint64(len(specialIntegers(t.integer)))
		t.families = slices.Concat(integerFamilies(t.integer), op.families)
	}
	grid := t.grid
	end := grid + uint64(len(t.hardest))
	s := op.base.remapped(mappingStream, end+n, t.args)
	s.spec.Sampled, s.spec.Seed = true, seed
	s.spec.About = fmt.Sprintf("%s special inputs and %s from seed %d", words.Count(end), words.Plural(n, "sample"), seed)
	s.ranges = []ranges.Range{class("grid", "every combination of special values", ranges.Span(0, grid))}
	if end > grid {
		s.ranges = append(s.ranges, class("hardest", "the nearest to a rounding boundary that a search found", ranges.Span(grid, end)))
	}
	count := uint64(len(t.families))
	for i, f := range t.families {
		start := end
		if end += (n + count - 1 - uint64(i)) / count; end > start {
			s.ranges = append(s.ranges, class(f.name, f.about, ranges.Span(start, end)))
		}
		t.starts = append(t.starts, start)
	}
	t.starts = append(t.starts, end)
	s.sample, sealed.Of(s).FillArgs = t.shallow, t.fill
	return s
}

func (t *stream) shallow(depth Depth) ranges.Set {
	each := uint64(shortSamples)
	if depth == Quick {
		each = quickSamples
	}
	chosen := []ranges.Interval{{Hi: t.starts[0]}}
	for i, start := range t.starts[:len(t.families)] {
		chosen = append(chosen, ranges.Interval{Lo: start, Hi: min(start+each, t.starts[i+1])})
	}
	return ranges.NewSet(chosen...)
}

func (t *stream) args(index uint64) block.Args {
	var list [1]block.Args
	t.fill(index, list[:])
	return list[0]
}

// listed returns an input from before the families.
func (t *stream) listed(index uint64) (args block.Args) {
	if index >= t.grid {
		return t.hardest[index-t.grid]
	}
	side := gridSide(t.arity)
	if t.integer != "" {
		return block.Args{special(index % side), t.integer.bitsOf(specialIntegers(t.integer)[index/side])}
	}
	for i := t.arity - 1; i >= 0; i, index = i-1, index/side {
		args[i] = special(index % side)
	}
	return args
}

func (t *stream) fill(index uint64, list []block.Args) {
	for ; len(list) > 0 && index < t.starts[0]; index, list = index+1, list[1:] {
		list[0] = t.listed(index)
	}
	b := spareBatches.Get().(*batch)
	defer spareBatches.Put(b)
	for number, f := range t.families {
		for len(list) > 0 && index < t.starts[number+1] {
			n := min(uint64(len(list)), t.starts[number+1]-index, kernel.LaneCount)
			key := kernel.Scramble(kernel.Scramble(t.seed) + uint64(number) + 1)
			x, y, z := f.draw(b.start(key+(index-t.starts[number])*kernel.GoldenStep, int(n)))
			if t.integer != "" {
				joinWithInteger(list[:n], b.float32Bits(x), y, z, t.integer)
			} else {
				kernel.JoinArgs(list[:n], b.float32Bits(x), b.float32Bits(y), b.float32Bits(z))
			}
			index, list = index+n, list[n:]
		}
	}
}

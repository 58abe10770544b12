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

// The inputs of a 16-bit function of several arguments are in rows. The low 16 bits of an index are one argument, and the rest
// choose the others. Recordings hold only indexes, so the rows and the shallow depths must never change. A test pins them.

const (
	mappingRows = "rows"
	rowLength   = 1 << 16
	// smallIntegers is the largest magnitude up to which every n has a row.
	smallIntegers = 64
)

func init() { remappers[mappingRows] = resample }

// in returns the operation whose plans share a suite in a 16-bit format.
func (op *operation) in(base *Suite) *operation {
	base.op = &operation{names: op.names, integer: op.integer, base: base, wide: op}
	return base.op
}

type rows struct {
	*number.Format
	count  uint64
	varied int
	held   func(row uint64) block.Args
	// near, if set, gives the value of the varied argument around which a row's results change most.
	near func(held block.Args) float64
	// sampled is the rows that the short depth has, or nil for all.
	sampled []uint32
}

// rows returns the function's suite. Only one of three arguments depends on n and the seed.
func (op *operation) rows(n, seed uint64) *Suite {
	switch f := op.base.spec.Args[0].format(); {
	case len(op.names) == 3:
		return op.products(f, n, seed)
	case op.integer != "":
		return op.integers(f)
	default:
		return op.pairs(f)
	}
}

func (op *operation) pairs(f *number.Format) *Suite {
	s := rows{
		Format: f, count: rowLength, varied: 1, sampled: specialsIn(f),
		held: func(row uint64) block.Args { return block.Args{row} },
		near: func(held block.Args) float64 { return f.Value(held[0]) },
	}.suite(op, block.Pairs)
	name := op.names[0]
	s.spec.About = "every pair of arguments"
	s.ranges = tile(rowLength, Asymmetric, name+" is positive and normal",
		append(argumentClasses(f, name), class("negative", name+" is negative and normal", ranges.Span(uint64(f.SignBit()), rowLength))))
	for i := range s.ranges {
		s.ranges[i].Set = wholeRows(s.ranges[i].Set)
	}
	s.values = func(text string) (ranges.Set, error) {
		set, err := s.spec.Args[0].rangeReader()(text)
		return wholeRows(set), err
	}
	return s
}

func wholeRows(numbers ranges.Set) (indexes ranges.Set) {
	for _, v := range numbers {
		indexes = append(indexes, ranges.Interval{Lo: v.Lo * rowLength, Hi: v.Hi * rowLength})
	}
	return indexes
}

func (op *operation) integers(f *number.Format) *Suite {
	var list []int64
	for n := int64(-smallIntegers); n <= smallIntegers; n++ {
		list = append(list, n)
	}
	core := uint64(len(list))
	for _, n := range specialIntegers(op.integer) {
		if n < -smallIntegers || n > smallIntegers {
			list = append(list, n)
		}
	}
	held := func(row uint64) block.Args { return block.Args{0, op.integer.bitsOf(list[row])} }
	s := rows{Format: f, count: uint64(len(list)), held: held}.suite(op, mappingRows)
	s.spec.Sampled, s.spec.About = true, fmt.Sprintf("every x, with %d values of n", len(list))
	s.ranges = []ranges.Range{
		class("core", fmt.Sprintf("every n from -%d to %[1]d", smallIntegers), ranges.Span(0, core*rowLength)),
		class("large", "larger n, at which results or integers reach their limits", ranges.Span(core*rowLength, s.Size())),
	}
	return s
}

// products runs every z of x × y + z. That has all the sums that cancel or tie, so only the products are sampled.
func (op *operation) products(f *number.Format, n, seed uint64) *Suite {
	edges := withSigns(f, edgesOf(f))
	side := uint64(len(edges))
	grid, drawn := side*side, (n+rowLength-1)/rowLength
	s := rows{
		Format: f, count: grid + drawn, varied: 2,
		held: func(row uint64) block.Args {
			if row < grid {
				return block.Args{uint64(edges[row/side]), uint64(edges[row%side])}
			}
			return factors(f, kernel.Scramble(kernel.Scramble(seed)+(row-grid+1)*kernel.GoldenStep), row)
		},
		near: func(held block.Args) float64 { return f.Value(held[0]) * f.Value(held[1]) },
	}.suite(op, mappingRows)
	s.spec.Sampled, s.spec.Seed = true, seed
	s.spec.About = fmt.Sprintf("every z, with %d special products and %s from seed %d", grid, words.Plural(drawn, "other"), seed)
	s.ranges = []ranges.Range{
		class("grid", "x and y are special values", ranges.Span(0, grid*rowLength)),
		class("core", "any products, those on a midpoint, and those just under a power of two", ranges.Span(grid*rowLength, s.Size())),
	}
	return s
}

// factors makes x and y from random bits, in one of four ways.
func factors(f *number.Format, random, way uint64) block.Args {
	binade := uint64(f.LeastNormal())
	x, y, fraction := random%rowLength, random>>16%rowLength, random>>32%binade
	if way%4 == 0 {
		return block.Args{x, y}
	}
	// Exponents in the middle half keep the product in range.
	exponents := uint64(f.Infinity()) / binade
	power := func(bits uint64) uint64 { return bits&uint64(f.SignBit()) | (bits%(exponents/2)+exponents/4)*binade }
	switch x, y = power(x), power(y); way % 4 {
	case 1: // 3/2 times an odd significand under 4/3 is a midpoint
		return block.Args{x + binade/2, y + (fraction/3 | 1)}
	case 2: // (1 + ε)(1 - ε)
		return block.Args{x + fraction%4 + 1, y - 2*(fraction%4+1)}
	}
	return block.Args{x + fraction, y + random>>48%binade}
}

func (r rows) args(index uint64) block.Args {
	args := r.held(index / rowLength)
	args[r.varied] = index % rowLength
	return args
}

func (r rows) suite(op *operation, mapping string) *Suite {
	s := op.base.remapped(mapping, r.count*rowLength, r.args)
	s.sample = r.shallow
	sealed.Of(s).FillArgs = func(first uint64, list []block.Args) {
		for len(list) > 0 {
			n := min(uint64(len(list)), rowLength-first%rowLength)
			section{held: r.held(first / rowLength), varied: r.varied}.fillArgs(first%rowLength, list[:n])
			first, list = first+n, list[n:]
		}
	}
	return s
}

func (r rows) shallow(depth Depth) ranges.Set {
	const quickInputs, mostRows = 1 << 18, 1 << 10
	var chosen picks
	columns := specialsIn(r.Format)
	take := func(row uint64) {
		for _, column := range columns {
			chosen.around(row*rowLength+uint64(column), 0)
		}
	}
	for _, row := range r.sampled {
		take(uint64(row))
	}
	for row := uint64(0); r.sampled == nil && row < min(r.count, mostRows); row++ {
		take(row)
	}
	if depth != Quick {
		return ranges.NewSet(chosen...)
	}
	for row := uint64(0); r.near != nil && row < r.count; row += r.count/(8*mostRows) | 1 {
		for _, column := range withSigns(r.Format, []uint32{uint32(r.Round(r.near(r.held(row))))}) {
			chosen.around(row*rowLength+uint64(column), 1)
		}
	}
	all := ranges.Span(0, r.count*rowLength)
	return ranges.NewSet(chosen...).Union(evenly(all, quickInputs)).Intersect(all)
}

// edgesOf returns zero, the ends of the subnormal and normal ranges, 1 and its neighbours, infinity, and two NaNs.
func edgesOf(f *number.Format) []uint32 {
	one, least, infinity := uint32(f.Round(1)), f.LeastNormal(), f.Infinity()
	return []uint32{0, 1, least - 1, least, one - 1, one, one + 1, infinity - 1, infinity, infinity + 1, f.QuietNaN()}
}

// specialsIn returns those, their neighbours, and the values nearest to the float32 [specials], with each sign.
func specialsIn(f *number.Format) []uint32 {
	list := edgesOf(f)
	list = append(list, 2, 3, f.LeastNormal()+1, f.Infinity()-2, f.Infinity()-f.LeastNormal(), f.SignBit()-1)
	for _, bits := range specials {
		list = append(list, uint32(f.Round(number.Float32Value(bits))))
	}
	slices.Sort(list)
	return withSigns(f, slices.Compact(list))
}

func withSigns(f *number.Format, values []uint32) (both []uint32) {
	for _, bits := range values {
		both = append(both, bits, bits^f.SignBit())
	}
	return both
}

package block

import (
	"slices"

	"everyfloat.example/everyfloat/ranges"
)

// Sign is the sign bit of indexes that are the bits of a float.
type Sign uint64

// SignOf returns that of a suite with so many indexes. It has a meaning wherever the suite has a symmetry or an order.
func SignOf(size uint64) Sign { return Sign(max(size/2, 1)) }

// Magnitudes lays the edges among negative inputs over those among positive ones.
func (s Sign) Magnitudes(edges []uint64) (folded []uint64) {
	for _, edge := range edges {
		folded = append(folded, edge%uint64(s))
	}
	slices.Sort(folded)
	return folded
}

// Split returns the positive inputs of a set, and the magnitudes of the negative ones.
func (s Sign) Split(set ranges.Set) (positives, negatives ranges.Set) {
	bit := uint64(s)
	negatives = set.Intersect(ranges.Span(bit, 2*bit))
	for i := range negatives {
		negatives[i].Lo -= bit
		negatives[i].Hi -= bit
	}
	return set.Intersect(ranges.Span(0, bit)), negatives
}

// Negated returns a set with each sign flipped.
func (s Sign) Negated(set ranges.Set) ranges.Set {
	positives, flipped := s.Split(set)
	for _, v := range positives {
		flipped = append(flipped, ranges.Interval{Lo: v.Lo + uint64(s), Hi: v.Hi + uint64(s)})
	}
	return ranges.NewSet(flipped...)
}

// Negate makes b the block of the negatives of another's positive inputs, without their arguments.
func (s Sign) Negate(b, positive *Block) {
	*b = Block{First: positive.First + uint64(s), N: positive.N}
	for _, index := range positive.Indexes {
		b.Indexes = append(b.Indexes, index+uint64(s))
	}
}

// Float32Sign is that of a function of one float32.
const Float32Sign Sign = 1 << 31

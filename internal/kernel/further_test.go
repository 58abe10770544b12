package kernel

import (
	"math"
	"testing"
)

func TestFurtherIsRightWhereverItTells(t *testing.T) {
	var edges []uint32
	for _, size := range []uint32{0, 1, 5, 0x3f7fffff, 0x3f800000, 0x3f800009, 0x7f7fffff, 0x7f800000, 0x7fc00000, 0x7fffffff} {
		edges = append(edges, size, size|1<<31)
	}
	value := func(bits uint32) float64 { return float64(math.Float32frombits(bits)) }
	for _, want := range edges {
		for _, was := range edges {
			for _, now := range edges {
				a, b, w := value(was), value(now), value(want)
				tells := ((was^want)|(now^want))>>31 == 0 && math.Abs(a+b+w) <= math.MaxFloat64 && (min(a, b) > w || max(a, b) < w)
				further, nearer := Further([]uint32{0, was}, []uint32{0, now}, []uint32{0, want})
				if grew := b > a == (a > w); (further == 2) != (tells && a != b && grew) || (nearer == 2) != (tells && a != b && !grew) {
					t.Errorf("from %08x to %08x, where %08x is right: further %b, nearer %b", was, now, want, further, nearer)
				}
			}
		}
	}
}

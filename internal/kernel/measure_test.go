package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"everyfloat.example/everyfloat/ranges"
)

func TestMeasureGivesWhatItsTwinDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(18, 1))
	edges := []uint32{0, 1, 2, 0x007fffff, 0x00800000, 0x3f7fffff, 0x3f800000, 0x7f7fffff, 0x7f800000, 0x7fc00000}
	edge := func() uint32 { return edges[r.IntN(len(edges))] | r.Uint32N(2)<<31 }
	for range 3000 {
		n, inSteps := 1+r.IntN(70), r.IntN(4) == 0
		got, nearest, residual := make([]uint32, n), make([]uint32, n), make([]float32, n)
		for i := range n {
			nearest[i] = []uint32{edge(), r.Uint32(), 0x3f000000 + r.Uint32N(4)}[r.IntN(3)]
			if size := nearest[i] & magnitudeBits; !inSteps && size < infinityBits {
				if residual[i] = float32(r.IntN(9)-4) / 9; size == 0 {
					residual[i] = max(residual[i], -residual[i])
				}
			}
			got[i] = []uint32{edge(), nearest[i], nearest[i] + r.Uint32N(5) - 2, nearest[i] + r.Uint32()>>r.IntN(32)}[r.IntN(4)]
		}
		want := rounded(nearest, residual, ranges.Mode(r.IntN(4)))
		under := [3]float64{float64(r.IntN(4)), math.Ldexp(float64(r.IntN(2)), r.IntN(280)-150), math.Ldexp(float64(r.IntN(2)), -r.IntN(26))}
		var fast Measures
		slow := Measures{Peaks: [3]Peak{{Error: -1}, {Error: -1}, {Error: -1}}}
		Measure(&fast, &under, inSteps, got, want, nearest, residual)
		measureFrom(0, &slow, &under, inSteps, got, want, nearest, residual)
		if fast.Peaks != slow.Peaks || fast.ForZero != slow.ForZero || !slices.Equal(fast.Lengths[:n], slow.Lengths[:n]) {
			t.Fatalf("for %08x, wanting %08x:\n got %v %d %v\nwant %v %d %v", got, want,
				fast.Peaks, fast.ForZero, fast.Lengths[:n], slow.Peaks, slow.ForZero, slow.Lengths[:n])
		}
	}
}

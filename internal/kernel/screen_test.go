package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// nearlyRight returns outputs that are right or one step off, but for a few awkward ones.
func nearlyRight(r *rand.Rand) (got [4][]uint32, nearest []uint32, residual []float32) {
	n := []int{1 + r.IntN(200), 32 * (1 + r.IntN(8)), 1 + r.IntN(block.Size), block.Size}[r.IntN(60)/19]
	for range n {
		nearest = append(nearest, r.Uint32N(topBinade>>4)<<4|8|r.Uint32()&(1<<31))
		residual = append(residual, []float32{0, 0x1p-40, -0x1p-40, 0x1p-149, -0x1p-149, float32(r.IntN(65)-32) / 64}[r.IntN(6)])
	}
	for range r.IntN(3) {
		if i := r.IntN(n); r.IntN(2) == 0 {
			nearest[i] = nearest[i]&binadeBits + uint32(r.IntN(13)+binadeLength-6)%binadeLength
		} else {
			nearest[i] = awkwardBits(r)
		}
	}
	for i, near := range nearest {
		if near&number.Magnitude == 0 {
			residual[i] = max(residual[i], 0)
		}
	}
	for m := range got {
		got[m] = rounded(nearest, residual, ranges.Mode(m))
		for i, often := 0, r.IntN(3); i < n; i++ {
			if r.IntN(4) < often {
				got[m][i] += uint32(r.IntN(3) - 1)
			}
		}
		if r.IntN(4) == 0 {
			got[m][r.IntN(n)] += []uint32{2, 127, 128, 255, 256, 1 << 16, 1 << 31, r.Uint32()}[r.IntN(8)] * (1 - 2*r.Uint32N(2))
		}
	}
	return got, nearest, residual
}

func rounded(nearest []uint32, residual []float32, mode ranges.Mode) []uint32 {
	want := slices.Clone(nearest)
	if mode != ranges.Nearest {
		Direct(number.Float32, want, nearest, residual, mode)
	}
	return want
}

func TestScreenFindsWhatCompareDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	var fast, slow Screen
	var full Sorting
	settled := map[bool]int{}
	for range 4000 {
		got, nearest, residual := nearlyRight(r)
		modes := slices.DeleteFunc(ranges.AllModes(), func(ranges.Mode) bool { return r.IntN(5) == 0 })
		fast.Run(&got, modes, nearest, residual)
		slow.begin(&got, modes, nearest, residual)
		slow.finish(0)
		for _, m := range ranges.AllModes() {
			is := fast.Modes[m].Settled
			if is != slow.Modes[m].Settled || is && !slices.Contains(modes, m) {
				t.Fatalf("%s is settled: %t\ngot %08x\nnearest %08x\nresidual %v", m, is, got[m], nearest, residual)
			}
			if settled[is]++; !is {
				continue
			}
			Compare(number.Float32, &full, &Rule{Limit: -1}, got[m], rounded(nearest, residual, m), nearest, residual)
			for _, s := range []*Screen{&fast, &slow} {
				found := &s.Modes[m]
				if found.High != full.High || found.Low != full.Low || found.High.Count()+found.Low.Count() != full.Differ.Count() ||
					full.Other != (Mask{}) || found.MaxError != full.MaxError || s.Worst(m) != Find(full.Errors[:], full.MaxError) {
					t.Fatalf("%s, %d inputs in vectors\ngot %08x\nnearest %08x\nresidual %v", m, s.vectors, got[m], nearest, residual)
				}
			}
		}
	}
	if min(settled[true], settled[false]) < 4000 {
		t.Errorf("too few blocks of one kind: %v", settled)
	}
}

package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// awkwardBits favours the patterns at which the kernels change course.
func awkwardBits(r *rand.Rand) uint32 {
	edges := []uint32{0, 0x00800000, 0x3f800000, 0x7f000000, 0x7f800000, 0x7fc00000, r.Uint32()}
	return edges[r.IntN(len(edges))] + uint32(r.IntN(5)-2) ^ r.Uint32()&(1<<31)
}

var floatFormats = []*number.Format{number.Float32, number.Float32, number.Float16, number.BFloat16, number.E4M3, number.E5M2}

func awkwardBitsOf(f *number.Format, r *rand.Rand) uint32 {
	if f == number.Float32 {
		return awkwardBits(r)
	}
	edges := []uint32{0, f.LeastNormal(), f.Infinity() - f.LeastNormal(), f.Infinity(), f.QuietNaN(), r.Uint32()}
	return (edges[r.IntN(len(edges))] + uint32(r.IntN(5)-2) ^ r.Uint32()&f.SignBit()) % (2 * f.SignBit())
}

func awkwardBlock(r *rand.Rand) (got, want, nearest []uint32, residual []float32) {
	return awkwardBlockOf(number.Float32, r)
}

func awkwardBlockOf(f *number.Format, r *rand.Rand) (got, want, nearest []uint32, residual []float32) {
	for range 1 + r.IntN(200) {
		near := awkwardBitsOf(f, r)
		nearest = append(nearest, near)
		residual = append(residual, []float32{0, 0x1p-40, -0x1p-40, 0.5, -0.5, r.Float32() - 0.5}[r.IntN(6)])
		want = append(want, near+uint32(r.IntN(3)-1))
		got = append(got, []uint32{want[len(want)-1], near + uint32(r.IntN(7)-3), awkwardBitsOf(f, r)}[r.IntN(3)])
	}
	return got, want, nearest, residual
}

func TestCompareMatchesItsTwin(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var fast, slow Sorting
	for range 3000 {
		f := floatFormats[r.IntN(len(floatFormats))]
		got, want, nearest, residual := awkwardBlockOf(f, r)
		rule := Rule{Limit: []float32{-1, 0, 0.5, 1, 2.3}[r.IntN(5)], AnyNaN: -r.Uint32N(2), Faithful: -r.Uint32N(2)}
		fast.Errors, slow = [len(fast.Errors)]float32{}, Sorting{layout: layoutOf(f)}
		Compare(f, &fast, &rule, got, want, nearest, residual)
		compareFrom(0, &slow, &rule, got, want, nearest, residual)
		if fast != slow {
			t.Fatalf("%s, rule %+v\ngot %08x\nwant %08x\nnearest %08x\nresidual %v", f.Name, rule, got, want, nearest, residual)
		}
		if at := Find(fast.Errors[:len(got)], fast.MaxError); at != slices.Index(slow.Errors[:], slices.Max(slow.Errors[:])) {
			t.Fatalf("the largest error is not at %d of %v", at, slow.Errors[:len(got)])
		}
	}
}

func TestDirectRoundsEachWay(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		f := floatFormats[r.IntN(len(floatFormats))]
		_, _, nearest, residual := awkwardBlockOf(f, r)
		got := make([]uint32, len(nearest))
		for _, mode := range ranges.AllModes()[1:] {
			Direct(f, got, nearest, residual, mode)
			for i, want := range nearest {
				away := mode == ranges.Up && want&f.SignBit() == 0 || mode == ranges.Down && want&f.SignBit() != 0
				if away && residual[i] > 0 {
					want++
				} else if !away && residual[i] < 0 {
					want--
				}
				if got[i] != want {
					t.Fatalf("%08x with residual %g, %s: got %08x, want %08x", nearest[i], residual[i], mode, got[i], want)
				}
			}
		}
	}
}

func TestShortenMatchesItsTwin(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 3000 {
		f := floatFormats[2+r.IntN(4)]
		wide, _, _, residual := awkwardBlock(r)
		for i := range wide {
			if r.IntN(3) > 0 { // at or beside a value or a midpoint
				wide[i] = f.ToFloat32(awkwardBitsOf(f, r)) + r.Uint32N(2)<<(f.Dropped()-1+r.Uint32N(2)*r.Uint32N(12)) + r.Uint32N(3) - 1
			}
			if wide[i]&number.Magnitude == 0 {
				residual[i] = max(residual[i], 0)
			}
		}
		nearest, rest := slices.Clone(wide), slices.Clone(residual)
		Shorten(f, nearest, rest)
		for i := range wide {
			if want, wantRest := f.FromFloat32(wide[i], residual[i]); nearest[i] != want || math.Float32bits(rest[i]) != math.Float32bits(wantRest) {
				t.Fatalf("%08x with %g is the %s %x with %g, not %x with %g", wide[i], residual[i], f.Name, want, wantRest, nearest[i], rest[i])
			}
		}
	}
}

func TestShortenRunMatchesItsTwin(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	nearest, residual := make([]uint32, block.Size), make([]float32, block.Size)
	for range 1000 {
		f, n := floatFormats[2+r.IntN(4)], 1+r.IntN(block.Size)
		near := []uint32{f.ToFloat32(awkwardBitsOf(f, r)) + r.Uint32N(2)<<(f.Dropped()-1), r.Uint32N(256) << 23, r.Uint32()}[r.IntN(3)]
		first := min((near-r.Uint32N(block.Size))&number.Magnitude, number.Infinity+1-uint32(n)) | r.Uint32()&number.SignBit
		ShortenRun(f, first, nearest[:n], residual)
		for i := range uint32(n) {
			if want, rest := f.FromFloat32(first+i, 0); nearest[i] != want || residual[i] != rest {
				t.Fatalf("%08x, in a run of %d from %08x, is the %s %x with %g, not %x with %g", first+i, n, first, f.Name, want, rest, nearest[i], residual[i])
			}
		}
	}
}

func TestListKernelsDoWhatTheySay(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	isNaN := func(bits uint32) bool { return math.IsNaN(float64(math.Float32frombits(bits))) }
	for range 500 {
		a, b, _, _ := awkwardBlock(r)
		first, step, flip := r.Uint32(), r.Uint32(), r.Uint32()&(1<<31)
		small := make([]byte, len(a))
		for i := range small {
			small[i] = byte(r.Uint32())
		}
		alike, steps, sums, wide := slices.Clone(a), slices.Clone(a), slices.Clone(a), slices.Clone(a)
		var unlike Mask
		MakeNaNsAlike(number.Float32, alike)
		Steps(steps, first, step)
		total := Accumulate(sums, first)
		Widen(wide, small)
		Unlike(number.Float32, &unlike, a, b, flip)
		sum := first
		for i := range a {
			sum += a[i]
			for name, ok := range map[string]bool{
				"MakeNaNsAlike": isNaN(a[i]) && alike[i] == number.QuietNaN || !isNaN(a[i]) && alike[i] == a[i],
				"Steps":         steps[i] == first+uint32(i)*step,
				"Accumulate":    sums[i] == sum && total == sums[len(a)-1],
				"Widen":         int32(wide[i]) == int32(int8(small[i])),
				"Unlike":        unlike.Has(i) == (a[i] != b[i]^flip && (!isNaN(a[i]) || !isNaN(b[i]))),
			} {
				if !ok {
					t.Fatalf("%s is wrong at %d of %d", name, i, len(a))
				}
			}
		}
	}
}

func TestUniformSeesOneOtherWordAnywhere(t *testing.T) {
	for n := 1; n < 70; n++ {
		list := make([]uint32, n)
		if !Uniform(list) {
			t.Fatalf("%d zeros are not uniform", n)
		}
		for i := range list {
			if list[i] = 1; n > 1 && Uniform(list) {
				t.Fatalf("word %d of %d was overlooked", i, n)
			}
			list[i] = 0
		}
	}
	if Uniform(slices.Repeat([]uint32{1, 2}, 32)) {
		t.Error("a repeating pattern is not uniform")
	}
}

func TestSetFirstMarksExactlySoMany(t *testing.T) {
	for _, n := range []int{1, 63, 64, 65, 4095, 4096} {
		var m Mask
		if m.SetFirst(n); m.Count() != uint64(n) || m.Last() != n-1 {
			t.Errorf("the first %d are %d, up to %d", n, m.Count(), m.Last())
		}
	}
}

func TestMasksCountWhatTheyMark(t *testing.T) {
	var m, odd Mask
	for i := range block.Size {
		if m.Set(i * 907 % block.Size); m.Count() != uint64(i+1) || m.countPlain() != uint64(i+1) {
			t.Fatalf("%d inputs count as %d, and as %d in the twin", i+1, m.Count(), m.countPlain())
		}
		odd.Set(i | 1)
	}
	var first Mask
	first.SetFirst(1001)
	if both := first.Add(&odd); both != 500 || first.Count() != 501+block.Size/2 {
		t.Errorf("%d were in both, and %d are in either", both, first.Count())
	}
}

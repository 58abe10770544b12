package estimate

import (
	"math"
	"math/rand/v2"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
)

// A threshold at an output's own error, as the oracle has it, must always leave the gauge in doubt.
func TestTheMarginCoversTheOraclesErrors(t *testing.T) {
	r := rand.New(rand.NewPCG(15, 2))
	functions := []*oracle.Unary{oracle.Asin, oracle.Exp, oracle.Log, oracle.Sin, oracle.Tgamma, oracle.Erfc, oracle.Asinpi, oracle.Sqrt}
	paths := make([]Path, len(functions))
	nearest, residual, got := make([]uint32, block.Size), make([]float32, block.Size), make([]uint32, block.Size)
	followed := 0
	for range 1000 {
		k, mode := r.IntN(len(functions)), ranges.Mode(r.IntN(4))
		first := r.Uint32()&(number.SignBit|(binadeLength-block.Size)) | []uint32{0, 1, 110, 124, 125, 126, 126, 127, 128, 130}[r.IntN(10)]<<23
		p := &paths[k]
		if !p.Follow(functions[k], first, block.Size) {
			continue
		}
		functions[k].Fill(first, nearest, residual)
		off := uint32(r.IntN(3)-1) << r.IntN(1+r.IntN(24))
		kernel.Steps(got, off, 0)
		for i := range got {
			got[i] += nearest[i]
		}
		var steps, errors Gauge
		steps.Steps(p, got, mode)
		if steps.Beyond(0.5); !errors.Errors(&steps) {
			continue
		}
		followed++
		size := func(i int) float64 {
			f := number.Float32
			return math.Abs((f.Value(uint64(got[i]))-f.Value(uint64(nearest[i])))/f.ULP(nearest[i], residual[i]) - f.Above(nearest[i], residual[i]))
		}
		largest := 0.0
		least, most := steps.Values()
		for i := range got {
			if y := math.Float32frombits(got[i]); y < least || y > most {
				t.Fatalf("function %d from %08x: %g is not from %g to %g", k, first, y, least, most)
			}
			largest = max(largest, size(i))
		}
		if atLeast, atMost := errors.Largest(); largest < atLeast || largest > atMost || atMost-atLeast > 0x1p-8+0x1p-20*largest {
			t.Fatalf("function %d from %08x: the largest error is %v, not from %v to %v", k, first, largest, atLeast, atMost)
		}
		for _, i := range []int{0, 1, block.Size - 1, block.Size - 17, r.IntN(block.Size)} {
			if errors.Beyond(size(i)) {
				t.Fatalf("function %d at %08x: no doubt at its error of %v", k, first+uint32(i), size(i))
			}
		}
	}
	if followed < 400 {
		t.Errorf("only %d runs were followed", followed)
	}
}

func TestARunWhoseValuesCrossABinadeIsNotFollowed(t *testing.T) {
	// exp reaches 2 at 3f317218, early in its block, and 1/2 at bf317218.
	for first, want := range map[uint32]bool{0x3f316000: true, 0x3f317000: false, 0x3f318000: true, 0xbf317000: false} {
		if got := new(Path).Follow(oracle.Exp, first, block.Size); got != want {
			t.Errorf("from %08x: got %v", first, got)
		}
	}
}

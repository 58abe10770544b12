package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"everyfloat.example/everyfloat/internal/number"
)

func TestBinAgreesWithItsTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const n = 4093
	got, nearest, residual := make([]uint32, n), make([]uint32, n), make([]float32, n)
	for i := range n {
		if nearest[i] = random.Uint32(); i%3 == 0 {
			nearest[i] = nearest[i]&binadeBits - random.Uint32N(2)
		}
		got[i], residual[i] = nearest[i]+random.Uint32N(7)-3, random.Float32()-0.5
	}
	got[0], nearest[0], residual[0] = 0xbfc00001, 0xbfc00000, 0.25 // an error of -0.75
	b := Binning{Origin: -2, Scale: 25, Rows: 100, Lo: -1.75, Hi: 2}
	fast, slow := make([]uint32, n), make([]uint32, n)
	Bin(number.Float32, fast, &b, got, nearest, residual)
	binFrom(0, number.Float32, slow, &b, got, nearest, residual)
	if !slices.Equal(fast, slow) || fast[0] != 31 || !slices.Contains(fast, b.Rows) {
		t.Errorf("got %v, and the twin %v", fast[:16], slow[:16])
	}
}

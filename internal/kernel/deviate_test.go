package kernel

import (
	"math"
	"math/rand/v2"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
)

// nearCurve returns a curve, outputs around it, and their true distances from it.
func nearCurve(r *rand.Rand) (c Curve, got []uint32, distances []float64) {
	n := []int{block.Size, CurveWidth * (1 + r.IntN(8)), CurveWidth * (1 + r.IntN(block.Size/CurveWidth))}[r.IntN(3)]
	c = Curve{Base: r.Uint32(), Start: float32(-n/2) * CurveStep, Slope: float32(r.IntN(1<<24)-1<<23) * []float32{0x1p-10, 1}[r.IntN(8)/7]}
	for k, size := range []float64{1, 0x1p-10, 2, 0x1p-8, 0x1p-16} {
		c.Terms[k] = float32(size * (2*r.Float64() - 1))
	}
	noise := []int{1, 1, 3, 100, 1 << 20}[r.IntN(5)]
	for i := range n {
		t, y := float64(c.Start)+float64(i)*CurveStep, 0.0
		for k := 4; k >= 0; k-- {
			y = y*t + float64(c.Terms[k])
		}
		y += float64(c.Slope) * t
		steps := math.Round(y) + float64(r.IntN(noise)-noise/2)
		if r.IntN(n) == 0 {
			steps += float64(r.IntN(1<<(1+r.IntN(22))) * (2*r.IntN(2) - 1))
		}
		got, distances = append(got, c.Base+uint32(int32(steps))), append(distances, steps-y)
	}
	return c, got, distances
}

func TestDeviateMeasuresEveryOutput(t *testing.T) {
	r := rand.New(rand.NewPCG(15, 16))
	var fast, slow Deviation
	for range 600 {
		c, got, distances := nearCurve(r)
		threshold := []float32{0.5, 1.5, 0.25, 31.5}[r.IntN(4)]
		Deviate(&fast, &c, got, threshold)
		if deviatePlain(&slow, &c, got, threshold); fast != slow {
			t.Fatalf("%+v on %d inputs: got %+v, and the twin %+v", c, len(got), fast, slow)
		}
		near := func(a float32, b float64) bool { return math.Abs(float64(a)-b) <= 0x1p-19+0x1p-22*math.Abs(b) }
		least, most, clearance := math.Inf(1), math.Inf(-1), math.Inf(1)
		for i, e := range distances {
			least, most, clearance = min(least, e), max(most, e), min(clearance, math.Abs(math.Abs(e)-float64(threshold)))
			if !near(threshold, math.Abs(e)) && (fast.Above.Has(i) != (e > float64(threshold)) || fast.Below.Has(i) != (e < -float64(threshold))) {
				t.Fatalf("%+v: input %d is %g off, and is wrongly marked for %g", c, i, e, threshold)
			}
		}
		if !near(fast.Least, least) || !near(fast.Most, most) || !near(fast.Clearance+threshold, clearance+float64(threshold)) ||
			max(fast.Above.Last(), fast.Below.Last()) >= len(got) {
			t.Fatalf("%+v: got %+v, want %g to %g and a clearance of %g", c, fast, least, most, clearance)
		}
	}
}

func TestFusedRoundsOnce(t *testing.T) {
	// The product is a trace under half a step of 1+2^-23, and rounding twice would go up to the even float.
	if got := fused(1+0x1p-23, 0x1p-24-0x1p-47, 1+0x1p-23); got != 1+0x1p-23 {
		t.Errorf("got %x", got)
	}
}

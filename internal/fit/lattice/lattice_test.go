package lattice

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestNearestMissesNoPoint(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		metric := mat.NewDense(6, 3, nil)
		metric.Apply(func(i, j int, _ float64) float64 { return math.Pow(1+float64(i)/4, float64(j)) + random.Float64()/4 }, metric)
		centre, steps := []float64{random.Float64(), 9 * random.Float64(), -random.Float64()}, []float64{1, 0.5, 0.25}
		distance := func(p [3]float64) float64 {
			var v mat.VecDense
			v.MulVec(metric, mat.NewVecDense(3, []float64{p[0] - centre[0], p[1] - centre[1], p[2] - centre[2]}))
			return mat.Dot(&v, &v)
		}
		l, err := New(metric, centre, steps)
		if err != nil {
			t.Fatal(err)
		}
		const radius = 2
		seen := map[[3]float64]bool{}
		for point, d := range l.Nearest() {
			if d > 4*radius {
				break
			}
			p := [3]float64(point)
			if seen[p] || math.Abs(d-distance(p)) > 1e-9 {
				t.Fatalf("%v: seen %v, distance %v, want %v", p, seen[p], d, distance(p))
			}
			seen[p] = true
		}
		inside := 0
		for i := range 25 * 25 * 25 {
			p := [3]float64{float64(i%25 - 12), math.Round(centre[1]) + float64(i/25%25-12)/2, float64(i/625-12) / 4}
			if distance(p) <= radius {
				if inside++; !seen[p] {
					t.Fatalf("%v, at %v, was left out", p, distance(p))
				}
			}
		}
		mean := 0.0
		for range 500 {
			mean += distance([3]float64(l.Draw(random))) / 500
		}
		if inside < 5 || mean < 2.5 || mean > 4.5 {
			t.Errorf("%d points inside; draws have a mean squared distance of %v, want about 3", inside, mean)
		}
	}
}

func TestDependentColumnsAreRefused(t *testing.T) {
	if _, err := New(mat.NewDense(2, 2, []float64{1, 0, 1, 0}), []float64{0, 0}, []float64{1, 1}); err == nil {
		t.Error("no error")
	}
}

package barrier

import (
	"math"
	"math/rand/v2"
	"testing"
)

// planted returns intervals of width 1 about the values of a line with one slope and ten intercepts.
func planted(n int) (p Problem, truth []float64) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 11 {
		truth = append(truth, 1000*random.NormFloat64())
	}
	p = Problem{Unknowns: len(truth) + 1, Resolution: 0x1p-30}
	for i := range n {
		row := Row{Terms: []Term{{i % 10, 1}, {10, random.NormFloat64()}}}
		row.Lo = math.Floor(row.at(truth))
		row.Hi = row.Lo + 1
		p.Rows = append(p.Rows, row)
	}
	return p, append(truth, 0) // no row holds the last
}

func TestFindsThePointThatMeetsAllRows(t *testing.T) {
	for _, outliers := range []int{0, 2} {
		p, truth := planted(2000)
		for i := range outliers {
			p.Rows[i].Lo += 50
			p.Rows[i].Hi += 50
		}
		p.Tolerated = 8
		s := p.Solve()
		if s.Missed < outliers || s.Missed > 3*outliers {
			t.Errorf("with %d outliers, %d rows are missed", outliers, s.Missed)
		}
		for i, x := range s.X {
			if !(math.Abs(x-truth[i]) < 0.03) {
				t.Errorf("with %d outliers, unknown %d is %g, not %g", outliers, i, x, truth[i])
			}
		}
	}
}

func TestCentresEveryDirection(t *testing.T) {
	s := Problem{Unknowns: 2, Resolution: 0x1p-30, Rows: []Row{{[]Term{{0, 1}}, 5, 5 + 1e-6}, {[]Term{{1, 1}}, -1, 9}}}.Solve()
	if s.Missed > 0 || math.Abs(s.X[0]-5.0000005) > 2e-7 || math.Abs(s.X[1]-4) > 2 {
		t.Errorf("got %+v", s)
	}
}

func TestReportsContradictions(t *testing.T) {
	s := Problem{Unknowns: 1, Resolution: 0x1p-30, Rows: []Row{{[]Term{{0, 1}}, 0, 1}, {[]Term{{0, 1}}, 4, 5}}}.Solve()
	if s.Missed == 0 || math.Abs(s.Excess-3) > 1e-6 {
		t.Errorf("got %+v", s)
	}
}

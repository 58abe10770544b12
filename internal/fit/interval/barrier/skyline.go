package barrier

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// skyline is a symmetric matrix whose rows are stored from their first nonzero to the diagonal. Cholesky's method fills
// nothing outside that, so a table's entries cost time in proportion to their number, and not to its cube.
type skyline struct {
	first []int
	rows  [][]float64
}

// newSkyline has room for the outer products of the rows' terms.
func newSkyline(n int, rows []Row) *skyline {
	s := &skyline{make([]int, n), make([][]float64, n)}
	for i := range n {
		s.first[i] = i
	}
	for _, row := range rows {
		for _, t := range row.Terms {
			s.first[t.Index] = min(s.first[t.Index], row.Terms[0].Index)
		}
	}
	for i := range n {
		s.rows[i] = make([]float64, i-s.first[i]+1)
	}
	return s
}

func (s *skyline) clear() {
	for _, row := range s.rows {
		clear(row)
	}
}

// add adds a multiple of the outer product of terms with itself.
func (s *skyline) add(weight float64, terms []Term) {
	for i, a := range terms {
		row, first, scaled := s.rows[a.Index], s.first[a.Index], weight*a.Value
		for _, b := range terms[:i+1] {
			row[b.Index-first] += scaled * b.Value
		}
	}
}

// ridge keeps the pivots positive where the rows hardly tell some unknowns apart.
const ridge = 0x1p-44

// solve replaces the matrix by its Cholesky factor, and b by the solution. It returns the product of those two vectors.
func (s *skyline) solve(b []float64) float64 {
	for i, row := range s.rows {
		first, last := s.first[i], len(row)-1
		for j := first; j < i; j++ {
			other, from := s.rows[j], max(first, s.first[j])
			row[j-first] -= floats.Dot(row[from-first:j-first], other[from-s.first[j]:len(other)-1])
			row[j-first] /= other[len(other)-1]
		}
		least := ridge * row[last]
		row[last] = math.Sqrt(max(row[last]-floats.Dot(row[:last], row[:last]), 0) + least)
		if row[last] == 0 {
			row[last] = 1
		}
		b[i] = (b[i] - floats.Dot(row[:last], b[first:i])) / row[last]
	}
	product := floats.Dot(b, b)
	for i := len(b) - 1; i >= 0; i-- {
		row := s.rows[i]
		b[i] /= row[len(row)-1]
		floats.AddScaled(b[s.first[i]:i], -b[i], row[:len(row)-1])
	}
	return product
}

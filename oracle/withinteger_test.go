package oracle_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/suites"
)

var withInteger = []struct {
	*suites.Suite
	f *oracle.WithInteger
}{{suites.Compoundn, oracle.Compoundn}, {suites.Ldexp, oracle.Ldexp}, {suites.Pown, oracle.Pown}, {suites.Rootn, oracle.Rootn}}

func floatAndInteger(s *suites.Suite, args [3]uint64) (x uint32, n int64) {
	if s.Spec().Args[1] == suites.Int32 {
		return uint32(args[0]), int64(int32(args[1]))
	}
	return uint32(args[0]), int64(args[1])
}

func TestRunsWithAnIntegerAgreeWithSingleInputsInEveryBuild(t *testing.T) {
	var hashes strings.Builder
	rng := rand.New(rand.NewPCG(11, 12))
	nearest, residual := make([]uint32, 1024), make([]float32, 1024)
	for _, s := range withInteger {
		hash := xxh3.New()
		everyNth(s.Suite, suites.Short, 23, func(args [3]uint64) {
			x, n := floatAndInteger(s.Suite, args)
			count := 1 + rng.IntN(2<<rng.IntN(10))
			x -= uint32(rng.IntN(count))
			s.f.Fill(math.Float32frombits(x), n, nearest[:count], residual)
			_, _ = hash.Write(block.Bytes(nearest[:count]))
			_, _ = hash.Write(block.Bytes(residual[:count]))
			for i := range uint32(count) {
				want, rest := s.f.Nearest(math.Float32frombits(x+i), n)
				if nearest[i] != want || (residual[i] < 0) != (rest < 0) || (residual[i] > 0) != (rest > 0) ||
					!(math.Abs(float64(residual[i]-rest)) <= 0x1p-23 || want&math.MaxInt32 == 0x7f800000) {
					t.Fatalf("%s(%08x, %d) is %08x, %g in a run, and %08x, %g alone", s.Name(), x+i, n, nearest[i], residual[i], want, rest)
				}
			}
		})
		fmt.Fprintf(&hashes, "%016x %s\n", hash.Sum64(), s.Name())
	}
	mustMatchFile(t, "testdata/integer-hashes.txt", hashes.String())
}

func TestNoFixedIntegerFallsOffACliff(t *testing.T) {
	nearest, residual := make([]uint32, 4096), make([]float32, 4096)
	for _, s := range withInteger {
		for _, n := range []int64{-131, -2, -1, 0, 1, 2, 3, 12, 365} {
			var points, polynomials int
			watched := s.f.Watched(func() { points++ }, func() { polynomials++ })
			for binade := range uint32(512) {
				watched.Fill(math.Float32frombits(binade<<23|0x2b5000), n, nearest, residual)
			}
			isSum := s.Suite == suites.Compoundn && n == 1 // and so quick
			if points > 512*50 && !isSum || polynomials > 512*10 {
				t.Errorf("%s with n = %d: %d inputs were taken alone, after %d polynomials", s.Name(), n, points, polynomials)
			}
		}
	}
}

// BenchmarkFixedInteger is [BenchmarkSection] for these functions.
func BenchmarkFixedInteger(b *testing.B) {
	nearest, residual := make([]uint32, 4096), make([]float32, 4096)
	for _, s := range withInteger {
		for _, n := range []int64{-131, -1, 2, 3, 365} {
			b.Run(fmt.Sprintf("%s/%d", s.Name(), n), func(b *testing.B) {
				for first := uint32(0); b.Loop(); first += 0x9e377000 {
					s.f.Fill(math.Float32frombits(first), n, nearest, residual)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(nearest)), "ns/input")
			})
		}
	}
}

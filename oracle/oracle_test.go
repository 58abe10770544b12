package oracle_test

import (
	"encoding/binary"
	"flag"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/zeebo/xxh3"

	"everyfloat.example/everyfloat/internal/tools/verify"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
)

var update = flag.Bool("update", false, "rewrite the hashes in testdata")

func fill(f *oracle.Unary, first uint32, n int) (nearest []uint32, residual []float32) {
	nearest, residual = make([]uint32, n), make([]float32, n)
	f.Fill(first, nearest, residual)
	return nearest, residual
}

// edges returns the inputs where f changes method or may meet a special value, of both signs.
func edges(f *oracle.Unary) []uint32 {
	var inputs []uint32
	for _, x := range append(f.Edges(), 0, 0x1p-126, 0.25, 0.5, 1, 2, 3, 10, 25, 87.33655, 88.72284, 150, float32(math.Inf(1))) {
		inputs = append(inputs, math.Float32bits(x), math.Float32bits(x)|1<<31)
	}
	return inputs
}

// sample returns seeded inputs, half of them where most functions are neither tiny nor saturated.
func sample(n int) []uint32 {
	rng := rand.New(rand.NewPCG(1, 2))
	inputs := make([]uint32, n)
	for i := range inputs {
		inputs[i] = rng.Uint32()
		if i%2 == 0 {
			inputs[i] = inputs[i]&0x87ffffff + 0x3b000000
		}
	}
	return inputs
}

func TestKnownHardResults(t *testing.T) {
	for _, c := range []struct {
		f           *oracle.Unary
		input, want uint32
		mode        ranges.Mode
	}{
		{oracle.Log, 0x3c413d3a, 0xc08e158f, ranges.Nearest}, // rounding through float64 gets the first three wrong
		{oracle.Log, 0x41178feb, 0x400fe5e7, ranges.Nearest},
		{oracle.Sin, 0x46199998, 0xbeb1fa5d, ranges.Nearest},
		{oracle.Sin, 0x4876e800, 0x3e6e9949, ranges.Nearest},
		{oracle.Tan, 0x3f8a1f62, 0x3feefcfa, ranges.Down},
		{oracle.Exp, 0xc2af6a0d, 0x00585cbb, ranges.Nearest},
		{oracle.Exp, 0x4f000000, 0x7f7fffff, ranges.Zero},
		{oracle.Exp2, 0xc3160000, 0x00000000, ranges.Nearest}, // 2^-150 is a tie
		{oracle.Exp2, 0xc3160000, 0x00000001, ranges.Up},
		{oracle.Exp2m1, 0x41c80000, 0x4c000000, ranges.Nearest}, // and so is 2^25 - 1
		{oracle.Asin, 0x80000001, 0x80000002, ranges.Down},
		{oracle.Rsqrt, 0x80000000, 0xff800000, ranges.Nearest},
		{oracle.J0, 0x4019e8a9, 0x33726247, ranges.Nearest}, // beside its first zero
		{oracle.J1, 0x00000003, 0x00000001, ranges.Nearest}, // just under a midpoint
		{oracle.Y1, 0x80000000, 0xff800000, ranges.Up},
		{oracle.Acosh, 0xc20f3574, 0x7fc00000, ranges.Up},
	} {
		if got := math.Float32bits(c.f.Round(math.Float32frombits(c.input), c.mode)); got != c.want {
			t.Errorf("%08x, %s: got %08x, want %08x", c.input, c.mode, got, c.want)
		}
	}
}

func TestTheThreeTiersAgree(t *testing.T) {
	for _, f := range verify.Functions() {
		precise := f.Oracle.Blurred()
		centres := append(sample(60), edges(f.Oracle)...)
		if testing.Short() {
			centres = centres[:3]
		}
		for k, centre := range centres {
			first := centre - 41
			nearest, residual := fill(f.Oracle, first, 83+k)
			for i := range nearest {
				slower := f.Oracle
				if i == 42 {
					slower = precise
				}
				n, r := fill(slower, first+uint32(i), 1)
				if n[0] != nearest[i] || (r[0] < 0) != (residual[i] < 0) || (r[0] > 0) != (residual[i] > 0) ||
					!(math.Abs(float64(r[0]-residual[i])) <= 0x1p-23) {
					t.Fatalf("%s(%08x) is %08x, %g in a run and %08x, %g alone", f.Name, first+uint32(i), nearest[i], residual[i], n[0], r[0])
				}
			}
		}
	}
}

// The stored hashes include the residuals' last bits, so any change to a bound may call for -update.
func TestSameBitsInEveryBuild(t *testing.T) {
	var got strings.Builder
	for _, f := range verify.Functions() {
		var data []byte
		for _, first := range sample(24) {
			nearest, residual := fill(f.Oracle, first, 1+int(first>>8%300))
			for i := range nearest {
				data = binary.LittleEndian.AppendUint64(data, uint64(nearest[i])<<32|uint64(math.Float32bits(residual[i])))
			}
		}
		fmt.Fprintf(&got, "%016x %s\n", xxh3.Hash(data), f.Name)
	}
	mustMatchFile(t, "testdata/fill-hashes.txt", got.String())
}

func mustMatchFile(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if got != strings.ReplaceAll(string(want), "\r", "") {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

// Counts, unlike times, are the same on every machine.
func TestNoBinadeFallsOffACliff(t *testing.T) {
	stride := uint32(1)
	if testing.Short() {
		stride = 37
	}
	nearest, residual := make([]uint32, 4096), make([]float32, 4096)
	for _, f := range verify.Functions() {
		var points, precise int
		watched := f.Oracle.Watched(func(float64) { points++ }, func() { precise++ })
		for binade := uint32(0); binade < 512; binade += stride {
			first := binade<<23 | 0x2b5000
			f.Oracle.Fill(first, nearest[:2], residual) // builds tables
			points, precise = 0, 0
			watched.Fill(first, nearest, residual)
			if f.Oracle.IsWritten() {
				points = f.Oracle.TakenAlone(first, 4096)
			}
			poles := f.Name == "lgamma" && first > 0xc4000000 // exact, and so quick
			if points > 40 && !poles || precise > 0 {
				t.Errorf("%s from %08x: %d inputs were taken alone, %d in math/big", f.Name, first, points, precise)
			}
		}
	}
}

func TestValueAtTheExtremes(t *testing.T) {
	for _, f := range verify.Functions() {
		inputs := []float32{0, 0x1p-149, 1, 1e5 + 0.5, math.MaxFloat32, float32(math.Inf(1)), float32(math.NaN())}
		if testing.Short() {
			inputs = inputs[:3]
		}
		for _, size := range inputs {
			for _, x := range []float32{size, -size} {
				got, want := f.Oracle.Value(float64(x), 200), f.Oracle.Round(x, ranges.Nearest)
				if !roundsTo(got, want) {
					t.Errorf("%s(%g) has the value %x but rounds to %g", f.Name, x, got, want)
				}
			}
		}
	}
}

func roundsTo(value *big.Float, want float32) bool {
	if value == nil {
		return math.IsNaN(float64(want))
	}
	got, _ := value.Float32()
	return math.Float32bits(got) == math.Float32bits(want) && value.Prec() == 200
}

func TestFillRefusesAShortResidual(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	oracle.Asin.Fill(0, make([]uint32, 2), make([]float32, 1, 2))
}

// BenchmarkFill spreads runs over the whole domain, as a sweep does.
func BenchmarkFill(b *testing.B) {
	for _, n := range []int{4096, 1} {
		nearest, residual := make([]uint32, n), make([]float32, n)
		for _, f := range verify.Functions() {
			b.Run(fmt.Sprintf("%d/%s", n, f.Name), func(b *testing.B) {
				b.ReportAllocs()
				for first := uint32(0); b.Loop(); first += 0x9e377000 {
					f.Oracle.Fill(first, nearest, residual)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/input")
			})
		}
	}
}

// BenchmarkWholeDomain counts the inputs that leave the fast tier, and compares the slowest binade with the mean.
func BenchmarkWholeDomain(b *testing.B) {
	nearest, residual := make([]uint32, 4096), make([]float32, 4096)
	for _, f := range verify.Functions() {
		b.Run(f.Name, func(b *testing.B) {
			var points, precise float64
			var slowest time.Duration
			watched := f.Oracle.Watched(func(float64) { points++ }, func() { precise++ })
			for b.Loop() {
				for binade := range uint32(512) {
					start := time.Now()
					for offset := uint32(0); offset < 1<<23; offset += 4096 {
						watched.Fill(binade<<23|offset, nearest, residual)
					}
					slowest = max(slowest, time.Since(start))
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/(1<<32), "ns/input")
			b.ReportMetric(float64(slowest)/(1<<23), "worst-binade-ns/input")
			b.ReportMetric(points/float64(b.N), "alone/op")
			b.ReportMetric(precise/float64(b.N), "big/op")
		})
	}
}

package oracle_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

func floats(args [3]uint64) (a, b, c float32) {
	return math.Float32frombits(uint32(args[0])), math.Float32frombits(uint32(args[1])), math.Float32frombits(uint32(args[2]))
}

// forSeveral visits every function of several arguments, in order of name.
func forSeveral(visit func(s *suites.Suite, f *oracle.Ternary)) {
	for _, s := range suites.All() {
		if spec := s.Spec(); len(spec.Args) > 1 && spec.Args[1] == suites.Float32 && spec.Results == nil {
			visit(s, oracle.Several[s.Name()])
		}
	}
}

// everyNth visits the arguments of one input in n at a depth.
func everyNth(s *suites.Suite, depth suites.Depth, n uint64, visit func(args [3]uint64)) {
	for _, v := range s.Inputs(depth) {
		for index := v.Lo; index < v.Hi; index += n {
			visit(s.Args(index))
		}
	}
}

func TestKnownResultsOfSeveralArguments(t *testing.T) {
	const one, minusZero, infinity, nan = 0x3f800000, 0x80000000, 0x7f800000, 0x7fc00000
	for _, c := range []struct {
		name string
		args [3]uint64
		want [4]uint32 // nearest, zero, up, down
	}{
		{"fmaf", [3]uint64{0x97000800, 0x1cfff001, 0x00010002}, [4]uint32{0x10001, 0x10001, 0x10002, 0x10001}},
		{"fmaf", [3]uint64{one, one, one | minusZero}, [4]uint32{0, 0, 0, minusZero}},
		{"addf", [3]uint64{0, 0}, [4]uint32{}},
		{"subf", [3]uint64{0, 0}, [4]uint32{0, 0, 0, minusZero}},
		{"addf", [3]uint64{one, 1}, [4]uint32{one, one, one + 1, one}},
		{"mulf", [3]uint64{1, 0x3f000000}, [4]uint32{0, 0, 1, 0}},                                              // 2^-150, a tie
		{"powf", [3]uint64{0x45800800, 0x40000000}, [4]uint32{0x4b801000, 0x4b801000, 0x4b801001, 0x4b801000}}, // 4097², a tie
		{"powf", [3]uint64{0x42a20000, 0x3f400000}, [4]uint32{0x41d80000, 0x41d80000, 0x41d80000, 0x41d80000}}, // 81^0.75
		{"powf", [3]uint64{0xc0000000, 0x43010000}, [4]uint32{0xff800000, 0xff7fffff, 0xff7fffff, 0xff800000}}, // (-2)^129
		{"powf", [3]uint64{one, nan}, [4]uint32{one, one, one, one}},
		{"atan2f", [3]uint64{0x80000001, 0xc0000000}, [4]uint32{0xc0490fdb, 0xc0490fda, 0xc0490fda, 0xc0490fdb}},
		{"atan2f", [3]uint64{3, 0x40000000}, [4]uint32{1, 1, 2, 1}}, // just short of a tie
		{"hypotf", [3]uint64{nan, infinity}, [4]uint32{infinity, infinity, infinity, infinity}},
		{"remainderf", [3]uint64{0xc0000000, one}, [4]uint32{minusZero, minusZero, minusZero, minusZero}},
		{"fmodf", [3]uint64{0x7f000000, 3}, [4]uint32{1, 1, 1, 1}}, // 2^276 modulo 3
		{"atan2pif", [3]uint64{0xc0400000, 0xc0400000}, [4]uint32{0xbf400000, 0xbf400000, 0xbf400000, 0xbf400000}},
		{"atan2pif", [3]uint64{one, 0x80000001}, [4]uint32{0x3f000000, 0x3f000000, 0x3f000001, 0x3f000000}},
		{"powrf", [3]uint64{one, nan}, [4]uint32{nan, nan, nan, nan}},
		{"powrf", [3]uint64{minusZero, one | minusZero}, [4]uint32{infinity, infinity, infinity, infinity}},
		{"fdimf", [3]uint64{infinity, infinity}, [4]uint32{}},
		{"nextafterf", [3]uint64{0, minusZero}, [4]uint32{minusZero, minusZero, minusZero, minusZero}},
		{"copysignf", [3]uint64{0, nan | minusZero}, [4]uint32{minusZero, minusZero, minusZero, minusZero}},
	} {
		a, b, z := floats(c.args)
		for _, mode := range ranges.AllModes() {
			if got := math.Float32bits(oracle.Several[c.name].Round(a, b, z, mode)); got != c.want[mode] {
				t.Errorf("%s%08x, %s: got %08x, want %08x", c.name, c.args, mode, got, c.want[mode])
			}
		}
	}
}

func TestExactPowersAreFoundAndNoOthers(t *testing.T) {
	for _, c := range []struct{ x, y, power float64 }{ // 0 if it is not exact, or far from any boundary
		{0x1p-64, -0x3p-6, 8}, {0x1p-149, 1, 0x1p-149}, {6561, 1.875, 14348907}, {0x3p-9, 15, 14348907 * 0x1p-135}, {2401, 0.75, 343},
		{2, 0.5, 0}, {8, 0x1p-47, 0}, {3, -1, 0}, {3, 16, 0}, {9, 8.5, 0}, {9, 0.25, 0}, {9, 0.0625, 0}, {1 + 0x1p-23, 0.5, 0}, {1 + 0x1p-23, 3, 0},
	} {
		if power, ok := oracle.ExactPow(c.x, c.y); ok != (c.power != 0) || ok && power != c.power {
			t.Errorf("%g to the power %g: got %g, %t", c.x, c.y, power, ok)
		}
	}
}

// Each run starts at an input of the function's stream, so it has the held values and the places that are hard for it.
func TestRunsAgreeWithSingleInputs(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	nearest, residual := make([]uint32, 4096), make([]float32, 4096)
	forSeveral(func(s *suites.Suite, f *oracle.Ternary) {
		everyNth(s, suites.Short, uint64(6*len(s.Spec().Args)*len(s.Spec().Args)-1), func(args [3]uint64) {
			varied, n := rng.IntN(len(s.Spec().Args)), 1+rng.IntN(2<<rng.IntN(12))
			args[varied] -= uint64(rng.IntN(n))
			a, b, c := floats(args)
			f.Fill([3]float32{a, b, c}, varied, nearest[:n], residual)
			for i := range n {
				want, rest := f.Nearest(floats(args))
				if nearest[i] != want || (residual[i] < 0) != (rest < 0) || (residual[i] > 0) != (rest > 0) ||
					!(math.Abs(float64(residual[i]-rest)) <= 0x1p-23 || want&math.MaxInt32 == 0x7f800000) {
					t.Fatalf("%s%08x is %08x, %g in a run of argument %d, and %08x, %g alone", s.Name(), args, nearest[i], residual[i], varied, want, rest)
				}
				args[varied]++
			}
		})
	})
}

func TestListsAgreeWithSingleInputs(t *testing.T) {
	buffer, nearest, residual := make([]block.Args, block.Size), make([]uint32, block.Size), make([]float32, block.Size)
	forSeveral(func(s *suites.Suite, f *oracle.Ternary) {
		for b := range block.Cut(s.Inputs(suites.Quick)) {
			sealed.Of(s).Prepare(b, buffer)
			sealed.Of(f).Fill(b.Args, nearest, residual)
			for i, args := range b.Args {
				if want, rest := f.Nearest(floats(args)); nearest[i] != want || math.Float32bits(residual[i]) != math.Float32bits(rest) {
					t.Fatalf("%s%08x is %08x, %g in a list, and %08x, %g alone", s.Name(), args, nearest[i], residual[i], want, rest)
				}
			}
		}
	})
}

func TestProxiesRoundAsOtherValuesDo(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	for range 100_000 {
		// A number of a few bits, or one beside it, is often at a boundary even among the subnormals.
		bits := rng.Uint64()&^(1<<rng.IntN(53)-1)&^(0x7ff<<52) | (1023-200+rng.Uint64N(340))<<52
		y := math.Float64frombits(bits + rng.Uint64N(3) - 1)
		if quick, slow := oracle.RoundBothWays(y); quick != slow {
			t.Fatalf("%x rounds to %x, want %x", y, quick, slow)
		}
	}
}

// The hashes take in the residuals' last bits, so any change to a bound may call for -update.
func TestSeveralHaveTheSameBitsInEveryBuild(t *testing.T) {
	var got strings.Builder
	nearest, residual := make([]uint32, 41), make([]float32, 41)
	forSeveral(func(s *suites.Suite, f *oracle.Ternary) {
		hash := xxh3.New()
		everyNth(s, suites.Short, 37, func(args [3]uint64) {
			a, b, c := floats(args)
			f.Fill([3]float32{a, b, c}, int(args[0]%2), nearest[:40], residual)
			nearest[40], residual[40] = f.Nearest(a, b, c)
			_, _ = hash.Write(block.Bytes(nearest))
			_, _ = hash.Write(block.Bytes(residual))
		})
		fmt.Fprintf(&got, "%016x %s\n", hash.Sum64(), s.Name())
	})
	mustMatchFile(t, "testdata/several-hashes.txt", got.String())
}

// usualSections visits held values such as people sweep with.
func usualSections(visit func(name string, args [3]float32, varied int)) {
	for name, held := range map[string][]float32{
		"powf": {2.4, 1 / 2.4, 0.5, 2, 3, -1, 10, 1.0001}, "atan2f": {1, -3, 1e-20}, "hypotf": {1, 1e-20},
		"atan2pif": {1, -3}, "powrf": {2.4},
	} {
		for _, value := range held {
			visit(name, [3]float32{value, value}, 0)
			visit(name, [3]float32{value, value}, 1)
		}
	}
}

func TestNoSectionFallsOffACliff(t *testing.T) {
	nearest, residual := make([]uint32, 4096), make([]float32, 4096)
	usualSections(func(name string, args [3]float32, varied int) {
		var points, polynomials int
		watched := oracle.Several[name].Watched(func() { points++ }, func() { polynomials++ })
		negativeBase := name == "powf" && varied == 1 && args[0] < 0 // exact or NaN, and so quick
		for binade := range uint32(512) {
			args[varied], points, polynomials = math.Float32frombits(binade<<23|0x2b5000), 0, 0
			if watched.Fill(args, varied, nearest, residual); points > 100 && !negativeBase || polynomials > 40 {
				t.Errorf("%s%g, varying argument %d: %d inputs were taken alone, after %d polynomials", name, args, varied, points, polynomials)
			}
		}
	})
}

func TestValueOfSeveralRoundsToTheResult(t *testing.T) {
	forSeveral(func(s *suites.Suite, f *oracle.Ternary) {
		everyNth(s, suites.Short, 331, func(args [3]uint64) {
			a, b, c := floats(args)
			_, rest := f.Nearest(a, b, c)
			if got := s.TrueValue(args, 200); math.Abs(float64(rest)) < 0.49 && !roundsTo(got, f.Round(a, b, c, ranges.Nearest)) {
				t.Errorf("%s%08x has the value %x", s.Name(), args, got)
			}
		})
	})
}

// BenchmarkSection spreads runs of one argument over the whole domain, as a sweep with the others fixed does.
func BenchmarkSection(b *testing.B) {
	nearest, residual := make([]uint32, 4096), make([]float32, 4096)
	forSeveral(func(s *suites.Suite, f *oracle.Ternary) {
		for varied := range s.Spec().Args {
			b.Run(fmt.Sprintf("%s/%d", s.Name(), varied), func(b *testing.B) {
				args := [3]float32{2.4, 2.4, 2.4}
				for first := uint32(0); b.Loop(); first += 0x9e377000 {
					args[varied] = math.Float32frombits(first)
					f.Fill(args, varied, nearest, residual)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(nearest)), "ns/input")
			})
		}
	})
}

func ExampleBinary_Round() {
	fmt.Println(oracle.Pow.Round(4097, 2, ranges.Nearest), oracle.Pow.Round(4097, 2, ranges.Up)) // a tie
	// Output: 1.6785408e+07 1.678541e+07
}

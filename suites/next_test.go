package suites_test

import (
	"math"
	"runtime"
	"testing"

	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/source/library"
	"everyfloat.example/everyfloat/suites"
)

func TestFunctionsOnBitsSignalAsGlibcDoes(t *testing.T) {
	testkit.NeedVersion(t, library.Host(), "glibc 2.36 "+runtime.GOARCH)
	for _, s := range []*suites.Suite{suites.Nextafter, suites.Nextup, suites.Nextdown, suites.Copysign, suites.Ilogb, suites.Fdim} {
		for _, flushing := range []bool{false, true} {
			mustPass(t, runner.Plan{
				Suite: s, Candidate: library.Host(), Depth: suites.Short, Policy: results.Policy{Flags: true},
				Environment: results.Environment{FlushToZero: flushing, DenormalsAreZero: flushing},
			})
		}
	}
	mustPassEveryPlan(t, suites.Nextafter, library.Host())
	mustPassEveryPlan(t, suites.Fdim, library.Host())
}

func TestCopysignOfANaNIsJudgedByItsBits(t *testing.T) {
	right := func(x, y float32) float32 {
		return math.Float32frombits(math.Float32bits(x)&^(1<<31) | math.Float32bits(y)&(1<<31))
	}
	plan := runner.Plan{Suite: suites.Copysign, Candidate: source.Func(right), Depth: suites.Short, Policy: results.Policy{NaN: results.NaNBits}}
	mustPass(t, plan)
	plan.Candidate = source.Func(func(x, y float32) float32 {
		if math.IsNaN(float64(x)) {
			return x
		}
		return right(x, y)
	})
	if sweep(t, plan).Conforms() {
		t.Error("a NaN that kept its sign passed")
	}
	mustCatch(t, suites.Copysign, func(x, y float32) float32 {
		if math.IsNaN(float64(y)) {
			y = 1
		}
		return right(x, y)
	}, "00000000,ffc00000", "80000000")
	if suites.Copysign.Allows([3]uint64{0x3f800000, 0x7fa00000}, 0x7fc00000) {
		t.Error("the sign of a signalling NaN may be taken as a NaN")
	}
}

func TestIlogbAllowsWhatCDoesAndNoMore(t *testing.T) {
	with := func(ofZero, ofNaN, ofInfinity int32) func(float32) int32 {
		return func(x float32) int32 {
			switch {
			case x == 0:
				return ofZero
			case math.IsNaN(float64(x)):
				return ofNaN
			case math.IsInf(float64(x), 0):
				return ofInfinity
			}
			return oracle.Ilogb(x)
		}
	}
	mustPassBothWays(t, runner.Plan{Suite: suites.Ilogb, Candidate: source.Func(with(-math.MaxInt32, math.MinInt32, math.MaxInt32)), Modes: nearestOnly})
	mustCatch(t, suites.Ilogb, with(math.MaxInt32, math.MaxInt32, math.MaxInt32), "00000000", "80000000")
	mustCatch(t, suites.Ilogb, with(math.MinInt32, -math.MaxInt32, math.MaxInt32), "7f800001", "7fffffff")
	mustCatch(t, suites.Ilogb, with(math.MinInt32, math.MaxInt32, math.MinInt32), "7f800000", "7fffffff")
}

func TestCatchesAFunctionThatStandsInForItsLike(t *testing.T) {
	mustCatch(t, suites.Powr, func(x, y float32) float32 { return oracle.Pow.Round(x, y, ranges.Nearest) }, "00000000,00000000", "7fc00000")
	mustCatch(t, suites.Atan2pi, func(y, x float32) float32 { return oracle.Atan2.Round(y, x, ranges.Nearest) / math.Pi }, "", "")
	mustCatch(t, suites.Fdim, suites.Fdim.GoFunc(), "7f800000,7f800000", "00000000")
	mustCatch(t, suites.Nextafter, math.Nextafter32, "00000000,80000000", "80000000")
	mustCatch(t, suites.Nextup, func(x float32) float32 { return math.Nextafter32(x, math.MaxFloat32) }, "7f7fffff", "7f800000")
}

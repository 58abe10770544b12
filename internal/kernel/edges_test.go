package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// lanes is two turns of the widest loop, and some inputs for its twin.
const lanes = 2*64 + 3

// oddValue favours zeros, subnormals, infinities and NaNs of both widths, and the boundaries of rounding to float32.
func oddValue(r *rand.Rand) float64 {
	edges := []float64{0, 0x1p-1022, math.MaxFloat64, math.NaN(), float64(math.Float32frombits(awkwardBits(r))), r.NormFloat64()}
	bits := math.Float64bits(edges[r.IntN(len(edges))])
	return math.Float64frombits(bits + r.Uint64N(3)<<28*r.Uint64N(2) + r.Uint64N(9) - 4 ^ r.Uint64()&(1<<63))
}

func TestNarrowAndDivideTakeOddValues(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	for n := range 3 * lanes {
		values, divisors := make([]float64, n), make([]float64, n)
		for i := range values {
			values[i], divisors[i] = oddValue(r), oddValue(r)
		}
		rule := Narrowing{Margin: r.Uint32N(4), Least: number.LeastNormal, Most: number.Infinity - 1, Offset: r.Uint32N(2) << 23}
		nearest, residual, wantNearest, wantResidual := make([]uint32, n+1), make([]float32, n+1), make([]uint32, n+1), make([]float32, n+1)
		if Narrow(nearest, residual, values, &rule) != narrowPlain(wantNearest, wantResidual, values, &rule) ||
			!Equal(nearest, wantNearest) || !Equal(residual, wantResidual) {
			t.Fatalf("%+v on %x: got %08x and %x", rule, values, nearest, residual)
		}
		quotients := slices.Clone(values)
		Divide(quotients, divisors)
		for i, got := range quotients {
			if want := values[i] / divisors[i]; !sameFloat64Bits(got, want) {
				t.Fatalf("%x ÷ %x: got %x, want %x", values[i], divisors[i], got, want)
			}
		}
	}
}

func TestBinTakesOddValues(t *testing.T) {
	r := rand.New(rand.NewPCG(11, 12))
	for range 1000 {
		got, _, nearest, residual := awkwardBlock(r)
		residual[r.IntN(len(got))] = math.Float32frombits(awkwardBits(r))
		b := Binning{Origin: -2, Scale: 25, Rows: 100, Lo: -float32(r.IntN(5)) / 2, Hi: float32(r.IntN(5)) / 2}
		fast, slow := make([]uint32, len(got)+1), make([]uint32, len(got)+1)
		Bin(number.Float32, fast[:len(got)], &b, got, nearest, residual)
		if binFrom(0, number.Float32, slow[:len(got)], &b, got, nearest, residual); !Equal(fast, slow) {
			t.Fatalf("%+v\ngot %08x\nnearest %08x\nresidual %v", b, got, nearest, residual)
		}
	}
}

func TestFindInEveryLane(t *testing.T) {
	nan, minusZero := math.Float32frombits(number.QuietNaN), math.Float32frombits(number.SignBit)
	for lane := range lanes {
		list := slices.Repeat([]float32{0x1p-149}, lanes)
		list[(lane+1)%lanes], list[lanes-1], list[lane] = nan, 0, minusZero
		if at, none := Find(list, 0), Find(list, nan); at != lane || none != lanes {
			t.Fatalf("the zero at %d is found at %d, and a NaN at %d", lane, at, none)
		}
	}
}

// Random blocks seldom have a turn with only one input that needs attention.
func TestOneOddInputInEveryLane(t *testing.T) {
	const usual = 0x3fc00000
	var fast, slow Sorting
	var screen, plain Screen
	for _, c := range []struct{ nearest, steps uint32 }{
		{usual, 1}, {usual, 2}, {usual, 1 << 8}, {usual, 1 << 16}, {usual, 1 << 31}, {usual | number.SignBit, 1},
		{0x3f800000, 1}, {0x3f7ffffb, 1}, {1, 1}, {0, 0}, {topBinade, 0}, {number.QuietNaN | number.SignBit, 0},
	} {
		for lane := range lanes {
			nearest, residual, mode := slices.Repeat([]uint32{usual}, lanes), make([]float32, lanes), ranges.Mode(lane/4%4)
			nearest[lane] = c.nearest
			got := [4][]uint32{nearest, nearest, nearest, nearest}
			got[mode] = slices.Clone(nearest)
			got[mode][lane] += c.steps

			slow = Sorting{layout: layoutOf(number.Float32)}
			Compare(number.Float32, &fast, &Rule{Limit: -1}, got[mode], nearest, nearest, residual)
			if compareFrom(0, &slow, &Rule{Limit: -1}, got[mode], nearest, nearest, residual); fast != slow {
				t.Fatalf("Compare differs from its twin on %#x in lane %d", c, lane)
			}
			screen.Run(&got, ranges.AllModes(), nearest, residual)
			plain.begin(&got, ranges.AllModes(), nearest, residual)
			plain.finish(0)
			for m := range got {
				a, b := &screen.Modes[m], &plain.Modes[m]
				if a.Settled != b.Settled || a.Settled && (a.High != b.High || a.Low != b.Low || a.MaxError != b.MaxError) {
					t.Fatalf("the screen differs from its twin on %#x in lane %d", c, lane)
				}
			}
		}
	}
}

func TestDeviateSeesOneOutputInEveryLane(t *testing.T) {
	var fast, slow Deviation
	for _, steps := range []int32{1, -1, 2, -2, 3, -3, math.MinInt32} {
		for lane := range 2 * CurveWidth {
			c, got := Curve{Base: 7, Terms: [5]float32{0, 0x1p-130}}, slices.Repeat([]uint32{7}, 2*CurveWidth)
			got[lane] += uint32(steps)
			Deviate(&fast, &c, got, 2)
			if deviatePlain(&slow, &c, got, 2); fast != slow {
				t.Fatalf("%d steps in lane %d: got %+v, and the twin %+v", steps, lane, fast, slow)
			}
		}
	}
}

func TestListKernelsStayInBounds(t *testing.T) {
	const guard = 0xffffffff // a NaN, which MakeNaNsAlike would change
	ones := slices.Repeat([]uint32{1}, lanes)
	for name, fill := range map[string]func([]uint32){
		"MakeNaNsAlike": func(dst []uint32) { MakeNaNsAlike(number.Float32, dst) },
		"Steps":         func(dst []uint32) { Steps(dst, 0, 1) },
		"Accumulate":    func(dst []uint32) { Accumulate(dst, 1000) },
		"Widen":         func(dst []uint32) { Widen(dst, make([]byte, lanes)) },
		"Direct":        func(dst []uint32) { Direct(number.Float32, dst, ones, make([]float32, lanes), ranges.Up) },
	} {
		for n := range lanes {
			list := slices.Repeat([]uint32{guard}, n+2)
			if fill(list[1 : n+1]); list[0] != guard || list[n+1] != guard {
				t.Fatalf("%s of %d wrote out of bounds", name, n)
			}
		}
	}
}

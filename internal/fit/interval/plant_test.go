package interval

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"everyfloat.example/everyfloat/internal/fenv"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/fit/proposal"
	"everyfloat.example/everyfloat/ranges"
)

// plant is an implementation in ordinary Go, which shares nothing with the search.
type plant struct {
	function, about string
	eval            func(x float32) float32
}

func (p plant) source(inputs ranges.Set, modes ...ranges.Mode) proposal.Source {
	return proposal.Source{Inputs: inputs, Modes: modes, Read: func(mode ranges.Mode, first uint32, out []uint32) error {
		if asked := ranges.Span(uint64(first), uint64(first)+uint64(len(out))); len(asked.Minus(inputs)) > 0 {
			return fmt.Errorf("%v is outside the source", asked)
		}
		return fenv.Run(fenv.State{Mode: mode}, func() {
			for i := range out {
				out[i] = math.Float32bits(p.eval(math.Float32frombits(first + uint32(i))))
			}
		})
	}}
}

type arithmetic struct{ fused bool }

func (a arithmetic) mulAdd(x, y, z float64) float64 {
	if a.fused {
		return math.FMA(x, y, z)
	}
	return float64(x*y) + z
}

func (a arithmetic) horner(t float64, c []float64) (sum float64) {
	for _, v := range slices.Backward(c) {
		sum = a.mulAdd(sum, t, v)
	}
	return sum
}

// interpolate returns n coefficients that are near the best for f on [-h, h], with random low bits.
func interpolate(random *rand.Rand, n int, h float64, f func(float64) float64) []float64 {
	powers, values := mat.NewDense(n, n, nil), mat.NewVecDense(n, nil)
	for i := range n {
		t := math.Cos(math.Pi * (float64(i) + 0.45) / float64(n))
		values.SetVec(i, f(h*t))
		for j := range n {
			powers.Set(i, j, math.Pow(t, float64(j)))
		}
	}
	if err := values.SolveVec(powers, values); err != nil {
		panic(err)
	}
	c := values.RawVector().Data
	for j := range c {
		c[j] = (c[j] + 0x1p-36*random.NormFloat64()) / math.Pow(h, float64(j))
	}
	return c
}

// degreeFor returns a degree that makes a polynomial on [-h, h] about as accurate as libraries want, or a little more.
func degreeFor(random *rand.Rand, h float64, coefficient func(power int) float64) int {
	degree := 2
	for 2*math.Pow(h/2, float64(degree+1))*coefficient(degree+1) > 0x1p-27 {
		degree++
	}
	return degree + random.IntN(2)
}

func plantExp(seed uint64) plant {
	random := rand.New(rand.NewPCG(seed, 1))
	which, bits := random.IntN(3), random.IntN(11)
	a, free, shifted := arithmetic{random.IntN(2) == 0}, random.IntN(2) == 0, random.IntN(2) == 0
	n := 1 << bits
	step, scale := math.Ln2/float64(n), float64(n)*[]float64{math.Log2E, 1, math.Ln10 / math.Ln2}[which]
	degree := degreeFor(random, step/2, func(power int) float64 { return 1 / math.Gamma(float64(power+1)) })
	c := interpolate(random, degree+1, 0.5, func(r float64) float64 { return math.Exp(r * step) })
	if !free {
		c = slices.Insert(interpolate(random, degree, 0.5, func(r float64) float64 { return math.Expm1(r*step) / r }), 0, 1)
	}
	powers := make([]float64, n)
	for i := range powers {
		powers[i] = math.Exp2(float64(i) / float64(n))
	}
	about := fmt.Sprintf("table %d, degree %d, fused %t, free %t, shifted %t", n, degree, a.fused, free, shifted)
	return plant{[]string{"expf", "exp2f", "exp10f"}[which], about, func(x float32) float32 {
		if math.Abs(float64(x)) < 0x1p-26 {
			return 1
		}
		x = max(-200, min(x, 200))
		z := float64(float64(x) * scale)
		k := math.Round(z)
		if shifted {
			k = float64(z+0x1.8p52) - 0x1.8p52
		}
		power := powers[int(k)&(n-1)] * math.Float64frombits(uint64(int(k)>>bits+1023)<<52)
		return float32(power * a.horner(a.mulAdd(float64(x), scale, -k), c))
	}}
}

// recovers checks that proposals cover wanted, and that there they are wrong only at a few of their suspects.
func recovers(t *testing.T, function string, src proposal.Source, wanted ranges.Set) {
	t.Helper()
	found, why, err := Find(t.Context(), function, src, func(line string) { t.Log(line) })
	if err != nil || len(found) == 0 {
		t.Fatalf("no formula, since %s (error: %v)", why, err)
	}
	wrong, missing := map[uint32]bool{}, wanted
	for _, p := range found {
		if !p.Checked {
			t.Errorf("%s is not checked", p.Method)
		}
		missing = missing.Minus(p.Inputs)
		for _, x := range mismatches(t, p, src, wanted.Intersect(p.Inputs)) {
			if wrong[x] = true; !slices.Contains(p.Suspects, x) {
				t.Fatalf("%08x is wrong and no suspect, by\n%s", x, p.Steps)
			}
		}
	}
	t.Logf("%d exceptions", len(wrong))
	if len(missing) > 0 || len(wrong) > 8+int(wanted.Count()>>27) {
		t.Errorf("%d inputs are wrong, and there is no proposal for %v", len(wrong), missing)
	}
}

func refuses(t *testing.T, p plant, inputs ranges.Set) {
	t.Helper()
	found, why, err := Find(t.Context(), p.function, p.source(inputs, ranges.Nearest), func(string) {})
	if len(found) > 0 || why == "" || err != nil {
		t.Errorf("got %d proposals, the reason %q and the error %v", len(found), why, err)
	}
}

func mismatches(t *testing.T, p proposal.Proposal, src proposal.Source, inputs ranges.Set) (wrong []uint32) {
	program, err := model.Compile(p.Steps, p.Shared)
	if err != nil {
		t.Fatal(err)
	}
	machine := model.NewMachine(program)
	want, got := make([]uint32, blockSize), make([]uint32, blockSize)
	for _, v := range blocks(inputs) {
		first, got := uint32(v.Lo), got[:v.Count()]
		for _, mode := range src.Modes {
			for i := range got {
				got[i] = first + uint32(i)
			}
			if err := machine.RunIn(mode, got, got); err != nil {
				t.Fatal(err)
			}
			if err := src.Read(mode, first, want[:len(got)]); err != nil {
				t.Fatal(err)
			}
			for i, y := range got {
				if y != want[i] && want[i]<<1 != 0 { // the sign of log(1) is for a literal piece
					wrong = append(wrong, first+uint32(i))
				}
			}
		}
	}
	return wrong
}

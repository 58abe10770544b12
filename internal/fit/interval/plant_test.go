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

func plantLog(seed uint64) plant {
	random := rand.New(rand.NewPCG(seed, 2))
	which, bits := random.IntN(3), random.IntN(9)
	function, ofE := []string{"logf", "log2f", "log10f"}[which], []float64{1, math.Log2E, math.Log10E}[which]
	a, ofTwo := arithmetic{random.IntN(2) == 0}, []float64{math.Ln2, 1, math.Ln2 / math.Ln10}[which]
	offset := (0x3f2c0000 + random.Uint32N(0x140000)) &^ (1<<[]int{0, 12, 16}[random.IntN(3)] - 1)
	reduce := func(x float32) (k, z float64, above uint32) {
		if x < 0x1p-126 {
			x, k = x*0x1p23, -23
		}
		above = math.Float32bits(x) - offset
		return k + float64(int32(above)>>23), float64(math.Float32frombits(offset + above%(1<<23))), above
	}
	if bits < 2 {
		odd, h := bits == 0, 0.45
		c := interpolate(random, 9+random.IntN(3), h, func(r float64) float64 { return ofE * (math.Log1p(r) - r) / (r * r) })
		if odd {
			c = []float64{2 * ofE / 3, 2 * ofE / 5, 2 * ofE / 7, 2 * ofE / 9}[:3+random.IntN(2)]
			c[len(c)-1] *= 1.03 + 0.02*random.Float64()
		}
		about := fmt.Sprintf("no table, odd %t, offset %x, %d coefficients, fused %t", odd, offset, len(c), a.fused)
		return plant{function, about, func(x float32) float32 {
			k, z, _ := reduce(x)
			r, t, slope := z-1, z-1, ofE
			if odd {
				r /= z + 1
				t, slope = r*r, 2*ofE
			}
			return float32(a.mulAdd(r, a.mulAdd(t, a.horner(t, c), slope), k*ofTwo))
		}}
	}
	n, width := uint32(1)<<bits, uint32(1<<23)>>bits
	h := 0.6 / float64(n)
	degree := degreeFor(random, h, func(power int) float64 { return float64(n) / float64(4*power) })
	c := interpolate(random, degree-1, h, func(r float64) float64 { return ofE * (math.Log1p(r) - r) / (r * r) })
	invc, logc := make([]float64, n), make([]float64, n)
	for i := range n {
		lo := offset + i*width
		invc[i] = 1
		if lo > 0x3f800000 || lo+width < 0x3f800000 {
			invc[i] /= float64(math.Float32frombits(lo + uint32(float64(width)*(0.4+0.2*random.Float64()))))
			logc[i] = -ofE*math.Log(invc[i]) + 0x1p-40*random.NormFloat64()
		}
	}
	about := fmt.Sprintf("table %d, offset %x, degree %d, fused %t", n, offset, degree, a.fused)
	return plant{function, about, func(x float32) float32 {
		k, z, above := reduce(x)
		i := above / width % n
		r := a.mulAdd(z, invc[i], -1)
		return float32(a.mulAdd(r*r, a.horner(r, c), a.mulAdd(r, ofE, a.mulAdd(k, ofTwo, logc[i]))))
	}}
}

// recovers checks that proposals cover wanted, and that there they are wrong only at a few of their suspects.
func recovers(t *testing.T, function string, src proposal.Source, wanted ranges.Set, allowed int) []proposal.Proposal {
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
	if len(missing) > 0 || len(wrong) > allowed {
		t.Errorf("%d inputs are wrong, and there is no proposal for %v", len(wrong), missing)
	}
	return found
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
			if err := fenv.Run(fenv.State{Mode: mode}, func() { machine.Run(got, got) }); err != nil {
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

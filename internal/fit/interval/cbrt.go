package interval

import (
	"fmt"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/interval/barrier"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/fit/proposal"
	"everyfloat.example/everyfloat/internal/number"
)

// A third of a pattern, plus a bias, is near the pattern of the cube root. With this bias it is exact at 1 and up to 6%
// high elsewhere, so a good bias is lower by up to biasRange.
const (
	exactBias = fit.One - fit.One/3
	biasRange = fit.Binade / 16
)

func cbrtFamily() *family {
	return &family{
		about:     "cube root by Halley's method",
		reference: math.Cbrt,
		inputs:    magnitudes(1, number.Infinity),
		symmetric: true,
		// A close call recurs in every third binade, so no mismatch may be excused as noise.
		noise:  func(_, _ float64) float64 { return 0 },
		search: searchCbrt,
	}
}

func searchCbrt(f *fitter, pool []observation) *candidate {
	closest := filter(pool, func(o observation) bool {
		return o.x&^number.SignBit >= number.LeastNormal && boundsOf(o.y, o.mode, math.Cbrt(number.Float32Value(o.x))).margin() < 0x1p-20
	})
	for variant := range 8 {
		form := cbrtForm{iterations: 2 + variant/4, doubled: variant&1 != 0, ratioFirst: variant&2 != 0}
		if biases := form.biases(f, closest); len(biases) > 0 {
			form.bias = biases[len(biases)/2]
			if c := f.fit(form, pool); c != nil {
				return c
			}
		}
	}
	return nil
}

// cbrtForm improves a guess from the bits by Halley's method. It has no coefficients. In directed modes its roundings
// decide the roots of exact cubes, which therefore tell the bias and the order of operations.
type cbrtForm struct {
	bias       uint32
	iterations int
	doubled    bool // the cube is doubled, and not added twice
	ratioFirst bool // the division comes before the product
}

func (c cbrtForm) String() string {
	return fmt.Sprintf("a guess from the bits and %d steps of Halley's method, in float64", c.iterations)
}

func (c cbrtForm) unknowns() int         { return 0 }
func (c cbrtForm) stepLimits() []float64 { return nil }
func (c cbrtForm) variants() []form      { return nil }

func (c cbrtForm) gradient([]float64) gradient {
	return func(func(string) float64) []barrier.Term { return nil }
}

// biases returns those that give all the outputs. For each output it runs the iterations on every guess still possible.
func (c cbrtForm) biases(f *fitter, pool []observation) []uint32 {
	biases, guesses := make([]uint32, biasRange), make([]uint32, biasRange)
	for i := range biases {
		biases[i] = exactBias - uint32(i)
	}
	for _, o := range pool {
		s := &script{}
		s.constant("xd", number.Float32Value(o.x))
		s.constant("twice", 2*number.Float32Value(o.x))
		c.iterate(s, "x")
		program, err := model.Compile(s.String(), model.Shared{})
		if len(biases) == 0 || f.failed(err) {
			return nil
		}
		guesses = guesses[:len(biases)]
		for i, bias := range biases {
			guesses[i] = o.x&number.SignBit | (o.x&^number.SignBit/3 + bias)
		}
		f.failed(model.NewMachine(program).RunIn(o.mode, guesses, guesses))
		for i, y := range guesses {
			if y != o.y {
				biases[i] = 0
			}
		}
		biases = slices.DeleteFunc(biases, func(bias uint32) bool { return bias == 0 })
	}
	return biases
}

// iterate writes the steps from a float32 guess, xd and twice.
func (c cbrtForm) iterate(s *script, guess string) {
	root := "t0"
	s.Letf(root, "float64(%s)", guess)
	for i := range c.iterations {
		cube, next := fmt.Sprint("cube", i), fmt.Sprint("t", i+1)
		s.Letf(cube, "%[1]s*%[1]s*%[1]s", root)
		ratio := fmt.Sprintf("(twice + %[1]s)/(xd + %[1]s + %[1]s)", cube)
		if c.doubled {
			ratio = fmt.Sprintf("(twice + %[1]s)/(xd + 2*%[1]s)", cube)
		}
		if c.ratioFirst {
			ratio = "(" + ratio + ")"
		}
		if i == c.iterations-1 {
			next = "v"
		}
		s.Letf(next, "%s*%s", root, ratio)
		root = next
	}
	s.Let("y", "float32(v)")
}

func (c cbrtForm) proposals([]float64) []proposal.Proposal {
	steps := func(normal string, bias uint32) string {
		s := &script{}
		s.Letf("ix", "to_bits(%s)", normal)
		s.Letf("guess", "float32_from_bits((ix & 0x80000000) | ((ix & 0x7fffffff)/3 + %#x))", bias)
		s.Let("xd", "float64(x)")
		s.Let("twice", "xd + xd")
		c.iterate(s, "guess")
		return s.String()
	}
	return []proposal.Proposal{
		{Method: c.String(), Inputs: magnitudes(number.LeastNormal, number.Infinity), Steps: steps("x", c.bias)},
		{Method: c.String(), Inputs: magnitudes(1, number.LeastNormal), Steps: steps("x*0x1p24", c.bias-24/3*fit.Binade)},
	}
}

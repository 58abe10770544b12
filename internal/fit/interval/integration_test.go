//go:build integration

package interval

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/fit/proposal"
	"everyfloat.example/everyfloat/internal/recording"
	"everyfloat.example/everyfloat/internal/request/sources"
	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

var (
	seeds = flag.Uint64("seeds", 0, "plant so many implementations of each family, and not a chosen few")
	whole = flag.Bool("whole", false, "take all inputs, and not a narrow range")
	modes = flag.String("modes", "", "the rounding modes, if not the test's own")
)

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

// scope returns what a source is to hold: narrow, in the given modes, unless flags say otherwise.
func scope(t *testing.T, narrow ranges.Set, ownModes string) (ranges.Set, []ranges.Mode) {
	if *whole {
		narrow = ranges.Span(0, 1<<32)
	}
	if *modes != "" {
		ownModes = *modes
	}
	list, err := ranges.ParseModes(ownModes)
	if err != nil {
		t.Fatal(err)
	}
	return narrow, list
}

// everyNth returns one block in n of the inputs.
func everyNth(n int, inputs ranges.Set) (some ranges.Set) {
	for i, v := range blocks(inputs) {
		if i%n == 0 {
			some = append(some, v)
		}
	}
	return some
}

// kernelInputs are where no source of these tests uses a literal.
func kernelInputs(function string) ranges.Set {
	switch function {
	case "expf", "exp2f", "exp10f":
		return ranges.Values(-37, 37).Minus(ranges.Values(-0x1p-25, 0x1p-25))
	case "logf", "log2f", "log10f":
		return positives
	case "cbrtf":
		return magnitudes(1, 0x7f800000)
	}
	return magnitudes(0x39800000, 0x7f800000)
}

func recoversPlants(t *testing.T, plantOne func(uint64) plant, narrow ranges.Set, chosen ...uint64) {
	if *seeds > 0 {
		chosen = nil
	}
	for seed := range *seeds {
		chosen = append(chosen, seed)
	}
	for _, seed := range chosen {
		p := plantOne(seed)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Log(p.function, p.about)
			inputs, modes := scope(t, narrow, []string{"nearest", "nearest,up"}[seed%2])
			recovers(t, p.function, p.source(inputs, modes...), inputs.Intersect(kernelInputs(p.function)))
		})
	}
}

func TestIntegrationPlantedExp(t *testing.T) {
	recoversPlants(t, plantExp, everyNth(64, ranges.Values(-30, 30).Minus(ranges.Values(-0x1p-8, 0x1p-8))), 1, 2, 6, 13)
}

func TestIntegrationPlantedLog(t *testing.T) {
	recoversPlants(t, plantLog, ranges.Values(0.66, 1.52).Union(everyNth(2048, positives)), 6, 12, 20)
}

func TestIntegrationRefusesOtherMethods(t *testing.T) {
	table := plantLog(0).eval
	for name, p := range map[string]plant{
		"a ratio": {function: "expf", eval: func(x float32) float32 {
			k := math.Round(float64(x) * math.Log2E * 3)
			r := float64(x) - k*math.Ln2/3
			return float32(math.Exp2(k/3) * (12 + r*(6+r)) / (12 - r*(6-r)))
		}},
		"a float32 product": {function: "logf", eval: func(x float32) float32 { return table(x) * math.Ln2 }},
	} {
		t.Run(name, func(t *testing.T) { refuses(t, p, ranges.Values(0.7, 1.4)) })
	}
}

func TestIntegrationFallsBackToNearest(t *testing.T) {
	p := plantExp(13)
	src := p.source(ranges.Values(40, 40.05), ranges.Nearest, ranges.Up)
	read := src.Read
	src.Read = func(_ ranges.Mode, first uint32, out []uint32) error { return read(ranges.Nearest, first, out) }
	var lines string
	found, why, err := Find(t.Context(), p.function, src, func(line string) { lines += line })
	if len(found) != 1 || !strings.Contains(lines, "only nearest") {
		t.Fatalf("got %d proposals after %q, since %s (error: %v)", len(found), lines, why, err)
	}
	if src.Modes = src.Modes[:1]; len(mismatches(t, found[0], src, src.Inputs)) > 0 {
		t.Errorf("nearest is not matched by\n%s", found[0].Steps)
	}
}

func TestIntegrationListsAPatchedOutput(t *testing.T) {
	p, inputs := plantExp(6), ranges.Values(20, 24)
	eval := p.eval
	p.eval = func(x float32) float32 {
		if x == 21.3 {
			return math.Nextafter32(eval(x), 0)
		}
		return eval(x)
	}
	recovers(t, p.function, p.source(inputs, ranges.Nearest), inputs)
}

func TestIntegrationLibraries(t *testing.T) {
	angles := everyNth(1024, magnitudes(0x3e000000, 0x4f000000)).Union(everyNth(8192, ranges.Span(0, 1<<32)))
	for _, test := range []struct {
		library, functions, modes string
		narrow                    ranges.Set
	}{
		{"glibc", "expf exp2f exp10f", "all", everyNth(1024, ranges.Span(0, 1<<32))},
		{"glibc", "logf log2f", "nearest", ranges.Values(0.9, 1.2)},
		{"glibc", "sinf cosf", "all", angles},
		{"musl", "sinf cosf tanf", "all", angles},
		{"musl", "cbrtf", "nearest,up", ranges.Values(1, 1.5)},
	} {
		for function := range strings.FieldsSeq(test.functions) {
			t.Run(test.library+"/"+function, func(t *testing.T) {
				src := library(t, map[string]string{"glibc": "libm", "musl": "lib:" + testkit.Musl}[test.library], function)
				src.Inputs, src.Modes = scope(t, test.narrow, test.modes)
				recovers(t, function, src, src.Inputs.Intersect(kernelInputs(function)))
			})
		}
	}
}

func library(t *testing.T, name, function string) proposal.Source {
	suite, err := suites.Lookup(function)
	if err != nil {
		t.Fatal(err)
	}
	candidate, err := sources.Parse(name)
	if err != nil {
		t.Fatal(err)
	}
	pool, err := engine.Start(t.Context(), engine.Alone(engine.Plan{Suite: suite, Candidate: candidate}), engine.Options{})
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { pool.Close() })
	read := engine.OnDemand(t.Context(), pool, &recording.Raw{Reuse: true})
	return proposal.Source{Read: func(mode ranges.Mode, first uint32, out []uint32) error {
		raw, err := read(engine.Task{Inputs: ranges.Span(uint64(first), uint64(first)+uint64(len(out))), Modes: []ranges.Mode{mode}})
		copy(block.Bytes(out), raw)
		return err
	}}
}

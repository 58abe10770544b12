package suites_test

import (
	"fmt"
	"hash/fnv"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

func fingerprint(inputs ranges.Set) string {
	hash, line := fnv.New64a(), make([]byte, 0, 64)
	for _, v := range inputs {
		line = strconv.AppendUint(append(strconv.AppendUint(line[:0], v.Lo, 10), ' '), v.Hi, 10)
		hash.Write(append(line, '\n'))
	}
	return fmt.Sprintf(" %016x", hash.Sum64())
}

func pinned(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// A user's golden recording holds just these inputs, so one more would fail every test that has one.
func TestDepthsKeepTheirInputs(t *testing.T) {
	t.Parallel()
	first, second := pinned(t, "v1-depths.txt"), pinned(t, "v2-depths.txt")
	for _, s := range suites.All() {
		all, narrow := ranges.Span(0, s.Size()), ranges.Span(s.Size()/4, s.Size()/4+1<<20)
		line := s.Name() + fingerprint(s.Inputs(suites.Short)) + fingerprint(s.InputsOf(suites.Quick, suites.Sampling{}, all))
		if !strings.Contains(first, line) {
			t.Errorf("version 1 has changed, or the suite is new: %s", line)
		}
		line = s.Name() + fingerprint(s.Inputs(suites.Quick)) + fingerprint(s.InputsOf(suites.Quick, suites.Sampling{Version: 2, Of: narrow}, narrow))
		if !strings.Contains(second, line) {
			t.Errorf("version 2 has changed, or the suite is new: %s", line)
		}
	}
}

func TestQuickHasEverydayValuesAndEveryFunctionsThresholds(t *testing.T) {
	t.Parallel()
	quick := suites.Log10.Inputs(suites.Quick)
	for _, x := range []float32{10, 3, 100, 0.1, 1e-7, 2.5, 0.125, 9.81, 1000, math.Pi / 2, math.Pi, 100 * math.Pi, math.E, 88.72265625, 104} {
		for _, bits := range []uint32{math.Float32bits(x), math.Float32bits(-x) + 1} {
			if !quick.Contains(uint64(bits)) {
				t.Errorf("%08x, at or beside ±%g, is missing", bits, x)
			}
		}
	}
	newer := []*suites.Suite{suites.Y1, suites.SiLU, suites.GELU, suites.GELUTanh, suites.Mish} // than version 2
	for _, s := range suites.All() {
		for _, r := range s.Ranges() {
			for _, v := range r.Set {
				if s.Unary() != nil && !quick.Contains(v.Lo) && !slices.Contains(newer, s) {
					t.Errorf("%08x, where %s of %s begins, is missing", v.Lo, r.Name, s.Name())
				}
			}
		}
	}
	if !suites.FromInt32.Inputs(suites.Quick).Contains(1<<32 - 1_000_000_000) {
		t.Error("the integer -10^9 is missing")
	}
}

func TestQuickGoesWhereTheArithmeticIs(t *testing.T) {
	t.Parallel()
	within := func(s *suites.Suite, text string) (run, all uint64) {
		set, err := s.ParseRange(text)
		if err != nil {
			t.Fatal(err)
		}
		return s.InputsOf(suites.Quick, s.SamplingOf(suites.Quick, set), set).Count(), set.Count()
	}
	core, _ := suites.Asin.ParseRange("core")
	if quick := suites.Asin.Inputs(suites.Quick); 5*quick.Intersect(core).Count() < quick.Count() {
		t.Errorf("core has %d of %d inputs", quick.Intersect(core).Count(), quick.Count())
	}
	if run, all := within(suites.Asin, "0.9..1"); run < 60_000 || run > all/10 {
		t.Errorf("%d of the %d inputs of a narrow range are run", run, all)
	}
	if run, all := within(suites.Expm1, "1.001..1.002"); run != all {
		t.Errorf("%d of the %d inputs of a cheap range are run", run, all)
	}
}

//go:build linux && (amd64 || arm64)

package library

import (
	"fmt"
	"slices"
	"testing"

	"github.com/klauspost/cpuid/v2"

	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/suites"
)

const ofAnyWidth = `
typedef unsigned words __attribute__((vector_size(4 * LANES)));
words magnitude(words x) { return x & 0x7fffffff; }
words three(words x, words y, words z) { return x + 3 * y + 5 * z; }

// One input is wrong, and only beside the neighbour that the shuffled run gives it.
words shuffled(words x) {
	for (int i = 0; i < LANES; i++) if (x[i] == 0x3f001234 && (x[i ^ 1] - x[i] + 907) % 4096 % 1814 == 0) { x[i]++; break; }
	return magnitude(x);
}
`

func TestVectorsOfEveryWidth(t *testing.T) {
	for _, c := range []struct {
		lanes   int
		feature cpuid.FeatureID
		option  string
	}{{4, 0, "-O2"}, {8, cpuid.AVX, "-mavx"}, {16, cpuid.AVX512F, "-mavx512f"}} {
		if c.lanes > 4 && !cpuid.CPU.Supports(c.feature) {
			t.Logf("this CPU lacks %s, for %d lanes", c.feature, c.lanes)
			continue
		}
		path := testkit.Library(t, ofAnyWidth, fmt.Sprint("-DLANES=", c.lanes), c.option)
		plan := func(suite *suites.Suite, symbol string, inputs ranges.Set) runner.Plan {
			return runner.Plan{Suite: suite, Candidate: Open(path, fmt.Sprint(symbol, "/", c.lanes)), Ranges: inputs, Modes: []ranges.Mode{ranges.Nearest, ranges.Up}}
		}
		run := ranges.Span(0x3f000f03, 0x3f002042)
		if result := sweep(t, plan(suites.Fabs, "magnitude", run)); !result.Conforms() {
			t.Errorf("%d lanes: %s", c.lanes, result.Verdict())
		}
		for _, m := range sweep(t, plan(suites.Fabs, "shuffled", run)).Modes {
			if found := m.Finding(results.Position); m.Mismatches != 1 || found.Count != 1 || found.Examples[0].Index != 0x3f001234 {
				t.Errorf("%d lanes in %s: got %+v", c.lanes, m.Mode, m.Kinds)
			}
		}
		const first = 1 << 20
		_, got, err := runner.Outputs(t.Context(), plan(suites.FMA, "three", ranges.Span(first, first+4099)))
		want := make([]uint32, 4099)
		for i := range want {
			args := suites.FMA.Args(first + uint64(i))
			want[i] = uint32(args[0] + 3*args[1] + 5*args[2])
		}
		if err != nil || !slices.Equal(got[1], want) {
			t.Errorf("%d lanes: the outputs are not those of the three arguments: %v", c.lanes, err)
		}
	}
}

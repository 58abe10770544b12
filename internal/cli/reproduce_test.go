package cli_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// Each function is wrong in one way on about one input in 64, which SEED chooses.
const faultyLibrary = `
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <string.h>
typedef float four __attribute__((vector_size(16)));
static unsigned bits(float x) { unsigned u; memcpy(&u, &x, 4); return u; }
static float step(float x, int n) { unsigned u = bits(x) + n; memcpy(&x, &u, 4); return x; }
static int chosen(float x) { return (bits(x) ^ SEED) * 2654435761u >> 26 == 0; }
#define WRONG(name, how) float name(float x) { float y = expf(x); if (chosen(x)) { how; } return y; }
WRONG(good, )
WRONG(a_nan, y = NAN)
WRONG(a_number, y = 1)
WRONG(other_nan, y = -y)
WRONG(infinite, y = INFINITY)
WRONG(flushed, y = 0)
WRONG(high, y = step(y, 1))
WRONG(low, y = step(y, -1))
WRONG(few, y = step(y, 3))
WRONG(far, y = step(y, 1 << 20))
WRONG(forgetful, feclearexcept(FE_OVERFLOW))
WRONG(alarmed, feraiseexcept(FE_INVALID))
WRONG(domain, errno = EDOM)
WRONG(dips, y = step(y, -9000))
static unsigned calls;
WRONG(fickle, y = step(y, ++calls))
#define LANES(name, wrong) four name(four v) { four y; for (int i = 0; i < 4; i++) y[i] = step(expf(v[i]), 99 * (wrong)); return y; }
LANES(last_lane, i == 3 && chosen(v[i]))
LANES(beside_nan, v[i] > 0 && isnan(v[i ^ 1]))
LANES(in_order, i > 0 && chosen(v[i]) && v[i] > v[i - 1] && v[i] < v[i - 1] * 1.001f)
LANES(out_of_order, i > 0 && chosen(v[i]) && v[i] < v[i - 1] && v[i] > v[i - 1] * 0.7f)
`

func exitStatus(t *testing.T, words ...string) (int, []byte) {
	t.Helper()
	said, err := exec.Command(words[0], words[1:]...).Output()
	exit, failed := errors.AsType[*exec.ExitError](err)
	if !failed {
		return 0, said
	}
	return exit.ExitCode(), append(said, exit.Stderr...)
}

func TestTheReproduceLineOfEveryKindOfMismatchFails(t *testing.T) {
	if t.Parallel(); runtime.GOARCH != "amd64" {
		t.Skip("the library's vectors are written for amd64")
	}
	random := rand.New(rand.NewPCG(1, 2))
	library := "lib:" + testkit.Library(t, faultyLibrary, fmt.Sprintf("-DSEED=%du", random.Uint32())) + "#"
	const ordinary, overflow, subnormal, underflow, nans = 0x3f000000, 0x44000000, 0xc2b40000, 0xc4000000, 0x7fc00000
	for _, c := range []struct {
		kind   results.Kind
		symbol string
		from   uint64
		flags  string
	}{
		{results.NaNForNumber, "a_nan", ordinary, ""},
		{results.NumberForNaN, "a_number", nans, "--monotonic --range 1..1"},
		{results.OtherNaN, "other_nan", nans, "--ref libm"},
		{results.InfinityForNumber, "infinite", ordinary, "--profile opencl"},
		{results.NumberForInfinity, "a_number", overflow, "--profile faithful"},
		{results.ZeroSign, "other_nan", underflow, ""},
		{results.Flushed, "flushed", subnormal, "--max-ulp 1"},
		{results.WrongSign, "other_nan", ordinary, "--max-ulp 1"},
		{results.OneHigh, "high", ordinary, "--ref libm"},
		{results.OneLow, "low", ordinary, "--ref libm"},
		{"2-3-ulp", "few", ordinary, "--max-ulp 1"},
		{"1048576-2097151-ulp", "far", ordinary, "--ref libm"},
		{results.MissingFlag, "forgetful", overflow, "--flags"},
		{results.SpuriousFlag, "alarmed", ordinary, "--flags --max-ulp 1"},
		{results.WrongErrno, "domain", ordinary, "--flags --max-ulp 1"},
		{results.NotMonotonic, "dips", ordinary, "--monotonic --max-ulp 1e4"},
		{results.TwoAnswers, "fickle", ordinary, "--max-ulp 1e7"},
		{results.Position, "last_lane/4", ordinary, "--max-ulp 1"},
		{results.Position, "beside_nan/4", ordinary, "--max-ulp 1"},
		{results.Position, "in_order/4", ordinary, "--max-ulp 1"},
		{results.Position, "out_of_order/4", ordinary, "--max-ulp 1"},
		{results.OtherDigest, "high", ordinary, "--ref DIGESTS"},
	} {
		for depth, size := range map[string]uint64{"--quick=false": 1 << 13, "--quick": 1 << 20} {
			// The map's order must not decide the inputs.
			start := c.from + rand.New(rand.NewPCG(size, uint64(len(c.symbol)))).Uint64N(1<<16)
			sweep := []string{"expf", depth, "--mode", "nearest", "--range", ranges.Span(start, start+size).String(), "--jobs", "1"}
			digests := filepath.Join(t.TempDir(), "digests.efr")
			if c.kind == results.OtherDigest {
				exitStatus(t, slices.Concat([]string{"everyfloat", "record", "--impl", library + "good", "--digest-only", "-o", digests}, sweep)...)
			}
			flags := strings.Fields(strings.Replace(c.flags, "DIGESTS", "file:"+digests, 1))
			_, said := exitStatus(t, slices.Concat([]string{"everyfloat", "sweep", "--impl", library + c.symbol, "--format", "json"}, sweep, flags)...)
			result, err := results.ReadJSON(bytes.NewReader(said))
			if err != nil || result.Modes[0].Finding(c.kind).Count == 0 {
				t.Errorf("%s %s has no %s: %v\n%.2000s", c.symbol, depth, c.kind, err, said)
				continue
			}
			example := result.Modes[0].Finding(c.kind).Examples[0]
			ofKind := result.Rerun(result.Plan.Ranges.Intersect(ranges.Set{example.Rerun}), ranges.Nearest)
			for _, line := range slices.Compact([]string{result.Reproduce, ofKind}) {
				words, err := shellquote.Split(line)
				if err != nil {
					t.Fatal(err)
				}
				if status, said := exitStatus(t, words...); status != 1 {
					t.Errorf("%s: %s exits %d\n%s", example, line, status, said)
				}
			}
		}
	}
}

package verify

import (
	"flag"
	"maps"
	"slices"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

var whole = flag.Bool("whole", false, "compare every digest, even of 2^32 inputs")

func digestOf(s *suites.Suite, truth Truth, inputs ranges.Set) string {
	var d Digest
	out, args, watched := block.NewOutputs(), make([]block.Args, block.Size), d.Watch(truth)
	for b := range block.Cut(inputs) {
		sealed.Of(s).Prepare(b, args)
		out.Reset(b.N)
		watched(b, ranges.AllModes(), out)
	}
	return d.String()
}

func verified(t *testing.T) map[string]string {
	t.Helper()
	digests, err := ReadDigests("testdata/verified.txt")
	if err != nil || len(digests) == 0 {
		t.Fatalf("there are no digests: %v", err)
	}
	return digests
}

func mustHaveDigest(t *testing.T, s *suites.Suite, want string) {
	t.Helper()
	if got := digestOf(s, sealed.Of(s).Truth, ranges.Span(0, s.Size())); got != want {
		t.Errorf("%s has the digest %s, but the verified one is %q: run verifyoracle -digests", s.Name(), got, want)
	}
}

// For speed this takes one suite in five. The tests with MPFR take all of one argument.
func TestSmallFormatsGiveTheVerifiedResults(t *testing.T) {
	digests := verified(t)
	for i, name := range slices.Sorted(maps.Keys(digests)) {
		if i%5 != 0 && !*whole {
			continue
		}
		if s := lookup(t, name); s.Size() <= 1<<16 || *whole {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				mustHaveDigest(t, s, digests[name])
			})
		}
	}
}

func TestADigestSeesOneBitInAnyMode(t *testing.T) {
	s := lookup(t, "e4m3_to_f32")
	all, truth := ranges.Span(0, s.Size()), sealed.Of(s).Truth
	for _, mode := range ranges.AllModes() {
		faulty := planted(truth, 100, func(out *block.Outputs, i int) { out.Bits[mode][i] ^= 1 })
		if digestOf(s, faulty, all) == digestOf(s, truth, all) {
			t.Errorf("%s: the digest is the same", mode)
		}
	}
}

func lookup(t *testing.T, name string) *suites.Suite {
	t.Helper()
	s, err := suites.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// planted returns a truth with a fault at one index.
func planted(truth Truth, index uint64, fault func(out *block.Outputs, i int)) Truth {
	return func(b *block.Block, modes []ranges.Mode, out *block.Outputs) {
		truth(b, modes, out)
		for i := range b.N {
			if b.Index(i) == index {
				fault(out, i)
			}
		}
	}
}

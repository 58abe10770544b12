package results_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

func ExampleReadJSON() {
	f, err := os.Open("testdata/v1.json")
	if err != nil {
		panic(err)
	}
	defer f.Close()
	r, err := results.ReadJSON(f)
	if err != nil {
		panic(err)
	}
	fmt.Println(r.Function, r.Inputs, r.Conforms())
	// Output: asinf 12 false
}

func fixture(t testing.TB) []byte {
	text, err := os.ReadFile("testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestAReleasedResultOpensWholeHoweverItWasSaved(t *testing.T) {
	text := fixture(t)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")))
	if err != nil {
		t.Fatal(err)
	}
	for _, saved := range [][]byte{text, append([]byte("\xef\xbb\xbf"), text...), wide} {
		r, err := results.ReadJSON(bytes.NewReader(saved))
		if err != nil {
			t.Fatal(err)
		}
		var again bytes.Buffer
		if err := r.WriteJSON(&again); err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			if !strings.Contains(again.String(), strings.TrimRight(line, ",\n")) {
				t.Errorf("lost %s", line)
			}
		}
	}
}

func TestADoctoredResultIsRefused(t *testing.T) {
	for from, to := range map[string]string{
		`"format_version": 1`:  `"format_version": 2`,
		`"inputs": 12`:         `"inputs": 13`,
		`"planned_inputs": 12`: `"planned_inputs": 24`,
		`"mismatches": 2`:      `"mismatches": 0`,
		`"mode": "up"`:         `"mode": "down"`,
		`"1-ulp-low"`:          `"fine"`,
	} {
		if !bytes.Contains(fixture(t), []byte(from)) {
			t.Fatalf("the fixture has no %s", from)
		}
		if _, err := results.ReadJSON(bytes.NewReader(bytes.Replace(fixture(t), []byte(from), []byte(to), 1))); err == nil {
			t.Errorf("%s was accepted", to)
		}
	}
}

func TestTalliesMergeAlikeInAnyOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var parts []results.Mode
	for _, at := range r.Perm(300) {
		index := results.Index(at) << 18
		counts := results.Counts{Inputs: 1, Mismatches: 1, MaxError: float64(at % 3), WorstIndex: index, WorstInput: index.String()}
		parts = append(parts, results.Mode{Counts: counts, Ranges: []results.Range{{Name: "all", Counts: counts}}, Kinds: []results.Finding{{
			Kind: results.StepsKind(int64(at%5 + 1)), Count: 1,
			Cells: []results.Cell{{First: index, Last: index, Count: 1}}, Examples: []results.Example{{Index: index}},
		}}})
	}
	merge := func(parts []results.Mode) (all results.Mode) {
		for _, part := range parts {
			all.Add(part, 1<<32)
		}
		return all
	}
	flat, nested := merge(parts), merge([]results.Mode{merge(parts[200:]), merge(parts[:50]), merge(parts[50:200])})
	if !reflect.DeepEqual(flat, nested) {
		t.Fatalf("%+v\n%+v", flat, nested)
	}
	if high := flat.Kinds[0]; flat.WorstIndex != 2<<18 || len(high.Cells) != 10 || len(high.Examples) != 3 || high.Examples[2].Index != 10<<18 {
		t.Fatalf("%+v", flat)
	}
}

func FuzzReadJSON(f *testing.F) {
	f.Add(fixture(f))
	f.Fuzz(func(t *testing.T, text []byte) {
		if r, err := results.ReadJSON(bytes.NewReader(text)); err == nil {
			if err := r.WriteText(io.Discard); err != nil || r.Conforms() && r.Inputs != r.Planned {
				t.Fatal(r.Verdict(), err)
			}
		}
	})
}

func TestCountsGoBeyond32Bits(t *testing.T) {
	counts := func(n uint64) results.Counts {
		return results.Counts{Inputs: n, Mismatches: n, Differences: n, Misrounded: n, NonFinite: n, Accepted: n, Unjudged: n}
	}
	sum := counts(1 << 32)
	if sum.Add(counts(1 << 32)); sum != counts(1<<33) {
		t.Errorf("2^32 and 2^32 are %+v", sum)
	}
}

func TestLookingForWhatIsNotThereChangesNothing(t *testing.T) {
	r, err := results.ReadJSON(bytes.NewReader(fixture(t)))
	if err != nil {
		t.Fatal(err)
	}
	m, before := &r.Modes[0], fmt.Sprint(r.Modes)
	if m.Finding(results.WrongErrno).Count != 0 || m.Range("no such range").Inputs != 0 || fmt.Sprint(r.Modes) != before {
		t.Errorf("%s became %v", before, r.Modes)
	}
	if name := m.Ranges[0].Name; m.Range(name) != m.Ranges[0].Counts {
		t.Errorf("%s has %+v", name, m.Range(name))
	}
}

func TestAllPairsAreExhaustiveAndOneFixedArgumentIsNot(t *testing.T) {
	pairs, _ := suites.Lookup("addf16")
	fixed, _ := pairs.Fix("y=1")
	for suite, want := range map[*suites.Suite]bool{pairs: true, fixed: false} {
		r := results.Result{Plan: results.Plan{Suite: suite.Spec(), Depth: suites.Full}, Planned: suite.Size(), Modes: make([]results.Mode, 1)}
		if r.Add([]results.Mode{{Counts: results.Counts{Inputs: suite.Size()}}}); r.Exhaustive != want {
			t.Errorf("%s: exhaustive is %v", suite.Spec(), r.Exhaustive)
		}
	}
}

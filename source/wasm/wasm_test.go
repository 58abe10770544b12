package wasm

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero/api"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

const (
	globalSection = 6

	opUnreachable, opIf, opGlobalGet, opGlobalSet, opF32Const = 0x00, 0x04, 0x23, 0x24, 0x43
	opF32Eq, opF32Abs, opF32Sqrt, opF32Div, opF32FromI32      = 0x5b, 0x8b, 0x91, 0x95, 0xb2
)

func write(t *testing.T, sections ...[]byte) string {
	path := filepath.Join(t.TempDir(), "test.wasm")
	if err := os.WriteFile(path, append([]byte(magic), slices.Concat(sections...)...), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func body(code ...byte) []byte { return sized(slices.Concat([]byte{0}, code, []byte{opEnd})...) }

// assemble returns a module that exports code under the suite's name.
func assemble(t *testing.T, s *suites.Suite, code ...byte) source.Source {
	return Open(write(t,
		section(typeSection, typeEntry(valueTypes(s.Spec().Args...), valueTypes(s.Spec().Result))),
		section(functionSection, []byte{0}),
		section(exportSection, exportEntry(s.Name(), 0)),
		section(codeSection, body(code...)),
	), "")
}

func TestInstructionsAreCorrectlyRounded(t *testing.T) {
	for suite, code := range map[*suites.Suite][]byte{
		suites.Sqrt:        {opLocalGet, 0, opF32Sqrt},
		suites.Div:         {opLocalGet, 0, opLocalGet, 1, opF32Div},
		suites.FromFloat64: {opLocalGet, 0, 0xb6}, // f32.demote_f64
		suites.FromInt32:   {opLocalGet, 0, opF32FromI32},
		suites.ToInt32Wasm: {opLocalGet, 0, 0xfc, 0}, // i32.trunc_sat_f32_s
	} {
		result, err := runner.Sweep(t.Context(), runner.Plan{Suite: suite, Candidate: assemble(t, suite, code...), Depth: suites.Quick})
		if err != nil || !result.Conforms() || len(result.ModesNotRun) != 3 || result.Candidate.Origin.Arch != "wasm" {
			t.Errorf("%s: %v, %+v", suite.Name(), err, result)
		}
	}
}

func TestRunsKeepEveryBit(t *testing.T) {
	signalling := ranges.Span(0xff800001, 0xff802005)
	plan := runner.Plan{Suite: suites.Fabs, Candidate: assemble(t, suites.Fabs, opLocalGet, 0, opF32Abs), Ranges: signalling}
	_, got, err := runner.Outputs(t.Context(), plan)
	if err != nil || uint64(len(got[0])) != signalling.Count() {
		t.Fatal(err)
	}
	for i, bits := range got[0] {
		if want := 0x7f800001 + uint32(i); bits != want {
			t.Fatalf("got %08x, want %08x", bits, want)
		}
	}
}

func TestATrapIsNarrowed(t *testing.T) {
	traps := assemble(t, suites.Sqrt, opLocalGet, 0, opF32Const, 0x34, 0x12, 0, 0x3f, opF32Eq, opIf, noResult, opUnreachable, opEnd, opLocalGet, 0, opF32Sqrt)
	_, err := runner.Sweep(t.Context(), runner.Plan{Suite: suites.Sqrt, Candidate: traps, Ranges: ranges.Span(0x3f000000, 0x3f010000)})
	if err == nil || !strings.HasSuffix(err.Error(), "died on input 3f001234 in mode nearest: wasm error: unreachable") {
		t.Error(err)
	}
}

func TestConstructorsRun(t *testing.T) {
	f32 := []api.ValueType{api.ValueTypeF32}
	for _, constructor := range []string{"_initialize", "__wasm_call_ctors"} {
		path := write(t,
			section(typeSection, typeEntry(f32, f32), typeEntry(nil, nil)),
			section(functionSection, []byte{0}, []byte{1}),
			section(globalSection, []byte{api.ValueTypeF32, 1, opF32Const, 0, 0, 0, 0, opEnd}),
			section(exportSection, exportEntry("table", 0), exportEntry(constructor, 1)),
			section(codeSection, body(opGlobalGet, 0), body(opF32Const, 0, 0, 0x80, 0x3f, opGlobalSet, 0)),
		)
		_, got, err := runner.Outputs(t.Context(), runner.Plan{Suite: suites.Cos, Candidate: Open(path, "table"), Ranges: ranges.Span(0, 1)})
		if err != nil || got[0][0] != 0x3f800000 {
			t.Errorf("%s: got %x, %v", constructor, got, err)
		}
	}
}

func TestAlternativesAndSuggestionsFollowTheExportsTypes(t *testing.T) {
	f32, f64 := []api.ValueType{api.ValueTypeF32}, []api.ValueType{api.ValueTypeF64}
	path := write(t,
		section(typeSection, typeEntry(f32, f32), typeEntry(f64, f64)),
		section(functionSection, []byte{0}, []byte{0}, []byte{1}),
		section(exportSection, exportEntry("my_sqrt", 0), exportEntry("wrong", 1), exportEntry("{wrong,x}", 0), exportEntry("wide_sqrtf", 2)),
		section(codeSection, body(opLocalGet, 0, opF32Sqrt), body(opLocalGet, 0), body(opLocalGet, 0)),
	)
	sweep := func(export string) (*results.Result, error) {
		return runner.Sweep(t.Context(), runner.Plan{Suite: suites.Sqrt, Candidate: Open(path, export), Ranges: ranges.Values(4, 4)})
	}
	for export, want := range map[string]string{"{x,my_sqrt,wrong}": "my_sqrt", "{wrong,my_sqrt}": "wrong", "{wrong,x}": "{wrong,x}"} {
		if r, err := sweep(export); err != nil || r.Candidate.Origin.Symbol != want || r.Conforms() == (want == "wrong") {
			t.Errorf("%s: %v, %+v", export, err, r)
		}
	}
	for _, export := range []string{"", "wide_sqrtf"} {
		if _, err := sweep(export); err == nil || !strings.HasSuffix(err.Error(), "; try 'wasm:"+path+"#my_{name}'") {
			t.Errorf("%q: %v", export, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	sqrt, f32 := assemble(t, suites.Sqrt, opLocalGet, 0, opF32Sqrt), []api.ValueType{api.ValueTypeF32}
	importing := func(what ...byte) source.Source {
		return Open(write(t,
			section(typeSection, typeEntry(f32, f32)),
			section(importSection, slices.Concat(sized([]byte("env")...), sized('x'), what)),
			section(functionSection, []byte{0}),
			section(exportSection, exportEntry("sqrtf", 0)),
			section(codeSection, body(opLocalGet, 0)),
		), "")
	}
	for _, c := range []struct {
		plan runner.Plan
		want string
	}{
		{runner.Plan{Candidate: sqrt, Modes: ranges.AllModes()}, "lacks the mode zero, up and down: it has only nearest"},
		{runner.Plan{Candidate: sqrt, Environment: results.Environment{FlushToZero: true}}, "only the default floating-point state"},
		{runner.Plan{Candidate: assemble(t, suites.Fabs, opLocalGet, 0)}, "does not export sqrtf; it exports fabsf"},
		{runner.Plan{Candidate: Open(assemble(t, suites.Div, opLocalGet, 0).(module).path, "divf")}, "divf is (f32, f32) -> (f32), and sqrtf needs (f32) -> (f32)"},
		{runner.Plan{Candidate: importing(functionKind, 0)}, "imports env.x, and only WASI is provided"},
		{runner.Plan{Candidate: importing(2, 0, 1)}, "imports env.x, and only WASI is provided"}, // a memory
		{runner.Plan{Candidate: Open(write(t, []byte{typeSection, 9}), "")}, "section type"},
		{runner.Plan{Candidate: Open("wasm_test.go", "")}, "is not a WebAssembly module"},
	} {
		c.plan.Suite = suites.Sqrt
		if _, err := runner.Sweep(t.Context(), c.plan); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

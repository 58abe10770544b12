package wasm

import (
	"slices"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

var growable, fixedSize = []byte{0, 1}, []byte{1, 1, 1}

// assembleInC returns a module that exports code with the function's type in C, and a memory if it is given limits.
func assembleInC(t *testing.T, s *suites.Suite, narrowLong bool, limits []byte, code ...byte) source.Source {
	exports, memory := [][]byte{exportEntry(s.Name(), 0)}, []byte(nil)
	if limits != nil {
		exports, memory = append(exports, append(sized('m'), memoryKind, 0)), section(memorySection, limits)
	}
	return Open(write(t, section(typeSection, typeEntry(typesInC(s.Spec(), narrowLong))), section(functionSection, []byte{0}),
		memory, section(exportSection, exports...), section(codeSection, body(code...))), "")
}

func TestIntegersOf64BitsAndLongsOf32(t *testing.T) {
	const opNearest, opSaturate = 0x90, 0xfc
	for _, c := range []struct {
		suite      *suites.Suite
		narrowLong bool
		code       []byte
		conforms   bool
	}{
		{suites.ToInt64Wasm, false, []byte{opSaturate, 4}, true},
		{suites.ToUint64Wasm, false, []byte{opSaturate, 5}, true},
		{suites.FromInt64, false, []byte{0xb4}, true},
		{suites.Lrint, true, []byte{opNearest, opSaturate, 0}, true},
		{suites.Lrint, false, []byte{opNearest, opSaturate, 4}, true},
		{suites.Lrint, false, []byte{opNearest, opSaturate, 0, 0xac}, false}, // through 32 bits
	} {
		candidate := assembleInC(t, c.suite, c.narrowLong, nil, append([]byte{opLocalGet, 0}, c.code...)...)
		for _, part := range c.suite.Parts() {
			if r, err := runner.Sweep(t.Context(), runner.Plan{Suite: part, Candidate: candidate, Depth: suites.Short}); err != nil || r.Conforms() != c.conforms {
				t.Errorf("%s by %x: %v, %+v", part.Name(), c.code, err, r)
			}
		}
	}
}

func TestEachResultComesFromItsOwnPlace(t *testing.T) {
	store := func(pointer byte, bits uint32) []byte {
		return slices.Concat([]byte{opLocalGet, pointer}, constant(bits), []byte{opI32Store, 2, 0})
	}
	for s, c := range map[*suites.Suite]struct {
		code []byte
		want [2]uint32
	}{
		suites.Sincos: {slices.Concat(store(1, 11), store(2, 0xfffffff0)), [2]uint32{11, 0xfffffff0}},
		suites.Frexp:  {append(store(1, 12), opLocalGet, 0), [2]uint32{5, 12}},
		suites.Modf:   {[]byte{opLocalGet, 0}, [2]uint32{5, 0x4adeadbf}},
	} {
		for i, part := range s.Parts() {
			_, got, err := runner.Outputs(t.Context(), runner.Plan{Suite: part, Candidate: assembleInC(t, s, false, growable, c.code...), Ranges: ranges.Span(5, 6)})
			if err != nil || got[0][0] != c.want[i] {
				t.Errorf("%s: got %x, %v", part.Name(), got, err)
			}
		}
	}
}

func TestSmallFloatsAreBitsInAnI32(t *testing.T) {
	const opI32Or, opStore16 = 0x72, 0x3b
	dirty := slices.Concat([]byte{opLocalGet, 0}, constant(0xffff8000), []byte{opI32Or})
	for _, c := range []struct {
		function string
		code     []byte
		want     []uint32 // for each part
	}{
		{"fabsf16", dirty, []uint32{0x8005}},
		{"powbf16", []byte{opLocalGet, 1}, []uint32{5}},
		{"frexpf16", dirty, []uint32{0x8005, block.Unwritten}},
		{"sincosf16", []byte{opLocalGet, 1, opLocalGet, 0, opStore16, 1, 0}, []uint32{5, block.UnwrittenSmall}},
		{"f32_to_e5m2", constant(0x1234), []uint32{0x34}},
	} {
		s, err := suites.Lookup(c.function)
		if err != nil {
			t.Fatal(err)
		}
		for i, part := range s.Parts() {
			_, got, err := runner.Outputs(t.Context(), runner.Plan{Suite: part, Candidate: assembleInC(t, s, false, growable, c.code...), Ranges: ranges.Span(5, 6)})
			if err != nil || got[0][0] != c.want[i] {
				t.Errorf("%s: got %x, %v", part.Name(), got, err)
			}
		}
	}
}

func TestAPointerNeedsMemory(t *testing.T) {
	for want, limits := range map[string][]byte{"does not export its memory": nil, "cannot grow, and it exports no malloc": fixedSize} {
		plan := runner.Plan{Suite: suites.Sincos.Parts()[0], Candidate: assembleInC(t, suites.Sincos, false, limits)}
		if _, err := runner.Sweep(t.Context(), plan); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

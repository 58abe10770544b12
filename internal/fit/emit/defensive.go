package emit

import (
	"fmt"
	"strings"

	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/ranges"
)

// defensive returns C that no optimisation short of fast math can change.
func (f *cFile) defensive() string {
	f.language = newLanguage(defensiveC, f.contents, f.name, f.name+"_")
	f.namePieces(f.contents, "%sfrom%08x")
	var body text
	f.writeTables(&body)
	for _, r := range f.routines {
		if r.Program == nil {
			f.defensivePieces(&body, "static float "+f.globals[r], r, nil)
			body.line("")
		} else {
			f.writeRoutine(&body, r)
		}
	}
	f.defensivePieces(&body, "float "+f.name, f.main, f.signals)
	code := f.helpers(body.String()) + body.String()

	var t text
	t.line("// %s DO NOT EDIT.\n//", generated)
	t.line("// %s is a model of %s that gives the same bits on every platform.", f.name, f.model.Function)
	t.lines("", lineComment(prose(f.notes()...)))
	t.line("\n%s\nfloat %s(float x);\n", f.preamble(code), f.name)
	return t.String() + code
}

func (f *cFile) defensivePieces(t *text, declaration string, function *model.Callee, signals []signal) {
	lines := []string{"uint32_t in;", "memcpy(&in, &x, sizeof in);"}
	if hasSymmetry(function.Pieces) {
		lines = append(lines, "const uint32_t magnitude = in & 0x7fffffffu;")
	}
	for _, s := range signals {
		lines = append(lines, guarded(bitsTest("in", s.inputs), s.statements(f.language))...)
	}
	returns := func(bits string) string { return f.spell("return $as_float(") + bits + ");" }
	for _, x := range function.Exceptions {
		lines = append(lines, guarded(fmt.Sprintf("in == 0x%08xu", x.Input),
			guarded(modeTest(x), []string{returns(fmt.Sprintf("0x%08xu", x.Result)) + " // an exception"}))...)
	}
	for _, p := range function.Pieces {
		result, name := f.pieceBits(p)
		branch := guarded(bitsTest(chosenBy(p), ranges.Set{p.Inputs}), append(lineComment(unmatchedNote(p)), returns(result)))
		branch[0] += " // " + p.Inputs.String()
		if lines = append(lines, branch...); name == "" {
			continue
		}
		t.line("static uint32_t %s(uint32_t in) {", name)
		if usesInput(p.Program) {
			// Where a piece has one input, the compiler knows its value.
			t.line("    const float x = %s;", f.barrier(model.Float32, f.spell("$as_float(in)")))
		} else {
			t.line("    (void)in;")
		}
		steps, y := f.steps(p.Program, "x")
		t.lines("    ", steps)
		t.line("    const float y = %s;\n    return %s;\n}\n", y.text, f.spell("(uint32_t)$portable_bits(y)"))
	}
	t.line("%s(float x) {", declaration)
	t.lines("    ", lines)
	t.line("    %s // where no piece applies\n}", returns("0x7fc00000u"))
}

// bitsTest returns the condition that a uint32_t is in a set.
func bitsTest(variable string, set ranges.Set) string {
	var tests []string
	for _, v := range set {
		tests = append(tests, fmt.Sprintf("%s - 0x%08xu <= 0x%08xu", variable, v.Lo, v.Count()-1))
	}
	return strings.Join(tests, " || ")
}

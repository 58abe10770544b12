package emit

import (
	"fmt"
	"strings"

	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/ranges"
)

// Options say how to write C.
type Options struct {
	Plain bool // to be read and maintained; it relies on compiler flags where the defensive style has barriers
	Flags bool // raise exceptions and set errno as C requires
}

// C returns a C99 source file that defines float name(float x).
func C(m *model.Model, name string, o Options) ([]byte, error) {
	if err := checkCName(name); err != nil {
		return nil, err
	}
	f := cFile{model: m, contents: contentsOf(m), name: name, Options: o}
	if o.Flags {
		var err error
		if f.signals, err = signalsOf(m.Function); err != nil {
			return nil, err
		}
	}
	write := f.defensive
	if o.Plain {
		write = f.plain
	}
	code := write()
	switch {
	case mentions(strings.ReplaceAll(code, "\nfloat "+name+"(float x)", ""), name+`\(.*\w`) > 0:
		return nil, fmt.Errorf("the emitted code calls %s, so its function needs another name; give --name", name)
	case usedByFenv().MatchString(name) && mentions(code, "(errno|fenv)") > 0:
		return nil, errTakenInC(name)
	}
	return []byte(code), nil
}

// cFile is what the two styles share.
type cFile struct {
	Options
	*contents
	*language
	model   *model.Model
	name    string
	signals []signal
}

// preamble returns the includes, and the checks of how the code is being compiled.
func (f *cFile) preamble(code string) string {
	var t text
	for _, h := range []struct{ header, names string }{
		{"errno", "errno"}, {"fenv", "fegetround"}, {"float", `\w+`}, {"math", `\w+`}, {"stdint", `u?int\d+_t|UINT64_C`}, {"string", "memcpy"},
	} {
		if mentions(code, "("+h.names+")") > 0 {
			t.line("#include <%s.h>", h.header)
		}
	}
	if f.Plain {
		t.line("\n#if defined(__FAST_MATH__) || FLT_EVAL_METHOD == 2")
		t.line(`#error "compile this file with SSE2 math, and without fast math"` + "\n#endif")
	} else {
		t.line("\n#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__) || __FINITE_MATH_ONLY__")
		t.line(`#error "fast math changes results: compile this file without it"` + "\n#endif")
		if mentions(code, "double") > 0 {
			t.line("#if FLT_EVAL_METHOD == 2\n" + `#error "the x87 rounds a double twice: compile this file with -msse2 -mfpmath=sse"` + "\n#endif")
		}
	}
	if callsFMA(code) {
		t.line("#if defined(__MINGW32__) && !defined(__aarch64__) && !(defined(__FMA__) && defined(__OPTIMIZE__))")
		t.line(`#error "MinGW's fma rounds more than once: compile this file with -O2 -mfma"` + "\n#endif")
	}
	return t.String()
}

func callsFMA(code string) bool { return mentions(code, "fmaf?") > 0 }

func (f *cFile) writeTables(t *text) {
	for _, table := range f.tables {
		t.line("static const %s %s[%d] = {", f.typeName(table.Type), f.globals[table], len(table.Numbers))
		t.lines("    ", f.table(table))
		t.line("};\n")
	}
}

var modeMacros = [...]string{ranges.Nearest: "FE_TONEAREST", ranges.Zero: "FE_TOWARDZERO", ranges.Up: "FE_UPWARD", ranges.Down: "FE_DOWNWARD"}

// modeTest returns the condition under which an exception applies, or "" if it always does.
func modeTest(x model.Exception) string {
	var in, out []string
	for _, mode := range ranges.AllModes() {
		if x.AppliesIn(mode) {
			in = append(in, "fegetround() == "+modeMacros[mode])
		} else {
			out = append(out, "fegetround() != "+modeMacros[mode])
		}
	}
	if len(out) < 2 {
		return strings.Join(out, "")
	}
	return strings.Join(in, " || ")
}

// guarded returns statements that run if a condition holds. An empty condition always does.
func guarded(condition string, statements []string) []string {
	if condition == "" {
		return statements
	}
	lines := []string{"if (" + condition + ") {"}
	for _, s := range statements {
		lines = append(lines, "    "+s)
	}
	return append(lines, "}")
}

func (f *cFile) notes() []string {
	list := notes(f.model)
	if f.Flags {
		list = append(list, "It raises invalid, divide-by-zero, overflow and underflow, and sets errno, as C requires.")
	}
	return list
}

// writeRoutine writes a routine that has steps.
func (f *cFile) writeRoutine(t *text, r *model.Callee) {
	lines, y := f.steps(r.Program, "x")
	f.writeFunction(t, fmt.Sprintf("static %s %s(%s x)", f.typeName(r.Result), f.globals[r], f.typeName(r.Input)), append(lines, "return "+y.text+";"))
	t.line("")
}

func (f *cFile) writeFunction(t *text, declaration string, lines []string) {
	t.line("%s {", declaration)
	if mentions(strings.Join(lines, "\n"), "x") == 0 {
		t.line("    (void)x;")
	}
	for _, line := range lines {
		if !strings.HasSuffix(line, ";") && !strings.HasSuffix(line, "{") {
			t.lines("    ", []string{line})
			continue
		}
		indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
		parts := wrap(line, " + ", " - ", " || ", ", ", " : ")
		t.lines("    ", parts[:1])
		t.lines(indent+"        ", parts[1:])
	}
	t.line("}")
}

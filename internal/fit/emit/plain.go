package emit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/internal/fenv"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// plain returns C as a person would write it.
func (f *cFile) plain() string {
	f.language = newLanguage(plainC, f.contents, f.name, "")
	for _, r := range f.routines {
		if !strings.Contains(r.Name, "_") { // compilers know many functions by one word, whatever the headers declare
			f.globals[r] = f.names.claim(f.model.Function + "_" + r.Name)
		}
	}
	direct := []string{"$fma32", "fmaf"}
	if !slices.ContainsFunc(f.functions(), func(r *model.Callee) bool { return slices.ContainsFunc(r.Pieces, meetsNaN) }) {
		direct = append(direct, "$portable_bits64", "$double_bits", "$portable_bits", "$float_bits")
	}
	f.direct = strings.NewReplacer(direct...)

	var data, functions text
	f.writeConstants(&data)
	f.writeTables(&data)
	for _, r := range f.routines {
		if r.Program == nil {
			f.writeFunction(&functions, "static float "+f.globals[r]+"(float x)", f.plainPieces(r, nil))
			functions.line("")
		} else {
			f.writeRoutine(&functions, r)
		}
	}
	f.writeFunction(&functions, "float "+f.name+"(float x)", f.plainPieces(f.main, f.signals))
	code := data.String() + f.helpers(functions.String()) + functions.String()

	var t text
	t.line("/* %s", generated)
	t.lines(" * ", f.plainHeader(code))
	t.line(" */")
	t.line("\n%s", f.preamble(code))
	return t.String() + code
}

func (f *cFile) plainHeader(code string) []string {
	lines := []string{"", fmt.Sprintf("%s computes %s.", f.name, f.model.Function)}
	lines = append(lines, prose(f.notes()...)...)
	flags := "-O2 -ffp-contract=off -frounding-math"
	if f.Flags {
		flags += " -ftrapping-math"
	}
	lines = append(lines, "", "Compile with: "+flags,
		"Each operation must round once, as written, so do not use fast math. On 32-bit x86, add -msse2 -mfpmath=sse.")
	if callsFMA(code) {
		lines = append(lines, "It needs an fma that rounds once. MinGW's does not, so add -mfma there. Elsewhere that only makes it faster.")
	}
	return lines
}

// writeConstants declares each named number once for the whole file.
func (f *cFile) writeConstants(t *text) {
	var declarations, values []string
	widest := 0
	for _, p := range f.programs {
		for _, n := range namedConstants(p) {
			if _, known := f.globals[keyOf(n)]; known {
				continue
			}
			f.globals[keyOf(n)] = f.names.claim(n.Name)
			declaration, value := "static "+f.declare(n, f.globals[keyOf(n)], f.constant(n)), ""
			if _, short := exactDecimal(n.Value); !short {
				value = decimal(n.Value, n.Type)
			}
			declarations, values, widest = append(declarations, declaration), append(values, value), max(widest, len(declaration))
		}
	}
	for i, declaration := range declarations {
		if values[i] != "" {
			declaration = fmt.Sprintf("%-*s /* %s */", widest, declaration, values[i])
		}
		t.line("%s", declaration)
	}
	if declarations != nil {
		t.line("")
	}
}

// namedConstants returns those of a program in the order of their names, with p2 before p10.
func namedConstants(p *model.Program) (list []model.Node) {
	for i, n := range p.Nodes {
		if n.Op == model.Const && n.Name != "" && i != p.Result {
			list = append(list, n)
		}
	}
	stem := func(n model.Node) string { return strings.TrimRight(n.Name, "0123456789") }
	slices.SortStableFunc(list, func(a, b model.Node) int {
		return cmp.Or(cmp.Compare(stem(a), stem(b)), cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
	})
	return list
}

func decimal(v float64, t model.Type) string {
	if t == model.Float32 {
		return strconv.FormatFloat(v, 'g', -1, 32)
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}

// meetsNaN reports whether a piece computes with a NaN, or makes one in any mode, on a sample of its inputs.
func meetsNaN(p model.Piece) bool {
	if !p.Program.Computes() {
		return false
	}
	const gaps = 255
	var sample []uint32
	for _, v := range p.Covers() {
		for i := range uint64(gaps + 1) {
			sample = append(sample, uint32(v.Lo+(v.Count()-1)*i/gaps))
		}
		if p.Symmetry != model.Signed {
			break
		}
	}
	machine, results := model.NewMachine(p.Program), make([]uint32, len(sample))
	return slices.ContainsFunc(sample, number.Float32.IsNaN) || slices.ContainsFunc(fenv.Modes(), func(mode ranges.Mode) bool {
		return machine.RunIn(mode, sample, results) != nil || slices.ContainsFunc(results, number.Float32.IsNaN)
	})
}

// branches covers all inputs. Pieces with the same code share a branch, but NaNs stay apart, where isnan can find them.
func (f *cFile) branches(pieces []model.Piece) (list []branch) {
	add := func(inputs ranges.Set, lines []string, late bool) {
		parts := []ranges.Set{inputs}
		if !slices.Equal(inputs, notFinite) {
			parts = []ranges.Set{inputs.Intersect(nans), inputs.Minus(nans)}
		}
		for _, part := range parts {
			b := branch{part, lines, late}
			i := slices.IndexFunc(list, func(other branch) bool { return slices.Equal(other.lines, lines) && other.hasNaNs() == b.hasNaNs() })
			if i >= 0 {
				list[i].inputs = list[i].inputs.Union(part)
			} else if len(part) > 0 {
				list = append(list, b)
			}
		}
	}
	for _, p := range pieces {
		add(ranges.NewSet(p.Covers()...), append(blockComment(unmatchedNote(p)), f.plainPiece(p)...), p.Program.Computes() && usesInput(p.Program))
	}
	add(everyInput.Minus(model.Covered(pieces)), []string{"return " + f.pattern(number.QuietNaN) + "; /* the model has no piece here */"}, true)
	return list
}

// plainPieces returns the body of a function in pieces.
func (f *cFile) plainPieces(function *model.Callee, signals []signal) []string {
	lines := f.plainExceptions(function.Exceptions, signals)
	for condition, b := range f.ordered(f.branches(function.Pieces)) {
		var body []string
		for _, s := range signals {
			if inputs := s.inputs.Intersect(b.inputs); len(inputs) > 0 {
				body = append(body, guarded(f.condition(inputs, b.inputs).text, s.statements(f.language))...)
			}
		}
		if condition == "" && len(lines) > 0 && len(b.lines) > 1 {
			lines = append(lines, "")
		}
		lines = append(lines, guarded(condition, append(body, b.lines...))...)
	}
	if mentions(strings.Join(lines, "\n"), "ax") > 0 {
		lines = append([]string{"const float ax = fabsf(x);", ""}, lines...)
	}
	return lines
}

func (f *cFile) plainPiece(p model.Piece) []string {
	x, odd := "x", p.Symmetry == model.Odd
	if p.Symmetry == model.Even || odd && p.Program.Computes() {
		x = "ax"
	}
	returns := func(y string) []string { return []string{"return " + y + ";"} }
	negative := "x < 0.0f"
	if p.Inputs.Lo == 0 || p.Inputs.Hi > number.Infinity+1 {
		negative = "signbit(x)"
	}
	switch y := p.Program.Nodes[p.Program.Result]; {
	case y.Op == model.Input:
		return returns(x)
	case y.Op == model.Quiet && len(ranges.Set{p.Inputs}.Minus(nans)) == 0:
		return returns(x + " + " + x)
	case y.Op == model.Quiet:
		return returns(fmt.Sprintf("as_float(float_bits(%s) | 0x%08x)", x, number.QuietBit))
	case y.Op == model.Bits && !odd:
		return returns(f.pattern(uint32(y.Int)))
	case y.Op == model.Bits && y.Int <= number.Infinity:
		return returns("copysignf(" + f.pattern(uint32(y.Int)) + ", x)")
	case y.Op == model.Bits:
		return returns(negative + " ? " + f.pattern(uint32(y.Int)^number.SignBit) + " : " + f.pattern(uint32(y.Int)))
	}
	lines, y := f.steps(p.Program, x)
	if meetsNaN(p) {
		y.text = "as_float(portable_bits(" + y.text + "))"
	}
	if odd {
		return append(lines, "const float y = "+y.text+";", "return "+negative+" ? -y : y;")
	}
	return append(lines, returns(y.text)...)
}

func (f *cFile) plainExceptions(exceptions []model.Exception, signals []signal) []string {
	if len(exceptions) == 0 {
		return nil
	}
	lines := []string{"/* Exceptions: at these inputs the code below would give other bits. */", "switch (float_bits(x)) {"}
	for i, x := range exceptions {
		if i == 0 || exceptions[i-1].Input != x.Input {
			lines = append(lines, fmt.Sprintf("case 0x%08x: /* %s */", x.Input, decimal(number.Float32Value(uint32(x.Input)), model.Float32)))
		}
		var body []string
		for _, s := range signals {
			if s.inputs.Contains(uint64(x.Input)) {
				body = append(body, s.statements(f.language)...)
			}
		}
		body = guarded(modeTest(x), append(body, "return "+f.pattern(uint32(x.Result))+";"))
		if modeTest(x) != "" && (i+1 == len(exceptions) || exceptions[i+1].Input != x.Input) {
			body = append(body, "break;")
		}
		for _, line := range body {
			lines = append(lines, "    "+line)
		}
	}
	return append(lines, "}", "")
}

var patternNames = map[uint32]string{0x00800000: "FLT_MIN", 0x7f7fffff: "FLT_MAX", number.Infinity: "INFINITY"}

// pattern returns an expression for the float32 with the given bits.
func (l *language) pattern(bits uint32) string {
	name, named := patternNames[bits&^number.SignBit]
	switch {
	case number.Float32.IsNaN(bits):
		return fmt.Sprintf("as_float(0x%08x)", bits)
	case named && bits >= number.SignBit:
		return "-" + name
	case named:
		return name
	}
	return l.literal(model.Number{Value: number.Float32Value(bits)}, model.Float32)
}

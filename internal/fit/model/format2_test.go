package model

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/fenv"
	"everyfloat.example/everyfloat/ranges"
)

func run(t *testing.T, e *Evaluator, mode ranges.Mode, x float32) float32 {
	t.Helper()
	if !slices.Contains(fenv.Modes(), mode) {
		t.Skipf("this CPU cannot round %v", mode)
	}
	values := []uint32{math.Float32bits(x)}
	e.SetMode(mode)
	if err := fenv.Run(fenv.State{Mode: mode}, func() { e.Run(values, values) }); err != nil {
		t.Fatal(err)
	}
	return math.Float32frombits(values[0])
}

func TestOperationsOfFormat2(t *testing.T) {
	shared := Shared{
		Tables:   []Table{{"odds", "int", []string{"1", "3", "-5", "0xffffffffffffffff"}}},
		Routines: []Routine{{Name: "twice", Type: "float64", Steps: "y = int(x + x)"}},
	}
	for _, c := range []struct {
		steps   string
		mode    ranges.Mode
		x, want float32
	}{
		{"y = round(x)", ranges.Up, -2.5, -3},
		{"y = round(x)", ranges.Up, 0.49999997, 0},
		{"y = floor(x)", ranges.Up, -0.5, -1},
		{"y = float32(int(x)/2)", ranges.Nearest, -7.9, -3},
		{"y = float32(int(x) >> 1)", ranges.Nearest, -7.9, -4},
		{"y = float32(int(x))", ranges.Down, 0x1p63, 0},
		{"y = float32(int(x)*4 + 2 | 1)", ranges.Nearest, 0x1p62, 3},
		{"y = float32(int(x) + 1)", ranges.Up, 0x1p60, 0x1.000002p60},
		{"y = float32(to_bits(x) >> 31)", ranges.Nearest, -1, 1},
		{"y = float32(to_bits((x - x)/(x - x)))", ranges.Nearest, 1, 0x7fc00000},
		{"y = float32_from_bits(to_bits(x) + 0x100800000)", ranges.Nearest, 3, 6},
		{"y = float32(float64_from_bits(to_bits(float64(x)) - 0x10000000000000))", ranges.Nearest, 3, 1.5},
		{"y = where(x < 2, -x, 7)", ranges.Nearest, 1, -1},
		{"y = where(x < 2, -x, 7)", ranges.Nearest, 2, 7},
		{"s = where(x >= 2, -1, 1)\ny = s*float32(int(x)*s + 1)", ranges.Nearest, 5, 4},
		{"i = int(x) & 3\ny = float32(odds[i] + odds[2 & int(x)])", ranges.Nearest, 7, -6},
		{"y = float32(twice(float64(x)) + twice(float64(-x)*3))", ranges.Nearest, 1.5, -6},
		{"y = volatile(0x1p97)*0x1p97", ranges.Zero, 0, math.MaxFloat32},
		{"y = 1 + volatile(0x1p-120)", ranges.Up, 0, 0x1.000002p0},
		{"y = float32(fma(float64(x), float64(x), 1) - 1)", ranges.Up, 0x1p-40, 0x1p-52},
	} {
		m, err := Build(Model{Function: "f", Shared: shared, Pieces: []Piece{{Inputs: ranges.Interval{Hi: 1 << 32}, Steps: c.steps}}})
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Contains(m.modes(), c.mode) {
			continue
		}
		if got := run(t, NewEvaluator(m), c.mode, c.x); math.Float32bits(got) != math.Float32bits(c.want) {
			t.Errorf("%q at %x in %v: got %x, want %x", c.steps, c.x, c.mode, got, c.want)
		}
	}
}

func TestSignedRoundsWithTheSignAndOddWithout(t *testing.T) {
	for symmetry, want := range map[Symmetry]float32{Odd: -0x1.555556p-2, Signed: -0x1.555554p-2} {
		m, err := New("f", "", Piece{Inputs: ranges.Interval{Hi: 0x7f800000}, Symmetry: symmetry, Steps: "y = x/3"})
		if err != nil {
			t.Fatal(err)
		}
		if got := run(t, NewEvaluator(m), ranges.Up, -1); got != want || (m.Format == 2) != (symmetry == Signed) {
			t.Errorf("%s: got %x in format %d, want %x", symmetry, got, m.Format, want)
		}
	}
}

func TestFormat2StaysReadable(t *testing.T) {
	m, err := Load(fixture2)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := m.Text()
	if m, err = Parse(string(text)); err != nil || m.Match.Mismatches["up"] != 12 || m.Pieces[3].Unmatched == "" {
		t.Fatalf("%v in\n%s", err, text)
	}
	e := NewEvaluator(m)
	for _, edge := range []uint32{0x3f000001, 0x40400000, 0x43000000, 0x80000000, 0xc3200000, 0} {
		listed, filled := make([]uint32, 600), make([]uint32, 600)
		for i := range listed {
			listed[i] = edge - 299 + uint32(i)
		}
		e.Fill(listed[0], filled)
		if e.Run(listed, listed); !slices.Equal(listed, filled) {
			t.Errorf("Fill and Run differ about %08x", edge)
		}
	}
	for _, c := range []struct {
		mode    ranges.Mode
		x, want float32
	}{
		{ranges.Nearest, -1.5, math.Sqrt2 / 4}, {ranges.Nearest, 3, 0x1.000002p3}, {ranges.Nearest, -3, 0.125},
		{ranges.Nearest, 0x1.000002p-1, 0x1.6a09e8p0}, {ranges.Down, 0x1.000002p-1, 1}, {ranges.Up, -200, 0x1p-149},
	} {
		if got := run(t, e, c.mode, c.x); got != c.want {
			t.Errorf("%x in %v gives %x, want %x", c.x, c.mode, got, c.want)
		}
	}
}

func TestWideKeepsEveryFloat64Node(t *testing.T) {
	p, err := Compile("c = 2\nd = float64(x)*c\ny = float32(((d + 1)*3 + 5)*7)", Shared{})
	if err != nil {
		t.Fatal(err)
	}
	named := func(name string) int { return slices.IndexFunc(p.Nodes, func(n Node) bool { return n.Name == name }) }
	m, in, out := NewMachine(p), []uint32{0x3f800000, 0x40000000}, make([]uint32, 2)
	for _, c := range []float64{2, 0.1} {
		m.SetConstant(named("c"), c)
		if m.Run(in, out); !slices.Equal(m.Wide(named("d")), []float64{c, 2 * c}) {
			t.Errorf("with c = %v, d is %v", c, m.Wide(named("d")))
		}
	}
}

func TestBadFormat2NamesTheCause(t *testing.T) {
	const head, piece = "format = 2\nfunction = 'f'\n", "[[piece]]\ninputs = '0:100'\nsteps = 'y = x'\n"
	table := func(name, kind, values string) string {
		return fmt.Sprintf("[[table]]\nname = '%s'\ntype = '%s'\nvalues = [%s]\n", name, kind, values)
	}
	routine := func(name, steps string) string {
		return fmt.Sprintf("[[routine]]\nname = '%s'\nsteps = '%s'\n", name, steps)
	}
	steps := func(s string) string {
		return table("t", "float32", "'1', '2'") + routine("r", "y = x") + strings.Replace(piece, "y = x", s, 1)
	}
	exceptions := func(key string, n int) (text string) {
		for i := range n {
			text += fmt.Sprintf("[[%s]]\ninput = '%08x'\nresult = '00000000'\n", key, i)
		}
		return text
	}
	inPieces := "[[routine]]\nname = 'r'\n" + strings.Replace(piece, "piece", "routine.piece", 1)
	doubling := routine("r0", "y = x*x")
	for i := range 20 {
		doubling += routine(fmt.Sprint("r", i+1), fmt.Sprintf("y = r%d(r%[1]d(x))", i))
	}
	for _, c := range [][2]string{
		{steps("y = t[int(x)]"), "i & MASK"},
		{steps("y = t[int(x) & 2]"), "MASK under 2"},
		{steps("y = t[int(x) & -1]"), "MASK under 2"},
		{steps("y = t[1]"), "i & MASK"},
		{steps("y = u[int(x) & 1]"), `unknown table "u"`},
		{steps("y = r(1)"), "constants alone"},
		{steps("y = r(x, x)"), "takes 1 argument"},
		{steps("y = r(float64(x))"), "a float32 is needed"},
		{steps("y = float32(int(x)/0)"), "positive number"},
		{steps("y = float32(5/int(x))"), "positive number"},
		{steps("y = float32(int(x) << 64)"), "0 to 63"},
		{steps("y = float32(1 << int(x))"), "0 to 63"},
		{steps("y = float32(int(x) + 0.5)"), "not an int"},
		{steps("y = x & 1"), "an int is needed"},
		{steps("y = x < 1"), "a float32 is needed"},
		{steps("y = where(x, x, x)"), "an int is needed"},
		{steps("y = where(1, x, x)"), "cannot be a number"},
		{steps("y = float32(where(x < 1, 1, 2))"), "meets no value"},
		{steps("y = volatile(x)"), "takes a number"},
		{table("t", "int", strings.Repeat("'1',", 1025)) + piece, "1 to 1024 values"},
		{strings.Repeat(table("t", "int", "'1'"), 17) + piece, "at most 16 tables"},
		{table("t", "float64", "'inf'") + piece, "entry 0"},
		{table("t", "double", "'1'") + piece, `unknown type "double"`},
		{table("r", "int", "'1'") + steps("y = x"), "has its name"},
		{routine("sqrt", "y = x") + piece, "reserved"},
		{routine("r", "y = r(x)") + piece, `unknown operation "r"`},
		{routine("r", "y = quiet(x)") + piece, "whole result"},
		{routine("r", "") + piece, "either steps or pieces"},
		{routine("r", "y = x") + exceptions("routine.exception", 1) + piece, "only a routine with pieces"},
		{doubling + piece, "at most 8192"},
		{piece + exceptions("exception", 65), "at 64 inputs, not 65"},
		{inPieces + exceptions("routine.exception", 60) + piece + exceptions("exception", 5), "at 64 inputs, not 65"},
		{piece + exceptions("exception", 1) + exceptions("exception", 1) + "modes = ['up']", "two exceptions in the mode up"},
		{piece + "[[exception]]\ninput = '00000100'", "in no piece"},
		{piece + "[[exception]]\ninput = '1.5'", "eight hex digits"},
		{piece + "[match]\nmismatches = {sideways = 1}", "sideways"},
		{piece + "[match]\nmodes = ['up']\nmismatches = {up = 1}", "both matches and"},
	} {
		if _, err := Parse(head + c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.300q: got %v, want %q", c[0], err, c[1])
		}
	}
	if _, err := Parse(head + piece + exceptions("exception", 64)); err != nil {
		t.Error(err)
	}
	if _, err := Parse("format = 1\nfunction = 'f'\n" + strings.Replace(piece, "= x", "= round(x)", 1)); err == nil {
		t.Error("a file of format 1 could use format 2")
	}
}

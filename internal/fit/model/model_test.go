package model

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"everyfloat.example/everyfloat/internal/number"
)

const (
	fixture  = "testdata/format1.toml"
	fixture2 = "testdata/format2.toml"
)

func TestStepsRoundAsWritten(t *testing.T) {
	for steps, want := range map[string]func(x float32) float32{
		"y = 0.1 + x*x":                  func(x float32) float32 { return 0.1 + float32(x*x) },
		"t = x - 3 # note\n\ny = -t/x":   func(x float32) float32 { return -(x - 3) / x },
		"y = sqrt(abs(x))":               func(x float32) float32 { return float32(math.Sqrt(math.Abs(float64(x)))) },
		"y = x /* a */ + 1 // b":         func(x float32) float32 { return x + 1 },
		"y = fma(x, 0.3, -1)":            func(x float32) float32 { return exactFMA(x, 0.3, -1) },
		"y = chop(x, 12)":                func(x float32) float32 { return math.Float32frombits(math.Float32bits(x) & 0xfffff000) },
		"y = float32(float64(x)*0.1 -1)": func(x float32) float32 { return float32(float64(float64(x)*0.1) - 1) },
		"c = -0x1.8p-3\ny = c":           func(float32) float32 { return -0.1875 },
		"y = (x - x)/(x - x)":            func(float32) float32 { return math.Float32frombits(number.QuietNaN) },
	} {
		program, err := Compile(steps, Shared{})
		if err != nil {
			t.Fatal(err)
		}
		machine, random := NewMachine(program), rand.New(rand.NewPCG(1, 2))
		for _, n := range []int{1, 7, 9, Chunk, 3*Chunk + 5} {
			in, out := make([]uint32, n), make([]uint32, n)
			for i := range in {
				in[i] = math.Float32bits(float32(4 * random.NormFloat64()))
			}
			machine.Run(in, out)
			for i, x := range in {
				if y := math.Float32bits(want(math.Float32frombits(x))); out[i] != y {
					t.Fatalf("%q at %08x: got %08x, want %08x", steps, x, out[i], y)
				}
			}
		}
	}
}

func exactFMA(a, b, c float32) float32 {
	sum := new(big.Float).SetPrec(1000).SetFloat64(float64(a) * float64(b))
	y, _ := sum.Add(sum, big.NewFloat(float64(c))).Float32()
	return y
}

func TestFMARoundsOnce(t *testing.T) {
	f := math.Float32frombits
	if got := math.Float32bits(fma32(f(0x97000800), f(0x1cfff001), f(0x00010002))); got != 0x00010001 {
		t.Errorf("subnormal result: got %08x", got)
	}
	random, traps := rand.New(rand.NewPCG(3, 4)), 0
	for range 20000 {
		// The product is within 2^-46 of half a step of c, so the float64 sum is often a tie.
		small := float32(random.IntN(64)) * 0x1p-23
		a, b := (1+small)*float32(1-2*random.IntN(2)), (1-small)*0x1p-24
		c := (1 + random.Float32()) * float32(1-2*random.IntN(2))
		want := exactFMA(a, b, c)
		if got := fma32(a, b, c); got != want {
			t.Fatalf("fma(%x, %x, %x) = %x, want %x", a, b, c, got, want)
		}
		if float32(math.FMA(float64(a), float64(b), float64(c))) != want {
			traps++
		}
	}
	if traps == 0 {
		t.Error("no case would have caught rounding twice")
	}
}

func TestFormat1StaysReadable(t *testing.T) {
	m, err := Load(fixture)
	if err != nil {
		t.Fatal(err)
	}
	// Checkpoints hold this digest.
	if text, _ := m.Text(); fmt.Sprintf("%.8x", sha256.Sum256(text)) != "002c261716f5fd9d" {
		t.Errorf("its text has changed to\n%s", text)
	}
	e := NewEvaluator(m)
	for x, want := range map[uint32]uint32{
		0x80000000: 0x80000000, 0x3f000000: 0x3f200000, 0xbf000000: 0xbf200000, 0xc0000000: 0xffc00000,
		0x7f800001: 0x7fc00001, 0xff800001: 0xffc00001, 0x3f800000: number.QuietNaN,
	} {
		out := []uint32{x}
		if e.Run(out, out); out[0] != want {
			t.Errorf("%08x gives %08x, want %08x", x, out[0], want)
		}
	}
	for _, v := range m.Covers() {
		for _, edge := range []uint64{v.Lo, v.Hi, 0x38800000, 0xb8800000} {
			listed, filled := make([]uint32, 600), make([]uint32, 600)
			for i := range listed {
				listed[i] = uint32(edge) - 300 + uint32(i)
			}
			e.Fill(listed[0], filled)
			if e.Run(listed, listed); !slices.Equal(listed, filled) {
				t.Errorf("Fill and Run differ about %08x", edge)
			}
		}
	}
}

func load(t *testing.T, text string) (*Model, error) {
	path := filepath.Join(t.TempDir(), "model.toml")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	text, _ := os.ReadFile(fixture)
	windows := strings.ReplaceAll(string(text), "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	for _, saved := range []string{"\ufeff" + windows, wide} {
		if m, err := load(t, saved); err != nil || len(m.Pieces) != 4 {
			t.Errorf("%.20q: %v", saved, err)
		}
	}
}

func TestBadModelsNameTheCause(t *testing.T) {
	const head = "format = 1\nfunction = 'asinf'\n[[piece]]\n"
	steps := func(s string) string { return head + "inputs = '0:10'\nsteps = '''" + s + "'''\n" }
	for text, want := range map[string]string{
		"":                                               "format = 1",
		"format = 3\nnew = 1":                            "upgrade",
		"format = 1\nfunction = 'asinf'":                 "from 1 to 256 pieces",
		"format = 1\nfunction = '*/'":                    "not a C name",
		strings.Repeat(" ", 2<<20):                       "1 MiB",
		head + "input = '0:1'":                           `line 4: unknown key "piece.input"`,
		head + "steps = 'y = x'":                         "needs inputs",
		head + "inputs = '5:1'":                          "backward",
		head + "inputs = '0:100000001'":                  "past the last",
		steps("y = x") + "symmetry = 'od'":               `did you mean "odd"`,
		steps("y = z"):                                   `unknown name "z"`,
		steps("y = exp(x)"):                              `unknown operation "exp"`,
		steps("y = x % 2"):                               "holds only",
		steps("y = x +"):                                 "bad expression",
		steps("t = x*x"):                                 "last step",
		steps("t = x*x\ny = x"):                          "t is never used",
		steps("x = 1\ny = x"):                            "already has a value",
		steps("y = x*(1/3)"):                             "constants alone",
		steps("y = x*1e39"):                              "not a float32",
		steps("y = x + -0.0"):                            "cannot be -0",
		steps("y = float64(x)"):                          "a float32 is needed",
		steps("y = float32(float64(x) + x)"):             "a float64 is needed",
		steps("y = fma(x, x)"):                           "takes 3 arguments",
		steps("y = chop(x, 24)"):                         "2 to 23",
		steps("y = bits(1) + x"):                         "whole result",
		steps("y = quiet(x*x)"):                          "x itself",
		steps("y = x" + strings.Repeat("+x", 1100)):      "at most 1024",
		head + "inputs = '0:80000001'\nsymmetry = 'odd'": "must be positive",
		steps("y = x") + "symmetry = 'odd'\n[[piece]]\ninputs = '80000005:90000000'": "also covers 80000005:80000010",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.120q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, path := range []string{fixture, fixture2, "../emit/testdata/tricky.toml", "../emit/testdata/tricky2.toml"} {
		text, _ := os.ReadFile(path)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		m, err := Parse(string(text))
		if err != nil {
			return
		}
		if text, err = m.Text(); err != nil {
			t.Fatal(err)
		}
		again, err := Parse(string(text))
		if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		var before, after [20]uint32
		for _, p := range m.Pieces {
			NewEvaluator(m).Fill(uint32(p.Inputs.Lo), before[:])
			NewEvaluator(again).Fill(uint32(p.Inputs.Lo), after[:])
			if before != after {
				t.Fatalf("writing changed the piece on %v", p.Inputs)
			}
		}
	})
}

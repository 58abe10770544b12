package vectors

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/suites"
)

// samples returns the text of each file in testdata.
func samples(t testing.TB) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("testdata/*")
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for _, path := range paths {
		if data, err := os.ReadFile(path); err == nil { // the fuzzer may add a folder
			texts[filepath.Base(path)] = string(data)
		}
	}
	return texts
}

// summary returns the cases of a text as "input>want", or its error.
func summary(name, text string) string {
	f, err := Parse(name, text, nil, "")
	if err != nil {
		return err.Error()
	}
	var cases []string
	for _, c := range f.cases {
		text := c.input()
		if c.expected {
			text += fmt.Sprintf(">%08x", c.want)
		}
		if c.hasMode {
			text += "@" + c.mode.String()
		}
		cases = append(cases, text)
	}
	return strings.Join(cases, " ")
}

func TestEveryWayToWriteAListReadsTheSame(t *testing.T) {
	const want = "3e800000>3f000000 40100000>3fc00000"
	for _, text := range []string{
		"0.25,0.5\n2.25,1.5",
		"3E800000 3F000000\n0X40100000   0x3fc00000\n",
		"0x1p-2\t0X1P-1\n0x2.4p0f\t0x1.8\n",
		"0.25f, 5e-1,\n+2.25,\t1.5,",
		"0,25;0,5\n2,25;1,5",
		"\"0,25\",\"0,5\"\n\"2,25\",\"1,5\"",
		"'3e800000,=\"3f000000\"\n\"40100000\",\"3fc00000\"",
		"# a; b\n\n; 1\n// c\n0.25 0.5 # d\n/* 1\n2 */\n2.25 1.5 // e",
		"Square roots, as of glibc 2.36; checked\n,,\nInput (hex),Expected result\n0.25,0.5\n,\n2.25,1.5",
		"Roots for release 2.36\n0.25 0.5\n2.25 1.5",
		"sep=;\nExported;2024\nx;sqrt(x)\n0.25;0.5\nx;sqrt(x)\n2.25;1.5",
		"expected,x\n0.5,0.25\n1.5,2.25",
		"x y\n0.25 0.5\n2.25 1.5",
		"#,x,value,note\n1,0.25,0.5,\"a, #1\"\n2,2.25,1.5,b",
		"Eingabe;Ergebnis\n0,25;0,5\n2,25;1,5",
		";x;expected\n;0.25;0.5\n;2.25;1.5",
		",0.25,0.5\n,2.25,1.5",
		"| x | expected |\n|---|---|\n| 0.25 | 0.5 |\n| 2.25 | 1.5 |",
		"function,x,y,expected\nSQRT,0.25,,0.5\ni0,1,,1\nsqrtf,2.25,,1.5",
		"np.float32(0.25),0.5f0\n2.25_f32,float32(1.5)",
		"0x3e80_0000U 2^-1\n9/4 0x3fc00000u",
		"x,note,expected\n0.25,issue #12,0.5\n2.25, #1 // a /* b,1.5 # c, d",
		"id,x,expected\n#1,0.25,0.5\n\"#2\",2.25,1.5\n# a remark, with a comma\n#note,,",
		"ticket;x;expected\ninput #1;0,25;0,5\n#2;2,25;1,5",
		"case #,x,expected\n1,0.25,0.5\n2,2.25,1.5",
		"id x note expected\n#1 0.25 #12 0.5 # a\n#2 2.25 b 1.5\n# the end",
		"| id | x | expected |\n| #1 | 0.25 | 0.5 |\n| #2 | 2.25 | 1.5 |",
		"x,expected,note\n0.25,0.5 # a, b\n#4,3\n2.25,1.5,issue #1, or 2",
		"type,x,expected\nedge,0.25,0.5\nfloat64,0.1,0.31622776601683794\nfloat32,2.25,1.5",
		"dtype,input,output,ulperrortol\n#float32\nnp.float32,0x3e800000,0x3f000000,1\nnp.float64,0x0,0x0,1\nnp.float32,0x40100000,0x3fc00000,1",
		"TestFloat\n3E800000;3F000000;00\n40100000;3FC00000;0",
	} {
		if got := summary("sqrt.csv", text); got != want {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestFormatsSurviveEditing(t *testing.T) {
	for name, text := range samples(t) {
		want := summary(name, text)
		for edit, edited := range map[string]string{
			"upper case": strings.ToUpper(text),
			"title":      "Cases for the next release\n\n" + text,
			"spacing":    strings.ReplaceAll(text, "\n", " \t\n\n  "),
			"semicolons": strings.ReplaceAll(text, ",", ";"),
		} {
			if got := summary(name, edited); got != want || strings.Contains(got, name) {
				t.Errorf("%s, %s: got %s, want %s", name, edit, got, want)
			}
		}
	}
}

func TestWhatIsRead(t *testing.T) {
	for _, c := range [][3]string{
		{"log.txt", "-0\n-inf\n+NaN\n-snan\n1e-45\n1e39\n1e-50\n0x1.000001p0\n0x1p-150", "80000000 ff800000 7fc00000 ffa00000 00000001"},
		{"exp.txt", "-200.0 1e-87\n200.0 7e86", "c3480000>00000000 43480000>7f800000"},
		{"exp.txt", "40000000\n3f800000\n0.5", "40000000 3f800000 3f000000"},
		{"exp.wc", "40000000\n0x10", "4c189680 41800000"},
		{"atan2.csv", "y,x\n1,2", "3f800000,40000000"},
		{"pow.csv", "y,x,rounding\n1,2,FE_UPWARD", "40000000,3f800000@up"},
		{"f32_mulAdd.txt", "3f800000 40000000 40400000 40a00000 00", "3f800000,40000000,40400000>40a00000"},
		{"i32_to_f32.txt", "-3 -3.0", "fffffffd>c0400000"},
		{"asinf-nightly.log", "1", "3f800000"},
		{"a.tst", "func=sinf op1=3f800000 result=3f7fffff.801", "3f800000>3f800000@nearest"},
		{"sin.txt", "1.5f32\n2.5f32", "3fc00000 40200000"},
		{"sin.txt", "1.5f32\n2.5f0", "74eca884 40200000"}, // Julia printed these
		{"sin.csv", "x,meaning\n1.5707964,pi/2", "3fc90fdb"},
		{"sin.csv", "x,mode\n1,MPFR_RNDZ", "3f800000@zero"},
		{"umath-validation-set-arcsin.csv", "dtype,input,output,ulperrortol\nnp.float32,0x1,0x800000,2", "00000001>00800000"},
		{"out", "= acosh upward binary32 0x1p0 : 0x0p0 : no-test-inline", "3f800000>00000000@up"},
		{"lgammaf.h", "T(RD, 0x1p+0, -0x0p+0, 0x0p+0, 1, 0)", "3f800000>80000000@down"},
	} {
		if got := summary(c[0], c[1]); got != c[2] {
			t.Errorf("%s, %q: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

var badFiles = [][3]string{
	{"sin.csv", "", "sin.csv has no usable case"},
	{"sin.csv", "x,expected\n", "no usable case; skipped line 1: a title"},
	{"cases.csv", "\n1", "line 2: neither the line nor the file's name"},
	{"sin-cos.csv", "1", "has sinf and cosf"},
	{"sin.csv", "0.5\n0.5x", `line 2: "0.5x" is not a number`},
	{"sin.csv", "0.5,O.4\n0.5,0.4", `line 1: "o.4" is not a number`},
	{"sin.csv", "3f80000g\n3f800000", "line 1:"},
	{"sin.csv", "0.5,0.4\n2.0,#NUM!", `line 2: "#num!" is not a number`},
	{"sin.csv", "0.5\n#N/A", `line 2: "#n/a" is not a number`},
	{"sin.csv", "#DIV/0!\n0.5", "line 1:"},
	{"sin.csv", "3.00E+10\n3f800000", `line 1: "3.00e+10" among hex bits`},
	{"sinf16.csv", "3c00\n3.00E+00", `line 2: "3.00e+00" among hex bits`},
	{"sin.csv", "0.5\n--1", "line 2:"},
	{"sin.csv", "0.5\n0x3f80000", "line 2: \"0x3f80000\" could be bits or a number"},
	{"sin.csv", "0.5\n16777216", "line 2: \"16777216\" could be hex bits or a decimal"},
	{"sin.csv", "3f800000\n800000", "line 2: \"800000\" among hex bits"},
	{"sin.csv", "1\n0,5\n2,25", "line 2: \"0,5\" could be an argument and its result"},
	{"sin.csv", "x\n0,5", "line 2: it has 2 values under a header of 1"},
	{"sin.csv", "1,234;1", "line 1: the comma in"},
	{"sin.csv", "0,5;1\n1.234;1", "line 2: \"1.234\" has a point"},
	{"sin.csv", "0.5,0.4,0.3", "line 1: sinf takes 1 argument and perhaps"},
	{"pow.csv", "0.5,0.4\n0.5", "line 2: powf takes 2 arguments"},
	{"sin.csv", "x,expected\n,0.5", "line 2: column 1"},
	{"sin.csv", "x,glibc,musl\n1,2,3", "line 2: the header does not say"},
	{"sin.csv", "seq,x\n1,2", "line 2: the header does not say"},
	{"sin.csv", "x,y,expected\n1,2,3", `no use for the column "y"`},
	{"sin.csv", "input hex,input decimal\n3f800000,1", "hold the same thing"},
	{"atan2.csv", "x,y\n1,2", "atan2f takes y and then x"},
	{"cases.csv", "function,x\nsqrt,4\nsqtr,9", `line 3: unknown function "sqtr"`},
	{"cases.csv", "function,x\nsqrt,4\n,9", `line 3: unknown function ""`},
	{"a.tst", "func=epxf op1=3f800000", `line 1: unknown function "epxf"`},
	{"out", "= sinn upward binary32 0x1p0 : 0x1p0 :", `line 1: unknown function "sinn"`},
	{"sin.csv", "x,mode\n1,rmm", "rounds away from zero"},
	{"sqrt.csv", "x,note,expected\n4,see #1, or 2,3", "line 2: it has 4 values under a header of 3"},
	{"exp.csv", "dtype,input,output,ulperrortol\nnp.float32,0x0,0x3f800000,some", "line 2: the tolerance"},
	{"exp.csv", "dtype,input,output,ulperrortol\nnp.float32,0x100000000,0x0,1", "line 2: \"0x100000000\" is not the bits of a float32"},
	{"sin.json", `[{"input": 0.5, "expected": 0.47}]`, "is in an unknown format"},
	{"sin.json", "[\n0.5,\n0.25\n]", "is in an unknown format"},
	{"sin.yaml", "cases:\n  - input: 0.5\n    expected: 0.47", "is in an unknown format"},
	{"cases.inc", "TEST_f_f (sin, 0, 0),\nTEST_f_f (sin, 1, 0.84),", "is in an unknown format"},
	{"notes", "Nothing to see\nhere", "is in an unknown format"},
	{"sin.csv", "x,mode\n1,sideways", `line 2: unknown mode "sideways"`},
	{"sin.csv", "0.5\n/* open\n1", "line 2: this /* comment never ends"},
	{"sin.csv", strings.Repeat("1", maxLineBytes+1), "line 1: it is longer"},
	{"f32_sqrt", "3f800000 3f800000 00\n3f800000 3f80", "line 2: a TestFloat line"},
	{"f32_sqrt", "3f800000 3f800000 20", "line 1: \"20\" is not TestFloat's flags"},
	{"a.tst", "func=sinf op1=3f800000 reslt=0", `line 1: unknown key "reslt"`},
	{"a.tst", "func=sinf op1=3f800000 op2=3f800000", "line 1: sinf takes 1 argument, and the line has 2"},
	{"a.tst", "func=sinf op1=3f80 result=3f800000", `line 1: "3f80" is not 8 hex digits`},
	{"a.tst", "func=sinf op1=3f800000 status=q", `line 1: unknown status "q"`},
	{"a.tst", "op1=3f800000\nfunc=sinf op1=3f800000", "line 1: a line of an Arm"},
	{"out", "= sin upward binary32 0x1p0 : 0x1p0", "line 1: a case of glibc's"},
	{"out", "= sin upward binary32 0x1p0 : 0x1p0 : odd", `line 1: unknown flag "odd"`},
	{"out", "sin upward binary32 0x1p0 : 0x1p0 :\n= sin upward binary32 0x1p0 : 0x1p0 :", "line 1: a case of glibc's"},
	{"powf.h", "T(RN, 0x1p0, 0x1p0, 0x0p0, 0)", "line 1: a case of libc-test"},
	{"sinf.h", "T(RN, 0x1p0, 0x1p0, 0x0p0, 0) T(RN, 0x1p0, 0x1p0, 0x0p0, 0)", "one to a line"},
}

func TestBadFilesNameTheLine(t *testing.T) {
	for _, c := range badFiles {
		if got := summary(c[0], c[1]); !strings.HasPrefix(got, c[0]) || !strings.Contains(got, c[2]) {
			t.Errorf("%.80q: got %s, want %s", c[1], got, c[2])
		}
	}
}

func TestEveryCaseIsRunOrAccountedFor(t *testing.T) {
	for _, c := range []struct {
		name, text string
		cases      int
		skipped    skip
		lines      uint64
	}{
		{"a.csv", "function,x\nsin,1\nsincospif,1\ni0,1\nsinl,1\ncexpf,1\nexpf128,1\nf64_add,1\nf32_lt,1", 1, skipUnknown, 7},
		{"exp.tst", "func=exp op1=3ff00000.00000000\nfunc=sincospif_sinf op1=3f800000", 0, skipUnknown, 2},
		{"a.tst", "random=1\nfunc=sinf op1=3f800000", 1, skipRandom, 1},
		{"i0f.h", "T(RN, 0x0p0, 0x1p0, 0x0p0, 0)", 0, skipUnknown, 1},
		{"sqrt.csv", "x,expected,note\n9,3,a /* b\n4,3,c\n16,4,d */", 1, skipComment, 2},
		{"sqrt.csv", "x;expected\n4;2\n#NOM?;7\n#¡VALOR!;7\n#####;#####\n#Н/Д;#Н/Д\n####;;\n#TODO\n#a;b\n9;3", 2, skipComment, 4},
		{"sqrt.wc", "0x1p-2\n#NV\n#ZAHL!\n#I/T\n########\n0x1p0 #FIXME!", 2, skipComment, 3},
		{"sqrt.csv", "0x40800000\n1.00e+10\n#TODO!", 2, skipComment, 1},
		{"round.csv", "x,expected,type\n2.5,3,half\n1.2,1,float64", 1, skipFormat, 1},
		{"sqrt.csv", "id,x\n1,4\n# 2,9\n//3,16\n> limit,25\n!,36", 1, skipComment, 4},
		{"sin.csv", "0x1p-300\n0x1p300\n3ff0000000000000", 0, skipType, 3},
		{"f64_sqrt.txt", "4010000000000000 4000000000000000 00", 0, skipFormat, 1},
		{"exp.h", "T(RN, 0x0p0, 0x1p0, 0x0p0, 0)\nT(RN, 0x1p0, 0x1.5bf0a8b145769p1, 0x0p0, INEXACT)", 0, skipFormat, 1},
		{"exp.h", "T(RN, 0.0, 1.0, 0x0p0, 0)\nT(RN, 1.0, 2.718281828459045, 0x0p0, INEXACT)", 0, skipFormat, 2},
		{"expf.h", "T(RN, 0x0p0, 0x1p0, 0x0p0, 0)\nT(RN, 0x1p-300, 0x1p0, 0x0p0, INEXACT)", 1, skipType, 1},
	} {
		f, err := Parse(c.name, c.text, nil, "")
		if err != nil {
			t.Errorf("%q: %v", c.text, err)
		} else if len(f.cases) != c.cases || !slices.ContainsFunc(f.skipped, func(s Skip) bool { return s.Reason == string(c.skipped) && s.Lines == c.lines }) {
			t.Errorf("%q: %d cases, and skipped %v", c.text, len(f.cases), f.skipped)
		}
	}
}

func TestNotesOnAFile(t *testing.T) {
	for text, want := range map[string]string{
		"0.1,0.099833414\n1e20,0.65657":    "",
		"3f800000\n16777217":               "", // the first line says that they are bits
		"38800000\n40000000":               "",
		"func=sinf op1=42836035":           "",
		"16777217\n16777219":               "on line 1, the first of 2 like it, 16777217 was read as the hex bits of",
		"1.0\n8580517584.467577":           "on line 2, the argument 8580517584.467577 was rounded to the float32 8580517376",
		"0.1,0.09983341664682815":          "on line 1, the result 0.09983341664682815 was rounded",
		"0.123456789012,0x1p-300\n1.0,1.0": "", // a line that is skipped has no remark
		"1.5f32":                           "not as Julia's 1.5e32",
		"x,note,expected\n1,\"open,0.5":    "on line 2, there is no result",
		"function,x\nsin,1\ni0,1\ni1,1":    "everyfloat lacks i0 and i1",
	} {
		f, err := Parse("sin.csv", text, nil, "")
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := strings.Join(f.notes, "\n"); !strings.Contains(got, want) || len(f.notes) != min(1, len(want)) {
			t.Errorf("%q: the notes are %q, want %q", text, got, want)
		}
	}
}

func TestEveryFloatReadsBackAndNothingBetweenDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := float64(rapid.Float32().Draw(t, "x"))
		for _, text := range []string{strconv.FormatFloat(x, 'x', -1, 64), strconv.FormatFloat(x, 'x', 30, 64), strconv.FormatFloat(x, 'e', -1, 32)} {
			if r, err := value(text, suites.Float32); err != nil || r.Fit != number.Held || r.Bits != uint64(math.Float32bits(float32(x))) {
				t.Fatalf("%s gave %08x, %v", text, r.Bits, err)
			}
		}
		between := strings.Replace(strconv.FormatFloat(x, 'x', 30, 64), "p", "1p", 1)
		if _, err := value(between, suites.Float32); x != 0 && err == nil {
			t.Fatalf("%s passed for a float32", between)
		}
	})
}

func FuzzParse(f *testing.F) {
	for name, text := range samples(f) {
		f.Add(name, text)
	}
	for _, c := range smallFiles {
		f.Add(c.name, c.text)
	}
	for _, c := range badFiles {
		f.Add(c[0], c[1][:min(len(c[1]), 200)])
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		file, err := Parse(name, text, nil, "")
		if err != nil {
			if !strings.HasPrefix(err.Error(), name) {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		used := uint64(len(file.cases))
		for _, s := range file.skipped {
			used += s.Lines
		}
		if len(file.cases) == 0 && !file.skipped.areForOthers() || used > uint64(strings.Count(text, "\n")+1) {
			t.Errorf("%d cases, and %d lines used", len(file.cases), used)
		}
	})
}

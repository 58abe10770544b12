//go:build integration && linux && amd64

package cli_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// debianPython is the one that has Debian's NumPy and PyTorch.
const debianPython = "/usr/bin/python3"

// A runtimeFolder holds a copy of testdata/runtimes, under a name that would break a command that was pasted together.
type runtimeFolder struct{ path, cache string }

func newRuntimeFolder(t *testing.T, programs ...string) runtimeFolder {
	t.Helper()
	for _, program := range programs {
		if module, ok := strings.CutPrefix(program, "import "); !ok {
			testkit.Need(t, program)
		} else if exec.Command(debianPython, "-c", program).Run() != nil {
			t.Skipf("%s has no %s", debianPython, module)
		}
	}
	f := runtimeFolder{filepath.Join(t.TempDir(), `it's "a" $folder`), t.TempDir()}
	if err := os.CopyFS(f.path, os.DirFS("testdata/runtimes")); err != nil {
		t.Fatal(err)
	}
	if slices.Contains(programs, "javac") {
		f.want(t, 0, "", "javac", "Mine.java", "Helper.java")
	}
	return f
}

// want runs a command, which must end with a status and print a pattern, and returns its standard output.
func (f runtimeFolder) want(t *testing.T, status int, pattern string, argv ...string) []byte {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = f.path, &stdout, &stderr
	cmd.Env = append(os.Environ(), "PYTHON="+debianPython, "EVERYFLOAT_CACHE="+f.cache)
	err := cmd.Run()
	if said := stdout.String() + stderr.String(); cmd.ProcessState.ExitCode() != status || !regexp.MustCompile(pattern).MatchString(said) {
		t.Errorf("%.300q: %v, want status %d and %q in:\n%.3000s", argv, err, status, pattern, said)
	}
	return stdout.Bytes()
}

// A runtimeCase is a command line in which SRC stands for a source.
type runtimeCase struct {
	line    string
	status  int
	pattern string
}

func (f runtimeFolder) run(t *testing.T, source string, cases ...runtimeCase) {
	t.Helper()
	for _, c := range cases {
		argv := strings.Fields("everyfloat " + c.line + " --jobs 1")
		for i := range argv {
			argv[i] = strings.Replace(argv[i], "SRC", source, 1)
		}
		if argv[1] == "eval" {
			argv = argv[:len(argv)-2]
		}
		f.want(t, c.status, c.pattern, argv...)
	}
}

const nearThreeQuarters = "sweep sqrtf --range 3f3ff000:3f401000 --mode nearest --impl SRC"

// conformance is what every shipped worker must do, given a module with these functions.
var conformance = []runtimeCase{
	{"sweep sqrtf --range 0.5..1.1 --mode nearest --impl SRC", 0, `PASS: 0 mismatches in 9,227,470 inputs`},
	{nearThreeQuarters + "#planted", 1, `(?s)3f400000 \(0.75\) gave 3f800000.*FAIL: 1 mismatch in 8,192 inputs`},
	{nearThreeQuarters + "#raises", 2, `on input 3f400000 .*not three quarters`},
	{nearThreeQuarters + "#text", 2, `type str|String Mine.text`},
	{nearThreeQuarters + "#absent", 2, `no such function: .* absent`},
	{"sweep sqrtf --range 3f400000:3f400010 --mode nearest --impl SRC#prints", 0, `PASS`},
	{"sweep sinf --quick --impl SRC", 2, `no such function: .* sinf or sin\b`},
	{"sweep subf --quick --mode nearest --impl SRC#{function}", 0, `PASS`},
	{"eval fmaf 1,2,3 --mode nearest --impl SRC#digits", 0, `42f60000`},
	{"sweep f32_to_i32_arm --range core --quick --mode nearest --impl SRC#toInt", 0, `PASS`},
	{"sweep i32_to_f32 --quick --mode nearest --impl SRC#fromInt", 0, `PASS`},
	{"sweep f64_to_f32 --quick --mode nearest --impl SRC#narrow", 0, `PASS`},
	{nearThreeQuarters + " --ftz", 2, `asked for ftz=1, and did not confirm it`},
	{nearThreeQuarters + " --flags", 2, `flags`},
}

func TestIntegrationRuntimesConform(t *testing.T) {
	t.Parallel()
	for _, r := range []struct {
		prefix, module, broken, helper string
		variable, interpreter, needs   string
	}{
		{"python:", "scalars.py", "broken.py", "helper.py", "PYTHON", debianPython, debianPython},
		{"python:", "arrays", "broken", "helper.py", "PYTHON", debianPython, "import numpy"},
		{"python:", "./tensors.py", "broken.py", "helper.py", "PYTHON", debianPython, "import torch"},
		{"js:", "mine.mjs", "./broken.mjs", "helper.cjs", "NODE", "node", "node"},
		{"java:", "Mine", "Broken", "Helper.java", "JAVA", "java", "javac"},
	} {
		source := r.prefix + r.module
		t.Run(source, func(t *testing.T) {
			t.Parallel()
			f := newRuntimeFolder(t, r.needs)
			f.run(t, source, conformance...)
			f.run(t, r.prefix+r.broken, runtimeCase{nearThreeQuarters, 2, `it cannot be loaded`})
			f.run(t, r.prefix+"absent", runtimeCase{"sweep all --quick --impl SRC", 2, `No module named|Cannot find module|ClassNotFoundException`})
			f.run(t, r.variable+"=./absent "+source, runtimeCase{nearThreeQuarters, 2, `\./absent.*name the interpreter`})

			modes := runtimeCase{"sweep sqrtf --range 3f3c0000:3f410000 --mode all --impl SRC", 2, `lacks the mode zero, up and down`}
			if r.prefix == "python:" {
				modes.status, modes.pattern = 0, `PASS: 0 mismatches in 1,310,720 inputs`
			}
			f.run(t, source, modes)
			// Without descriptor 3 the answers come through the pipe, as they do on other systems.
			f.run(t, fmt.Sprintf(`%s='sh -c "exec \"\$0\" \"\$@\" 3>&-" %s' %s`, r.variable, r.interpreter, source), modes, conformance[1])

			origin := func(status int) results.Origin {
				var result results.Result
				text := f.want(t, status, "", "everyfloat", "sweep", "sqrtf", "--range", "0.75..0.75", "--mode", "nearest", "--format", "json", "--impl", source+"#planted")
				if err := json.Unmarshal(text, &result); err != nil {
					t.Fatal(err)
				}
				return result.Candidate.Origin
			}
			before := origin(1)
			if changes := before.Changes(origin(1)); len(changes) > 0 || before.SHA256 == "" || before.Version == "" {
				t.Errorf("the origin is %s, and a second run has the changes %q", before, changes)
			}
			if f.want(t, 0, "", "sed", "-i", "s/0.75/0.25/", r.helper); r.prefix == "java:" {
				f.want(t, 0, "", "javac", r.helper)
			}
			if len(before.CodeChanges(origin(0))) == 0 {
				t.Errorf("an edit of %s does not show in the origin", r.helper)
			}
		})
	}
}

func TestIntegrationPythonArrays(t *testing.T) {
	t.Parallel()
	const inEveryMode = "sweep sqrtf --range 3f3ff000:3f401000 --impl SRC"
	f := newRuntimeFolder(t, "import numpy", "import torch")
	f.run(t, "python:arrays.py",
		runtimeCase{nearThreeQuarters + "#wide", 2, `gave float64 of shape \(1,\), not float32`},
		runtimeCase{nearThreeQuarters + "#short", 2, `gave float32 of shape \(0,\), not float32 of shape \(1,\)`},
		runtimeCase{nearThreeQuarters + "#besideHuge", 1, `position`},
		runtimeCase{nearThreeQuarters + "#branches", 0, `one Python number at a time.* arrays it raised ValueError`},
		runtimeCase{nearThreeQuarters + "#roundsUp", 2, `3f400000.*from nearest to up`},
		runtimeCase{inEveryMode + "#threaded", 0, `zero, up and down not run`},
		runtimeCase{inEveryMode + "#threadedLater", 2, `started a thread`},
	)
	f.run(t, "python:arrays.py",
		runtimeCase{"sweep modff --range 2..2.1 --mode nearest --impl SRC#loseInteger", 1, `modff.fraction .* PASS\nmodff.integer .* FAIL`},
		runtimeCase{"sweep modff --range 2..2.1 --mode nearest --impl SRC#sqrtf", 2, `not a tuple of two`},
		runtimeCase{"sweep f32_to_i64_arm --range large --quick --mode nearest --impl SRC#toLong", 0, `PASS`},
		runtimeCase{"sweep i64_to_f32 --range bits --impl SRC#fromInt", 0, `PASS`},
	)
	f.run(t, "ARRAYS=numpy python:arrays.py", runtimeCase{nearThreeQuarters + "#branches", 2, `truth value of an array`})
	f.run(t, "python:late.py", runtimeCase{nearThreeQuarters, 0, `called with NumPy arrays`})
	f.run(t, "python:./folder", runtimeCase{nearThreeQuarters, 2, `name a package as it is imported`})
	f.run(t, "ARRAYS=jax python:arrays.py", runtimeCase{nearThreeQuarters, 2, `ARRAYS is numpy, torch`})
	f.run(t, "ARRAYS=torch:cuda:99 python:torch", runtimeCase{nearThreeQuarters, 2, `CUDA`})
	f.run(t, "python:torch", runtimeCase{"sweep asinf --quick --mode nearest --max-ulp 1 --impl SRC", 0, `PyTorch tensors on cpu`})
	f.run(t, "python:math",
		runtimeCase{"sweep remainderf --fix y=3 --range 2..2.1 --impl SRC", 0, `PASS`},
		runtimeCase{"eval ldexpf b9b51270,-131 --mode nearest --impl SRC", 0, `nearest +8000005b`},
		runtimeCase{"sweep frexpf --range 2..2.001 --impl SRC", 0, `PASS`},
		runtimeCase{"sweep floorf --range 2..2.1 --impl SRC", 2, `type int, not float`},
		runtimeCase{"sweep asinf --range 1..1.1 --impl SRC", 2, `3f800001.*ValueError: math domain error`},
	)
}

func TestIntegrationPythonRunsAnEditThatItsBytecodeHides(t *testing.T) {
	t.Parallel()
	f := newRuntimeFolder(t, debianPython)
	f.want(t, 0, "", "touch", "-d", "@1700000000.1", "helper.py")
	f.want(t, 0, "", "sh", "-c", debianPython+" -m py_compile helper.py && touch -d @1700000000.2 __pycache__/*")
	f.want(t, 0, "", "sh", "-c", "sed -i s/0.75/0.25/ helper.py && touch -d @1700000000.3 helper.py")
	f.want(t, 0, `0\.75`, debianPython, "-c", "import helper; print(helper.PLANTED)")
	f.run(t, "python:scalars#planted", runtimeCase{nearThreeQuarters, 0, `PASS`})
}

func TestIntegrationJavaTakesNoOtherMethod(t *testing.T) {
	t.Parallel()
	f := newRuntimeFolder(t, "javac")
	f.run(t, "java:Derived",
		runtimeCase{nearThreeQuarters, 1, `gave 42280000`},
		runtimeCase{nearThreeQuarters + "#sqrt", 0, `PASS`},
		runtimeCase{nearThreeQuarters + "#instance", 2, `instance\(float\), which is not a static method`},
		runtimeCase{nearThreeQuarters + "#boxed", 2, `boxed\(java.lang.Float\), which takes a boxed Float`},
		runtimeCase{"sweep fmaximumf --quick --impl SRC", 2, `no such function`},
	)
	f.run(t, "JAVA='java -Xint' java:Mine", runtimeCase{nearThreeQuarters, 0, `JAVA options -Xint`})
}

func TestIntegrationRuntimesEqualTheirOwnLoops(t *testing.T) {
	t.Parallel()
	const count = 256
	starts := []uint64{0x3f400000 - count/2, 0x40200000 - count/2, 0xbf000000 - count/2}
	var inputs, spans []string
	for _, first := range starts {
		spans = append(spans, "--range", fmt.Sprintf("%08x:%08x", first, first+count))
		for i := range uint64(count) {
			inputs = append(inputs, fmt.Sprintf("%08x", first+i))
		}
	}
	for source, direct := range map[string][]string{
		"python:numpy":              {"import numpy", debianPython, "direct.py"},
		"js:Math":                   {"node", "node", "direct.mjs"},
		"java:java.lang.StrictMath": {"java", "java", "Direct.java"},
	} {
		t.Run(source, func(t *testing.T) {
			t.Parallel()
			f := newRuntimeFolder(t, direct[0])
			// A runtime's own faults make this fail. A name that stood for another function would be wrong far more often.
			var all struct {
				Complete bool
				Results  []results.Result
			}
			if err := json.Unmarshal(f.want(t, 1, "", "everyfloat", "sweep", "all", "--impl", source, "--quick", "--format", "json"), &all); err != nil || !all.Complete {
				t.Fatalf("the sweep is not complete: %v", err)
			}
			own := map[string][]string{}
			for line := range strings.Lines(string(f.want(t, 0, "", slices.Concat(direct[1:], inputs)...))) {
				own[strings.Fields(line)[0]] = strings.Fields(line)[1:]
			}
			for _, r := range all.Results {
				if r.Modes[0].MaxError > 8 && r.Function != "copysignf" { // StrictMath takes every NaN to be positive
					t.Errorf("%s is off by %g ULP in nearest", r.Function, r.Modes[0].MaxError)
				}
				if r.Function != "f64_to_f32" && session.IsPlain(r.Plan.Suite) { // the others are exact
					f.compareWithOwnLoop(t, source, r.Plan.Suite, spans, own[r.Function])
				} else if r.Mismatches > 0 {
					t.Errorf("%s has %d mismatches", r.Function, r.Mismatches)
				}
				delete(own, r.Function)
			}
			if len(own) > 0 {
				t.Errorf("%d functions were not run", len(own))
			}
		})
	}
}

func (f runtimeFolder) compareWithOwnLoop(t *testing.T, source string, spec suites.Spec, spans, own []string) {
	argv := slices.Concat([]string{"everyfloat", "dump", spec.Function, "--impl", source, "--jobs", "1", "-o", "-"}, spans)
	for _, name := range []string{"y", "z"}[:len(spec.Args)-1] {
		argv = append(argv, "--fix", strings.Replace(name, "y", map[bool]string{true: "x", false: "y"}[spec.Function == "atan2f"], 1)+"=0.625")
	}
	got := f.want(t, 0, "", argv...)
	if len(got) != 4*len(own) {
		t.Errorf("%s has %d bytes, and the runtime's own loop %d outputs", spec.Function, len(got), len(own))
		return
	}
	for i, word := range own {
		want, _ := strconv.ParseUint(word, 16, 32)
		bits := binary.LittleEndian.Uint32(got[4*i:])
		if x, y := math.Float32frombits(bits), math.Float32frombits(uint32(want)); bits != uint32(want) && (x == x || y == y) {
			t.Errorf("output %d of %s is %08x, and the runtime's own loop gives %s", i, spec.Function, bits, word)
			return
		}
	}
}

package cli_test

import (
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/cpuid/v2"
	"github.com/rogpeppe/go-internal/testscript"

	"everyfloat.example/everyfloat/internal/cli"
	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/source/library"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"everyfloat": func() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) },
	})
}

// scriptCommands are what scripts can use besides testscript's own. A test file may add to them in init.
var scriptCommands = map[string]func(ts *testscript.TestScript, neg bool, args []string){
	"bytes":              writeBytes,
	"status":             status,
	"setenv-from-stdout": func(ts *testscript.TestScript, _ bool, args []string) { ts.Setenv(args[0], ts.ReadFile("stdout")) },
}

// bytes FILE HEX writes a binary file.
func writeBytes(ts *testscript.TestScript, _ bool, args []string) {
	data, err := hex.DecodeString(args[1])
	ts.Check(errors.Join(err, os.WriteFile(ts.MkAbs(args[0]), data, 0o666)))
}

// status N COMMAND... runs a command, and fails unless it exits with N.
func status(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit status %d, want %s", code, args[0])
	}
}

func TestScripts(t *testing.T) { testscript.Run(t, scriptsIn("testdata/script")) }

func scriptsIn(folder string) testscript.Params {
	return testscript.Params{
		Dir: folder, Cmds: scriptCommands, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			testdata, err := filepath.Abs("testdata")
			env.Setenv("TESTDATA", testdata)
			env.Setenv("MUSL", testkit.Musl)
			env.Setenv("OTHER_GLIBC", os.Getenv("OTHER_GLIBC"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return err
		},
		Condition: func(name string) (bool, error) {
			if path, ok := strings.CutPrefix(name, "exists:"); ok {
				_, err := os.Stat(path)
				return err == nil, nil
			}
			switch name {
			case "env:OTHER_GLIBC":
				return os.Getenv("OTHER_GLIBC") != "", nil
			case "avx2":
				return cpuid.CPU.Supports(cpuid.AVX2, cpuid.FMA3), nil
			case "glibc2.36":
				return testkit.Version(library.Host()) == "glibc 2.36 amd64", nil
			case "musl1.2.3":
				return testkit.Version(library.Open(testkit.Musl, "")) == "musl 1.2.3 amd64", nil
			}
			return false, fmt.Errorf("unknown condition %q", name)
		},
	}
}

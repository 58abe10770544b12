//go:build integration && linux && amd64

package cli_test

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/klauspost/cpuid/v2"
	"github.com/rogpeppe/go-internal/testscript"

	"everyfloat.example/everyfloat/internal/files/cache"
)

// TestIntegrationCompile runs the scripts for compile:, and for vectors in the C worker.
func TestIntegrationCompile(t *testing.T) {
	t.Parallel()
	params, shared := scriptsIn("testdata/compile"), t.TempDir()
	params.Cmds = maps.Clone(params.Cmds)
	params.Cmds["usewine"], params.Cmds["fromdocs"] = wineFor(t), fromDocs
	setUp := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv(cache.Variable, shared)
		// A script has no home, and that is where rustup keeps its compilers.
		env.Setenv("RUSTUP_HOME", cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(os.Getenv("HOME"), ".rustup")))
		return setUp(env)
	}
	condition := params.Condition
	params.Condition = func(name string) (bool, error) {
		switch name {
		case "rust1.95":
			version, err := exec.Command("rustc", "--version").Output()
			return bytes.HasPrefix(version, []byte("rustc 1.95.")), err
		case "f16c":
			return cpuid.CPU.Supports(cpuid.F16C), nil
		case "avx512":
			return cpuid.CPU.Supports(cpuid.AVX512F), nil
		}
		return condition(name)
	}
	testscript.Run(t, params)
}

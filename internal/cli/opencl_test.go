//go:build integration && linux && amd64

package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"everyfloat.example/everyfloat/internal/tools/testkit"
)

// TestIntegrationOpenCL runs scripts on PoCL. $DIRECT is the benchmark's bare loop in C.
func TestIntegrationOpenCL(t *testing.T) {
	t.Parallel()
	const pocl = "/etc/OpenCL/vendors/pocl.icd"
	if _, err := os.Stat(pocl); err != nil {
		t.Skip("PoCL is not installed")
	}
	folder := t.TempDir()
	direct := filepath.Join(folder, "direct")
	if said, err := exec.Command(testkit.Need(t, "gcc"), "-o", direct, "../tools/bench/opencl.c", "-l:libOpenCL.so.1").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	params := scriptsIn("testdata/opencl")
	usual := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("DIRECT", direct)
		env.Setenv("OCL_ICD_VENDORS", pocl)
		env.Setenv("POCL_CACHE_DIR", filepath.Join(folder, "cache"))
		return usual(env)
	}
	testscript.Run(t, params)
}

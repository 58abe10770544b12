//go:build integration && linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const mainJob = "everyfloat sweep asinf --impl libm --range 0.5..0.51 --mode nearest --max-ulp 1"

// shell runs commands in an empty folder, with $ROOT naming the checkout, and wants them to print want.
func shell(t *testing.T, want, script string) {
	t.Helper()
	root, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "ROOT="+root, "TARGET=linux/"+runtime.GOARCH)
	if said, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(said), want) {
		t.Errorf("%v, and want %q:\n%s", err, want, said)
	}
}

func TestIntegrationInstallFromAClone(t *testing.T) {
	shell(t, "PASS: 0 mismatches in 167,773 inputs", `
		git clone -q "file://$ROOT" clone
		export GOBIN="$PWD/bin"
		(cd clone && go install ./cmd/everyfloat)
		rm -rf clone
		bin/`+mainJob)
}

func TestIntegrationInstallFromAnArchive(t *testing.T) {
	shell(t, "PASS: 0 mismatches in 167,773 inputs", `
		go -C "$ROOT" run ./internal/tools/release -version v9.9.9 -o "$PWD" "$TARGET"
		sha256sum -c SHA256SUMS
		tar -xzf everyfloat*.tar.gz --strip-components=1
		test -s docs/images/asinf.png
		test -s docs/guides/nightly.md
		test -s examples/pod-clock/c/pod.c
		./everyfloat --version | grep v9.9.9
		./`+mainJob)
}

func TestIntegrationInstallAsADependency(t *testing.T) {
	shell(t, "--- PASS: TestSqrt/nearest/core", `
		go mod init mymath
		cat >sqrt_test.go <<-END
			package mymath

			import (
				"math"
				"testing"

				"everyfloat.example/everyfloat"
				"everyfloat.example/everyfloat/suites"
			)

			func TestSqrt(t *testing.T) {
				everyfloat.Test(t, suites.Sqrt, func(x float32) float32 { return float32(math.Sqrt(float64(x))) })
			}
		END
		go mod edit -replace "everyfloat.example/everyfloat=$ROOT"
		go mod tidy
		go test -v`)
}

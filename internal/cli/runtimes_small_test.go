//go:build integration && linux && amd64

package cli_test

import (
	"encoding/json"
	"os"
	"testing"

	"everyfloat.example/everyfloat/results"
)

const nearestOf = " --mode nearest --impl SRC"

func TestIntegrationNumPyFloat16(t *testing.T) {
	t.Parallel()
	f := newRuntimeFolder(t, "import numpy")
	var all struct {
		Complete bool
		Results  []results.Result
	}
	// Its nextafter of two zeros is the first, where C's is the second.
	text := f.want(t, 1, "", "everyfloat", "sweep", "all", "--type", "float16", "--impl", "python:numpy", "--mode", "nearest", "--quick",
		"--max-ulp", "0.501", "--format", "json")
	if err := json.Unmarshal(text, &all); err != nil || !all.Complete || len(all.Results) < 45 {
		t.Fatalf("the sweep has %d results, and complete is %v: %v", len(all.Results), all.Complete, err)
	}
	for _, r := range all.Results {
		if r.Mismatches > 0 && r.Function != "nextafterf16" || len(r.Plan.Suite.Args) == 1 && r.Inputs < 1<<16 {
			t.Errorf("%s has %d mismatches in %d inputs", r.Function, r.Mismatches, r.Inputs)
		}
	}
}

func TestIntegrationPythonFunctionsOfSmallFormats(t *testing.T) {
	t.Parallel()
	f := newRuntimeFolder(t, "import numpy", "import torch")
	f.run(t, "python:halves.py",
		runtimeCase{"sweep sqrtf16" + nearestOf, 0, `PASS: 0 mismatches in 65,536 inputs`},
		runtimeCase{"sweep sqrtf16" + nearestOf + "#planted", 1, `(?s)3a00 \(0.75\) gave 3c00.*FAIL: 1 mismatch`},
		runtimeCase{"sweep sqrtf16" + nearestOf + "#wide", 2, `gave float32 of shape \(1,\), not float16`},
		runtimeCase{"sweep sqrtf16 --range 1..2" + nearestOf + "#besideNaN", 1, `position`},
		runtimeCase{"sweep subf16 --range 1..1.01" + nearestOf, 0, `PASS: 0 mismatches in 720,896 inputs`},
		runtimeCase{"sweep f32_to_f16 --quick" + nearestOf, 2, `no function f32_to_f16 or float16 of its own`},
		runtimeCase{"sweep f32_to_f16 --quick" + nearestOf + "#truncate", 2, `gave uint16 .* set ARRAYS=bits`},
		runtimeCase{"sweep f32_to_bf16 --quick" + nearestOf + "#truncate", 2, `needs ml_dtypes`},
	)
	f.run(t, "ARRAYS=bits python:halves.py",
		runtimeCase{"sweep f32_to_bf16 --range 1..1.01 --mode zero --impl SRC#truncate", 0, `PASS`},
		runtimeCase{"sweep f32_to_bf16 --range 1..1.01" + nearestOf + "#truncate", 1, `1-ulp-low`},
		runtimeCase{"sweep f32_to_bf16 --range 1..1.01" + nearestOf + "#otherFormat", 2, `gave float16 .*, not uint16`},
		runtimeCase{"sweep bf16_to_f32" + nearestOf + "#widen", 0, `PASS: 0 mismatches in 65,536 inputs`},
	)
	f.run(t, "python:torch",
		runtimeCase{"sweep f32_to_bf16 f16_to_f32 sqrtbf16 --range 1..1.01" + nearestOf, 0, `PASS: 3 of 3`},
		runtimeCase{"sweep asinf16" + nearestOf, 2, `no such function: .*not implemented for 'Half'`},
	)
	f.run(t, "python:tensors.py", runtimeCase{"eval f32_to_bf16 1.0" + nearestOf + "#otherFormat", 2, `gave torch.float16, not torch.bfloat16`})
	f.run(t, "python:math", runtimeCase{"sweep asinf16 --impl SRC", 2, `cannot be float16`})
	f.run(t, "float32:python:math", runtimeCase{"sweep sqrtf16 --range 0..inf --impl SRC", 0, `PASS`})
	f.run(t, "js:Math", runtimeCase{"sweep sqrtf16 --impl SRC", 2, `name float32:js:Math`})
	f.run(t, "java:java.lang.Math", runtimeCase{"sweep f32_to_f16 --impl SRC", 2, `java: cannot call a function of float16`})
}

func TestIntegrationMLDtypesAgrees(t *testing.T) {
	t.Parallel()
	python := os.Getenv("ML_PYTHON")
	if python == "" {
		t.Skip("ML_PYTHON does not name a Python that has ml_dtypes")
	}
	f := newRuntimeFolder(t)
	f.run(t, "PYTHON='"+python+"' python:ml_dtypes",
		runtimeCase{"sweep f32_to_bf16 f32_to_e4m3 f32_to_e5m2 bf16_to_f32 e4m3_to_f32 e5m2_to_f32 sqrtbf16 divbf16 --quick" + nearestOf, 0, `ml_dtypes 0\.(?s).*PASS: 8 of 8`},
		runtimeCase{"sweep f32_to_e4m3_sat --range 400..1e3" + nearestOf + "#float8_e4m3fn", 1, `nan-for-number`},
		runtimeCase{"sweep f32_to_e4m3 --range 1..1.01" + nearestOf + "#float8_e5m2", 2, `gave float8_e5m2 .*, not float8_e4m3fn`},
		runtimeCase{"sweep sqrtbf16" + nearestOf + "#degrees", 2, `no such function: degrees gives float32`},
		runtimeCase{"sweep sqrtf16" + nearestOf, 2, `no such function: ml_dtypes has no`},
	)
}

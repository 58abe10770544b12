//go:build integration && linux && amd64

package cli_test

import (
	"os"
	"testing"
)

const nearestOf = " --mode nearest --impl SRC"

func TestIntegrationNumPyFloat16(t *testing.T) {
	t.Parallel()
	const (
		exact   = "sqrt recip rint frexp add div f16_to_f32"
		rounded = "asin acos atan sin cos tan sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2 log10 log1p cbrt pow"
	)
	newRuntimeFolder(t, "import numpy").run(t, "python:numpy",
		runtimeCase{"sweep " + exact + " --type float16 --quick" + nearestOf, 0, `PASS: 7 of 7`},
		runtimeCase{"sweep " + rounded + " --type float16 --quick --max-ulp 0.501" + nearestOf, 0, `PASS: 21 of 21`},
		runtimeCase{"sweep logf16" + nearestOf, 1, `1d78 .* want c53b`},
		runtimeCase{"sweep f32_to_f16 --quick --range 0..1e-4 --range -2..-1 --range 6e4..7e4 --range nan" + nearestOf, 0, `PASS`},
	)
}

func TestIntegrationPythonFunctionsOfSmallFormats(t *testing.T) {
	t.Parallel()
	f := newRuntimeFolder(t, "import numpy", "import torch")
	f.run(t, "python:halves.py",
		runtimeCase{"sweep sqrtf16" + nearestOf, 0, `PASS: 0 mismatches in 65,536 inputs`},
		runtimeCase{"sweep sqrtf16" + nearestOf + "#planted", 1, `(?s)3a00 \(0.75\) gave 3c00.*FAIL: 1 mismatch`},
		runtimeCase{"sweep sqrtf16" + nearestOf + "#wide", 2, `gave float32 of shape \(\d+,\), not float16`},
		runtimeCase{"sweep sqrtf16 --range 1..2" + nearestOf + "#besideNaN", 1, `position`},
		runtimeCase{"sweep subf16 --range 1..1.01" + nearestOf, 0, `PASS: 0 mismatches in 720,896 inputs`},
		runtimeCase{"sweep f32_to_f16 --range 500..530" + nearestOf + "#oneTie", 1, `position: 1 in 44021000`},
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
		runtimeCase{"sweep f32_to_bf16 sqrtbf16 --range 1..1.01" + nearestOf, 0, `PASS: 2 of 2`},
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
		runtimeCase{"sweep f32_to_e4m3 f32_to_e5m2 bf16_to_f32 e4m3_to_f32 e5m2_to_f32 sqrtbf16 --quick" + nearestOf, 0, `ml_dtypes 0\.(?s).*PASS: 6 of 6`},
		runtimeCase{"sweep f32_to_bf16 --quick --range 0..1e-37 --range -4..-1 --range 1e38..inf --range nan" + nearestOf, 0, `PASS`},
		runtimeCase{"sweep f32_to_e4m3_sat --range 400..1e3" + nearestOf + "#float8_e4m3fn", 1, `nan-for-number`},
		runtimeCase{"sweep f32_to_e4m3 --range 1..1.01" + nearestOf + "#float8_e5m2", 2, `gave float8_e5m2 .*, not float8_e4m3fn`},
		runtimeCase{"sweep sqrtbf16" + nearestOf + "#degrees", 2, `no such function: degrees gives float32`},
		runtimeCase{"sweep sqrtf16" + nearestOf, 2, `no such function: ml_dtypes has no`},
	)
}

package everyfloat_test

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"everyfloat.example/everyfloat"
	"everyfloat.example/everyfloat/suites"
)

// frexp has the wrong exponent for 4 if $CHANGED is set.
func frexp(x float32) (float32, int) {
	fraction, exponent := math.Frexp(float64(x))
	if x == 4 && os.Getenv("CHANGED") != "" {
		exponent++
	}
	return float32(fraction), exponent
}

func init() {
	scenarios["signatures"] = func(t *testing.T) {
		everyfloat.TestAll(t, everyfloat.Table{
			"Frexp": frexp, "Sincos": suites.Sincos.GoFunc(), "Lgamma": suites.LgammaR.GoFunc(),
			"Modf":  everyfloat.Row(suites.Modf, suites.Modf.GoFunc(), everyfloat.Against(math.Modf)),
			"Ldexp": everyfloat.Row(suites.Ldexp, suites.Ldexp.GoFunc(), everyfloat.Against(math.Ldexp), everyfloat.Ranges("grid")),
		}, everyfloat.MaxULP(1), everyfloat.Ranges("core"))
	}
	scenarios["goldenparts"] = func(t *testing.T) {
		everyfloat.Test(t, suites.Frexp, frexp, everyfloat.Golden(os.Getenv("GOLDEN"), os.Getenv("UPDATE") != ""))
	}
	scenarios["oneresult"] = func(t *testing.T) { everyfloat.Test(t, suites.Sincos, goAsin) }
}

func TestGoSignaturesNeedNoWrapper(t *testing.T) {
	t.Parallel()
	play(t, "signatures -test.short", true, `Lgamma.sign `, `PASS: 5 functions passed`)
	play(t, "signatures -test.short CHANGED=1", false, `Frexp.fraction .* PASS`, `Frexp.exponent .* FAIL`, `FAIL: 1 of 5 functions failed`)
	play(t, "oneresult", false, `sincosf needs a func\(float32\) \(float32, float32\)`)
}

func TestEachPartHasItsOwnGoldenRecording(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	scenario := "goldenparts -test.short GOLDEN=" + filepath.Join(folder, "frexp.efr")
	play(t, scenario+" UPDATE=1", true)
	play(t, scenario+" CHANGED=1", false, `PASS: TestScenario/fraction`, `FAIL: TestScenario/exponent`)
	if err := os.Remove(filepath.Join(folder, "frexp.exponent.efr")); err != nil {
		t.Fatal(err)
	}
	play(t, scenario, false, `frexp.exponent.efr`)
}

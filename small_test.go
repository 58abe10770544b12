package everyfloat_test

import (
	"math"
	"os"
	"testing"

	"everyfloat.example/everyfloat"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

type half uint16

// inHalf rounds a float64 function. If $CHANGED is set it is wrong at one input, which no sample would have a reason to hold.
func inHalf(f func(float64) float64) func(half) half {
	changed := os.Getenv("CHANGED") != ""
	return func(x half) half {
		if x == 0x3653 && changed {
			return 0
		}
		return half(number.Float16.Round(f(number.Float16.Value(uint64(x)))))
	}
}

func init() {
	scenarios["halves"] = func(t *testing.T) {
		square := func(x float64) float64 { return x * x }
		formula, err := suites.FormulaIn(suites.Float16, "square", "x*x")
		if err != nil {
			t.Fatal(err)
		}
		own, err := suites.Own("mine", suites.Float16, suites.Float16)
		if err != nil {
			t.Fatal(err)
		}
		inFloat32 := source.InFloat32(source.Func(func(x float32) float32 { return x * x }))
		everyfloat.TestAll(t, everyfloat.Table{
			"sqrtf16": inHalf(math.Sqrt),
			"lgammaf16": func(x half) (half, int) {
				y, sign := math.Lgamma(number.Float16.Value(uint64(x)))
				return half(number.Float16.Round(y)), sign
			},
			"Formula": everyfloat.Row(formula, inHalf(square)),
			"Own":     everyfloat.Row(own, inHalf(square), everyfloat.Against(square)),
			"Rounded": everyfloat.Row(formula, inFloat32),
			"Both":    everyfloat.Row(own, inFloat32, everyfloat.Against(square)),
		}, everyfloat.Exclude("ff800000:ff800001")) // Go's Lgamma of -Inf is not C's
	}
	scenarios["onehalf"] = func(t *testing.T) {
		sqrt, err := suites.Sqrt.In(suites.Float16)
		if err != nil {
			t.Fatal(err)
		}
		everyfloat.Test(t, sqrt, inHalf(math.Sqrt), everyfloat.Golden(os.Getenv("GOLDEN"), os.Getenv("UPDATE") != ""))
	}
	scenarios["toowide"] = func(t *testing.T) { everyfloat.TestAll(t, everyfloat.Table{"asinf16": goAsin}) }
}

func TestOneSmallArgumentIsRunWhole(t *testing.T) {
	t.Parallel()
	play(t, "halves -test.short", true, `lgammaf16.sign `, `PASS: 6 functions passed`)
	play(t, "halves -test.short CHANGED=1", false, `3653 \(`, `FAIL: 3 of 6 functions failed`)
	golden := "onehalf GOLDEN=" + t.TempDir() + "/sqrt.efr"
	play(t, golden+" -test.short UPDATE=1", true, `ran 65,536 of 65,536 inputs \(100%\) in nearest\n`)
	play(t, golden+" EVERYFLOAT=full CHANGED=1", false, `FAIL: TestScenario/nearest/core`, `3653 \(`)
	play(t, "toowide", false, `give source.InFloat32\(source.Func\(f\)\)`)
}

package everyfloat_test

import (
	"math"
	"os"
	"testing"

	"everyfloat.example/everyfloat"
	"everyfloat.example/everyfloat/suites"
)

// rangeOption is the option that $KNOWN, $EXCLUDE or $RANGES asks for.
func rangeOption() everyfloat.Option {
	if text := os.Getenv("KNOWN"); text != "" {
		return everyfloat.Known("old", "", text)
	}
	if text := os.Getenv("EXCLUDE"); text != "" {
		return everyfloat.Exclude(text)
	}
	return everyfloat.Ranges(os.Getenv("RANGES"))
}

func init() {
	// The root in float16 is wrong at 2 alone, which is 40000000 as a float32.
	root := inHalf(func(x float64) float64 {
		if x == 2 {
			return 0
		}
		return math.Sqrt(x)
	})
	scenarios["twoformats"] = func(t *testing.T) {
		everyfloat.TestAll(t, everyfloat.Table{"sqrtf": goSqrt, "sqrtf16": root}, rangeOption())
	}
	scenarios["oneformat"] = func(t *testing.T) {
		suite, err := suites.Lookup("sqrtf16")
		if err != nil {
			t.Fatal(err)
		}
		everyfloat.Test(t, suite, root, rangeOption())
	}
	scenarios["notfloats"] = func(t *testing.T) {
		everyfloat.TestAll(t, everyfloat.Table{
			"sqrtf":       goSqrt,
			"copysignf16": func(x, y uint16) uint16 { return 0x1234 },
			"i32_to_f32":  func(int32) float32 { return 0.5 },
		}, rangeOption())
	}
}

func TestATablesBitsAreThoseOfFloat32s(t *testing.T) {
	t.Parallel()
	play(t, "twoformats -test.short KNOWN=00000000:00800000", false, `FAIL: TestScenario/sqrtf16`, `4000 \(2\)`)
	play(t, "twoformats -test.short EXCLUDE=00000000:00008000", false, `FAIL: TestScenario/sqrtf16`, `4000 \(2\)`)
	play(t, "twoformats -test.short KNOWN=40000000:40000001", true)
	play(t, "twoformats -test.short RANGES=40000000:40800000", false, `sqrtf16 +nearest +1,024 .* FAIL`)
	play(t, "twoformats -test.short RANGES=0000:4400", false, `looks like those of a float16`)
	play(t, "notfloats -test.short KNOWN=00000000:100000000", false, `FAIL: TestScenario/copysignf16`, `FAIL: TestScenario/i32_to_f32`)
	play(t, "notfloats -test.short RANGES=40000000:40000001", false, `inputs of copysignf16 are not indexed by a float`)
}

func TestARangePastTheLastInputIsRefused(t *testing.T) {
	t.Parallel()
	play(t, "oneformat KNOWN=0000:10000", true)
	play(t, "oneformat KNOWN=00000000:00800000", false, `runs past the last input of sqrtf16`)
	play(t, "oneformat EXCLUDE=4000:10001", false, `runs past the last input of sqrtf16`)
}

package everyfloat_test

import (
	"math"
	"testing"

	"everyfloat.example/everyfloat"
	"everyfloat.example/everyfloat/suites"
)

func ExampleTest() {
	var t *testing.T // the argument of your test
	asin := func(x float32) float32 { return float32(math.Asin(float64(x))) }
	everyfloat.Test(t, suites.Asin, asin, everyfloat.MaxULP(1))
}

//go:build faults

// These are the tests that a user of each library would write. They fail, so they are behind a tag.

package libraries

import (
	"testing"

	"github.com/chewxy/math32"
	"github.com/viterin/vek/vek32"

	"everyfloat.example/everyfloat"
	"everyfloat.example/everyfloat/suites"
)

func TestSin(t *testing.T) {
	everyfloat.Test(t, suites.Sin, math32.Sin, everyfloat.MaxULP(4))
}

func TestExp(t *testing.T) {
	everyfloat.Test(t, suites.Exp, math32.Exp, everyfloat.MaxULP(4))
}

func TestAcos(t *testing.T) {
	everyfloat.Test(t, suites.Acos, math32.Acos, everyfloat.MaxULP(4))
}

func TestAtan2(t *testing.T) {
	everyfloat.Test(t, suites.Atan2, math32.Atan2, everyfloat.MaxULP(4))
}

func TestInv(t *testing.T) {
	inv := func(dst, src []float32) { vek32.Inv_Into(dst, src) }
	everyfloat.Test(t, suites.Recip, inv, everyfloat.MaxULP(4))
}

// Sqrt has no fault, and passes bit for bit.
func TestSqrt(t *testing.T) {
	everyfloat.Test(t, suites.Sqrt, math32.Sqrt)
}

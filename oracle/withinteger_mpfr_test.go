//go:build mpfr

package oracle_test

import (
	"math"
	"math/big"
	"testing"

	"everyfloat.example/everyfloat/internal/tools/mpfr"
	"everyfloat.example/everyfloat/suites"
)

func TestProxiesWithAnIntegerKeepToTheirBoundsAgainstMPFR(t *testing.T) {
	bounds := map[string]float64{"pownf": 5, "rootnf": 7, "compoundnf": 5} // in float64 ULPs
	for _, s := range withInteger {
		precise, err := mpfr.FindSeveral(s.Name())
		if err != nil {
			t.Fatal(err)
		}
		var worst float64
		everyNth(s.Suite, suites.Quick, 3, func(args [3]uint64) {
			x, n := floatAndInteger(s.Suite, args)
			y := s.f.Proxy(math.Float32frombits(x), n)
			besideBoundary := (math.Float64bits(y)+1)%(1<<28) <= 2 // put there by a slower tier
			if size := math.Abs(y); size > 0x1p-170 && size < 0x1p128 && !besideBoundary {
				truth := precise.Value(args, 100)
				off, _ := new(big.Float).Sub(big.NewFloat(y), truth).Float64()
				worst = max(worst, math.Ldexp(math.Abs(off), 53-truth.MantExp(nil)))
			}
		})
		if t.Logf("%s errs by %.2f float64 ULPs", s.Name(), worst); worst > bounds[s.Name()] || worst == 0 && s.Suite != suites.Ldexp {
			t.Errorf("%s breaks its bound of %g", s.Name(), bounds[s.Name()])
		}
	}
}

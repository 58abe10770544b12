package suites_test

import (
	"math"
	"testing"

	"everyfloat.example/everyfloat/suites"
)

func TestBesselAllowsWhatPOSIXDoesAndNoMore(t *testing.T) {
	for _, c := range []struct {
		s       *suites.Suite
		x       uint64
		got     uint32
		allowed bool
	}{
		{suites.Y0, 0xbf800000, 0xff800000, true},
		{suites.Y1, 0xff800000, 0xff800000, true},
		{suites.Y0, 0xbf800000, 0x7f800000, false},
		{suites.Y0, 0xffc00000, 0xff800000, false},
		{suites.Y1, 0x00800000, 0xff800000, false},
		{suites.J1, 0xff800000, 0x00000000, true},
		{suites.J1, 0x80000000, 0x00000000, false},
		{suites.J0, 0xbf800000, 0xff800000, false},
	} {
		if c.s.Allows([3]uint64{c.x}, c.got) != c.allowed {
			t.Errorf("%s(%08x) giving %08x: allowed is not %t", c.s.Name(), c.x, c.got, c.allowed)
		}
	}
}

func TestShortDepthHoldsTheZerosOfBesselFunctions(t *testing.T) {
	for s, zeros := range map[*suites.Suite][]float32{
		suites.J0: {2.404825557695773, -30.634606468431976}, suites.J1: {3.8317059702075125},
		suites.Y0: {0.8935769662791675}, suites.Y1: {2.197141326031017},
	} {
		for _, x := range zeros {
			if !s.Inputs(suites.Short).Contains(uint64(math.Float32bits(x))) {
				t.Errorf("%s lacks %g", s.Name(), x)
			}
		}
	}
}

package suites_test

import (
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

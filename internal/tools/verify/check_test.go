//go:build mpfr

package verify

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func checker(t *testing.T, name string) *Checker {
	t.Helper()
	all := Functions()
	c, err := NewChecker(all[slices.IndexFunc(all, func(f Function) bool { return f.Name == name })])
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestEveryFunctionPassesOnSomeBlocks(t *testing.T) {
	for _, f := range Functions() {
		c := checker(t, f.Name)
		blocks := []uint32{0, 0x33ff0000, 0x3f7f0000, 0x41230000, 0x47000000, 0x7f800000}
		for _, first := range blocks {
			if err := c.Check(first); err != nil {
				t.Error(err)
			}
		}
		if got, want := c.Tally.Total(), uint64(2*BlockSize*len(blocks)); got != want {
			t.Errorf("%s: confirmed %d inputs of %d", f.Name, got, want)
		}
	}
}

func TestPlantedFaultsAreNamed(t *testing.T) {
	faults := map[string]func(nearest *uint32, residual *float32){
		"one bit":       func(nearest *uint32, _ *float32) { *nearest ^= 1 },
		"wrong sign":    func(nearest *uint32, _ *float32) { *nearest ^= signBit },
		"poor residual": func(_ *uint32, residual *float32) { *residual += 0x1p-20 },
		"wrong side": func(_ *uint32, residual *float32) {
			if *residual = -*residual; *residual == 0 {
				*residual = 0x1p-40
			}
		},
	}
	for _, place := range []struct {
		function string
		input    uint32
	}{
		{"asin", 0x3f000000}, {"asin", 0x3f000001}, {"asin", 0x3f00ffff}, // a block's edges
		{"asin", 0xbf001234},                      // by symmetry
		{"asin", 0x10001234}, {"exp", 0x10001234}, // by the ends: identity and constant
		{"j1", 0x10001234}, {"j1", 0x00801235}, // half of the input, and a midpoint
		{"j0", 0x4019e8a9}, {"y1", 0x60001234}, // beside a zero, and in a wave
		{"exp", 0x50001234}, {"exp", 0xd0001234}, {"log", 0xbf001234}, {"sin", 0xffffffff}, // overflow, underflow, NaN
		{"log", 0x3c413d3a},                           // too near a boundary for libm
		{"exp", 0xc2af6a0d},                           // a subnormal result
		{"sinpi", 0x4a001234}, {"lgamma", 0xca001234}, // a repeated result
		{"silu", 0x00001235}, {"gelu", 0x90001234}, {"softplus", 0x50001234}, {"mish", 0x10001234}, // beside a boundary
	} {
		for name, fault := range faults {
			c := checker(t, place.function)
			fill := c.Fill
			c.Fill = func(first uint32, nearest []uint32, residual []float32) {
				fill(first, nearest, residual)
				if i := place.input - first; i < BlockSize {
					fault(&nearest[i], &residual[i])
				}
			}
			err := c.Check(place.input &^ (signBit | (BlockSize - 1)))
			if want := fmt.Sprintf("%s(%08x)", place.function, place.input); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s at %s: got %v", name, want, err)
			}
		}
	}
}

func TestHardestFindsAKnownCase(t *testing.T) {
	c := checker(t, "log")
	if err := c.Check(0x3c410000); err != nil {
		t.Fatal(err)
	}
	if hard := c.Hardest(); len(hard) == 0 || hard[0].Input != 0x3c413d3a || !hard[0].Midpoint {
		t.Errorf("got %+v", hard)
	}
}

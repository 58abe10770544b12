package suites_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

func ownOf(t *testing.T, arg suites.Type) *suites.Suite {
	t.Helper()
	s, err := suites.Own("f", arg, suites.Uint32)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestRangesInOwnTerms(t *testing.T) {
	for _, c := range []struct {
		arg        suites.Type
		text, want string
	}{
		{suites.Fixed, "0..1.5", "00000000:00018001"},
		{suites.Fixed, "-1..0.5", "00000000:00008001, ffff0000:100000000"},
		{suites.Fixed, "-32768..-1", "80000000:ffff0001"},
		{suites.Fixed, "0..32768", "32768 is not a value of fixed16.16"},
		{suites.Fixed, "0...5", "three dots"},
		{suites.Int32, "10000000..10000001", "00989680:00989682"},
		{suites.Int32, "1..-1", "backward"},
		{suites.Uint32, "0..4294967295", "00000000:100000000"},
		{suites.Uint32, "-1..1", "-1 is not a value of uint32"},
		{suites.Uint32, "0.5..1", "0.5 is not a value of uint32"},
		{suites.Uint32, "nan..1", "nan is not a value of uint32"},
	} {
		set, err := ownOf(t, c.arg).ParseRange(c.text)
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && set.String() != c.want {
			t.Errorf("%s %s: got %s, %v; want %s", c.arg, c.text, set, err, c.want)
		}
	}
}

func TestFixedPointPrintsAndReadsBack(t *testing.T) {
	for bits, want := range map[uint64]string{1557463: "23.764999389648438", 0xffff8000: "-0.5", 0x80000000: "-32768", 0: "0"} {
		if got := suites.Fixed.Decimal(bits); got != want {
			t.Errorf("%08x prints as %s, want %s", bits, got, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		bits := uint64(rapid.Uint32().Draw(t, "bits"))
		if back, err := suites.Fixed.Parse(suites.Fixed.Decimal(bits)); back != bits || err != nil {
			t.Fatalf("%s reads back as %08x, %v", suites.Fixed.Decimal(bits), back, err)
		}
	})
}

func TestMismatchesArePrintedInOwnTerms(t *testing.T) {
	colour := func(bits uint32) string { return fmt.Sprintf("#%06x", bits) }
	halve := func(c uint32) uint32 { return c >> 1 & 0x7f7f7f }
	result := sweep(t, runner.Plan{
		Suite: ownOf(t, suites.Uint32).PrintedAs(colour, colour), Ranges: ranges.Span(0, 0x1234), Modes: nearestOnly,
		Candidate: source.Func(func(c uint32) uint32 { return c >> 1 }), Reference: source.Func(halve),
	})
	const want = "00000100 (#000100) gave 00000080 (#000080), want 00000000 (#000000)"
	if got := examples(result)[0].String(); got != want || result.Mismatches != 9*256 || result.Modes[0].MaxError != 128 {
		t.Errorf("%d mismatches of up to %g, such as %s", result.Mismatches, result.Modes[0].MaxError, got)
	}
}

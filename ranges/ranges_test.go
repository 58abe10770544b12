package ranges_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/ranges"
)

func ExampleParse() {
	set, _ := ranges.Parse("-1..0.5", nil)
	fmt.Println(set)
	// Output: 00000000:3f000001, 80000000:bf800001
}

func TestParse(t *testing.T) {
	named := []ranges.Range{{Name: "core", Set: ranges.Span(5, 9)}}
	for text, want := range map[string]string{
		"Core":                    "00000005:00000009",
		" 0x38800000:3F800000 ":   "38800000:3f800000",
		"ffffffff:100000000":      "ffffffff:100000000",
		"0.5..1":                  "3f000000:3f800001",
		"0..0":                    "00000000:00000001, 80000000:80000001",
		"-inf..-0x1p0":            "bf800000:ff800001",
		"0.5f..=1f0":              "3f000000:3f800001",
		"FLT_MIN..pi/2":           "00800000:3fc90fdc",
		"f32::MIN..-0x1.8p3f":     "c1400000:ff800000",
		"0x3f000000..0x3f800000U": "3f000000:3f800001",
		"40000000..40000000":      "4c189680:4c189681",
		"0x3f00_0000:0x3f800000U": "3f000000:3f800000",
		"3f000000..3f800000":      "write 0x and 8 hex digits",
		"-nan..1":                 "not a number",
		"cor":                     `did you mean "core"`,
		"9:5":                     "backward",
		"5:5":                     "empty",
		"1..0.5":                  "backward",
		"0...5":                   "ambiguous",
		"nan..1":                  "not a number",
		"1..1e39":                 "beyond float32",
		"0.5:1":                   "not a hex number",
		"0:10000000000000000000":  "not a hex number",
	} {
		set, err := ranges.Parse(text, named)
		if err == nil && set.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, %v; want %s", text, set, err, want)
		}
	}
}

func TestParseModes(t *testing.T) {
	if modes, err := ranges.ParseModes("Down, nearest,down"); err != nil || !slices.Equal(modes, []ranges.Mode{ranges.Nearest, ranges.Down}) {
		t.Errorf("got %v, %v", modes, err)
	}
	for _, bad := range []string{"", "up,", "neerest", "rmm", "ROUND_UP", "fe_"} {
		if _, err := ranges.ParseModes(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func TestOtherNamesOfModes(t *testing.T) {
	for want, names := range map[ranges.Mode]string{
		ranges.Nearest: "FE_TONEAREST,tonearest,RN,rndn,MPFR_RNDN,near_even,roundTiesToEven,RoundNearest,big.ToNearestEven,rne,rte",
		ranges.Zero:    "FE_TOWARDZERO,towardzero,RZ,rndz,MPFR_RNDZ,minMag,roundTowardZero,RoundToZero,big.ToZero,rtz",
		ranges.Up:      "FE_UPWARD,upward,RU,rndu,MPFR_RNDU,softfloat_round_max,roundTowardPositive,RoundUp,big.ToPositiveInf,rup,rtp",
		ranges.Down:    "FE_DOWNWARD,downward,RD,rndd,MPFR_RNDD,rmin,roundTowardNegative,RoundDown,big.ToNegativeInf,rdn,rtn",
	} {
		if modes, err := ranges.ParseModes(names); err != nil || !slices.Equal(modes, []ranges.Mode{want}) {
			t.Errorf("the names of %s gave %v, %v", want, modes, err)
		}
	}
}

func FuzzParseModes(f *testing.F) {
	for _, seed := range []string{"all,up", "FE_UPWARD, rndd", "rmm"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if modes, err := ranges.ParseModes(text); err == nil && (len(modes) == 0 || len(modes) > 4 || slices.Max(modes) > ranges.Down) {
			t.Fatalf("%q gave %v", text, modes)
		}
	})
}

func TestSetsAgreeWithBitmaps(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	random := func() (ranges.Set, uint64) {
		bitmap := r.Uint64() & r.Uint64() >> r.IntN(64)
		return fromBitmap(bitmap), bitmap
	}
	for range 2000 {
		s, a := random()
		u, b := random()
		if !slices.Equal(s.Union(u), fromBitmap(a|b)) || !slices.Equal(s.Intersect(u), fromBitmap(a&b)) ||
			!slices.Equal(s.Minus(u), fromBitmap(a&^b)) || s.Contains(7) != (a&128 != 0) {
			t.Fatalf("%064b\n%064b", a, b)
		}
	}
}

func fromBitmap(bitmap uint64) ranges.Set {
	var singles []ranges.Interval
	for i := range uint64(64) {
		if bitmap>>(63-i)&1 != 0 {
			singles = append(singles, ranges.Interval{Lo: 63 - i, Hi: 64 - i})
		}
	}
	return ranges.NewSet(singles...)
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"core", "1:2", "1:2+4:20", "-1..1", "0x1p-3..inf", "-3*pi/4..=FLT_MAX", "0x3f80_0000U..2f0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if set, err := ranges.Parse(text, nil); err == nil && (set.Count() == 0 || !slices.Equal(set, ranges.NewSet(set...))) {
			t.Fatalf("%q gave the malformed set %v", text, set)
		}
	})
}

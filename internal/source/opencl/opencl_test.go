package opencl

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/suites"
)

func TestNamesHaveTheirParts(t *testing.T) {
	for rest, want := range map[string]target{
		"":                    {},
		"1":                   {device: "1"},
		"RTX 4090#native_sin": {device: "RTX 4090", function: "native_sin"},
		"#half_{name}/16":     {function: "half_{name}", width: 16},
		"#/3":                 {width: 3},
		"#a/mine.cl/4":        {file: "a/mine.cl", width: 4},
		`#C:\a#b\mine.cl`:     {file: `C:\a#b\mine.cl`},
		`#C:\8\mine.h:f/8`:    {file: `C:\8\mine.h`, function: "f", width: 8},
		"#mine.h:":            {file: "mine.h"},
	} {
		want.rest = rest
		if got, err := Parse("", rest); got != want {
			t.Errorf("%s: got %#v, %v", rest, got, err)
		}
	}
	for _, rest := range []string{"#sin/5", "#sin/0", "#sin/", "#sin(x)+cos", "#m.cl:f;", "#sin\n", "#:f", "#4x", "mine.cl#f", "#/99999999999999999999"} {
		if got, err := Parse("", rest); err == nil {
			t.Errorf("%q: got %#v", rest, got)
		}
	}
}

// Whatever is typed, only a name reaches the kernel's source.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"0#mine.cl:f/4", "#native_{name}", "#convert_float_rtz/3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, rest string) {
		s, err := Parse("", rest)
		if err != nil {
			return
		}
		if s.String() != "opencl:"+rest {
			t.Errorf("it became %s", s)
		}
		c, err := s.(target).callFor(suites.Sin.Spec())
		if err == nil && strings.Trim(strings.ToLower(c.symbol), "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
			t.Errorf("the symbol is %q", c.symbol)
		}
	})
}

func TestBuiltInsAreFoundWithTheirTypes(t *testing.T) {
	const lacks, refused = "lacks", "refused"
	for _, c := range []struct{ function, rest, want string }{
		{"erff", "", "erf(x)"},
		{"fmaf", "#/4", "fma(x, y, z)"},
		{"subf", "", "x - y"},
		{"divf", "#half_div", "half_divide(x, y)"},
		{"powf", "#native_powr", "native_powr(x, y)"},
		{"f32_to_u32_arm", "#/8", "convert_uint8_sat(x)"},
		{"i32_to_f32", "#convert_float_rtz", "convert_float_rtz(x)"},
		{"powf", "#native_pow", lacks},
		{"asinf", "#native_asin", lacks},
		{"nearbyintf", "", lacks},
		{"f32_to_i32_x86", "", lacks},
		{"sinf", "#pow", refused},
		{"logbf", "#ilogb", refused},
		{"i32_to_f32", "#fabs", refused},
		{"f64_to_f32", "#rint", refused},
		{"f32_to_i32_arm", "#convert_uint_sat", refused},
		{"truncf", "#convert_int", refused},
	} {
		suite, errSuite := suites.Lookup(c.function)
		s, err := Parse("", c.rest)
		if err := errors.Join(errSuite, err); err != nil {
			t.Fatal(err)
		}
		call, err := s.(target).callFor(suite.Spec())
		got := call.expression
		if errors.Is(err, session.ErrLacks) {
			got = lacks
		} else if err != nil {
			got = refused
		}
		if got != c.want {
			t.Errorf("%s of %s: got %s, want %s", c.function, s, got, c.want)
		}
	}
}

func TestHeadersAreFoundOrMissed(t *testing.T) {
	t.Chdir(t.TempDir())
	for path, text := range map[string]string{"a/one.h": `#include "two.h"`, "a/two.h": `#include "one.h"`, "b c/three.h": "", "unused.h": ""} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	const text = "#include \"a/one.h\"\n # include <three.h>\n"
	want := []string{filepath.FromSlash("a/one.h"), filepath.FromSlash("a/two.h"), filepath.FromSlash("b c/three.h")}
	if got, missed := findHeaders(text, `-w -I "b c"`); missed || !slices.Equal(got, want) {
		t.Errorf("got %q, missed %t", got, missed)
	}
	for _, text := range []string{text, "#include HEADER"} {
		if _, missed := findHeaders(text, ""); !missed {
			t.Errorf("nothing was missed in %q", text)
		}
	}
}

package symbols

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/suites"
)

func TestAlternativesExpandInOrder(t *testing.T) {
	for symbol, want := range map[string]string{
		"asinf": "", "a{b}": "", "a{b,": "", "{,a}": "a", "N8{v,vv}_powf": "N8v_powf N8vv_powf",
		"{a,b}x{1,2,}/8": "ax1/8 ax2/8 ax/8 bx1/8 bx2/8 bx/8",
	} {
		if got, err := Alternatives(symbol); err != nil || got[0] != symbol || strings.Join(got[1:], " ") != want {
			t.Errorf("%s: got %q, %v", symbol, got, err)
		}
	}
	if got, err := Alternatives(strings.Repeat("{a,b}", 9)); err == nil {
		t.Errorf("got %d names", len(got))
	}
}

func TestSuggestions(t *testing.T) {
	const sleef = "Sleef_sind4_u10avx2 Sleef_sinf8_u35avx2 Sleef_sinf8_u10avx2 Sleef_sqrtf8_avx2 Sleef_sqrtf8_u05avx2 Sleef_floorf8_avx2 " +
		"Sleef_floorf Sleef_sinf_u10 Sleef_sqrtf_u05 Sleef_sin_u10 Sleef_sinf16_u10avx512f Sleef_sincospif8_u05avx2"
	for _, c := range []struct{ names, tried, want string }{
		{"cr_sinf cr_expf cr_sin cr_exp cr_log my_sinf expf", "sinf", "cr_{function} my_{function}"},
		{"sinf", "my_sinf", "{function}"},
		{"cr_expf cr_asinf", "sinf", ""},
		{"sin cr_sin csinf isinf sinf64 sinf_r sinf_f64 my_sinf4 a#b_sinf _ZGVdN4v_sin", "sinf", ""},
		{"arm_sin_f32 arm_sin_f64 arm_sin_q31", "sinf", "arm_{name}_f32"},
		{"_ZGVdN8v_sinf _ZGVdN8vv_powf _ZGVbN4v_sinf", "sinf", "_ZGVdN8{v,vv}_{function} _ZGVbN4v_{function}"},
		{sleef, "sinf", "Sleef_{function}{_u05,_u10,} Sleef_{function}8_{u05,u10,}avx2"},
		{sleef, "Sleef_sinf8_{u05,u10}avx", "Sleef_{function}8_{u05,u10,}avx2 Sleef_{function}{_u05,_u10,}"},
		{sleef + " Sleef_ilogbf Sleef_ldexpf", "Sleef_sinf8_u10avx", "Sleef_{function}8_{u05,u10,}avx2 Sleef_{function}{_u05,_u10,}"},
		{"a_sinf b_sinf c_sinf d_sinf e_sinf e_powf", "sinf", "e_{function} a_{function} b_{function} c_{function}"},
	} {
		table := Table{Names: strings.Fields(c.names), Callable: func(symbol string, _ suites.Spec) bool { return !strings.Contains(symbol, "avx512") }}
		if got := strings.Join(table.Suggest("sinf", c.tried), " "); got != c.want {
			t.Errorf("%s in %s: got %q, want %q", c.tried, c.names, got, c.want)
		}
	}
	halves := Table{Names: strings.Fields("sin sinf cr_sinf16 cr_sinbf16 arm_sin_f32 arm_sin_f16 sin_bf16 sin_f16_f32")}
	for function, want := range map[string]string{"sinf16": "cr_{function} arm_{name}_f16", "sinbf16": "cr_{function} {name}_bf16"} {
		if got := strings.Join(halves.Suggest(function, function), " "); got != want {
			t.Errorf("%s: got %q, want %q", function, got, want)
		}
	}
	if got := (Table{Names: []string{"sin"}, Typed: true}).Suggest("sinf", "sinf"); !slices.Equal(got, []string{"{name}"}) {
		t.Errorf("with known types: got %q", got)
	}
}

func TestARunsAdviceIsCountedByFunction(t *testing.T) {
	var all Suggestions
	for function, patterns := range map[string][]string{"sinf": {"a", "b"}, "cosf": {"a"}, "tanf": {"c"}, "expf": nil} {
		all.Add(function, Advise(errors.New("lacks"), "lib:x#", patterns).Error())
	}
	want := []string{"Try 'lib:x#a', which would find 2 of the missing functions", "Try 'lib:x#c', which would find 1 of the missing functions"}
	if got := slices.Sorted(slices.Values(all.Notes())); !slices.Equal(got, want) || all.Found() != 3 || all.For("tanf") != "; try 'lib:x#c'" {
		t.Errorf("%q, %d found", got, all.Found())
	}
}

// Each suggestion finds a symbol that the library has, and comes out of an error's text as it went in.
func FuzzSuggestions(f *testing.F) {
	f.Add("Sleef_sinf8_u10avx2 Sleef_floorf8_avx2 _ZGVdN8v_sinf sin_f32 x.sinf", "lib:it's or 'x'; try 'y.so#")
	f.Add("sin"+strings.Repeat("-", 500), "lib:")
	f.Fuzz(func(t *testing.T, list, prefix string) {
		names := strings.Fields(list)
		patterns := Table{Names: names}.Suggest("sinf", "sinf")
		var advised Suggestions
		advised.Add("sinf", Advise(errors.New("lacks"), prefix, patterns).Error())
		if len(advised) != len(patterns) {
			t.Fatalf("%q became %q", patterns, advised)
		}
		for i, pattern := range patterns {
			if found, _ := Alternatives(session.FillIn(pattern, "sinf")); !slices.ContainsFunc(found, func(name string) bool { return slices.Contains(names, name) }) {
				t.Errorf("%s finds nothing", pattern)
			}
			if got, err := shellquote.Split(anyOf([]string{advised[i].Source})); err != nil || !slices.Equal(got, []string{prefix + pattern}) {
				t.Errorf("%s is read as %q, %v", advised[i], got, err)
			}
		}
	})
}

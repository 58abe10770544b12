package suites_test

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

func formulaSuite(t *testing.T, text string, declared ...ranges.Range) *suites.Suite {
	t.Helper()
	s, err := suites.Formula("f", text, declared...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// finiteIn returns the finite inputs of a range, or none if the suite lacks it.
func finiteIn(s *suites.Suite, name string) ranges.Set {
	set, _ := s.ParseRange(name)
	return set.Intersect(ranges.Values(-math.MaxFloat32, math.MaxFloat32))
}

func TestRangesFoundFromAFormulaAreThoseOfItsFunction(t *testing.T) {
	for text, s := range map[string]*suites.Suite{
		"exp(x)": suites.Exp, "1 - erf(x)": suites.Erfc, "sinh(x)": suites.Sinh, "acos(x)": suites.Acos,
		"1/(1+exp(-x))": suites.Sigmoid, "x/(1+exp(-x))": suites.SiLU, "gelu(x)": suites.GELU, "gelu_tanh(x)": suites.GELUTanh,
		"log(1+exp(x))": suites.Softplus, "mish(x)": suites.Mish, "log(x/(1-x))": suites.Logit,
	} {
		found := formulaSuite(t, text)
		for name, theirs := range map[string][]string{
			"undefined": {"domain"}, "overflow": {"overflow", "pole"}, "underflow": {"underflow"}, "saturated": {"saturated"},
		} {
			var want ranges.Set
			for _, their := range theirs {
				want = want.Union(finiteIn(s, their))
			}
			if name == "underflow" { // a named function may count an exact zero, or call such inputs tiny
				want = want.Minus(ranges.Values(0, 0)).Union(finiteIn(s, "tiny").Intersect(finiteIn(found, name)))
			}
			if got := finiteIn(found, name); !slices.Equal(got, want) {
				t.Errorf("%s: %s is %s, and not %s", text, name, got, want)
			}
		}
	}
}

func TestAFormulaIsSaturatedOnlyAtItsEnds(t *testing.T) {
	s := formulaSuite(t, "where(abs(x) < 1 || x >= 3, 7, x)")
	if got, want := finiteIn(s, "saturated"), ranges.Values(3, math.MaxFloat32); !slices.Equal(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLinearRangesGiveTheirInputs(t *testing.T) {
	for _, s := range []*suites.Suite{suites.SiLU, suites.GELU, suites.GELUTanh, suites.Softplus, suites.Mish} {
		first := finiteIn(s, "linear")[0].Lo
		for _, input := range []uint64{first, first + 1, first + 0x7fffff} {
			if x := math.Float32frombits(uint32(input)); s.Unary().Round(x, ranges.Nearest) != x {
				t.Errorf("%s(%g) is not that", s.Name(), x)
			}
		}
	}
}

func TestAStoredSpecKeepsItsFormulaAndRanges(t *testing.T) {
	s := formulaSuite(t, " x /\t(1+exp(-x))\n", ranges.Range{Name: "mine", Set: ranges.Values(-100, -90)})
	text, err := json.Marshal(s.Spec())
	if err != nil {
		t.Fatal(err)
	}
	var stored suites.Spec
	if err := json.Unmarshal(text, &stored); err != nil {
		t.Fatal(err)
	}
	again, err := suites.FromSpec(stored)
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(again.Ranges(), s.Ranges()) || again.Ranges()[0].Name != "mine" || again.Unary().Round(40, ranges.Nearest) != 40 {
		t.Errorf("%s came back with the ranges %v", text, again.Ranges())
	}
	if !stored.SameInputs(formulaSuite(t, "x/(1+exp(-x))").Spec()) || stored.SameInputs(formulaSuite(t, "x/(1+exp(x))").Spec()) {
		t.Error("only spaces may differ between formulas that are the same")
	}
	stored.Formula = "x +"
	if _, err := suites.FromSpec(stored); err == nil || !strings.Contains(err.Error(), "the formula of f") {
		t.Errorf("got %v", err)
	}
}

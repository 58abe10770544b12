package observed

import (
	"fmt"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/suites"
)

func TestParse(t *testing.T) {
	integers, err := suites.Own("f", suites.Int32, suites.Int32)
	if err != nil {
		t.Fatal(err)
	}
	const tenth = "3fb999999999999a 3dcccccd"
	for _, c := range []struct {
		suite      *suites.Suite
		text, want string
	}{
		{suites.FromFloat64, "0.1 0.1", "1: " + tenth},
		{suites.FromFloat64, "A trace\ninput,output\n\n\"0.1\", \"1e-1\" # a remark\n", "4: " + tenth},
		{suites.FromFloat64, "sep=;\n0,1;0,1;Nearest;\n;;\n", "2: " + tenth + " nearest"},
		{suites.FromFloat64, "0x3FB999999999999A\t3dcccccd\tup", "1: " + tenth + " up"},
		{suites.Pow, "2,0.5,0x1.6a09e6p0", "1: 40000000 3fb504f3"},
		{integers, "0x10000000 10000000.0", "1: 10000000 00989680"},
		{integers, "10000000 1", "row 1: 10000000 may be hex or decimal: write 0x10000000 or 10000000.0"},
		{suites.Sqrt, "40800000 40000000", "1: 40800000 40000000"},
		{suites.Sqrt, "4 2\n16777216 4096", "row 2: 16777216 may be hex or decimal"},
		{suites.Sqrt, "3f800000 3f800000\n1 1a3504f3", "row 2: 1 among hex bits"},
		{suites.Sqrt, "3f800000 3f800000\n3.00E+10 3eb504fe", "row 2: 3.00E+10 among hex bits"},
		{suites.FromFloat64, "Observed on console\n0.1 0.1", "2: " + tenth},
		{suites.FromFloat64, "Output,Input\n0.699999988,0.7", "row 1: the first column is headed Output"},
		{suites.FromFloat64, "#a remark\n−0.1 −0.1", "2: bfb999999999999a bdcccccd"},
		{suites.FromFloat64, "1e300 1.#INF", `row 1: "1.#inf" is not a float32`},
		{suites.FromFloat64, "#N/A,1", `row 1: "#n/a" is not a float64`},
		{suites.FromFloat64, "0.1x 0.1y", `row 1: "0.1x" is not a float64`},
		{suites.FromFloat64, "1 1\ninput output", `row 2: "input" is not a float64`},
		{suites.FromFloat64, "1 1\n2", "row 2: it has 1 column, but f64_to_f32 needs 1 argument"},
		{suites.FromFloat64, "1 1 1", `row 1: unknown mode "1"`},
		{suites.FromFloat64, "1 1e50", "row 1: 1e50 is beyond the range of float32"},
		{suites.FromFloat64, "input output\n", "it has no observations"},
	} {
		seen, err := parse(c.text, c.suite.Spec())
		got := fmt.Sprint(err)
		if len(seen) == 1 {
			if got = fmt.Sprintf("%d: %08x %08x", seen[0].Row, seen[0].Args[0], seen[0].Output); seen[0].Ambient != nil {
				got += " " + seen[0].Ambient.String()
			}
		}
		if got != c.want && (err == nil || !strings.HasPrefix(got, c.want)) {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("input;output\n0,1;3dcccccd;up # remark\n\"1\",1\n")
	f.Fuzz(func(t *testing.T, text string) {
		seen, err := parse(text, suites.FromFloat64.Spec())
		if (err == nil) == (len(seen) == 0) || err == nil && seen[len(seen)-1].Row > strings.Count(text, "\n")+1 {
			t.Errorf("%v, %v", seen, err)
		}
	})
}

package study

import (
	"fmt"
	"strings"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/steptext"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/suites"
)

const formatVersion = 1

// Report is what a study found. Its JSON keys are public.
type Report struct {
	Version  int          `json:"format_version"`
	Function string       `json:"function"`
	Interval [2]float64   `json:"interval"`
	Whole    bool         `json:"whole"` // the model covers every input, through special ranges and a reduction
	Form     string       `json:"form"`
	Formula  string       `json:"formula"`
	Measure  string       `json:"error"` // "relative" or "absolute"
	Depth    suites.Depth `json:"depth"`
	Fits     []*Fit       `json:"fits"`
	Chosen   int          `json:"chosen"`
	Skipped  []string     `json:"skipped,omitempty"` // why a degree gave no fit
	Target   *float64     `json:"target_ulp,omitempty"`
	Met      *bool        `json:"target_met,omitempty"`
}

// Fit is one approximation.
type Fit struct {
	Name    string       `json:"name"`
	Method  fit.Method   `json:"method"`
	Degree  string       `json:"degree"`
	At      *float64     `json:"at,omitempty"`
	Real    Coefficients `json:"real"`
	Float32 Coefficients `json:"float32"`
	Sweeps  []Sweep      `json:"sweeps,omitempty"` // without FMA and with it; none if a lower bound ruled the fit out
}

// Coefficients are those of R, with its error in exact arithmetic.
type Coefficients struct {
	fit.Rational
	fit.Accuracy
}

// Sweep is the error of a float32 evaluation by Horner's rule, in nearest.
type Sweep struct {
	FMA        bool    `json:"fma"`
	Inputs     uint64  `json:"inputs"`
	Misrounded uint64  `json:"misrounded"`
	Unmeasured uint64  `json:"unmeasured"` // wrong NaNs, infinities and signs of zero
	Error      float64 `json:"max_error_ulp"`
	WorstInput string  `json:"worst_input"`
}

func (w Sweep) String() string {
	text := fmt.Sprintf("%.6g at %s", w.Error, w.WorstInput)
	if w.Unmeasured > 0 {
		text += " (!)"
	}
	return text
}

// Text returns the report for people.
func (r *Report) Text() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s on %v..%v as %s\n", r.Function, float32(r.Interval[0]), float32(r.Interval[1]), r.Formula)
	if r.Whole {
		fmt.Fprintf(&b, "and above it as %v\n", fit.AsinReduced)
	}
	rows := [][]string{{"", "real", "float32", "ULP without FMA", "ULP with FMA"}}
	var unmeasured uint64
	for _, f := range r.Fits {
		row := []string{f.Name, fmt.Sprintf("%.4e", f.Real.Error), fmt.Sprintf("%.4e", f.Float32.Error), "-", "-"}
		for i, w := range f.Sweeps {
			row[3+i], unmeasured = w.String(), max(unmeasured, w.Unmeasured)
		}
		rows = append(rows, row)
		if r.Target == nil || f == r.Fits[r.Chosen] {
			fmt.Fprintf(&b, "\n%s", f.coefficients())
		}
	}
	chosen := r.Fits[r.Chosen]
	swept := "all " + words.Plural(chosen.Sweeps[0].Inputs, "input")
	if r.Depth == suites.Quick {
		swept = "only a sample of " + words.Plural(chosen.Sweeps[0].Inputs, "input")
	}
	fmt.Fprintf(&b, "\n%s\nreal, float32: the largest %s error with those coefficients, in exact arithmetic\n", words.Table(rows), r.Measure)
	fmt.Fprintf(&b, "ULP: the largest error of Horner's rule in float32, on %s in nearest\n", swept)
	if unmeasured > 0 {
		fmt.Fprintf(&b, "(!): besides, up to %s a wrong NaN, infinity or sign of zero\n", words.Plural(unmeasured, "input")+" gave")
	}
	for _, why := range r.Skipped {
		fmt.Fprintf(&b, "No fit from %s\n", why)
	}
	switch {
	case r.Target == nil:
	case *r.Met:
		fmt.Fprintf(&b, "\nPASS: %s is the lowest degree within %g ULP\n", chosen.Name, *r.Target)
	default:
		fmt.Fprintf(&b, "\nFAIL: no degree is within %g ULP; %s comes nearest. Try --fma, another form or a narrower range\n", *r.Target, chosen.Name)
	}
	return b.String()
}

func (f *Fit) coefficients() string {
	rows := [][]string{{f.Name, "real", "float32", ""}}
	exact, rounded := f.Real.Free(), f.Float32.Free()
	for i, name := range f.Real.Degree().CoefficientNames() {
		rows = append(rows, []string{"  " + name, fmt.Sprint(exact[i] + 0), fmt.Sprint(float32(rounded[i])), steptext.Hex(rounded[i])})
	}
	return words.Table(rows)
}

// Package compose offers the ways in which libraries build one function from another in a few float32 operations.
package compose

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/fit/proposal"
	"everyfloat.example/everyfloat/internal/fit/steptext"
	"everyfloat.example/everyfloat/ranges"
)

// way is steps, separated by semicolons. CALL stands for the inner function.
type way struct{ calls, steps string }

func calling(function string, steps ...string) (ways []way) {
	for _, s := range steps {
		ways = append(ways, way{function, s})
	}
	return ways
}

func constant(name string, v float64) string {
	return name + " = " + steptext.Float32(v) + "; "
}

func waysOf(function string) []way {
	logOfTwice := constant("ln2", math.Ln2) + "y = CALL(x) + ln2"
	switch function {
	case "tanhf":
		return calling("expm1f", "t = CALL(-2*x); y = -t/(t + 2)", "t = CALL(2*x); y = t/(t + 2)", "t = CALL(2*x); y = 1 - 2/(t + 2)")
	case "sinhf":
		return slices.Concat(
			calling("expm1f", "t = CALL(x); y = 0.5*(2*t - t*t/(t + 1))", "t = CALL(x); y = 0.5*(t + t/(t + 1))"),
			calling("expf", "t = CALL(x); y = 0.5*(t - 1/t)"),
			halfExp("x", ""), halfExp("abs(x)", "*where(x < 0, -1, 1)"))
	case "coshf":
		return slices.Concat(
			calling("expm1f", "t = CALL(x); y = 1 + t*t/(2*(1 + t))"),
			calling("expf", "t = CALL(x); y = 0.5*(t + 1/t)"), halfExp("x", ""))
	case "asinhf":
		return slices.Concat(
			calling("log1pf", "t = x*x; y = CALL(x + t/(sqrt(t + 1) + 1))"),
			calling("logf", "y = CALL(2*x + 1/(sqrt(x*x + 1) + x))", "y = CALL(x + sqrt(x*x + 1))", logOfTwice))
	case "acoshf":
		return slices.Concat(
			calling("log1pf", "t = x - 1; y = CALL(t + sqrt(t*t + 2*t))"),
			calling("logf", "y = CALL(2*x - 1/(x + sqrt(x*x - 1)))", "y = CALL(x + sqrt(x*x - 1))", logOfTwice))
	case "atanhf":
		return slices.Concat(
			calling("log1pf", "t = 2*x; y = 0.5*CALL(t + t*x/(1 - x))", "y = 0.5*CALL(2*x/(1 - x))"),
			calling("logf", "y = 0.5*CALL((1 + x)/(1 - x))"))
	case "log10f":
		return inBaseTen()
	case "exp10f":
		return calling("exp2f", constant("log2_10", math.Log2E*math.Ln10)+"n = int(x); y = CALL(log2_10*(x - float32(n)))*powers_of_ten[(n + 8) & 15]")
	}
	return nil
}

// halfExp returns ways to exp(x)/2, which is finite a little beyond where exp is. A sign is applied before
// the last product, so that an overflow rounds as the mode says.
func halfExp(x, sign string) []way {
	ways := calling("expf", "y = 0.5*CALL("+x+")"+sign, "t = CALL(0.5*"+x+"); y = 0.5*t"+sign+"*t")
	for k := 3; k < 255; k += 2 {
		// Only a shift that is nearly a float32 is of use.
		if shift := float64(k) * math.Ln2; math.Abs(shift-float64(float32(shift))) < 0x1p-20 {
			ways = append(ways, way{"expf", constant("shift", shift) + fmt.Sprintf("scale = 0x1p%d; y = CALL(%s - shift)%s*scale*scale", k/2, x, sign)})
		}
	}
	return ways
}

// inBaseTen returns ways to log10(x), as k·log10(2) + log(x/2^k)·log10(e) for the k that is nearer zero.
func inBaseTen() []way {
	scale := constant("log10_e", math.Log10E)
	ways := calling("logf", scale+"y = log10_e*CALL(x)")
	for _, parts := range fit.Log10Of2Splits() {
		for _, exponent := range []string{"bits = to_bits(x); e = (bits >> 23) - 127", "bits = to_bits(x*0x1p25); e = (bits >> 23) - 152"} {
			ways = append(ways, way{"logf", scale + constant("log10_2", parts[0]) + constant("log10_2_tail", parts[1]) + exponent +
				"; below = e < 0; k = float32(e + below); m = float32_from_bits((bits & 0x7fffff) | ((127 - below) << 23))" +
				"; y = (k*log10_2_tail + log10_e*CALL(m)) + k*log10_2"})
		}
	}
	return ways
}

func powersOfTen() model.Table {
	t := model.Table{Name: "powers_of_ten", Type: "float32"}
	for n := -8; n < 8; n++ {
		t.Values = append(t.Values, fmt.Sprint("1e", n))
	}
	return t
}

// Calls returns the functions from which a function may be built.
func Calls(function string) (inner []string) {
	for _, w := range waysOf(function) {
		if !slices.Contains(inner, w.calls) {
			inner = append(inner, w.calls)
		}
	}
	return inner
}

// RoutineFor returns the name of the routine that holds a function's model.
func RoutineFor(function string) string { return "inner_" + function }

// Proposals returns the ways to build a function from some models, each of which becomes a routine.
func Proposals(function string, inner []*model.Model) (all []proposal.Proposal) {
	for _, m := range inner {
		name, shared := RoutineFor(m.Function), embedded(m)
		shared.Tables = append(shared.Tables, powersOfTen())
		for _, w := range waysOf(function) {
			if w.calls == m.Function {
				steps := strings.NewReplacer("CALL", name, "; ", "\n").Replace(w.steps) + "\n"
				all = append(all, proposal.Proposal{Method: "built from " + m.Function, Steps: steps, Shared: shared, Inputs: ranges.Span(0, 1<<32)})
			}
		}
	}
	return all
}

// embedded returns a model as its last routine. Every other name in it starts with its function's, so that two
// models can be embedded side by side.
func embedded(m *model.Model) (shared model.Shared) {
	prefix, names := strings.TrimSuffix(m.Function, "f")+"_", map[string]string{}
	rename := func(name string) string {
		names[name] = prefix + strings.TrimPrefix(name, prefix)
		return names[name]
	}
	for _, t := range m.Tables {
		t.Name = rename(t.Name)
		shared.Tables = append(shared.Tables, t)
	}
	for _, r := range append(slices.Clone(m.Routines), model.Routine{Pieces: m.Pieces, Exceptions: m.Exceptions}) {
		r = proposal.Renamed(r, names)
		for i := range r.Pieces {
			r.Pieces[i].Unmatched = "" // the outer function's sweep says where it matches
		}
		if r.Name == "" {
			r.Name = RoutineFor(m.Function)
		} else {
			r.Name = rename(r.Name)
		}
		shared.Routines = append(shared.Routines, r)
	}
	return shared
}

package survey

import (
	"io"
	"slices"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// hint names the flag that a user may have wanted, if a run failed by one of the two defaults that are stricter than
// most libraries: correct rounding, and every mode. It is a sentence without its full stop, or empty.
func hint(all []*results.Result) string {
	onlyDirected, fails, misrounds := true, false, false
	for _, r := range all {
		if !r.Complete || r.Plan.Policy.Profile != "" {
			return ""
		}
		onlyDirected = onlyDirected && slices.Contains(r.Plan.Modes, ranges.Nearest)
		for _, m := range r.Modes {
			if m.Mismatches == 0 {
				continue
			}
			fails, onlyDirected = true, onlyDirected && m.Mode != ranges.Nearest
			misrounds = misrounds || needsCorrectRounding(r) && !slices.ContainsFunc(m.Kinds, isMoreThanRounding)
		}
	}
	switch {
	case fails && onlyDirected:
		return "every mismatch is in a directed mode; for code that is meant only for nearest, add --mode nearest"
	case misrounds:
		return "by default only the correctly rounded result passes; to allow an error of X ULP, add --max-ulp X"
	}
	return ""
}

func needsCorrectRounding(r *results.Result) bool {
	return r.ErrorUnit == "ulp" && len(r.Plan.Policy.Limits) == 0 && number.Of(r.Plan.Suite.Result).IsFloat()
}

// isMoreThanRounding reports whether mismatches are of a kind that no usual limit would let pass.
func isMoreThanRounding(f results.Finding) bool {
	return !slices.Contains([]results.Kind{results.OneHigh, results.OneLow, results.StepsKind(2), results.StepsKind(4)}, f.Kind)
}

// WriteResultText is [results.Result.WriteText] for the command, whose flags it may suggest.
func WriteResultText(r *results.Result, w io.Writer) error {
	shown := *r
	if note := hint([]*results.Result{r}); note != "" {
		shown.Notes = append(slices.Clip(r.Notes), note)
	}
	return shown.WriteText(w)
}

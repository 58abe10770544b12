package survey

import (
	"bytes"
	"encoding/json"

	"everyfloat.example/everyfloat/internal/session/symbols"
	"everyfloat.example/everyfloat/results"
)

// Output is what a sweep prints. Exactly one of its fields is set.
type Output struct {
	One     *results.Result // of one function and one candidate
	Several *Survey
}

// Totals returns whether every planned input was run, and how many mismatches there were.
func (o *Output) Totals() (complete bool, mismatches uint64) {
	if o.One != nil {
		return o.One.Complete, o.One.Mismatches
	}
	return o.Several.Complete, o.Several.Mismatches
}

// Results returns the result of each function and candidate.
func (o *Output) Results() []*results.Result {
	if o.One != nil {
		return []*results.Result{o.One}
	}
	return o.Several.Results
}

// DropWorst takes the lists of worst cases out, for a reader who did not ask for them.
func (o *Output) DropWorst() {
	for _, r := range o.Results() {
		for i := range r.Modes {
			r.Modes[i].Worst = nil
		}
	}
}

// ParseOutput reads what a sweep printed as JSON.
func ParseOutput(text []byte) (*Output, error) {
	var several struct {
		Results                  []json.RawMessage
		Missing, Skipped, Errors []string
		Suggestions              symbols.Suggestions
	}
	if json.Unmarshal(text, &several) != nil || several.Results == nil && several.Errors == nil {
		one, err := results.ReadJSON(bytes.NewReader(text))
		if err != nil {
			return nil, err
		}
		return &Output{One: one}, nil
	}
	all := &Survey{Missing: several.Missing, Skipped: several.Skipped, Errors: several.Errors, Suggestions: several.Suggestions}
	for _, one := range several.Results {
		r, err := results.ReadJSON(bytes.NewReader(one))
		if err != nil {
			return nil, err
		}
		all.Add(r, nil)
	}
	return &Output{Several: all}, nil
}

package results

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/text/words"
)

// Case is one of the results with the largest errors. Values are in hex bits, with their decimals beside them.
type Case struct {
	Index        Index     `json:"index"`
	Input        string    `json:"input"`
	InputDecimal string    `json:"input_decimal"`
	Got          string    `json:"got"`
	GotDecimal   string    `json:"got_decimal"`
	Want         string    `json:"want"`
	WantDecimal  string    `json:"want_decimal"`
	Error        ErrorSize `json:"error_ulp"`
	Kind         Kind      `json:"kind,omitempty"` // empty if its value passes, or is a known fault
	Note         string    `json:"note,omitempty"`
	// Undecided says that Want is only the least that the correct result may be.
	Undecided bool `json:"undecided,omitempty"`
}

// ErrorSize is an error in a result's unit. It is infinite, and null in JSON, where a NaN or an infinity is out of place.
type ErrorSize float64

// MarshalJSON returns a number or null.
func (e ErrorSize) MarshalJSON() ([]byte, error) {
	if math.IsInf(float64(e), 0) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(e))
}

// UnmarshalJSON reads a number or null.
func (e *ErrorSize) UnmarshalJSON(text []byte) error {
	*e = ErrorSize(math.Inf(1))
	return json.Unmarshal(text, (*float64)(e))
}

// addWorst puts the largest errors first, and of equal ones the lowest input.
func addWorst(list, more []Case) []Case {
	if len(more) == 0 {
		return list
	}
	list = slices.Concat(list, more)
	slices.SortFunc(list, func(a, b Case) int { return cmp.Or(cmp.Compare(b.Error, a.Error), cmp.Compare(a.Index, b.Index)) })
	return list
}

// WorstTable returns a heading and a row for each of the worst cases of m, which is one of the result's modes.
func (r *Result) WorstTable(m Mode) [][]string {
	rows := [][]string{{"input", "got", "want", "error, " + words.Unit(r.ErrorUnit), "verdict"}}
	for _, c := range m.Worst {
		verdict := cmp.Or(string(c.Kind), "passes")
		if c.Note != "" {
			verdict += ", " + c.Note
		}
		rows = append(rows, []string{fmt.Sprintf("%s (%s)", c.Input, c.InputDecimal), c.Got, c.Want, words.Error(c.Error, r.ErrorUnit), verdict})
	}
	return rows
}

package request

import (
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/suites"
)

// notes returns the request's own, and one for each of its numbers that has two readings or was rounded. What cannot be
// read has been refused already.
func (r Request) notes(suite *suites.Suite) []string {
	notes := slices.Concat(r.Notes, r.nameNote(suite))
	add := func(flag string, readings ...number.Reading) {
		for _, reading := range readings {
			for _, remark := range reading.Remarks() {
				notes = append(notes, "in "+flag+", "+remark)
			}
		}
	}
	addRange := func(flag, text string) {
		format := number.Of(suite.Spec().Args[0])
		if format == number.Float64 { // its inputs are indexed by the float32 that they are near
			format = number.Float32
		}
		if lo, hi, err := format.ReadRange(text); err == nil {
			add(flag, lo, hi)
		}
	}
	for _, held := range r.held() {
		name, text, ok := strings.Cut(held, "=")
		if !ok { // nothing is held
			break
		}
		format := number.Of(suite.Spec().Args[0])
		if strings.EqualFold(strings.TrimSpace(name), "n") {
			format = number.Of(suite.Spec().Args[1])
		}
		if reading, err := format.Read(text, number.BareBits); err == nil {
			add("--fix", reading)
		}
	}
	for _, definition := range r.DefinedRanges {
		_, text, _ := strings.Cut(definition, "=")
		addRange("--define-range", text)
	}
	for _, text := range r.Ranges {
		addRange("--range", text)
	}
	return slices.Clip(slices.Compact(notes)) // each plan may append its own
}

package ranges

import (
	"encoding/json"
	"fmt"
	"strings"

	"everyfloat.example/everyfloat/internal/number"
)

const (
	// mostListed is the most intervals that JSON gives one by one. The ties of a conversion are tens of thousands.
	mostListed = 1 << 15
	// mostRepeated bounds the intervals that a short text can stand for.
	mostRepeated = 1 << 20
	// leastRepeated is the fewest intervals that are worth writing as one.
	leastRepeated = 8
)

// Texts returns texts that [Parse] reads, whose union is s. Many equal intervals at equal steps become one text.
func (s Set) Texts() (texts []string) {
	for len(s) > 0 {
		n := 1
		for n < len(s) && s[n].Count() == s[0].Count() && s[n].Lo-s[n-1].Lo == s[1].Lo-s[0].Lo {
			n++
		}
		if n < leastRepeated {
			texts, s = append(texts, s[0].String()), s[1:]
		} else {
			texts, s = append(texts, fmt.Sprintf("%s+%x:%08x", s[0], s[1].Lo-s[0].Lo, s[n-1].Hi)), s[n:]
		}
	}
	return texts
}

// MarshalJSON returns a list of the intervals, or of [Set.Texts] if they are more than 32,768.
func (s Set) MarshalJSON() ([]byte, error) {
	if len(s) > mostListed {
		return json.Marshal(s.Texts())
	}
	return json.Marshal([]Interval(s))
}

// UnmarshalJSON reads either list.
func (s *Set) UnmarshalJSON(text []byte) (err error) {
	var texts []string
	if err := json.Unmarshal(text, &texts); err != nil || texts == nil {
		return err
	}
	*s = Set{}
	for i := 0; i < len(texts) && err == nil; i++ {
		*s, err = appendRepeated(*s, texts[i])
	}
	return err
}

// appendRepeated reads LO:HI, or LO:HI+STEP:END, which is that interval again every STEP as far as END.
func appendRepeated(s Set, text string) (Set, error) {
	first, rest, repeats := strings.Cut(text, "+")
	v, err := parseBits(first)
	if err != nil || !repeats {
		return append(s, v), err
	}
	stepText, endText, _ := strings.Cut(strings.ToLower(rest), ":")
	step, stepOK := number.ParseHex(stepText)
	end, endOK := number.ParseHex(endText)
	if !stepOK || !endOK || step <= v.Count() || end < v.Hi {
		return nil, fmt.Errorf("range %q must be LO:HI+STEP:END in hex, with STEP over HI - LO and END at least HI", text)
	}
	more := (end - v.Hi) / step
	if more >= mostRepeated || uint64(len(s))+more >= mostRepeated {
		return nil, fmt.Errorf("range %q makes more than the limit of %d intervals", text, mostRepeated)
	}
	for i := range more + 1 {
		s = append(s, Interval{v.Lo + i*step, v.Hi + i*step})
	}
	return s, nil
}

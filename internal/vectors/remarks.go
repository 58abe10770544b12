package vectors

import (
	"fmt"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/words"
)

// A remark is a kind of thing to say of a line that is run. A file has one note for each kind.
type remark int

const (
	roundedArgument remark = iota
	roundedResult
	alsoDecimal
	alsoJulia
	noResult
	remarkKinds
)

// A draft is a case that is being read, and what there is to say of it.
type draft struct {
	testCase
	remarks [remarkKinds]string
	second  *testCase // what the line expects of a second part
}

// remarkOn keeps what there is to say of a number, unless the line has a remark of that kind already.
func (c *draft) remarkOn(r number.Reading, rounded remark, what string) {
	if c.remarks[rounded] == "" && r.Fit != number.Held {
		c.remarks[rounded] = what + " " + r.Rounding()
	}
	other := alsoJulia
	if r.IsBits {
		other = alsoDecimal
	}
	if c.remarks[other] == "" {
		c.remarks[other] = r.OtherReading()
	}
}

// remarks has the first remark of each kind in a file, and counts the lines.
type remarks [remarkKinds]struct {
	first sighting
	lines uint64
}

func (r *remarks) add(line int, c *draft) {
	for kind, text := range c.remarks {
		if text == "" {
			continue
		}
		if r[kind].lines++; r[kind].lines == 1 {
			r[kind].first = sighting{line, text}
		}
	}
}

func (r *remarks) notes() (notes []string) {
	for _, kind := range r {
		switch {
		case kind.lines == 1:
			notes = append(notes, fmt.Sprintf("on line %d, %s", kind.first.line, kind.first.text))
		case kind.lines > 1:
			notes = append(notes, fmt.Sprintf("on line %d, the first of %s like it, %s", kind.first.line, words.Count(kind.lines), kind.first.text))
		}
	}
	return notes
}

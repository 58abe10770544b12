package vectors

import (
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/text/words"
)

// isList reports whether a file that could not be read was meant as a list: at least half of its first lines are rows.
func (t *table) isList() bool {
	if start := strings.TrimSpace(t.text); start != "" && strings.ContainsAny(start[:1], "{[<") { // JSON, TOML or XML
		return false
	}
	rows, others := 0, 0
	for _, cells := range t.rows {
		first := cells[slices.IndexFunc(cells, func(cell string) bool { return cell != "" })]
		switch {
		case slices.Equal(cells, t.header):
		case t.isNumber(first) || looksDamaged(first) || t.header != nil && slices.ContainsFunc(cells, t.isNumber):
			rows++
		default:
			others++
		}
		if rows+others == headLines {
			break
		}
	}
	return rows >= others
}

// unknownFormat names the formats, and keeps what went wrong, in case the file is a list after all.
func (t *table) unknownFormat(asList error) error {
	var names []string
	for _, format := range lineFormats {
		names = append(names, format.name)
	}
	err := fmt.Errorf("%s is in an unknown format; the known ones are %s",
		t.name, words.List(append(names, coreMathFormat, testFloatFormat, numPyFormat, "a list of numbers")))
	if asList != nil {
		return fmt.Errorf("%w\nread as a list: %w", err, asList)
	}
	return err
}

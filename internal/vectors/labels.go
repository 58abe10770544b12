package vectors

import (
	"slices"
	"strings"
)

// labels knows from a list's header which columns hold text. A # or // in one of those is text too, since a comment
// there would cut the row's numbers off. It learns the header as lines go by, before the format is known.
type labels struct {
	numbers
	separator rune
	roles     []role
	seen      int // lines, or headLines once the cases have begun
}

// learn takes the next line that is not empty.
func (l *labels) learn(line string) {
	if l.seen == headLines {
		return
	}
	l.seen++
	separator := l.separator
	if l.roles == nil || !strings.ContainsRune(line, separator) || separator == ' ' {
		separator = separatorIn(line)
	}
	switch cells := split(line, separator); {
	case isRemark(line) && separator != ';', strings.Contains(line, "op1="): // the last is Arm's
	case slices.ContainsFunc(cells, l.isNumber):
		if l.roles != nil || l.isNumber(cells[0]) { // a title may have a number too
			l.seen = headLines
		}
	case isHeader(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" }), separator):
		l.separator, l.roles = separator, rolesOf(cells)
	}
}

func (l *labels) isLabel(column int) bool {
	r := l.roles[column]
	return r == ignoredRole || r == unknownRole || r == typeRole && column > 0
}

// holds reports whether the mark of a comment at a place in a line is part of a label that other cells follow.
func (l *labels) holds(line string, at int) bool {
	before, after := line[:at], line[at:]
	switch {
	case strings.TrimSpace(before) == "":
		return l.startsCase(after)
	case l.seen < headLines && (strings.HasPrefix(after, "#,") || strings.HasPrefix(after, "#;")): // a heading such as "case #"
		return true
	case l.roles == nil, l.separator == ' ' && !isID(after):
		return false
	}
	column := len(split(before+"#", l.separator)) - 1
	return column < len(l.roles)-1 && l.isLabel(column) && column < len(split(line, l.separator))-1
}

// isID reports whether text starts like #1, and not like # 1.
func isID(text string) bool {
	return len(text) > 1 && text[0] == '#' && !strings.ContainsAny(text[1:2], " \t#")
}

// startsCase reports whether a line is a case whose first cell is an id such as #1.
func (l *labels) startsCase(line string) bool {
	return isID(strings.TrimPrefix(line, `"`)) && l.isRow(line)
}

// isCommentedCase reports whether a line is a comment, and could also be a case whose label starts like one.
func (l *labels) isCommentedCase(line string) bool {
	if line = strings.TrimSpace(line); l.roles == nil || line == "" {
		return false
	}
	text := strings.TrimPrefix(line, `"`)
	marked := startsComment(text) && !isID(text) || isRemark(line) && rune(line[0]) != l.separator
	return marked && l.isRow(line)
}

// isRow reports whether a line has a label and then numbers, as the header does.
func (l *labels) isRow(line string) bool {
	if l.roles == nil || !l.isLabel(0) {
		return false
	}
	cells := split(line, l.separator)
	for i := 1; i < min(len(cells), len(l.roles)); i++ {
		// An unknown first heading may be the argument's, unless another is.
		mayHold := l.roles[i].isArgument() || l.roles[0] == ignoredRole && l.roles[i] != ignoredRole
		if mayHold && (l.isNumber(cells[i]) || looksDamaged(cells[i])) {
			return true
		}
	}
	return false
}

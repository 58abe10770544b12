package vectors

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/suites"
)

// A role is what a column holds.
type role int

const (
	unknownRole role = iota
	// By number. The one after a function's last argument is its result, as in y = f(x).
	firstRole
	secondRole
	thirdRole

	inputRole // the next argument
	expectedRole
	modeRole
	flagsRole
	functionRole
	toleranceRole
	typeRole
	ignoredRole
)

var roleNames = map[role]string{
	firstRole:     "x a x1 op1 arg1 input1 in1",
	secondRole:    "y b x2 op2 arg2 input2 in2",
	thirdRole:     "z c x3 op3 arg3 input3 in3",
	inputRole:     "input inputs in arg argument operand",
	expectedRole:  "expected expect want wanted result results output out reference ref correct",
	modeRole:      "mode rounding",
	flagsRole:     "flags",
	functionRole:  "function func fn",
	toleranceRole: "ulperrortol",
	typeRole:      "dtype type precision",
	ignoredRole:   "id index no row line case name label note notes comment comments description got actual error ulp ulps unnamed",
}

// roleOf reads a heading such as "Expected (hex)", "input 2" or "asin(x)".
func roleOf(heading string) role {
	parts := wordsOf(heading)
	if len(parts) == 0 {
		return ignoredRole
	}
	if name, _, isCall := strings.Cut(heading, "("); isCall {
		if _, err := suites.Lookup(name); err == nil || name == "f" {
			return expectedRole
		}
	}
	for _, word := range slices.Concat([]string{strings.Join(parts[:min(2, len(parts))], "")}, parts[:1]) {
		for r, names := range roleNames {
			if slices.Contains(strings.Fields(names), word) {
				return r
			}
		}
	}
	return unknownRole
}

func rolesOf(header []string) (roles []role) {
	for _, heading := range header {
		roles = append(roles, roleOf(heading))
	}
	return roles
}

func (r role) isArgument() bool { return firstRole <= r && r <= inputRole }

// isHeader tells a header from a title by a heading that it knows. The words of a title are many cells where spaces
// separate, so there most must be known.
func isHeader(cells []string, separator rune) bool {
	known := 0
	for _, cell := range cells {
		if r := roleOf(cell); r != unknownRole && r < typeRole && len(wordsOf(cell)) <= 3 {
			known++
		}
	}
	return known > 0 && (separator != ' ' || 2*known >= len(cells)) && (len(cells) > 1 || len(wordsOf(cells[0])) == 1)
}

// column returns the first column with a role, or -1.
func (t *table) column(r role) int { return slices.Index(t.roles, r) }

// A layout is the columns of a case's parts. One that the file lacks is -1.
type layout struct {
	inputs                []int
	expected, mode, flags int
}

func (t *table) layoutOf(suite *suites.Suite, cells []string) (l layout, err error) {
	if t.header == nil {
		return t.byPosition(suite, cells)
	}
	if len(cells) > len(t.header) {
		return l, fmt.Errorf("it has %d values under a header of %d; a decimal comma needs quotes, or semicolons between the values",
			len(cells), len(t.header))
	}
	l, ok := t.layouts[suite]
	if !ok {
		l, err = t.byHeader(suite, cells)
		t.layouts[suite] = l
	}
	return l, err
}

func (t *table) byHeader(suite *suites.Suite, cells []string) (layout, error) {
	arity := len(suite.Spec().Args)
	// The arguments, and then the result.
	slots := slices.Repeat([]int{-1}, arity+1)
	var unknown, spare []int
	for column, r := range t.roles {
		slot := int(r - firstRole)
		switch {
		case r == unknownRole && (column >= len(cells) || cells[column] == "" || t.mayBeValue(cells[column])):
			unknown = append(unknown, column)
			continue
		case r == unknownRole || r > expectedRole:
			continue
		case r == expectedRole:
			slot = arity
		case r == inputRole:
			if slot = slices.Index(slots[:arity], -1); slot < 0 {
				slot = arity - 1
			}
		case slot > arity || slot == arity && t.column(expectedRole) >= 0:
			spare = append(spare, column) // an argument of another function in the file
			continue
		}
		if slots[slot] >= 0 {
			return layout{}, fmt.Errorf("the columns %q and %q hold the same thing; rename one to note", t.header[slots[slot]], t.header[column])
		}
		slots[slot] = column
	}
	if len(spare) > 0 && t.column(functionRole) < 0 {
		return layout{}, fmt.Errorf("%s takes %s, so it has no use for the column %q",
			suite.Name(), words.Plural(uint64(arity), "argument"), t.header[spare[0]])
	}
	if err := t.fillSlots(slots, unknown); err != nil {
		return layout{}, fmt.Errorf("the header does not say which columns %s needs: %w", suite.Name(), err)
	}
	// C's atan2 takes y and then x, and a file that has x first may mean either.
	if session.BareName(suite.Spec().CName()) == "atan2" && wordsOf(t.header[slots[0]])[0] == "x" && wordsOf(t.header[slots[1]])[0] == "y" {
		if slots[0] < slots[1] {
			return layout{}, fmt.Errorf("%s takes y and then x; put y first, or call the columns op1 and op2", suite.Name())
		}
		slots[0], slots[1] = slots[1], slots[0]
	}
	return layout{slots[:arity], slots[arity], t.column(modeRole), t.column(flagsRole)}, nil
}

// mayBeValue reports whether a cell under an unknown heading may be a part of the case. Beside a column of arguments, the
// likes of pi/2 only describe them.
func (t *table) mayBeValue(cell string) bool {
	isFormula := strings.ContainsAny(cell, "*/^π") || strings.Contains(cell, "pi") || !startsLikeNumber(cell) && strings.Contains(cell, "_")
	return t.isNumber(cell) && (!isFormula || !slices.ContainsFunc(t.roles, role.isArgument))
}

// fillSlots gives the columns with unknown headings to the parts that have none, where only one way fits.
func (t *table) fillSlots(slots, unknown []int) error {
	result := len(slots) - 1
	resultNamed, vacant := slots[result] >= 0, 0
	for _, column := range slots[:result] {
		if column < 0 {
			vacant++
		}
	}
	switch extra := len(unknown) - vacant; {
	case extra == 0, resultNamed && vacant == 0:
	case extra == 1 && !resultNamed && unknown[vacant] > slices.Max(slots):
		slots[result] = unknown[vacant]
	default:
		return errors.New("call the arguments x, y and z, the result expected, and any other column note")
	}
	for i := range slots[:result] {
		if slots[i] < 0 {
			slots[i], unknown = unknown[0], unknown[1:]
		}
	}
	return nil
}

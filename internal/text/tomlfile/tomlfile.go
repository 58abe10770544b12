// Package tomlfile reads TOML so that a mistake in it can be given a line.
package tomlfile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Error is a mistake on a line. Every error of this package is one.
type Error struct {
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// Node is a value that knows its line. Its Value is nil if the file does not have it.
type Node struct {
	Key   string
	Value any // as package toml gives it to an interface
	Line  int
	lines *outline
}

// Parse returns the table that is the whole file.
func Parse(text string) (Node, error) {
	values := map[string]any{}
	if err := Decode(text, &values); err != nil {
		return Node{}, err
	}
	return Node{Value: values, Line: 1, lines: outlineOf(text)}, nil
}

// Decode fills what into points to.
func Decode(text string, into any) error { return locate(toml.Unmarshal([]byte(text), into)) }

// DecodeStrict is Decode, and refuses a key for which a struct has no field.
func DecodeStrict(text string, into any) error {
	return locate(toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(into))
}

func locate(err error) error {
	if err == nil {
		return nil
	}
	line := 1
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ = unknown.Errors[0].Position()
		err = fmt.Errorf("unknown key %q", strings.Join(unknown.Errors[0].Key(), "."))
	} else if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = bad.Position()
		if strings.Contains(err.Error(), "escape") {
			err = fmt.Errorf(`%w; write a path that has backslashes in single quotes, as in 'C:\libs'`, err)
		}
	}
	return &Error{line, err}
}

// child returns what is under a key or an index. If that has no line of its own, it is on n's.
func (n Node) child(at any, key string, value any) Node {
	child := Node{Key: key, Value: value, Line: n.Line}
	if n.lines != nil && n.lines.under[at] != nil {
		child.lines = n.lines.under[at]
		child.Line = child.lines.line
	}
	return child
}

// Field returns one key of a table.
func (n Node) Field(key string) Node {
	table, _ := n.Value.(map[string]any)
	return n.child(key, key, table[key])
}

// Fields returns the keys of a table in the order of the file, or false if n is no table.
func (n Node) Fields() (fields []Node, ok bool) {
	table, ok := n.Value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(table)) {
		fields = append(fields, n.Field(key))
	}
	slices.SortStableFunc(fields, func(a, b Node) int { return a.Line - b.Line })
	return fields, ok
}

// Items returns the items of a list, each under the list's key. Any other value is a list of itself.
func (n Node) Items() (items []Node) {
	list, ok := n.Value.([]any)
	if !ok && n.Value != nil {
		return []Node{n}
	}
	for i, value := range list {
		items = append(items, n.child(i, n.Key, value))
	}
	return items
}

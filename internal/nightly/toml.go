package nightly

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// node is a TOML value that knows its line.
type node struct {
	key   string
	value any
	line  int
	lines *outline
}

// outline holds the line of a key, and of each key or element under it.
type outline struct {
	line  int
	under map[any]*outline
}

func (o *outline) child(key any, line int) *outline {
	if o.under[key] == nil {
		o.under[key] = &outline{line, map[any]*outline{}}
	}
	return o.under[key]
}

// parseTOML returns the document, or an error and its line.
func parseTOML(text string) (node, int, error) {
	var values map[string]any
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		line := 1
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = located.Position()
		}
		return node{}, line, errors.New(strings.TrimPrefix(err.Error(), "toml: "))
	}
	return node{value: values, line: 1, lines: outlineOf(text)}, 0, nil
}

func outlineOf(text string) *outline {
	var ends []int
	for at, c := range []byte(text) {
		if c == '\n' {
			ends = append(ends, at)
		}
	}
	lineOf := func(n *unstable.Node) int { return 1 + sort.SearchInts(ends, int(n.Raw.Offset)) }
	descend := func(o *outline, n *unstable.Node) *outline {
		for keys := n.Key(); keys.Next(); {
			o = o.child(string(keys.Node().Data), lineOf(keys.Node()))
		}
		return o
	}
	var fill func(o *outline, value *unstable.Node)
	fill = func(o *outline, value *unstable.Node) {
		for i, parts := 0, value.Children(); parts.Next(); i++ {
			if part := parts.Node(); part.Kind == unstable.KeyValue {
				fill(descend(o, part), part.Value())
			} else {
				o.child(i, max(o.line, lineOf(part)))
			}
		}
	}
	root := &outline{1, map[any]*outline{}}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for table := root; parser.NextExpression(); {
		if e := parser.Expression(); e.Kind == unstable.KeyValue {
			fill(descend(table, e), e.Value())
		} else {
			table = descend(root, e)
		}
	}
	return root
}

// fields returns the keys of a table in the order of the file, or false if n is no table.
func (n node) fields() ([]node, bool) {
	table, ok := n.value.(map[string]any)
	var fields []node
	for _, key := range slices.Sorted(maps.Keys(table)) {
		lines := n.lines.child(key, n.line)
		fields = append(fields, node{key, table[key], lines.line, lines})
	}
	slices.SortStableFunc(fields, func(a, b node) int { return a.line - b.line })
	return fields, ok
}

// words returns a value, or each one of a list, as it would be typed on a command line.
func (n node) words() ([]Word, error) {
	list, isList := n.value.([]any)
	if !isList {
		list = []any{n.value}
	}
	var words []Word
	for i, value := range list {
		switch value.(type) {
		case map[string]any, []any:
			return nil, fmt.Errorf("%s takes text, a number, true or false, or a list of them", n.key)
		}
		word := Word{fmt.Sprint(value), n.lines.child(i, n.line).line}
		if strings.TrimSpace(word.Text) == "" {
			return nil, fmt.Errorf("%s has an empty value", n.key)
		}
		words = append(words, word)
	}
	if len(words) == 0 {
		return nil, fmt.Errorf("%s is an empty list", n.key)
	}
	return words, nil
}

package profile

import (
	"fmt"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/text/tomlfile"
	"everyfloat.example/everyfloat/internal/text/words"
)

// A table is a TOML table that knows its lines, so that an error in a value can name one. It keeps its first error, and
// from then on its values mean nothing.
type table struct {
	*document
	tomlfile.Node
}

type document struct {
	path string
	err  error
}

func parseTable(path, text string) (table, error) {
	file, err := tomlfile.Parse(text)
	if err != nil {
		return table{}, fmt.Errorf("%s, %w", path, err)
	}
	return table{&document{path: path}, file}, nil
}

// locate gives err the line of a key, or of the item of its list that is the given text.
func (t table) locate(key, item string, err error) error {
	at := t.Field(key)
	items := at.Items()
	if i := slices.IndexFunc(items, func(n tomlfile.Node) bool { return n.Value == item }); i >= 0 {
		at = items[i]
	}
	return fmt.Errorf("%s, line %d: %w", t.path, at.Line, err)
}

// check keeps err, if it is the first, as an error in a key or in one item of its list.
func (t table) check(key, item string, err error) {
	if err != nil && t.err == nil {
		t.err = t.locate(key, item, err)
	}
}

func (t table) fail(key, format string, args ...any) { t.check(key, "", fmt.Errorf(format, args...)) }

func (t table) allowOnly(known ...string) {
	fields, _ := t.Fields()
	for _, field := range fields {
		if !slices.Contains(known, field.Key) {
			t.check(field.Key, "", words.Unknown("key", field.Key, known))
		}
	}
}

func (t table) has(key string) bool { return t.Field(key).Value != nil }

func valueOf[T any](t table, key, what string) T {
	value, ok := t.Field(key).Value.(T)
	if !ok && t.has(key) {
		t.fail(key, "%s must be %s", key, what)
	}
	return value
}

func (t table) text(key string) string { return valueOf[string](t, key, "text in quotes") }
func (t table) flag(key string) bool   { return valueOf[bool](t, key, "true or false") }

func (t table) bound(key string) float64 {
	whole, ok := t.Field(key).Value.(int64)
	x := float64(whole)
	if !ok {
		x = valueOf[float64](t, key, "a number, without quotes")
	}
	if !(x >= 0) || math.IsInf(x, 0) {
		t.fail(key, "%s must be finite and not negative", key)
	}
	return x
}

// list returns the items of a list of texts, which may be written as its one item.
func (t table) list(key string) (items []string) {
	if one, ok := t.Field(key).Value.(string); ok {
		return []string{one}
	}
	for _, value := range valueOf[[]any](t, key, "text in quotes, or a list of such") {
		item, ok := value.(string)
		if items = append(items, item); !ok {
			t.fail(key, "each item of %s must be text in quotes", key)
		}
	}
	if t.has(key) && len(items) == 0 {
		t.fail(key, "%s is an empty list; leave it out to mean all", key)
	}
	return items
}

func (t table) tables(key string) (tables []table) {
	what := fmt.Sprintf("written [[%s]], with two brackets", key)
	if valueOf[[]any](t, key, what) == nil {
		return nil
	}
	for _, item := range t.Field(key).Items() {
		tables = append(tables, table{t.document, item})
		if _, ok := item.Fields(); !ok {
			t.fail(key, "%s must be %s", key, what)
		}
	}
	return tables
}

package profile

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"everyfloat.example/everyfloat/internal/text/words"
)

// A table is a TOML table that knows its lines, so that an error in a value can name one. It keeps its first error, and
// from then on its values mean nothing.
type table struct {
	*document
	values map[string]any
	prefix string // of its keys in starts
}

type document struct {
	path   string
	lines  []string
	starts map[string]int // the line of each key, as in "limit.0.ulp", and of each table, as in "limit.0."
	err    error
}

func parseTable(path, text string) (table, error) {
	t := table{document: &document{path: path, lines: strings.Split(text, "\n"), starts: map[string]int{"": 1}}}
	if err := toml.Unmarshal([]byte(text), &t.values); err != nil {
		if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := bad.Position()
			return t, fmt.Errorf("%s, line %d: %w", path, line, err)
		}
		return t, fmt.Errorf("%s: %w", path, err)
	}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	prefix, counts, line, offset := "", map[string]int{}, 1, 0
	for parser.NextExpression() {
		e := parser.Expression()
		keys := e.Key()
		keys.Next()
		key, at := string(keys.Node().Data), max(offset, int(keys.Node().Raw.Offset))
		line, offset = line+strings.Count(text[offset:at], "\n"), at
		if e.Kind != unstable.KeyValue {
			prefix = ""
		}
		if _, seen := t.starts[prefix+key]; !seen {
			t.starts[prefix+key] = line
		}
		if e.Kind != unstable.KeyValue {
			prefix = fmt.Sprintf("%s.%d.", key, counts[key])
			t.starts[prefix] = line
			counts[key]++
		}
	}
	return t, nil
}

// line returns the line of a key, or of the item of its list that is the given text.
func (t table) line(key, item string) int {
	outer, _, _ := strings.Cut(t.prefix, ".")
	start := max(t.starts[t.prefix+key], t.starts[t.prefix], t.starts[outer])
	for at := start; item != "" && at <= len(t.lines); at++ {
		if strings.Contains(t.lines[at-1], `"`+item+`"`) || strings.Contains(t.lines[at-1], "'"+item+"'") {
			return at
		}
	}
	return start
}

func (t table) locate(key, item string, err error) error {
	return fmt.Errorf("%s, line %d: %w", t.path, t.line(key, item), err)
}

// check keeps err, if it is the first, as an error in a key or in one item of its list.
func (t table) check(key, item string, err error) {
	if err != nil && t.err == nil {
		t.err = t.locate(key, item, err)
	}
}

func (t table) fail(key, format string, args ...any) { t.check(key, "", fmt.Errorf(format, args...)) }

func (t table) allowOnly(known ...string) {
	for _, key := range slices.Sorted(maps.Keys(t.values)) {
		if !slices.Contains(known, key) {
			t.check(key, "", words.Unknown("key", key, known))
		}
	}
}

func (t table) has(key string) bool { return t.values[key] != nil }

func valueOf[T any](t table, key, what string) T {
	value, ok := t.values[key].(T)
	if !ok && t.has(key) {
		t.fail(key, "%s must be %s", key, what)
	}
	return value
}

func (t table) text(key string) string { return valueOf[string](t, key, "text in quotes") }
func (t table) flag(key string) bool   { return valueOf[bool](t, key, "true or false") }

func (t table) bound(key string) float64 {
	whole, ok := t.values[key].(int64)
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
	if one, ok := t.values[key].(string); ok {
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
	for i, value := range valueOf[[]any](t, key, what) {
		values, ok := value.(map[string]any)
		if tables = append(tables, table{t.document, values, fmt.Sprintf("%s.%d.", key, i)}); !ok {
			t.fail(key, "%s must be %s", key, what)
		}
	}
	return tables
}

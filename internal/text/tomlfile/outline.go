package tomlfile

import (
	"sort"

	"github.com/pelletier/go-toml/v2/unstable"
)

// outline holds the line of a key, and of each key or index under it.
type outline struct {
	line  int
	under map[any]*outline
	last  *outline // of a list of [[tables]], to which later headers refer
}

func (o *outline) add(at any, line int) *outline {
	if o.under[at] == nil {
		o.under[at] = &outline{line: line, under: map[any]*outline{}}
	}
	return o.under[at]
}

// lineEnds are the offsets of a text's newlines.
type lineEnds []int

func (ends lineEnds) lineOf(n *unstable.Node) int {
	return 1 + sort.SearchInts(ends, int(n.Raw.Offset))
}

// descend follows the dotted key of n, and also returns the line that it is on.
func (ends lineEnds) descend(o *outline, n *unstable.Node) (_ *outline, line int) {
	for keys := n.Key(); keys.Next(); {
		if o.last != nil {
			o = o.last
		}
		line = ends.lineOf(keys.Node())
		o = o.add(string(keys.Node().Data), line)
	}
	return o, line
}

func (ends lineEnds) addPair(table *outline, pair *unstable.Node) {
	o, _ := ends.descend(table, pair)
	ends.addParts(o, pair.Value())
}

func (ends lineEnds) addParts(o *outline, value *unstable.Node) {
	for i, parts := 0, value.Children(); parts.Next(); i++ {
		if part := parts.Node(); part.Kind == unstable.KeyValue {
			ends.addPair(o, part)
		} else {
			// The parser gives some kinds of value no offset.
			ends.addParts(o.add(i, max(o.line, ends.lineOf(part))), part)
		}
	}
}

// outlineOf takes text that is known to be TOML.
func outlineOf(text string) *outline {
	var ends lineEnds
	for at, c := range []byte(text) {
		if c == '\n' {
			ends = append(ends, at)
		}
	}
	root := &outline{line: 1, under: map[any]*outline{}}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for table := root; parser.NextExpression(); {
		switch e := parser.Expression(); e.Kind {
		case unstable.KeyValue:
			ends.addPair(table, e)
		case unstable.ArrayTable:
			list, line := ends.descend(root, e)
			list.last = list.add(len(list.under), line)
			table = list.last
		default:
			table, _ = ends.descend(root, e)
		}
	}
	return root
}

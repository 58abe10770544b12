package tomlfile

import (
	"errors"
	"strings"
	"testing"
)

const sample = `# a
list = [
  "one",
  { key = 1 },
]
dotted.key = 1
[[rule]]
ulp = 1
[[rule]]

ulp = 2
[rule.inner]
key = 3
`

func TestEveryValueHasItsLine(t *testing.T) {
	file, err := Parse(sample)
	if err != nil {
		t.Fatal(err)
	}
	list, rules := file.Field("list").Items(), file.Field("rule").Items()
	for want, n := range map[int]Node{
		1: file.Field("absent"), 2: file.Field("list"), 3: list[0], 4: list[1].Field("key"), 6: file.Field("dotted").Field("key"),
		7: rules[0].Field("absent"), 8: rules[0].Field("ulp"), 9: rules[1], 11: rules[1].Field("ulp"), 13: rules[1].Field("inner").Field("key"),
	} {
		if n.Line != want {
			t.Errorf("%s = %v is placed on line %d, not %d", n.Key, n.Value, n.Line, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("a = 1\na = = 2")
	f.Fuzz(func(t *testing.T, text string) {
		var check func(Node)
		check = func(n Node) {
			if n.Line < 1 || n.Line > strings.Count(text, "\n")+1 {
				t.Errorf("%q is placed on line %d", n.Key, n.Line)
			}
			under, _ := n.Fields()
			if _, isList := n.Value.([]any); isList {
				under = n.Items()
			}
			for _, child := range under {
				check(child)
			}
		}
		file, err := Parse(text)
		if bad, ok := errors.AsType[*Error](err); ok {
			file.Line = bad.Line
		}
		check(file)
	})
}

func TestAWindowsPathGetsAdvice(t *testing.T) {
	if _, err := Parse(`impl = "lib:C:\Users\m.dll"`); err == nil || !strings.Contains(err.Error(), "in single quotes") {
		t.Errorf("got %v", err)
	}
}

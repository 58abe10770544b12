package emit

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/fit/steptext"
)

type dialect uint8

const (
	goCode dialect = iota
	defensiveC
	plainC
)

// language is how one file spells things.
type language struct {
	dialect dialect
	library string // of helpers
	prefix  string // of their names
	direct  *strings.Replacer
	names   *namespace
	globals map[any]string // the names of tables, routines and plain C's constants
}

// newLanguage names the tables and routines. Their names begin with the prefix, unless it is empty.
func newLanguage(d dialect, c *contents, name, prefix string) *language {
	l := &language{dialect: d, library: cHelpers, prefix: prefix, direct: strings.NewReplacer(), globals: map[any]string{}}
	l.names = &namespace{reserved: reservedInC, taken: map[string]bool{name: true, "x": true, "y": true, "ax": true, "in": true}}
	if d == goCode {
		l.library, l.names.reserved = goHelpers, reservedInGo
		prefix += "_"
	}
	for _, helper := range helperName().FindAllString(l.library, -1) {
		l.names.taken[l.prefix+helper[1:]] = true
	}
	for _, t := range c.tables {
		l.globals[t] = l.names.claim(prefix + t.Name)
	}
	for _, r := range c.routines {
		l.globals[r] = l.names.claim(prefix + r.Name)
	}
	return l
}

// spell resolves the helpers in a piece of code.
func (l *language) spell(code string) string {
	return strings.ReplaceAll(l.direct.Replace(code), "$", l.prefix)
}

func (l *language) typeName(t model.Type) string {
	if l.dialect == goCode {
		return map[model.Type]string{model.Float32: "float32", model.Float64: "float64", model.Int: "int64"}[t]
	}
	return map[model.Type]string{model.Float32: "float", model.Float64: "double", model.Int: "uint64_t"}[t]
}

func (l *language) literal(n model.Number, t model.Type) string {
	if t == model.Int {
		return l.integer(n.Int)
	}
	text := steptext.Hex(n.Value)
	if short, ok := exactDecimal(n.Value); ok && l.dialect == plainC {
		text = short
	}
	switch {
	case l.dialect == goCode && n.Value == 0 && math.Signbit(n.Value):
		return l.typeName(t) + "(math.Copysign(0, -1))"
	case l.dialect != goCode && t == model.Float32:
		return text + "f"
	}
	return text
}

// exactDecimal returns v in decimal, if a few digits give it exactly.
func exactDecimal(v float64) (string, bool) {
	text := strconv.FormatFloat(v, 'f', -1, 64)
	if len(strings.TrimPrefix(text, "-")) > 6 {
		return "", false
	}
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	written, _ := new(big.Rat).SetString(text)
	_, exact := written.Float64()
	return text, exact
}

func isSmall(i int64) bool { return -math.MaxInt32 <= i && i <= math.MaxInt32 }

func (l *language) integer(i int64) string {
	switch {
	case -4096 < i && i < 4096:
		return fmt.Sprint(i)
	case l.dialect == goCode || isSmall(i):
		return fmt.Sprintf("%#x", i)
	case i > 0 && i <= math.MaxUint32:
		return fmt.Sprintf("UINT64_C(%#x)", i)
	}
	return fmt.Sprintf("UINT64_C(0x%016x)", uint64(i))
}

// table returns the lines that hold the entries of t, a power of two of them on each.
func (l *language) table(t *model.Array) (lines []string) {
	entries, widest := make([]string, len(t.Numbers)), 0
	for i, n := range t.Numbers {
		entries[i] = l.literal(n, t.Type) + ","
		if t.Type == model.Int && l.dialect != goCode && (n.Int < -4096 || n.Int > 4096) {
			entries[i] = fmt.Sprintf("0x%08x,", uint64(n.Int))
		}
		widest = max(widest, len(entries[i])+1)
	}
	perLine := 16
	for perLine*widest > lineWidth {
		perLine /= 2
	}
	for ; len(entries) > perLine; entries = entries[perLine:] {
		lines = append(lines, strings.Join(entries[:perLine], " "))
	}
	return append(lines, strings.Join(entries, " "))
}

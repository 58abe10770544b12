package request

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/suites"
)

// Types are the formats that --type takes.
var Types = append([]string{string(suites.Float32)}, number.SmallNames[string]()...)

// ParseType reads one of [Types].
func ParseType(name string) (suites.Type, error) {
	if !slices.Contains(Types, strings.ToLower(name)) {
		return "", words.Unknown("type", name, Types)
	}
	return suites.Type(strings.ToLower(name)), nil
}

// FunctionNames returns the C name of each built-in function of a type. No type means float32.
func FunctionNames(t suites.Type) []string { return suites.NamesIn(cmp.Or(t, suites.Float32)) }

// NamesOfAllTypes returns [FunctionNames] of each of [Types] in turn.
func NamesOfAllTypes() (names []string) {
	for _, t := range Types {
		names = append(names, FunctionNames(suites.Type(t))...)
	}
	return names
}

// Lookup is [suites.Lookup], except that a name with no format of its own, such as asin, gets the type if there is one.
func Lookup(name string, t suites.Type) (*suites.Suite, error) {
	suite, err := suites.Lookup(name)
	if err != nil {
		return nil, fmt.Errorf("%w (everyfloat list shows the functions; --formula or --own is for one of yours)", err)
	}
	spec := suite.Spec()
	if t == "" || slices.Contains(spec.Args, t) || spec.Result == t {
		return suite, nil
	}
	other, err := suite.In(t)
	switch written, _, _ := strings.Cut(strings.TrimSpace(name), "."); {
	case err != nil:
	case spec.Args[0] != suites.Float32 || strings.EqualFold(written, spec.CName()) || strings.HasPrefix(strings.ToLower(written), "f32_"):
		err = fmt.Errorf("%s is for %s, and --type says %s; write %s or %s", written, spec.Args[0], t, session.BareName(other.Spec().CName()), other.Spec().CName())
	default:
		return other, nil
	}
	return nil, engine.InField("type", err)
}

// nameNote returns a note on the one name that could mean two functions, if the user wrote it and no type.
func (r Request) nameNote(suite *suites.Suite) []string {
	const name = "logbf16"
	isName := func(written string) bool { return strings.EqualFold(strings.TrimSpace(written), name) }
	if r.Type != "" || r.IsOwn() || suite == nil || suite.Name() != name || !slices.ContainsFunc(r.Functions, isName) {
		return nil
	}
	return []string{name + " is logb in float16, as in C; log in bfloat16 is log_bf16"}
}

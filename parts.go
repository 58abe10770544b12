package everyfloat

import (
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/suites"
)

// partsFor returns the suites that check all of a candidate's results. A Go function that gives lgamma's sign too, as
// math.Lgamma does, is lgammaf_r.
func partsFor(suite *suites.Suite, candidate any) []*suites.Suite {
	if suite == nil {
		return nil
	}
	if t, format := reflect.TypeOf(candidate), suite.Spec().Result; t != nil && t.Kind() == reflect.Func && t.NumOut() == 2 {
		plain, _ := suites.Lgamma.In(format) // nil if the format has no functions
		if withSign, _ := suites.LgammaR.In(format); suite == plain {
			return withSign.Parts()
		}
	}
	return suite.Parts()
}

// partName returns "cos" for sincosf.cos.
func partName(part *suites.Suite) string {
	return strings.TrimPrefix(part.Name(), part.Spec().CName()+".")
}

// ownRecording is the last option of a part's test. It puts the part's name before the extension of any recording.
func ownRecording(c *config) error {
	if extension := filepath.Ext(c.path); c.path != "" {
		c.path = strings.TrimSuffix(c.path, extension) + "." + partName(c.suite) + extension
	}
	return nil
}

// inParts returns the table with a row for each part of a function that has several, and the key that each row came from.
func (table Table) inParts() (rows Table, keys map[string]string) {
	rows, keys = Table{}, map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		r, hasSuite := table[key].(row)
		if !hasSuite {
			r.suite, _ = suites.Lookup(key) // the error is told with the row's other mistakes
			r.candidate = table[key]
		}
		parts := partsFor(r.suite, r.candidate)
		if len(parts) < 2 {
			rows[key], keys[key] = table[key], key
			continue
		}
		for _, r.suite = range parts {
			name := key + "." + partName(r.suite)
			for table[name] != nil {
				name += "_"
			}
			rows[name], keys[name] = r, key
		}
	}
	return rows, keys
}

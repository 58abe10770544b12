//go:build (linux || darwin || windows) && (amd64 || arm64)

package library

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/session/symbols"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// lookUp finds the first of the symbol's alternatives that the library has. It looks before it reads the name's shape,
// since a function that the library lacks is no error under "all".
func (m module) lookUp(l library, spec suites.Spec, origin *results.Origin) (address uintptr, lanes int, err error) {
	names, err := symbols.Alternatives(cmp.Or(l.symbol, spec.CName()))
	if err != nil {
		return 0, 0, err
	}
	var lacks error
	for _, name := range names {
		symbol, _, _ := strings.Cut(name, "/")
		if address, err = m.find(l, symbol, runtime.GOOS, origin); errors.Is(err, session.ErrLacks) {
			lacks = cmp.Or(lacks, err)
			continue
		}
		if err != nil {
			return 0, 0, err
		}
		if _, lanes, err = vectorShape(name, spec); errors.Is(err, session.ErrLacks) {
			return 0, 0, err
		} else if err != nil {
			return 0, 0, m.advise(err, l, spec)
		}
		return address, lanes, nil
	}
	return 0, 0, m.advise(lacks, l, spec)
}

// advise adds to an error the patterns that would find the function.
func (m module) advise(err error, l library, spec suites.Spec) error {
	if l.host {
		return m.adviseFloat32(err, l, spec)
	}
	tried, lanes, stated := strings.Cut(cmp.Or(l.symbol, spec.CName()), "/")
	if stated {
		lanes = "/" + lanes
	}
	table := symbols.Table{Names: exportsOf(m.file()), Callable: func(symbol string, spec suites.Spec) bool {
		_, _, err := vectorShape(symbol+lanes, spec)
		return err == nil
	}}
	patterns := table.Suggest(spec.CName(), tried)
	for i := range patterns {
		patterns[i] += lanes + l.convention.Suffix()
	}
	if patterns == nil && (session.SmallSuite(spec.CName()) != nil || !errors.Is(err, session.ErrLacks)) {
		return m.adviseFloat32(err, l, spec)
	}
	return symbols.Advise(err, "lib:"+l.path+"#", patterns)
}

// adviseFloat32 points to the float32 function of a library that lacks the one of 16 bits, as most do.
func (m module) adviseFloat32(err error, l library, spec suites.Spec) error {
	small := session.SmallSuite(spec.CName())
	if !errors.Is(err, session.ErrLacks) || l.symbol != "" || small == nil {
		return err
	}
	wide, none := small.In(suites.Float32)
	if none != nil {
		return err
	}
	if _, missing := m.find(l, wide.Spec().CName(), runtime.GOOS, new(results.Origin)); missing != nil {
		return err
	}
	l.convention = ""
	return symbols.Advise(err, "float32:", []string{l.String()})
}

// float64Notes warns of a symbol such as cr_asin in a library that also has cr_asinf. Only the user can know its type.
func (m module) float64Notes(symbol string, spec suites.Spec) []string {
	before, after, found := strings.Cut(symbol, strings.TrimSuffix(spec.CName(), "f"))
	if !found || strings.Contains(symbol, spec.CName()) {
		return nil
	}
	if _, err := m.function(before+spec.CName()+after, false, new(results.Origin)); err != nil {
		return nil
	}
	return []string{fmt.Sprintf("%s{name}%s may be of float64, since the library also has %[1]s{function}%[2]s", before, after)}
}

// otherNames are the names under which each system's library exports what C names otherwise. The C worker has them too.
var otherNames = map[string]map[string]string{
	"windows": {"copysignf": "_copysignf", "hypotf": "_hypotf", "logbf": "_logbf", "nextafterf": "_nextafterf"},
	"darwin":  {"cospif": "__cospif", "exp10f": "__exp10f", "sinpif": "__sinpif", "tanpif": "__tanpif"},
}

// find is function, and tries the system's other name for a missing symbol unless the user gave the symbol.
func (m module) find(l library, symbol, system string, origin *results.Origin) (uintptr, error) {
	origin.Symbol = symbol
	address, err := m.function(symbol, l.host, origin)
	if other := otherNames[system][symbol]; errors.Is(err, session.ErrLacks) && other != "" && l.symbol == "" {
		if address, errOther := m.function(other, l.host, origin); !errors.Is(errOther, session.ErrLacks) {
			origin.Symbol = other
			return address, errOther
		}
	}
	return address, err
}

//go:build (linux || darwin || windows) && (amd64 || arm64)

package library

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/suites"
)

var (
	// _ZGVdN8v_asinf: the instruction set, masked or not, the lanes, and a letter for each argument.
	vectorABIName = regexp.MustCompile(`^_ZGV([a-z])([NM])(\d+|x)([a-zA-Z0-9]*)_`)
	// Sleef_asinf8_u10avx2: the lanes, then the accuracy and the instruction set.
	sleefName   = regexp.MustCompile(`^Sleef_\w+?f(1|4|8|16|x)(?:_(?:u\d+)?(\w*))?$`)
	sleefDouble = regexp.MustCompile(`^Sleef_[a-z0-9_]+?d(1|2|4|8|x)(_\w*)?$`)

	instructionSets = map[string][]cpuid.FeatureID{
		"c": {cpuid.AVX}, "d": {cpuid.AVX2}, "e": {cpuid.AVX512F}, "sse4": {cpuid.SSE4}, "avx": {cpuid.AVX}, "fma4": {cpuid.FMA4},
		"avx2": {cpuid.AVX2, cpuid.FMA3}, "avx2128": {cpuid.AVX2, cpuid.FMA3},
	}
	// cpuHas is a variable so that a test can take features away.
	cpuHas = cpuid.CPU.Supports
)

// vectorShape reads from a symbol's name how many lanes it takes, and refuses what this CPU cannot call.
func vectorShape(name string, spec suites.Spec) (symbol string, lanes int, err error) {
	symbol, count, stated := strings.Cut(name, "/")
	if err := refuseDouble(symbol, spec); err != nil {
		return "", 0, err
	}
	if err := refuseSignature(name, spec); err != nil {
		return "", 0, err
	}
	var instructions string
	if m := vectorABIName.FindStringSubmatch(symbol); m != nil {
		if m[2] == "M" || m[4] != strings.Repeat("v", len(spec.Args)) {
			return "", 0, fmt.Errorf("%s does not take %d plain vector(s), as %s needs", symbol, len(spec.Args), spec.Function)
		}
		instructions, count = m[1], m[3]
	} else if m := sleefName.FindStringSubmatch(symbol); m != nil {
		count, instructions = m[1], m[2]
	} else if !stated {
		return symbol, 1, nil
	}
	needs := instructionSets[instructions]
	switch lanes, _ = strconv.Atoi(count); {
	case lanes == 1:
		return symbol, 1, nil
	case lanes != 4 && lanes != 8 && lanes != 16:
		return "", 0, fmt.Errorf("%s takes %q lanes; only vectors of 4, 8 and 16 can be called", symbol, count)
	case spec.Result != suites.Float32 || spec.Args[0] != suites.Float32:
		return "", 0, fmt.Errorf("%w: %s takes vectors, and %s is not a function of float32 alone", session.ErrLacks, symbol, spec.Function)
	case runtime.GOOS == "windows" && runtime.GOARCH == "amd64":
		return "", 0, fmt.Errorf("%s takes vectors, which Windows passes in a way that is not supported", symbol)
	case lanes == 8:
		needs = append(slices.Clone(needs), cpuid.AVX)
	case lanes == 16:
		needs = append(slices.Clone(needs), cpuid.AVX512F)
	}
	for _, feature := range needs {
		if !cpuHas(feature) {
			return "", 0, fmt.Errorf("%s needs %s, which this CPU lacks; name a narrower version, or run it on another CPU", symbol, feature)
		}
	}
	return symbol, lanes, nil
}

// refuseSignature refuses the forms of a function that is not plain which are not C's.
func refuseSignature(name string, spec suites.Spec) error {
	symbol, count, stated := strings.Cut(name, "/")
	if m := sleefName.FindStringSubmatch(symbol); m != nil {
		count, stated = m[1], true
	}
	switch {
	case vectorABIName.MatchString(symbol), stated && count != "1":
		return session.OnlyPlain("lib: with vectors", spec)
	case strings.HasPrefix(symbol, "Sleef_") && len(spec.Results) > 1:
		return fmt.Errorf("%w: %s returns a struct, where %s has pointers", session.ErrLacks, symbol, spec.CName())
	}
	return nil
}

// refuseDouble refuses a symbol whose name says that it takes float64 values, which would be read as pairs of float32.
func refuseDouble(symbol string, spec suites.Spec) error {
	isDouble := sleefDouble.MatchString(symbol) && !sleefName.MatchString(symbol)
	if prefix := vectorABIName.FindString(symbol); prefix != "" {
		name := strings.TrimSuffix(strings.TrimPrefix(symbol[len(prefix):], "__"), "_finite")
		suite, err := suites.Lookup(name)
		isDouble = err == nil && suite.Name() == name+"f"
	}
	if isDouble && spec.Args[0] != suites.Float64 {
		return fmt.Errorf("%s is a function of float64, and %s takes %s; name the symbol for float", symbol, spec.Function, spec.Args[0])
	}
	return nil
}

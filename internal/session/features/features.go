// Package features names the CPU features that a library can be told to ignore, and says how to tell it.
package features

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
)

// Feature is an x86 feature by which math libraries choose their code.
type Feature struct {
	Name  string
	Glibc string // in the tunable glibc.cpu.hwcaps
	Go    string // in GODEBUG; empty if Go has no switch for it
	Level string // of x86-64, as GOAMD64 names it, from which a compiler uses it without asking

	// Where glibc's table of features has it.
	Leaf, Register, Bit int

	id cpuid.FeatureID
}

var known = []Feature{
	{"avx", "AVX", "avx", "v3", 0, 2, 28, cpuid.AVX},
	{"avx2", "AVX2", "avx2", "v3", 1, 1, 5, cpuid.AVX2},
	{"avx512f", "AVX512F", "avx512f", "v4", 1, 1, 16, cpuid.AVX512F},
	{"fma", "FMA", "fma", "v3", 0, 2, 12, cpuid.FMA3},
	{"fma4", "FMA4", "", "", 2, 2, 16, cpuid.FMA4},
	{"sse4.1", "SSE4_1", "sse41", "v2", 0, 2, 19, cpuid.SSE4},
}

var aliases = map[string]string{"fma3": "fma", "sse41": "sse4.1", "sse4_1": "sse4.1"}

// Names returns the name of every feature.
func Names() []string { return NamesOf(known) }

// NamesOf returns the names of the listed features.
func NamesOf(list []Feature) (names []string) {
	for _, f := range list {
		names = append(names, f.Name)
	}
	return names
}

// Lookup returns the named features, once each and in order of name.
func Lookup(names []string) ([]Feature, error) {
	wanted := map[string]bool{}
	for _, name := range names {
		if name = strings.ToLower(strings.TrimSpace(name)); aliases[name] != "" {
			name = aliases[name]
		}
		if !slices.Contains(Names(), name) {
			return nil, words.Unknown("CPU feature", name, Names())
		}
		wanted[name] = true
	}
	return slices.DeleteFunc(slices.Clone(known), func(f Feature) bool { return !wanted[f.Name] }), nil
}

// Environment returns the variables that start glibc and Go without the features, on top of what they hold now.
func Environment(off []Feature) []string {
	if len(off) == 0 {
		return nil
	}
	const hwcaps = "glibc.cpu.hwcaps="
	var tunables, masks []string
	for tunable := range strings.SplitSeq(os.Getenv("GLIBC_TUNABLES"), ":") {
		// Of two settings of one tunable, glibc takes only the last.
		if earlier, ok := strings.CutPrefix(tunable, hwcaps); ok {
			masks = strings.FieldsFunc(earlier, isComma)
		} else if tunable != "" {
			tunables = append(tunables, tunable)
		}
	}
	settings := strings.FieldsFunc(os.Getenv("GODEBUG"), isComma)
	for _, f := range off {
		// A worker may start another.
		if !slices.Contains(masks, "-"+f.Glibc) {
			masks = append(masks, "-"+f.Glibc)
		}
		if f.Go != "" && !slices.Contains(settings, f.GoSetting()) {
			settings = append(settings, f.GoSetting())
		}
	}
	return []string{
		"GLIBC_TUNABLES=" + strings.Join(append(tunables, hwcaps+strings.Join(masks, ",")), ":"),
		"GODEBUG=" + strings.Join(settings, ","),
	}
}

func isComma(c rune) bool { return c == ',' }

// GoSetting returns the part of GODEBUG that switches the feature off.
func (f Feature) GoSetting() string { return "cpu." + f.Go + "=off" }

// Switch is a session whose code may be made to ignore CPU features.
type Switch interface {
	// SwitchOff returns nil only if the code now ignores the feature. Its process was started with [Environment].
	SwitchOff(Feature) error
}

// SwitchOff makes sure that a session's code ignores the named features, and that it could otherwise have used them.
func SwitchOff(s session.Session, names []string) error {
	off, err := Lookup(names)
	if err != nil {
		return err
	}
	for _, f := range off {
		switcher, ok := s.(Switch)
		switch {
		case !ok:
			err = fmt.Errorf("%s does not choose its code by the CPU's features", s.Info().Side.Source)
		case !cpuid.CPU.Has(f.id):
			err = fmt.Errorf("this %s CPU does not have it, so nothing would change", runtime.GOARCH)
		default:
			err = switcher.SwitchOff(f)
		}
		if err != nil {
			return fmt.Errorf("cannot switch off %s: %w", f.Name, err)
		}
	}
	return nil
}

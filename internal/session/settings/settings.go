// Package settings reads the environment variables that may stand before a source's name, as in
// "CFLAGS='-O2 -g' compile:mine.c". They are part of the name, so each side of a run has its own.
package settings

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strings"

	"everyfloat.example/everyfloat/internal/wire/child"
)

// List is the settings as they were written, with the space after the last.
type List string

// A value has no escapes, so that a Windows path needs none.
const one = `([A-Za-z_]\w*)=(?:'([^']*)'|"([^"]*)"|([^\s'"]\S*|))\s+`

var each, leading = regexp.MustCompile(one), regexp.MustCompile(`^(?:` + one + `)*`)

// Cut parts a name into its settings and the rest.
func Cut(name string) (List, string) {
	list := leading.FindString(name)
	return List(list), name[len(list):]
}

// Env returns the settings as NAME=VALUE, to add to the environment of the source's processes.
func (l List) Env() (env []string) {
	for _, found := range each.FindAllStringSubmatch(string(l), -1) {
		env = append(env, found[1]+"="+found[2]+found[3]+found[4])
	}
	return env
}

// WithDefaults is [List.Env], with each further NAME=VALUE whose variable has no value yet.
func (l List) WithDefaults(defaults ...string) []string {
	env := l.Env()
	for _, setting := range defaults {
		if variable, _, _ := strings.Cut(setting, "="); l.Get(variable) == "" {
			env = append(env, setting)
		}
	}
	return env
}

// Get returns the last setting of a variable, or else its value in this program's environment.
func (l List) Get(variable string) string {
	value := os.Getenv(variable)
	for _, setting := range l.Env() {
		if rest, ok := strings.CutPrefix(setting, variable+"="); ok {
			value = rest
		}
	}
	return value
}

// Words splits a variable that holds a command or flags, as a worker's command is split. If it is blank, usual stands for it.
func (l List) Words(variable, usual string) ([]string, error) {
	value := cmp.Or(strings.TrimSpace(l.Get(variable)), usual)
	if value == "" {
		return nil, nil
	}
	words, err := child.Split(value)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s=%s: %w", variable, value, err)
	}
	return words, nil
}

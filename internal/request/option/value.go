package option

import (
	"errors"
	"fmt"
	"strings"
)

// Value is an option and what was given for it. It is a value of package pflag.
type Value struct {
	Option
	given []string
}

// Set takes one occurrence of a flag.
func (v *Value) Set(text string) error {
	values, err := v.kind.read(text)
	switch {
	case err != nil:
		return HowToWrite(v.kind.name, err)
	case v.kind.many == refused && len(v.given) > 0:
		return errors.New("this command takes one candidate, so run it once for each")
	case v.kind.many == appended:
		v.given = append(v.given, values...)
	case v.kind.many == joined:
		v.given = []string{strings.Join(append(v.given, values...), ",")}
	default:
		v.given = values
	}
	return nil
}

// SetKey takes a key of a plan file: its value, or each one of its list.
func (v *Value) SetKey(texts []string) error {
	switch {
	case len(texts) > 1 && v.kind.many != appended && v.kind.many != joined:
		return fmt.Errorf("%s takes one value, not a list", v.Name)
	case v.kind.alone != "" && texts[0] == "true":
		texts = []string{v.kind.alone}
	}
	for _, text := range texts {
		if err := v.Set(text); err != nil {
			return fmt.Errorf(`invalid argument %q for %s: %w`, text, v.Name, err)
		}
	}
	return nil
}

// AllowSeveral makes the option repeatable.
func (v *Value) AllowSeveral() { v.kind.many = appended }

// Alone returns the value that the flag has when it is given none, or "" if it needs one.
func (v *Value) Alone() string { return v.kind.alone }

// Type names the kind of value.
func (v *Value) Type() string { return v.kind.name }

func (v *Value) String() string { return strings.Join(v.values(), ",") }

func (v *Value) values() []string {
	if len(v.given) == 0 && v.Default != "" {
		return []string{v.Default}
	}
	return v.given
}

// flag returns one value as it is typed on a command line.
func (v *Value) flag(value string) []string {
	switch v.kind.alone {
	case "":
		return []string{"--" + v.Name, value}
	case value:
		return []string{"--" + v.Name}
	}
	return []string{"--" + v.Name + "=" + value}
}

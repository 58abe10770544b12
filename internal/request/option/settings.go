package option

import (
	"maps"
	"slices"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/request"
)

// Settings are the options that a command or a plan file takes, with their values. The zero value takes none.
type Settings struct{ taken map[string]*Value }

// Take adds an option of the table, unless it is there already, and returns its value.
func (s *Settings) Take(name string) *Value {
	if s.taken == nil {
		s.taken = map[string]*Value{}
	}
	if s.taken[name] == nil {
		s.taken[name] = &Value{Option: table[slices.IndexFunc(table, func(o Option) bool { return o.Name == name })]}
	}
	return s.taken[name]
}

// Given returns what was given for an option. It is empty if that was nothing, whatever the default.
func (s *Settings) Given(name string) []string {
	if v := s.taken[name]; v != nil {
		return v.given
	}
	return nil
}

// Request returns what the settings ask for. It reads a profile's file, and opens no source.
func (s *Settings) Request() (r request.Request, err error) {
	for _, o := range table {
		if v := s.taken[o.Name]; v != nil && len(v.values()) > 0 {
			if err := o.kind.set(&r, v.values()); err != nil {
				return request.Request{}, engine.InField(o.Name, err)
			}
		}
	}
	if r.Profile != nil && len(s.Given("ref")) == 0 { // the profile chooses it
		r.Reference = nil
	}
	// Scripts may rely on this, but it is also what a variable that was not set leaves.
	if slices.Equal(s.Given("ref"), []string{""}) && s.taken["ref"].Default != "" {
		r.Notes = append(r.Notes, "--ref is empty, which means the default: exact, unless a profile chooses another reference")
	}
	return r, nil
}

// Command returns the sweep of one function and one of the candidates, with only the flags that can change a result.
func (s *Settings) Command(function string, candidate int) []string {
	line := []string{"everyfloat", "sweep", function}
	for _, name := range slices.Sorted(maps.Keys(s.taken)) {
		v := s.taken[name]
		for i, value := range v.given {
			if !v.partial && (name != "impl" || i == candidate) {
				line = append(line, v.flag(value)...)
			}
		}
	}
	return line
}

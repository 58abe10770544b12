package model

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"strings"

	"everyfloat.example/everyfloat/internal/text/words"
)

// The limits on tables keep a list of outputs from passing for a model.
const (
	maxTables       = 16
	maxTableEntries = 1024
	maxRoutines     = 32
)

// Table is numbers that steps can index.
type Table struct {
	Name   string   `toml:"name"`
	Type   string   `toml:"type"`             // "float32", "float64" or "int"
	Values []string `toml:"values,multiline"` // numbers as in steps
}

// Routine is a function of one argument that steps can call. It has steps, or else is a whole float32 model in pieces.
type Routine struct {
	Name       string      `toml:"name"`
	Type       string      `toml:"type,omitempty"` // of x: "float32", which is the default, or "float64"
	Steps      string      `toml:"steps,multiline,omitempty"`
	Pieces     []Piece     `toml:"piece,omitempty"`
	Exceptions []Exception `toml:"exception,omitempty"`
}

// Shared is what all pieces can use. A routine can use the tables, and the routines before it.
type Shared struct {
	Tables   []Table   `toml:"table,omitempty"`
	Routines []Routine `toml:"routine,omitempty"`
}

// Array is a compiled [Table].
type Array struct {
	Name    string
	Type    Type
	Numbers []Number
	run     loop
}

// Callee is a compiled [Routine].
type Callee struct {
	Name          string
	Input, Result Type
	Program       *Program // nil if it has pieces
	Pieces        []Piece
	Exceptions    []Exception
	work          int
}

// Scope is a compiled [Shared]. It does not change.
type Scope struct {
	tables   map[string]*Array
	routines map[string]*Callee
}

// NewScope compiles and checks tables and routines.
func NewScope(shared Shared) (*Scope, error) {
	if len(shared.Tables) > maxTables || len(shared.Routines) > maxRoutines {
		return nil, fmt.Errorf("a model may have at most %d tables and %d routines", maxTables, maxRoutines)
	}
	s := &Scope{tables: map[string]*Array{}, routines: map[string]*Callee{}}
	for _, t := range shared.Tables {
		if err := s.addTable(t); err != nil {
			return nil, fmt.Errorf("table %.40q: %w", t.Name, err)
		}
	}
	for _, r := range shared.Routines {
		if err := s.addRoutine(r); err != nil {
			return nil, fmt.Errorf("routine %.40q: %w", r.Name, err)
		}
	}
	return s, nil
}

func (s *Scope) checkName(name string) error {
	switch {
	case !stepName().MatchString(name):
		return errors.New("its name must be a letter and up to 30 letters, digits or underscores")
	case token.IsKeyword(name) || overloads[name] != nil:
		return errors.New("its name is reserved; choose another")
	case s.tables[name] != nil || s.routines[name] != nil:
		return errors.New("an earlier table or routine has its name; choose another")
	}
	return nil
}

func parseType(name string, allowed ...Type) (Type, error) {
	var names []string
	for _, t := range allowed {
		if name == t.String() {
			return t, nil
		}
		names = append(names, t.String())
	}
	return 0, words.Unknown("type", name, names)
}

func (s *Scope) addTable(t Table) (err error) {
	if err := s.checkName(t.Name); err != nil {
		return err
	}
	if len(t.Values) == 0 || len(t.Values) > maxTableEntries {
		return fmt.Errorf("a table has from 1 to %d values, not %d", maxTableEntries, len(t.Values))
	}
	a := &Array{Name: t.Name, Numbers: make([]Number, len(t.Values))}
	if a.Type, err = parseType(t.Type, Float32, Float64, Int); err != nil {
		return err
	}
	for i, text := range t.Values {
		if a.Numbers[i], err = parseNumber(strings.TrimSpace(text), a.Type); err != nil {
			return fmt.Errorf("entry %d: %w", i, err)
		}
	}
	switch a.Type {
	case Float32:
		a.run = lookUp(entries(a, func(n Number) float32 { return float32(n.Value) }))
	case Float64:
		a.run = lookUp(entries(a, func(n Number) float64 { return n.Value }))
	case Int:
		a.run = lookUp(entries(a, func(n Number) int64 { return n.Int }))
	}
	s.tables[t.Name] = a
	return nil
}

func entries[T value](a *Array, of func(Number) T) []T {
	list := make([]T, len(a.Numbers))
	for i, n := range a.Numbers {
		list[i] = of(n)
	}
	return list
}

func (s *Scope) addRoutine(r Routine) (err error) {
	if err := s.checkName(r.Name); err != nil {
		return err
	}
	c := &Callee{Name: r.Name, Result: Float32}
	if c.Input, err = parseType(cmp.Or(r.Type, Float32.String()), Float32, Float64); err != nil {
		return err
	}
	switch {
	case (r.Steps == "") == (len(r.Pieces) == 0):
		return errors.New("it needs either steps or pieces")
	case r.Steps != "" && len(r.Exceptions) > 0:
		return errors.New("only a routine with pieces may have exceptions")
	case r.Steps != "":
		if c.Program, err = s.compileRoutine(r.Steps, c.Input); err != nil {
			return err
		}
		c.Result, c.work = c.Program.Nodes[c.Program.Result].Type, c.Program.work()
	case c.Input != Float32:
		return errors.New("a routine with pieces takes a float32")
	default:
		if c.Pieces, c.Exceptions, err = s.compilePieces(r.Pieces, r.Exceptions); err != nil {
			return err
		}
		for _, p := range c.Pieces {
			c.work = max(c.work, p.Program.work())
		}
	}
	s.routines[r.Name] = c
	return nil
}

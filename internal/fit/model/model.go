// Package model reads, writes and runs a float32 function that is given, piece by piece, as a few rounded operations.
// docs/models.md describes the file.
package model

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"everyfloat.example/everyfloat/internal/text/textfile"
	"everyfloat.example/everyfloat/internal/text/tomlfile"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
)

const (
	formatVersion = 2
	maxFileMiB    = 1
)

// Model is a function in pieces that do not overlap.
type Model struct {
	Format   int    `toml:"format"`
	Function string `toml:"function"`
	About    string `toml:"about,omitempty"`
	Match    *Match `toml:"match,omitempty"`
	Shared
	Pieces     []Piece     `toml:"piece"`
	Exceptions []Exception `toml:"exception,omitempty"`
}

var functionName = words.Pattern(`^[a-z][a-z0-9_]{0,30}$`)

// CheckFunction returns an error if no model can have a function's name.
func CheckFunction(name string) error {
	if !functionName().MatchString(name) {
		return fmt.Errorf(`function %.40q is not a C name of up to 31 characters in lower case, such as "asinf"`, name)
	}
	return nil
}

// New builds a model that has only pieces.
func New(function, about string, pieces ...Piece) (*Model, error) {
	return Build(Model{Function: function, About: about, Pieces: pieces})
}

// Build compiles and checks m, puts its pieces and exceptions in order, and gives it the oldest format that can hold it.
func Build(m Model) (*Model, error) {
	if err := CheckFunction(m.Function); err != nil {
		return nil, err
	}
	if m.Match != nil {
		if err := m.Match.check(); err != nil {
			return nil, err
		}
	}
	if n := m.CountExceptions(); n > MaxExceptions {
		return nil, fmt.Errorf("a model may have exceptions at %d inputs, not %d", MaxExceptions, n)
	}
	scope, err := NewScope(m.Shared)
	if err != nil {
		return nil, err
	}
	if m.Pieces, m.Exceptions, err = scope.compilePieces(m.Pieces, m.Exceptions); err != nil {
		return nil, err
	}
	m.Format = 1
	if m.Match != nil || len(m.Tables)+len(m.Routines)+len(m.Exceptions) > 0 || slices.ContainsFunc(m.Pieces, Piece.needsFormat2) {
		m.Format = 2
	}
	return &m, nil
}

// Covers returns the inputs for which m has a piece.
func (m *Model) Covers() ranges.Set { return Covered(m.Pieces) }

// Load reads the model file at path.
func Load(path string) (*Model, error) {
	text, err := textfile.Read(path, maxFileMiB)
	if err != nil {
		return nil, err
	}
	m, err := Parse(text)
	if err != nil {
		return nil, fmt.Errorf("model %s: %w", path, err)
	}
	return m, nil
}

// Parse reads a model file's text.
func Parse(text string) (*Model, error) {
	// The version is read first, since a newer file may have keys that this one lacks.
	var header struct{ Format int }
	if err := tomlfile.Decode(text, &header); err != nil {
		return nil, err
	}
	if header.Format > formatVersion {
		return nil, fmt.Errorf("its format is %d, and this everyfloat reads up to %d; upgrade everyfloat", header.Format, formatVersion)
	}
	if header.Format < 1 {
		return nil, errors.New(`it lacks the line "format = 1" or "format = 2"`)
	}
	var m Model
	if err := tomlfile.DecodeStrict(text, &m); err != nil {
		return nil, err
	}
	built, err := Build(m)
	if err == nil && built.Format > m.Format {
		return nil, fmt.Errorf(`it uses what format %d lacks; write "format = %d"`, m.Format, built.Format)
	}
	return built, err
}

// Text returns the model's file.
func (m *Model) Text() ([]byte, error) { return toml.Marshal(m) }

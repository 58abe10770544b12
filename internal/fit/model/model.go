// Package model reads, writes and runs a float32 function that is given, piece by piece, as a few rounded operations.
// docs/models.md describes the file.
package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/textfile"
	"everyfloat.example/everyfloat/internal/text/tomlfile"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
)

const (
	formatVersion = 1
	maxFileMiB    = 1
	maxPieces     = 256
)

// Symmetry says what a piece on positive inputs gives for their negatives.
type Symmetry string

// The symmetries.
const (
	None Symmetry = ""     // nothing: it does not cover them
	Odd  Symmetry = "odd"  // the result for |x| with its sign bit flipped
	Even Symmetry = "even" // the result for |x|
)

// Piece is one formula and the inputs that it serves.
type Piece struct {
	Inputs   ranges.Interval `toml:"inputs"`
	Symmetry Symmetry        `toml:"symmetry,omitempty"`
	Steps    string          `toml:"steps,multiline"`
	Program  *Program        `toml:"-"` // set by New
}

// Covers returns the piece's inputs, and their negatives if it has a symmetry.
func (p Piece) Covers() ranges.Set {
	if p.Symmetry == None {
		return ranges.Set{p.Inputs}
	}
	return ranges.Set{p.Inputs, {Lo: p.Inputs.Lo + number.SignBit, Hi: p.Inputs.Hi + number.SignBit}}
}

// Model is a function in pieces that do not overlap.
type Model struct {
	Format   int     `toml:"format"`
	Function string  `toml:"function"`
	About    string  `toml:"about,omitempty"`
	Pieces   []Piece `toml:"piece"`
}

var functionName = words.Pattern(`^[a-z][a-z0-9_]{0,30}$`)

// New compiles and checks the pieces, and puts them in order.
func New(function, about string, pieces ...Piece) (*Model, error) {
	if !functionName().MatchString(function) {
		return nil, fmt.Errorf(`function %.40q is not a C name such as "asinf"`, function)
	}
	if len(pieces) == 0 || len(pieces) > maxPieces {
		return nil, fmt.Errorf("a model has from 1 to %d pieces, not %d", maxPieces, len(pieces))
	}
	m := &Model{formatVersion, function, about, slices.Clone(pieces)}
	var covered ranges.Set
	for i := range m.Pieces {
		p := &m.Pieces[i]
		if err := p.compile(covered); err != nil {
			return nil, fmt.Errorf("piece %d: %w", i+1, err)
		}
		covered = covered.Union(ranges.NewSet(p.Covers()...))
	}
	slices.SortFunc(m.Pieces, func(a, b Piece) int { return cmp.Compare(a.Inputs.Lo, b.Inputs.Lo) })
	return m, nil
}

func (p *Piece) compile(taken ranges.Set) (err error) {
	switch {
	case p.Symmetry != None && p.Symmetry != Odd && p.Symmetry != Even:
		return words.Unknown("symmetry", string(p.Symmetry), []string{string(Odd), string(Even)})
	case p.Inputs.Lo >= p.Inputs.Hi:
		return errors.New(`it needs inputs = "LO:HI"`)
	case p.Inputs.Hi > 1<<32:
		return fmt.Errorf("inputs %v go past the last float32", p.Inputs)
	case p.Symmetry != None && p.Inputs.Hi > number.SignBit:
		return fmt.Errorf("it has a symmetry, so its inputs must be positive, and %v are not", p.Inputs)
	}
	if both := taken.Intersect(p.Covers()); len(both) > 0 {
		return fmt.Errorf("an earlier piece also covers %v", both)
	}
	p.Program, err = Compile(p.Steps)
	return err
}

// Covers returns the inputs for which m has a piece.
func (m *Model) Covers() ranges.Set {
	var all []ranges.Interval
	for _, p := range m.Pieces {
		all = append(all, p.Covers()...)
	}
	return ranges.NewSet(all...)
}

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
		return nil, fmt.Errorf("its format is %d, and this everyfloat reads up to %d; upgrade", header.Format, formatVersion)
	}
	if header.Format < 1 {
		return nil, errors.New(`it lacks the line "format = 1"`)
	}
	var m Model
	if err := tomlfile.DecodeStrict(text, &m); err != nil {
		return nil, err
	}
	return New(m.Function, m.About, m.Pieces...)
}

// Text returns the model's file.
func (m *Model) Text() ([]byte, error) { return toml.Marshal(m) }

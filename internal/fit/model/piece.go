package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
)

const maxPieces = 256

// Symmetry says what a piece on positive inputs gives for their negatives.
type Symmetry string

// The symmetries. Odd and Signed differ in the modes that round up or down.
const (
	None   Symmetry = ""       // nothing: it does not cover them
	Odd    Symmetry = "odd"    // the result for |x| with its sign bit flipped
	Even   Symmetry = "even"   // the result for |x|
	Signed Symmetry = "signed" // what its steps give for x as it is
)

var symmetries = []string{string(Odd), string(Even), string(Signed)}

// Piece is one formula and the inputs that it serves.
type Piece struct {
	Inputs    ranges.Interval `toml:"inputs"`
	Symmetry  Symmetry        `toml:"symmetry,omitempty"`
	Unmatched string          `toml:"unmatched,omitempty"` // why it is known not to give the source's bits
	Steps     string          `toml:"steps,multiline"`
	Program   *Program        `toml:"-"` // set by Build
}

// Covers returns the piece's inputs, and their negatives if it has a symmetry.
func (p Piece) Covers() ranges.Set {
	if p.Symmetry == None {
		return ranges.Set{p.Inputs}
	}
	return append(ranges.Set{p.Inputs}, block.Float32Sign.Negated(ranges.Set{p.Inputs})...)
}

// Covered returns the inputs that some piece covers.
func Covered(pieces []Piece) ranges.Set {
	var all []ranges.Interval
	for _, p := range pieces {
		all = append(all, p.Covers()...)
	}
	return ranges.NewSet(all...)
}

func (p Piece) needsFormat2() bool {
	return p.Symmetry == Signed || p.Unmatched != "" || p.Program.needsFormat2()
}

// compilePieces returns checked copies of the two lists, in order.
func (s *Scope) compilePieces(pieces []Piece, exceptions []Exception) ([]Piece, []Exception, error) {
	if len(pieces) == 0 || len(pieces) > maxPieces {
		return nil, nil, fmt.Errorf("a model has from 1 to %d pieces, not %d", maxPieces, len(pieces))
	}
	pieces = slices.Clone(pieces)
	var covered ranges.Set
	for i := range pieces {
		p := &pieces[i]
		err := p.check(covered)
		if err == nil {
			p.Program, err = s.Compile(p.Steps)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("piece %d: %w", i+1, err)
		}
		covered = covered.Union(ranges.NewSet(p.Covers()...))
	}
	slices.SortFunc(pieces, func(a, b Piece) int { return cmp.Compare(a.Inputs.Lo, b.Inputs.Lo) })
	exceptions, err := checkExceptions(exceptions, covered)
	return pieces, exceptions, err
}

func (p Piece) check(taken ranges.Set) error {
	switch {
	case p.Symmetry != None && !slices.Contains(symmetries, string(p.Symmetry)):
		return words.Unknown("symmetry", string(p.Symmetry), symmetries)
	case p.Inputs.Lo >= p.Inputs.Hi:
		return errors.New(`it needs inputs = "LO:HI"`)
	case p.Inputs.Hi > 1<<32:
		return fmt.Errorf("inputs %v go past the last float32; HI may be 100000000 at most", p.Inputs)
	case p.Symmetry != None && p.Inputs.Hi > number.SignBit:
		return fmt.Errorf("it has a symmetry, so its inputs must be positive, and %v are not", p.Inputs)
	}
	if both := taken.Intersect(p.Covers()); len(both) > 0 {
		return fmt.Errorf("an earlier piece also covers %v; narrow the inputs of one of them", both)
	}
	return nil
}

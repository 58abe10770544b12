// Package match recovers a function's coefficients and order of evaluation from its outputs alone.
// docs/recovery.md gives the method and its limits.
package match

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

const (
	blockLength = 1 << 16
	half        = 0x3f000000
	one         = 0x3f800000
	mostPieces  = 64
)

// Outputs sets out[i] to the source's result, in nearest, for the bit pattern first+i.
type Outputs func(first uint32, out []uint32) error

// Options says what to recover.
type Options struct {
	Inputs   []ranges.Interval           // no piece crosses from one to another
	Explain  func(ranges.Interval) Hints // may be nil
	Asin     bool                        // try asin's reduction from 0.5 to 1
	Forms    []fit.Form                  // all, if empty
	Degrees  []fit.Degree                // all, if empty
	Budget   time.Duration               // after it, each search settles for its first round
	Progress func(line string)           // may be nil
}

// Piece is what was found for some inputs.
type Piece struct {
	model.Piece
	Form  *fit.Form // nil if the piece does no arithmetic
	Order fit.Order
	R     fit.Rational
	Why   string // if no formula could even be fitted
}

// Result is the pieces, which cover every input. They are proposals: only a sweep of them all says if they match.
type Result struct {
	Pieces    []Piece
	Tried     int // candidates
	OutOfTime bool
}

type matcher struct {
	Options
	Result
	ctx, budget    context.Context
	read           Outputs
	hints          Hints
	explained      ranges.Set // the inputs of which hints were sought
	known          []formula  // that matched somewhere
	block, scratch []uint32
}

// Find looks for pieces that give the same bits as read.
func Find(ctx context.Context, read Outputs, o Options) (Result, error) {
	budget, cancel := context.WithTimeout(ctx, o.Budget)
	defer cancel()
	m := &matcher{Options: o, ctx: ctx, budget: budget, read: read}
	m.block, m.scratch = make([]uint32, blockLength), make([]uint32, blockLength)
	walls := []uint64{number.SignBit}
	if o.Asin {
		walls = []uint64{half, one, number.SignBit, number.SignBit + half, number.SignBit + one}
	}
	var parts []ranges.Interval
	for _, v := range o.Inputs {
		parts = append(parts, cut(v, walls)...)
	}
	slices.SortFunc(parts, func(a, b ranges.Interval) int { return cmp.Compare(a.Lo, b.Lo) })
	for _, v := range parts {
		rest, err := m.mirror(v)
		if err != nil {
			return Result{}, err
		}
		for _, w := range rest {
			if err := m.cover(w); err != nil {
				return Result{}, err
			}
		}
	}
	slices.SortFunc(m.Pieces, func(a, b Piece) int { return cmp.Compare(a.Inputs.Lo, b.Inputs.Lo) })
	return m.Result, context.Cause(ctx)
}

// cut divides v at those of the rising points that are inside it.
func cut(v ranges.Interval, points []uint64) (parts []ranges.Interval) {
	for _, at := range points {
		if v.Lo < at && at < v.Hi {
			parts, v.Lo = append(parts, ranges.Interval{Lo: v.Lo, Hi: at}), at
		}
	}
	return append(parts, v)
}

func (m *matcher) report(format string, args ...any) {
	if m.Progress != nil {
		m.Progress(fmt.Sprintf(format, args...))
	}
}

// cover adds pieces for all of v. It finds a formula for the widest stretch between splits, lets that grow for as
// long as it matches, and does the same for what is left on each side.
func (m *matcher) cover(v ranges.Interval) error {
	if v.Count() == 0 {
		return nil
	}
	piece, fits, err := m.literal(v)
	if err != nil {
		return err
	}
	if !fits {
		if piece, err = m.formulaWithin(v, piece); err != nil {
			return err
		}
	}
	below, above := ranges.Interval{Lo: v.Lo, Hi: piece.Inputs.Lo}, ranges.Interval{Lo: piece.Inputs.Hi, Hi: v.Hi}
	if err := m.add(piece); err != nil {
		return err
	}
	if err := m.cover(below); err != nil {
		return err
	}
	return m.cover(above)
}

// add appends a piece, or lets it replace the one just before it, if that was only a near twin that went wrong sooner.
func (m *matcher) add(piece Piece) error {
	if n := len(m.Pieces); n > 0 && piece.Form != nil {
		if last := m.Pieces[n-1]; last.Form != nil && *last.Form == *piece.Form && last.Inputs.Hi == piece.Inputs.Lo &&
			last.Symmetry == model.None && slices.Equal(last.R.Free(), piece.R.Free()) {
			machine, err := machineFor(piece.Steps)
			if err != nil {
				return err
			}
			missed, err := m.mismatches(machine, last.Inputs, 1)
			if err != nil {
				return err
			}
			if len(missed.in) == 0 {
				piece.Inputs.Lo, m.Pieces = last.Inputs.Lo, m.Pieces[:n-1]
			}
		}
	}
	m.Pieces = append(m.Pieces, piece)
	return nil
}

// formulaWithin returns a piece for part of v, or the fallback if no formula can be fitted.
func (m *matcher) formulaWithin(v ranges.Interval, fallback Piece) (Piece, error) {
	if m.Explain != nil && !m.explained.Contains(v.Lo) {
		m.report("%v: explaining", v)
		m.hints, m.explained = m.Explain(v), ranges.Set{v}
	}
	stretch, heart := m.widestStretch(v)
	forms := m.formsFor(v)
	f, exact, err := m.reuse(heart, forms)
	switch {
	case err != nil || exact:
	case heart.Count() < fewestRead:
		fallback.Why = fmt.Sprintf("a search needs at least %d inputs", fewestRead)
		return fallback, nil
	default:
		f, exact, err = m.search(heart, forms)
		m.OutOfTime = m.OutOfTime || !exact && m.budget.Err() != nil
	}
	if errors.Is(err, errNotFinite) || errors.Is(err, errNoShape) {
		fallback.Inputs, fallback.Why = stretch, err.Error()
		return fallback, nil
	}
	if err == nil && exact {
		m.known = append(m.known, f)
		if len(m.Pieces) < mostPieces {
			stretch, err = m.grow(f, heart, v)
		}
	}
	if err != nil {
		return Piece{}, err
	}
	return Piece{Piece: model.Piece{Inputs: stretch, Steps: f.steps()}, Form: &f.form, Order: f.order, R: f.r}, nil
}

// widestStretch returns the widest part of v with no split in it, and the heart of that, on which to search.
func (m *matcher) widestStretch(v ranges.Interval) (stretch, heart ranges.Interval) {
	const doubt = 1 << 17 // of a split's place, in inputs
	var splits []uint64
	for _, x := range m.hints.Splits {
		if v.Lo+doubt < x && x+doubt < v.Hi {
			splits = append(splits, x)
		}
	}
	stretch = slices.MaxFunc(cut(v, splits), func(a, b ranges.Interval) int { return cmp.Compare(a.Count(), b.Count()) })
	heart = stretch
	margin := min(doubt, stretch.Count()/4)
	if heart.Lo > v.Lo {
		heart.Lo += margin
	}
	if heart.Hi < v.Hi {
		heart.Hi -= margin
	}
	if m.reduces(v) {
		heart.Hi -= heart.Count() / 4 // libraries often have a cheaper path close to 1
	}
	heart.Lo = heart.Hi - min(heart.Count(), mostRead)
	return stretch, heart
}

func (m *matcher) reduces(v ranges.Interval) bool { return m.Asin && half <= v.Lo && v.Hi <= one }

func (m *matcher) formsFor(v ranges.Interval) []fit.Form {
	if m.reduces(v) {
		return []fit.Form{fit.AsinReduced, fit.AsinReducedRough}
	}
	if len(m.Forms) > 0 {
		return m.Forms
	}
	forms := fit.Forms()
	if half <= v.Lo && v.Hi <= one+1<<23 { // from 0.5 to 2, where x - 1 is exact
		for _, f := range fit.Forms() {
			f.Centre = 1
			forms = append(forms, f)
		}
	}
	return forms
}

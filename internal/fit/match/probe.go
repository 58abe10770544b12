package match

import (
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// probe reads short runs from all over v, both ends included.
func (m *matcher) probe(v ranges.Interval) (w witnesses, err error) {
	const runs = 64
	out := make([]uint32, min(v.Count(), blockLength/runs))
	for i := range uint64(runs) {
		first := uint32(v.Lo + (v.Count()-uint64(len(out)))*i/(runs-1))
		if err := m.read(first, out); err != nil {
			return w, err
		}
		for j, y := range out {
			w.add(first+uint32(j), y)
		}
	}
	return w, nil
}

func machineFor(steps string) (*model.Machine, error) {
	program, err := model.Compile(steps, model.Shared{})
	if err != nil {
		return nil, err
	}
	return model.NewMachine(program), nil
}

// literal returns the best piece for v that does no arithmetic, and whether it passes a probe.
func (m *matcher) literal(v ranges.Interval) (best Piece, fits bool, err error) {
	w, err := m.probe(v)
	if err != nil {
		return Piece{}, false, err
	}
	fewest := len(w.in) + 1
	for _, y := range []string{"x", fmt.Sprintf("bits(0x%08x)", w.out[len(w.out)/2]), "quiet(x)"} {
		steps := "y = " + y + "\n"
		machine, err := machineFor(steps)
		if err != nil {
			return Piece{}, false, err
		}
		if misses := w.misses(machine, len(w.in), m.scratch); misses < fewest {
			best.Piece, fewest = model.Piece{Inputs: v, Steps: steps}, misses
		}
	}
	return best, fewest == 0, nil
}

// mirror gives a symmetry to the pieces whose negatives are in v, where a probe shows one. It returns the rest of v.
func (m *matcher) mirror(v ranges.Interval) (ranges.Set, error) {
	rest := ranges.Set{v}
	for i := range m.Pieces {
		p := &m.Pieces[i]
		negatives := ranges.Interval{Lo: p.Inputs.Lo + number.SignBit, Hi: p.Inputs.Hi + number.SignBit}
		if negatives.Lo < v.Lo || v.Hi < negatives.Hi {
			continue
		}
		plus, err := m.probe(p.Inputs)
		if err != nil {
			return nil, err
		}
		minus, err := m.probe(negatives)
		if err != nil {
			return nil, err
		}
		switch {
		case slices.Equal(plus.out, minus.out):
			p.Symmetry = model.Even
		case slices.EqualFunc(plus.out, minus.out, func(a, b uint32) bool { return a^b == number.SignBit }):
			p.Symmetry = model.Odd
		default:
			continue
		}
		rest = rest.Minus(ranges.Set{negatives})
	}
	return rest, nil
}

// reuse tries coefficients that matched elsewhere, in every order of evaluation, on all of v.
func (m *matcher) reuse(v ranges.Interval, forms []fit.Form) (f formula, exact bool, err error) {
	if len(m.known) == 0 {
		return formula{}, false, nil
	}
	w, err := m.probe(v)
	if err != nil {
		return formula{}, false, err
	}
	for _, known := range slices.Backward(m.known) {
		for _, form := range forms {
			for _, order := range form.Orders(known.r.Degree()) {
				f = formula{form, order, known.r}
				machine, err := machineFor(f.steps())
				if err != nil {
					return formula{}, false, err
				}
				if m.Tried++; w.misses(machine, len(w.in), m.scratch) > 0 {
					continue
				}
				if missed, err := m.mismatches(machine, v, 1); err != nil || len(missed.in) == 0 {
					return f, err == nil, err
				}
			}
		}
	}
	return formula{}, false, nil
}

// grow widens heart, on which f matches, up to the first mismatch on each side, or to the ends of v.
func (m *matcher) grow(f formula, heart, v ranges.Interval) (ranges.Interval, error) {
	machine, err := machineFor(f.steps())
	if err != nil {
		return heart, err
	}
	above, err := m.mismatches(machine, ranges.Interval{Lo: heart.Hi, Hi: v.Hi}, 1)
	if len(above.in) > 0 {
		v.Hi = uint64(above.in[0])
	}
	for hi := heart.Lo; err == nil && hi > v.Lo; {
		block := ranges.Interval{Lo: hi - min(blockLength, hi-v.Lo), Hi: hi}
		err = m.compare(machine, block, func(x, _ uint32) { v.Lo = uint64(x) + 1 })
		hi = block.Lo
	}
	return v, err
}

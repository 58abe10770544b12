package match

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
)

// assemble makes a model of tiles. It returns the tiles in the order of the model's pieces.
func (m *matcher) assemble(tiles []tile) (*model.Model, []tile, error) {
	slices.SortFunc(tiles, func(a, b tile) int { return cmp.Compare(a.inputs.Lo, b.inputs.Lo) })
	whole := model.Model{Function: m.function}
	for _, t := range tiles {
		whole.Shared = joined(whole.Shared, t.Shared)
		whole.Pieces = append(whole.Pieces, model.Piece{Inputs: t.inputs, Symmetry: t.symmetry, Steps: t.steps()})
	}
	stem := strings.TrimSuffix(m.function, "f")
	shareKernels(&whole, stem+"_kernel")
	shareSteps(&whole, stem+"_part")
	dropUnused(&whole)
	var err error
	if whole.Exceptions, err = m.exceptions(tiles, model.MaxExceptions-countExceptions(whole)); err != nil {
		return nil, nil, err
	}
	for i, t := range tiles {
		whole.Pieces[i].Unmatched = t.unmatched
	}
	built, err := model.Build(whole)
	return built, tiles, err
}

// countExceptions returns how many inputs a model lists, in its routines too.
func countExceptions(m model.Model) int {
	count := model.CountInputs(m.Exceptions)
	for _, r := range m.Routines {
		count += model.CountInputs(r.Exceptions)
	}
	return count
}

// exceptions lists the tiles' mismatches if there is room for all of them, or else for those in nearest. It marks the
// tiles whose mismatches are left.
func (m *matcher) exceptions(tiles []tile, room int) (list []model.Exception, err error) {
	for _, modes := range [][]ranges.Mode{m.source.Modes, nearest} {
		list = nil
		var left []int
		for i, t := range tiles {
			more, err := m.exceptionsOf(t, modes)
			if err != nil {
				return nil, err
			}
			if list = append(list, more...); len(more) > 0 {
				left = append(left, i)
			}
		}
		if model.CountInputs(list) <= room {
			return list, nil
		}
		for _, i := range left {
			tiles[i].unmatched = fmt.Sprintf("in %s it is wrong at a few inputs, and the model would need %d exceptions, where %d are allowed",
				words.List(modes), model.CountInputs(list)+model.MaxExceptions-room, model.MaxExceptions)
		}
	}
	return nil, nil
}

func (m *matcher) exceptionsOf(t tile, modes []ranges.Mode) (list []model.Exception, err error) {
	if t.unmatched == onlyInNearest {
		modes = nearest
	}
	for _, x := range slices.Compact(slices.Sorted(slices.Values(t.exceptions))) {
		if !t.covers().Contains(uint64(x)) {
			continue // the boundary has moved
		}
		c := t.candidate
		if uint64(x) >= t.inputs.Hi {
			c = c.mirror(t.symmetry)
		}
		wrong, wants := map[uint32][]ranges.Mode{}, map[uint32]bool{}
		for _, mode := range modes {
			got, want := []uint32{x}, []uint32{0}
			if err := cmp.Or(c.evaluator().run(mode, got, got), m.read(mode, x, want)); err != nil {
				return nil, err
			}
			if wants[want[0]] = true; got[0] != want[0] {
				wrong[want[0]] = append(wrong[want[0]], mode)
			}
		}
		for _, y := range slices.Sorted(maps.Keys(wrong)) {
			e := model.Exception{Input: model.Pattern(x), Result: model.Pattern(y), Modes: wrong[y]}
			if len(wants) == 1 {
				e.Modes = nil // so that emitted code need not ask for the mode
			}
			list = append(list, e)
		}
	}
	return list, nil
}

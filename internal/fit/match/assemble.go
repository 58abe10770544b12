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

// assemble makes a model of segments. It returns the segments in the order of the model's pieces.
func (m *matcher) assemble(segments []segment) (*model.Model, []segment, error) {
	slices.SortFunc(segments, func(a, b segment) int { return cmp.Compare(a.inputs.Lo, b.inputs.Lo) })
	whole := model.Model{Function: m.function}
	for _, s := range segments {
		steps := include(&whole.Shared, s.Shared, s.steps())
		whole.Pieces = append(whole.Pieces, model.Piece{Inputs: s.inputs, Symmetry: s.symmetry, Steps: steps})
	}
	// A routine's name starts with a letter and has at most 31 characters.
	stem := fmt.Sprintf("%.22s", cmp.Or(strings.TrimSuffix(m.function, "f"), m.function))
	shareKernels(&whole, stem+"_kernel", segments)
	shareSteps(&whole, stem+"_part")
	dropUnused(&whole)
	var err error
	if whole.Exceptions, err = m.exceptions(segments, model.MaxExceptions-whole.CountExceptions()); err != nil {
		return nil, nil, err
	}
	for i, s := range segments {
		whole.Pieces[i].Unmatched = s.unmatched
	}
	built, err := model.Build(whole)
	return built, segments, err
}

// exceptions lists the segments' mismatches if there is room for all of them, or else for those in nearest. It marks the
// segments whose mismatches are left.
func (m *matcher) exceptions(segments []segment, room int) (list []model.Exception, err error) {
	for _, modes := range [][]ranges.Mode{m.source.Modes, nearest} {
		list = nil
		var left []int
		for i, s := range segments {
			more, err := m.exceptionsOf(s, modes)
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
			segments[i].unmatched = fmt.Sprintf("in %s it is wrong at a few inputs, and the model would need %d exceptions, where %d are allowed",
				words.List(modes), model.CountInputs(list)+model.MaxExceptions-room, model.MaxExceptions)
		}
	}
	return nil, nil
}

func (m *matcher) exceptionsOf(s segment, modes []ranges.Mode) (list []model.Exception, err error) {
	if s.unmatched == onlyInNearest {
		modes = nearest
	}
	for _, x := range slices.Compact(slices.Sorted(slices.Values(s.exceptions))) {
		if !s.covers().Contains(uint64(x)) {
			continue // the boundary has moved
		}
		c := s.candidate
		if uint64(x) >= s.inputs.Hi {
			c = c.mirror(s.symmetry)
		}
		wrong, wants := map[uint32][]ranges.Mode{}, map[uint32]bool{}
		for _, mode := range modes {
			got := []uint32{x}
			want, err := m.output(mode, x)
			if err = cmp.Or(err, c.evaluator().run(mode, got, got)); err != nil {
				return nil, err
			}
			if wants[want] = true; got[0] != want {
				wrong[want] = append(wrong[want], mode)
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

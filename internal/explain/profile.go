package explain

import (
	"math/bits"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

func init() { engine.Register(new(gridJob)) }

// gridJob measures the cells of grids, which share a width.
type gridJob struct {
	Grids []ranges.Interval
	Shift int

	shortcuts []*shortcut
}

// gridPart is what a task adds to one grid.
type gridPart struct {
	Firsts      []uint64 // the first input of each cell
	Cells       []cell
	ShortcutEnd uint64
}

func (j *gridJob) Do(t engine.Task, sides *engine.Sides) ([]gridPart, error) {
	for _, v := range j.Grids[len(j.shortcuts):] {
		j.shortcuts = append(j.shortcuts, newShortcut(sides.Suite, v))
	}
	parts := make([]gridPart, len(j.Grids))
	err := sides.Visit(t, func(b *block.Block, got, want *block.Outputs) {
		for i, v := range j.Grids {
			eachStretch(b, t.Modes, got, want, v, j.Shift, func(s *stretch) {
				parts[i].Firsts, parts[i].Cells = append(parts[i].Firsts, s.first), append(parts[i].Cells, s.measure())
				j.shortcuts[i].see(s)
			})
		}
	})
	for i := range parts {
		parts[i].ShortcutEnd = j.shortcuts[i].end
	}
	return parts, err
}

// fill runs a pool whose inputs are those of the grids. It returns the shortcut of each.
func (s *study) fill(pool *engine.Pool, grids ...*grid) (shortcuts []*shortcut, err error) {
	job := &gridJob{Shift: grids[0].shift}
	for _, g := range grids {
		job.Grids, shortcuts = append(job.Grids, g.inputs), append(shortcuts, newShortcut(s.plan.Suite, g.inputs))
	}
	err = engine.Each(s.ctx, pool, job, 0, func(_ engine.Task, parts []gridPart) error {
		for i, g := range grids {
			for k, first := range parts[i].Firsts {
				g.cells[g.cellOf(first)].add(parts[i].Cells[k])
			}
			shortcuts[i].end = min(shortcuts[i].end, parts[i].ShortcutEnd)
		}
		return nil
	})
	return shortcuts, err
}

// profile runs every input once. It returns a grid and a shortcut for each interval of one sign.
func (s *study) profile() ([]*grid, []*shortcut, error) {
	shift := max(leastCellShift, bits.Len64(s.Ranges.Count()-1)-mostCellBits)
	var grids []*grid
	for _, sign := range []uint64{0, number.SignBit} {
		for _, v := range s.Ranges.Intersect(ranges.Span(sign, sign+number.SignBit)) {
			grids = append(grids, newGrid(v, shift))
		}
	}
	shortcuts, err := s.fill(s.pool, grids...)
	return grids, shortcuts, err
}

package interval

import (
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/fit/proposal"
	"everyfloat.example/everyfloat/ranges"
)

// batch is the most inputs whose steps a machine keeps.
const batch = model.Chunk

// candidate is a form with values for its unknowns. It is evaluated from its steps, so their roundings are its own.
type candidate struct {
	form   form
	values []float64
	pieces []*piece
}

// piece runs one proposal.
type piece struct {
	proposal.Proposal
	machine *model.Machine
	nodes   map[string]int
	results [batch]uint32
}

func newCandidate(f form, values []float64) (*candidate, error) {
	c := &candidate{form: f, values: values}
	for _, p := range f.proposals(values) {
		program, err := model.Compile(p.Steps, p.Shared)
		if err != nil {
			return nil, fmt.Errorf("%v: %w", f, err)
		}
		nodes := map[string]int{}
		for i, node := range program.Nodes {
			nodes[node.Name] = i
		}
		c.pieces = append(c.pieces, &piece{Proposal: p, machine: model.NewMachine(program), nodes: nodes})
	}
	return c, nil
}

// method describes the last piece that serves some of the inputs.
func (c *candidate) method(inputs ranges.Set) (method string) {
	for _, p := range c.pieces {
		if len(p.Inputs.Intersect(inputs)) > 0 {
			method = p.Method
		}
	}
	return method
}

// run computes the results and the steps of a batch.
func (p *piece) run(mode ranges.Mode, inputs []uint32) error {
	return p.machine.RunIn(mode, inputs, p.results[:])
}

// step returns a float64 step's values in the last batch.
func (p *piece) step(name string) []float64 { return p.machine.Wide(p.nodes[name]) }

// each runs the candidate on observations, in any order. It calls visit with the indexes of each batch, just after it.
func (c *candidate) each(pool []observation, visit func(p *piece, indexes []int)) error {
	modes := len(ranges.AllModes())
	waiting := make([][]int, len(c.pieces)*modes)
	inputs := make([]uint32, batch)
	flush := func(slot int) error {
		p, indexes := c.pieces[slot/modes], waiting[slot]
		for lane, i := range indexes {
			inputs[lane] = pool[i].x
		}
		if err := p.run(ranges.Mode(slot%modes), inputs[:len(indexes)]); err != nil {
			return err
		}
		visit(p, indexes)
		waiting[slot] = indexes[:0]
		return nil
	}
	for i, o := range pool {
		slot := modes*slices.IndexFunc(c.pieces, func(p *piece) bool { return p.Inputs.Contains(uint64(o.x)) }) + int(o.mode)
		if waiting[slot] = append(waiting[slot], i); len(waiting[slot]) == batch {
			if err := flush(slot); err != nil {
				return err
			}
		}
	}
	for slot, indexes := range waiting {
		if len(indexes) > 0 {
			if err := flush(slot); err != nil {
				return err
			}
		}
	}
	return nil
}

package match

import (
	"fmt"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/fit/proposal"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// candidate is steps that are compared with the source, to learn where they match.
type candidate struct {
	proposal.Proposal
	program *model.Program
	formula *formula // if the search for float32 coefficients found it
	literal bool     // it has no kernel, and gives x or a constant

	// A mirrored candidate serves the negatives of another's inputs.
	mirrors  *candidate
	symmetry model.Symmetry
	mirrored map[model.Symmetry]*candidate

	scanned map[scanKey][]uint32 // the mismatches in each block that has few
}

type scanKey struct {
	block ranges.Interval
	mode  ranges.Mode
}

func newCandidate(p proposal.Proposal, scope *model.Scope) (*candidate, error) {
	program, err := scope.Compile(p.Steps)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.Method, err)
	}
	return &candidate{Proposal: p, program: program}, nil
}

var (
	positives = ranges.Span(0, number.SignBit)
	negatives = ranges.Span(number.SignBit, 1<<32)
)

// negated returns the negatives of some positive inputs.
func negated(v ranges.Interval) ranges.Interval {
	return block.Float32Sign.Negated(ranges.Set{v}).Bounds()
}

// mirror returns the candidate that gives c's results for |x|, with the sign flipped or not.
func (c *candidate) mirror(symmetry model.Symmetry) *candidate {
	if symmetry == model.Signed {
		return c
	}
	if c.mirrored == nil {
		c.mirrored = map[model.Symmetry]*candidate{}
	}
	if c.mirrored[symmetry] == nil {
		m := &candidate{Proposal: c.Proposal, program: c.program, formula: c.formula, literal: c.literal, mirrors: c, symmetry: symmetry}
		m.Inputs, m.Suspects = block.Float32Sign.Negated(c.Inputs.Intersect(positives)), nil
		for _, x := range c.Suspects {
			m.Suspects = append(m.Suspects, x|number.SignBit)
		}
		c.mirrored[symmetry] = m
	}
	return c.mirrored[symmetry]
}

// evaluator runs a candidate. It is apart from the candidate since thousands of those are kept, and registers are large.
type evaluator struct {
	*candidate
	machine *model.Machine
}

func (c *candidate) evaluator() evaluator { return evaluator{c, model.NewMachine(c.program)} }

// run sets out[i] to the result for in[i]. The two may be the same slice.
func (r evaluator) run(mode ranges.Mode, in, out []uint32) error {
	out = out[:len(in)]
	if r.mirrors != nil {
		flipSigns(out, in)
		in = out
	}
	err := r.machine.RunIn(mode, in, out)
	if r.symmetry == model.Odd {
		flipSigns(out, out)
	}
	return err
}

func flipSigns(dst, src []uint32) {
	for i, v := range src[:len(dst)] {
		dst[i] = v ^ number.SignBit
	}
}

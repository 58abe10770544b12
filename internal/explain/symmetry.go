package explain

import (
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// How far a symmetry holds.
const (
	Always    = "always"     // as it does for correct rounding: for an odd function, up mirrors down
	SameMode  = "same-mode"  // f(-x) is -f(x) within each mode, as when the sign is put back last
	InNearest = "in-nearest" // only there
	Broken    = "broken"
)

// Symmetry is how f(-x) compares with f(x).
type Symmetry struct {
	Kind  suites.Symmetry `json:"kind"` // what the true function is
	Holds string          `json:"holds"`
	Pairs uint64          `json:"pairs"`
	// Asymmetric counts, for each mode, the pairs that break the symmetry that correct rounding has.
	Asymmetric map[ranges.Mode]uint64 `json:"asymmetric"`
	First      results.Index          `json:"first,omitempty"` // the lowest x of those
}

func init() { engine.Register(new(symmetryJob)) }

// symmetryJob compares f(-x) with f(x). Its plan pairs the signs, so each task has both.
type symmetryJob struct{}

type symmetryPart struct {
	Asymmetric map[ranges.Mode]uint64
	InSameMode uint64 // pairs that are not mirrored within a mode
	First      uint64
}

func (*symmetryJob) Do(t engine.Task, sides *engine.Sides) (symmetryPart, error) {
	part := symmetryPart{Asymmetric: map[ranges.Mode]uint64{}, First: math.MaxUint64}
	odd := sides.Suite.Symmetry() == suites.Odd
	flip, positive, negative := uint32(count(odd))*number.SignBit, sides.Candidate.Out, block.NewOutputs()
	magnitudes, _ := block.Float32Sign.Split(t.Inputs)
	var negatives block.Block
	var unlike kernel.Mask
	for b := range sides.Blocks(magnitudes) {
		if err := sides.Candidate.Fill(b, t.Modes, positive); err != nil {
			return part, err
		}
		block.Float32Sign.Negate(&negatives, b)
		sides.Prepare(&negatives)
		if err := sides.Candidate.Fill(&negatives, t.Modes, negative); err != nil {
			return part, err
		}
		for _, m := range t.Modes {
			kernel.Unlike(number.Float32, &unlike, positive.Bits[m], negative.Bits[m], flip)
			part.InSameMode += unlike.Count()
			if odd && m.Mirror() != m {
				if !slices.Contains(t.Modes, m.Mirror()) {
					continue
				}
				kernel.Unlike(number.Float32, &unlike, positive.Bits[m], negative.Bits[m.Mirror()], flip)
			}
			if part.Asymmetric[m] += unlike.Count(); unlike.Count() > 0 {
				part.First = min(part.First, b.Index(unlike.First()))
			}
		}
	}
	return part, nil
}

func (s *study) checkSymmetry() error {
	plan, kind := engine.Alone(s.plan), s.plan.Suite.Symmetry()
	paired := s.Ranges.Intersect(block.Float32Sign.Negated(s.coverage))
	plan.Ranges, plan.Symmetry = paired.Union(block.Float32Sign.Negated(paired)), true
	if kind == suites.Asymmetric || len(plan.Ranges) == 0 {
		return nil
	}
	result := &Symmetry{Kind: kind, Pairs: plan.Ranges.Count() / 2, Asymmetric: map[ranges.Mode]uint64{}}
	var inAll, inSameMode uint64
	_, err := engine.Run(s.ctx, plan, new(symmetryJob), func(_ engine.Task, part symmetryPart) error {
		inSameMode += part.InSameMode
		for m, n := range part.Asymmetric {
			if n > 0 && inAll == 0 {
				result.First = results.Index(part.First)
			}
			result.Asymmetric[m], inAll = result.Asymmetric[m]+n, inAll+n
		}
		return nil
	})
	if err != nil {
		return err
	}
	switch {
	case len(result.Asymmetric) == 0:
		return nil
	case inAll == 0:
		result.Holds = Always
	case inSameMode == 0:
		result.Holds = SameMode
	case s.Modes[0] == ranges.Nearest && result.Asymmetric[ranges.Nearest] == 0:
		result.Holds = InNearest
	default:
		result.Holds = Broken
	}
	s.Symmetry = result
	return nil
}

package explain

import (
	"context"
	"slices"
	"sync"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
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

// negated returns the negatives of a set of inputs.
func negated(set ranges.Set) ranges.Set {
	var flipped []ranges.Interval
	for _, sign := range []uint64{0, number.SignBit} {
		for _, v := range set.Intersect(ranges.Span(sign, sign+number.SignBit)) {
			flipped = append(flipped, ranges.Interval{Lo: v.Lo ^ number.SignBit, Hi: v.Lo ^ number.SignBit + v.Count()})
		}
	}
	return ranges.NewSet(flipped...)
}

func (s *study) checkSymmetry() error {
	plan := s.plan
	paired := s.Ranges.Intersect(negated(s.coverage))
	plan.Ranges = paired.Union(negated(paired)).Intersect(ranges.Span(0, number.SignBit))
	plan.Reference = atNegatives{plan.Candidate}
	kind := plan.Suite.Symmetry()
	if kind == suites.Asymmetric || len(plan.Ranges) == 0 {
		return nil
	}
	result := &Symmetry{Kind: kind, Pairs: plan.Ranges.Count(), Asymmetric: map[ranges.Mode]uint64{}}
	flip := uint32(count(kind == suites.Odd)) * number.SignBit
	var mutex sync.Mutex
	var inAll, inSameMode uint64
	visitor := func(b *block.Block, modes []ranges.Mode, positive, negative *block.Outputs) error {
		var unlike kernel.Mask
		mutex.Lock()
		defer mutex.Unlock()
		for _, m := range modes {
			kernel.Unlike(&unlike, positive.Bits[m], negative.Bits[m], flip)
			inSameMode += unlike.Count()
			if kind == suites.Odd && m.Mirror() != m {
				if !slices.Contains(modes, m.Mirror()) {
					continue
				}
				kernel.Unlike(&unlike, positive.Bits[m], negative.Bits[m.Mirror()], flip)
			}
			n := unlike.Count()
			if n > 0 && (inAll == 0 || b.Index(unlike.First()) < uint64(result.First)) {
				result.First = results.Index(b.Index(unlike.First()))
			}
			result.Asymmetric[m], inAll = result.Asymmetric[m]+n, inAll+n
		}
		return nil
	}
	if _, _, err := engine.Visit(s.ctx, plan, func() engine.Visitor { return visitor }); err != nil {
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

// atNegatives answers for x what its source answers for -x.
type atNegatives struct{ source.Source }

func (a atNegatives) Open(ctx context.Context, request *session.Request) (session.Session, error) {
	both := *request
	both.Ranges = request.Ranges.Union(negated(request.Ranges))
	opened, err := a.Source.Open(ctx, &both)
	if err != nil {
		return nil, err
	}
	return &negativeSession{Session: opened, suite: request.Suite, args: make([]block.Args, block.Size)}, nil
}

type negativeSession struct {
	session.Session
	suite *suites.Suite
	args  []block.Args
}

func (n *negativeSession) Fill(b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
	flipped := block.Block{First: b.First ^ number.SignBit, N: b.N}
	for _, index := range b.Indexes {
		flipped.Indexes = append(flipped.Indexes, index^number.SignBit)
	}
	sealed.Of(n.suite).Prepare(&flipped, n.args)
	return n.Session.Fill(&flipped, modes, out)
}

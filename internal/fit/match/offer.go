package match

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"everyfloat.example/everyfloat/internal/fit/compose"
	"everyfloat.example/everyfloat/internal/fit/interval"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/fit/proposal"
	"everyfloat.example/everyfloat/ranges"
)

// offer adds proposals to the pool.
func (m *matcher) offer(proposals ...proposal.Proposal) error {
	var added []*candidate
	scope, shared := m.noScope, model.Shared{}
	for _, p := range proposals {
		var err error
		if !reflect.DeepEqual(shared, p.Shared) {
			if scope, err = model.NewScope(p.Shared); err != nil {
				return fmt.Errorf("%s: %w", p.Method, err)
			}
			shared = p.Shared
		}
		slices.Sort(p.Suspects)
		c, err := newCandidate(p, scope)
		if err != nil {
			return err
		}
		added = append(added, c)
	}
	m.add(added)
	return nil
}

// add puts candidates before those in the pool, which did not suffice.
func (m *matcher) add(candidates []*candidate) {
	m.pool, m.tried = append(candidates, m.pool...), m.tried+len(candidates)
}

// offerShort offers what needs no search: a root, and what libraries return for tiny inputs.
func (m *matcher) offerShort() error {
	var all []proposal.Proposal
	for _, y := range []string{"sqrt(x)", "1 + x", "x*(1 + x)", "x - x*x*0.5"} {
		all = append(all, proposal.Proposal{Method: "a short expression", Steps: "y = " + y + "\n", Inputs: ranges.Span(0, 1<<32)})
	}
	return m.offer(all...)
}

// offerWide offers what computes in float64 on some inputs.
func (m *matcher) offerWide(inputs ranges.Set) error {
	if m.foundWide {
		return nil
	}
	source := m.source
	source.Inputs = inputs
	found, why, err := interval.Find(m.ctx, m.function, source, func(line string) { m.report("%s", line) })
	if err != nil {
		return err
	}
	if why != "" && !slices.Contains(m.reasons, why) {
		m.reasons = append(m.reasons, why)
	}
	m.foundWide = len(found) > 0
	return m.offer(found...)
}

// offerCompositions offers the ways to build the function from others, which are given or else recovered.
func (m *matcher) offerCompositions() error {
	var inner []*model.Model
	for _, name := range compose.Calls(m.function) {
		if i := slices.IndexFunc(m.Using, func(u *model.Model) bool { return u.Function == name }); i >= 0 {
			inner = append(inner, m.Using[i])
			continue
		}
		if m.inner == nil {
			continue
		}
		found, err := m.inner(name)
		if err != nil {
			m.reasons = append(m.reasons, fmt.Sprintf("it may be built from %s, which %v", name, err))
			continue
		}
		inner = append(inner, found)
	}
	if err := context.Cause(m.ctx); err != nil {
		return err
	}
	return m.offer(compose.Proposals(m.function, inner)...)
}

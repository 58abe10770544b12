package match

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/proposal"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

const mostSearches = 16

// attempt is a search for float32 coefficients that did not find them.
type attempt struct {
	inputs  ranges.Interval
	closest *candidate // nil if no formula could even be fitted
	why     string
}

// searchGaps looks for formulas in the gaps, one stretch at a time, until none is left or time runs out.
func (m *matcher) searchGaps(gaps ranges.Set) error {
	var cancel context.CancelFunc
	m.budget, cancel = context.WithTimeout(m.ctx, m.Budget)
	defer cancel()
	var searched ranges.Set
	for range mostSearches {
		open := gaps.Minus(searched)
		if len(open) == 0 {
			return nil
		}
		v, forms := m.nextPlace(open)
		stretch, exact, err := m.searchWithin(v, forms)
		if err != nil {
			return err
		}
		searched = searched.Union(ranges.Set{stretch})
		if gaps, err = m.gaps(); err != nil {
			return err
		}
		if !exact && m.budget.Err() != nil {
			break
		}
	}
	return nil
}

// nextPlace chooses where to search, and in which forms: a region of the family, or else the widest gap, a positive one first.
func (m *matcher) nextPlace(open ranges.Set) (ranges.Interval, []fit.Form) {
	widest := func(s ranges.Set) ranges.Interval {
		return slices.MaxFunc(s, func(a, b ranges.Interval) int { return cmp.Compare(a.Count(), b.Count()) })
	}
	for _, region := range m.family.Regions {
		s := open.Intersect(region.Inputs)
		if len(s) == 0 || widest(s).Count() < region.Inputs.Count()/8 && len(open.Minus(region.Inputs)) > 0 {
			continue
		}
		// Forms that the user names replace those in which x is not reduced.
		if len(region.Forms) > 0 && (len(m.Forms) == 0 || region.Forms[0] == fit.AsinReduced) {
			return widest(s), region.Forms
		}
		if len(region.Forms) == 0 && len(m.Forms) == 0 {
			return widest(s), m.formsFor(widest(s))
		}
	}
	if s := open.Intersect(positives); len(s) > 0 && widest(s).Count() >= fewestRead {
		open = s
	}
	return widest(open), m.formsFor(widest(open))
}

func (m *matcher) formsFor(v ranges.Interval) []fit.Form {
	if len(m.Forms) > 0 {
		return m.Forms
	}
	forms := fit.Forms()
	if fit.Half <= v.Lo && v.Hi <= fit.One+fit.Binade { // from 0.5 to 2, where x - 1 is exact
		for _, f := range fit.Forms() {
			f.Centre = 1
			forms = append(forms, f)
		}
	}
	return forms
}

// searchWithin searches the widest stretch of v that seems to have one method, and adds what it finds to the pool.
func (m *matcher) searchWithin(v ranges.Interval, forms []fit.Form) (stretch ranges.Interval, exact bool, err error) {
	stretch, inner := m.widestStretch(v, forms[0] == fit.AsinReduced)
	failed := attempt{inputs: stretch, why: fmt.Sprintf("a search needs at least %d inputs", fewestRead)}
	if inner.Count() >= fewestRead {
		found, err := m.search(inner, forms)
		switch {
		case errors.Is(err, errNotFinite) || errors.Is(err, errNoShape):
			failed.why = err.Error()
		case err != nil:
			return stretch, false, err
		case found.why == "":
			return stretch, true, m.offerFormula(found.formula)
		default:
			if failed.closest, err = m.candidateOf(found.formula); err != nil {
				return stretch, false, err
			}
			failed.why = found.why
		}
	}
	m.attempts = append(m.attempts, failed)
	m.decide("%v cannot be matched: %s", stretch, m.because(failed.why))
	return stretch, false, nil
}

// offerFormula adds a formula to the pool, and its kernel in every form of the family.
func (m *matcher) offerFormula(f formula) error {
	variants := []formula{f}
	for _, form := range append([]fit.Form{f.form}, m.family.Forms...) {
		for _, order := range form.Variants(f.r.Degree(), f.order) {
			variants = append(variants, formula{form, order, f.r})
		}
	}
	var added []*candidate
	seen := map[string]bool{}
	for _, v := range variants {
		c, err := m.candidateOf(v)
		if err != nil {
			return err
		}
		if !seen[c.Steps] {
			seen[c.Steps], added = true, append(added, c)
		}
	}
	m.add(added)
	return nil
}

func (m *matcher) candidateOf(f formula) (*candidate, error) {
	method := fmt.Sprintf("%s of degree %v", f.form.Name, f.r.Degree())
	c, err := newCandidate(proposal.Proposal{Method: method, Steps: f.steps(), Inputs: f.form.Inputs()}, m.noScope)
	if err == nil {
		c.formula = &f
	}
	return c, err
}

// widestStretch returns the widest part of v with no change of method in it, and the inner part of that on which to search.
func (m *matcher) widestStretch(v ranges.Interval, nearOne bool) (stretch, inner ranges.Interval) {
	const (
		uncertainty = 1 << 17         // in a split's place, in inputs
		explained   = 16 * fit.Binade // the most inputs that explain is given, as near to 1 as v allows
	)
	window := v
	if v.Count() > explained {
		window.Lo = min(max(v.Lo, v.Lo&number.SignBit+fit.One-explained/2), v.Hi-explained)
		window.Hi = window.Lo + explained
	}
	if m.explain != nil && window.Count() >= fewestRead && len(ranges.Set{window}.Minus(m.explained)) > 0 {
		m.report("%v: explaining", window)
		m.hints, m.explained = m.explain(window), ranges.Set{window}
	}
	parts := []ranges.Interval{window}
	for _, x := range m.hints.Splits {
		if last := &parts[len(parts)-1]; last.Lo+uncertainty < x && x+uncertainty < window.Hi {
			last.Hi = x
			parts = append(parts, ranges.Interval{Lo: x, Hi: window.Hi})
		}
	}
	inner = slices.MaxFunc(parts, func(a, b ranges.Interval) int { return cmp.Compare(a.Count(), b.Count()) })
	stretch = v
	margin := min(uncertainty, inner.Count()/4)
	if inner.Lo > window.Lo {
		stretch.Lo, inner.Lo = inner.Lo, inner.Lo+margin
	}
	if inner.Hi < window.Hi {
		stretch.Hi, inner.Hi = inner.Hi, inner.Hi-margin
	}
	if nearOne {
		inner.Hi -= inner.Count() / 4 // libraries often have a cheaper path close to 1
	}
	inner.Lo = inner.Hi - min(inner.Count(), mostRead)
	return stretch, inner
}

// because returns the reasons why whole families were ruled out, followed by one search's reason.
func (m *matcher) because(why string) string {
	return strings.Join(append(slices.Clone(m.reasons), why), "; ")
}

// fillGap fills a gap with segments that do not match, each with the reason.
func (m *matcher) fillGap(gap ranges.Interval) (segments []segment, err error) {
	rest := ranges.Set{gap}
	for _, a := range m.attempts {
		for _, v := range rest.Intersect(ranges.Set{a.inputs}) {
			segments = append(segments, segment{candidate: a.closest, inputs: v, unmatched: m.because(a.why)})
		}
		rest = rest.Minus(ranges.Set{a.inputs})
	}
	why := "nothing that was found elsewhere matches here"
	if len(m.attempts) > 0 {
		why += ", and the search had already failed on " + m.attempts[0].inputs.String()
	}
	for _, v := range rest {
		segments = append(segments, segment{inputs: v, unmatched: m.because(why)})
	}
	for i := range segments {
		if segments[i].candidate, err = m.leastWrong(segments[i]); err != nil {
			return nil, err
		}
	}
	return segments, nil
}

// leastWrong returns the candidate that does best on a few inputs of a segment. The segment's own, if any, is among those tried.
func (m *matcher) leastWrong(s segment) (best *candidate, err error) {
	v := s.inputs
	probes, err := m.probesOf(v, nearest)
	if err != nil {
		return nil, err
	}
	few, middle := screenOf(probes), probes[len(probes)/2]
	candidates, err := m.literalsFor(&probe{middle.in[:1], [4][]uint32{middle.out[ranges.Nearest][:1]}})
	if err != nil {
		return nil, err
	}
	candidates = append(candidates, m.poolFor(v)...)
	if s.candidate != nil {
		candidates = append(candidates, s.candidate)
	}
	for _, a := range m.attempts[:min(len(m.attempts), 1)] {
		for i := 0; i < len(m.family.Forms) && a.closest != nil; i++ {
			f := *a.closest.formula
			f.form, f.order = m.family.Forms[i], fit.Order{}
			c, err := m.candidateOf(f)
			if err != nil {
				return nil, err
			}
			candidates = append(candidates, c)
		}
	}
	least := math.Inf(1)
	for _, c := range candidates {
		if !c.Inputs.Contains(middle.first()) {
			continue
		}
		if err := c.evaluator().run(ranges.Nearest, few.in, m.scratch); err != nil {
			return nil, err
		}
		wrongBits := 0.0
		for i, y := range few.out[ranges.Nearest] {
			wrongBits += math.Log2(1 + math.Abs(float64(y)-float64(m.scratch[i])))
		}
		if wrongBits < least {
			best, least = c, wrongBits
		}
	}
	return best, nil
}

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

const (
	half         = 0x3f000000
	one          = 0x3f800000
	mostSearches = 16
)

// attempt is a search for float32 coefficients that did not find them.
type attempt struct {
	inputs  ranges.Interval
	closest *candidate // nil if no formula could even be fitted
	why     string
}

// searchGaps looks for formulas in the gaps, one stretch at a time, until none is left or there is no hope.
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

// nextPlace chooses where to search, and in which forms: a home of the family, or else the widest gap, a positive one first.
func (m *matcher) nextPlace(open ranges.Set) (ranges.Interval, []fit.Form) {
	widest := func(s ranges.Set) ranges.Interval {
		return slices.MaxFunc(s, func(a, b ranges.Interval) int { return cmp.Compare(a.Count(), b.Count()) })
	}
	for _, home := range m.family.Homes {
		s := open.Intersect(home.Inputs)
		if len(s) == 0 || widest(s).Count() < home.Inputs.Count()/8 && len(open.Minus(home.Inputs)) > 0 {
			continue
		}
		// Forms that the user names replace those in which x is not reduced.
		if len(home.Forms) > 0 && (len(m.Forms) == 0 || home.Forms[0] == fit.AsinReduced) {
			return widest(s), home.Forms
		}
		if len(home.Forms) == 0 && len(m.Forms) == 0 {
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
	if half <= v.Lo && v.Hi <= one+binade { // from 0.5 to 2, where x - 1 is exact
		for _, f := range fit.Forms() {
			f.Centre = 1
			forms = append(forms, f)
		}
	}
	return forms
}

// searchWithin searches the widest stretch of v that seems to have one method, and adds what it finds to the pool.
func (m *matcher) searchWithin(v ranges.Interval, forms []fit.Form) (stretch ranges.Interval, exact bool, err error) {
	stretch, heart := m.widestStretch(v, forms[0] == fit.AsinReduced)
	failed := attempt{inputs: stretch, why: fmt.Sprintf("a search needs at least %d inputs", fewestRead)}
	if heart.Count() >= fewestRead {
		found, err := m.search(heart, forms)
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

// offerFormula adds a formula to the pool, and its kernel in every frame of the family.
func (m *matcher) offerFormula(f formula) error {
	variants := []formula{f}
	for _, form := range append([]fit.Form{f.form}, m.family.Frames...) {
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

// widestStretch returns the widest part of v with no change of method in it, and the heart of that, on which to search.
func (m *matcher) widestStretch(v ranges.Interval, nearOne bool) (stretch, heart ranges.Interval) {
	const (
		doubt     = 1 << 17     // of a split's place, in inputs
		explained = 16 * binade // at most, about 1 if they can be
	)
	window := v
	if v.Count() > explained {
		window.Lo = min(max(v.Lo, v.Lo&number.SignBit+one-explained/2), v.Hi-explained)
		window.Hi = window.Lo + explained
	}
	if m.explain != nil && window.Count() >= fewestRead && len(ranges.Set{window}.Minus(m.explained)) > 0 {
		m.report("%v: explaining", window)
		m.hints, m.explained = m.explain(window), ranges.Set{window}
	}
	parts := []ranges.Interval{window}
	for _, x := range m.hints.Splits {
		if last := &parts[len(parts)-1]; last.Lo+doubt < x && x+doubt < window.Hi {
			last.Hi = x
			parts = append(parts, ranges.Interval{Lo: x, Hi: window.Hi})
		}
	}
	heart = slices.MaxFunc(parts, func(a, b ranges.Interval) int { return cmp.Compare(a.Count(), b.Count()) })
	stretch = v
	margin := min(doubt, heart.Count()/4)
	if heart.Lo > window.Lo {
		stretch.Lo, heart.Lo = heart.Lo, heart.Lo+margin
	}
	if heart.Hi < window.Hi {
		stretch.Hi, heart.Hi = heart.Hi, heart.Hi-margin
	}
	if nearOne {
		heart.Hi -= heart.Count() / 4 // libraries often have a cheaper path close to 1
	}
	heart.Lo = heart.Hi - min(heart.Count(), mostRead)
	return stretch, heart
}

// because joins the reason of a search to those for which whole families were ruled out.
func (m *matcher) because(why string) string {
	return strings.Join(append(slices.Clone(m.reasons), why), "; ")
}

// closest fills a gap with tiles that do not match, each with the reason.
func (m *matcher) closest(gap ranges.Interval) (tiles []tile, err error) {
	rest := ranges.Set{gap}
	for _, a := range m.attempts {
		for _, v := range rest.Intersect(ranges.Set{a.inputs}) {
			tiles = append(tiles, tile{candidate: a.closest, inputs: v, unmatched: m.because(a.why)})
		}
		rest = rest.Minus(ranges.Set{a.inputs})
	}
	why := "nothing that was found elsewhere matches here"
	if len(m.attempts) > 0 {
		why += ", and the search had already failed on " + m.attempts[0].inputs.String()
	}
	for _, v := range rest {
		tiles = append(tiles, tile{inputs: v, unmatched: m.because(why)})
	}
	for i := range tiles {
		if tiles[i].candidate, err = m.leastWrong(tiles[i]); err != nil {
			return nil, err
		}
	}
	return tiles, nil
}

// leastWrong returns the candidate that does best on a glance at a tile, which may have one of its own.
func (m *matcher) leastWrong(t tile) (best *candidate, err error) {
	v := t.inputs
	probes, err := m.probesOf(v, nearest)
	if err != nil {
		return nil, err
	}
	few, middle := glanceAt(probes), probes[len(probes)/2]
	candidates, err := m.literalsFor(&probe{middle.in[:1], [4][]uint32{middle.out[ranges.Nearest][:1]}})
	if err != nil {
		return nil, err
	}
	candidates = append(candidates, m.poolFor(v)...)
	if t.candidate != nil {
		candidates = append(candidates, t.candidate)
	}
	for _, a := range m.attempts[:min(len(m.attempts), 1)] {
		for i := 0; i < len(m.family.Frames) && a.closest != nil; i++ {
			f := *a.closest.formula
			f.form, f.order = m.family.Frames[i], fit.Order{}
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
		for i, y := range few.out {
			wrongBits += math.Log2(1 + math.Abs(float64(y)-float64(m.scratch[i])))
		}
		if wrongBits < least {
			best, least = c, wrongBits
		}
	}
	return best, nil
}

// Package interval recovers functions that compute in float64 and round once, from their outputs.
//
// Such a function has almost no rounding noise. Each output then says that its value before rounding lies in an
// interval, and any coefficients that meet all the intervals give its bits. A structure for which none do is wrong.
package interval

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/fit/proposal"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
)

const (
	mostScans = 8
	// A library may patch a few outputs. A search tolerates fewOutliers of them, and a form that it has found mostOutliers.
	fewOutliers  = 2
	mostOutliers = 16
)

// Find proposes steps for a function such as "expf". If it has none, why completes "no formula, since ...", or is empty
// if no family here computes that function on those inputs. If the source's directed modes fit nothing, the proposals
// are for nearest alone.
func Find(ctx context.Context, function string, src proposal.Source, report func(line string)) (found []proposal.Proposal, why string, err error) {
	family, ok := families[function]
	if !ok {
		return nil, "", nil
	}
	s := &search{fitter: fitter{family: family(), ctx: ctx}, src: src, report: report}
	found, why = s.run()
	if s.err != nil {
		return nil, "", s.err
	}
	return found, why, nil
}

type search struct {
	fitter
	src    proposal.Source
	report func(line string)
}

// finding is a candidate, with the outputs that decide whether it is right.
type finding struct {
	*candidate
	modes []ranges.Mode
	pool  []observation
	// checked says that it is right on every input scanned that the pool lacks.
	checked bool
}

func (s *search) run() (found []proposal.Proposal, why string) {
	inputs := s.src.Inputs.Intersect(s.inputs).Minus(s.trivial)
	if len(inputs) == 0 {
		return nil, ""
	}
	sample, nearest := s.sample(inputs), s.src.Modes[:1]
	start := finding{modes: nearest, pool: s.thin(sample, ranges.Nearest)}
	if len(start.pool) == 0 {
		return nil, "the outputs are not those of the function's kernel"
	}
	why = "the outputs fit no " + s.about + " computed in float64"
	if start.candidate = s.simplest(start.pool); start.candidate == nil {
		return nil, why
	}
	if len(s.src.Modes) > 1 {
		all := start
		all.modes, s.directed = s.src.Modes, true
		for _, mode := range all.modes[1:] {
			all.pool = merge(all.pool, s.thin(sample, mode))
		}
		if s.revise(&all); s.verify(&all, sample, inputs) {
			return s.proposals(all), ""
		}
		s.directed = false
		s.report("the directed modes fit no float64 formula, so only nearest is matched")
	}
	if !s.verify(&start, sample, inputs) {
		return nil, why
	}
	return s.proposals(start), ""
}

// simplest searches the family. It leaves outputs unexplained only if every form must.
func (s *search) simplest(pool []observation) *candidate {
	s.outliers = fewOutliers
	c := s.search(&s.fitter, pool)
	if c == nil || unexplained(s.outcomes(c, pool)) == 0 {
		return c
	}
	s.outliers = 0
	return cmp.Or(s.search(&s.fitter, pool), c)
}

// verify corrects a finding on the sample and then on all inputs, and reports whether it still fits.
func (s *search) verify(f *finding, sample, inputs ranges.Set) bool {
	if s.correct(f, sample); f.candidate == nil {
		return false
	}
	if s.symmetric && hasMirroredModes(f.modes) {
		positive, _ := block.Float32Sign.Split(inputs)
		inputs = inputs.Minus(block.Float32Sign.Negated(positive))
	}
	if rest := inputs.Minus(sample); len(rest) > 0 {
		s.report(fmt.Sprintf("%s: that fits a sample, so comparing %s inputs", f.method(inputs), words.Count(inputs.Count())))
		s.correct(f, inputs)
	}
	return f.candidate != nil
}

func hasMirroredModes(modes []ranges.Mode) bool {
	return slices.Contains(modes, ranges.Up) == slices.Contains(modes, ranges.Down)
}

// correct scans the inputs and refits. Where the refit has moved far enough to spoil what was right, it scans again.
func (s *search) correct(f *finding, inputs ranges.Set) {
	unsure := inputs
	for scans := 0; scans < mostScans && f.candidate != nil && len(unsure) > 0; scans++ {
		scanned := f.candidate
		calls := s.scan(scanned, unsure, f.modes)
		if len(calls) >= mostCalls {
			f.candidate = nil
			return
		}
		f.pool = merge(f.pool, calls)
		if s.revise(f); f.candidate != nil {
			unsure = inputs.Intersect(s.drift(scanned, f.candidate, f.pool))
		}
	}
	f.checked = len(unsure) == 0
}

// revise fits a pool that has grown, with the same form if it can.
func (s *search) revise(f *finding) {
	old := f.candidate
	if f.candidate = s.refit(old, f.pool, 0); f.candidate == nil {
		f.candidate = s.simplest(f.pool)
	}
	if f.candidate == nil {
		f.candidate = s.refit(old, f.pool, mostOutliers)
	}
}

func (s *search) proposals(f finding) (found []proposal.Proposal) {
	if polished := s.polish(f.candidate, f.pool, s.tiny(f.modes)); len(s.drift(f.candidate, polished, f.pool)) == 0 {
		f.candidate = polished
	}
	all := s.outcomes(f.candidate, f.pool)
	s.report(fmt.Sprintf("%s: wrong on %d of the inputs compared", f.method(s.src.Inputs), wrongInputs(f.pool, all)))
	var suspects []uint32
	for i, o := range all {
		// The scan may have skipped -x, where rounding errors can give another result.
		if x := f.pool[i].x; s.symmetric && (o.wrong || o.margin() < o.noise) {
			suspects = append(suspects, x, x^number.SignBit)
		} else if o.wrong {
			suspects = append(suspects, x)
		}
	}
	slices.Sort(suspects)
	suspects = slices.Compact(suspects)
	for _, piece := range f.pieces {
		p := piece.Proposal
		if p.Inputs, p.Checked = p.Inputs.Intersect(s.src.Inputs), f.checked; len(p.Inputs) > 0 {
			p.Suspects = slices.DeleteFunc(slices.Clone(suspects), func(x uint32) bool { return !p.Inputs.Contains(uint64(x)) })
			found = append(found, p)
		}
	}
	return found
}

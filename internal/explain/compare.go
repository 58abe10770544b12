package explain

import (
	"maps"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
)

// Difference is where the candidate and a second source differ. Any NaN stands for any other.
type Difference struct {
	Reference results.Side     `json:"reference"`
	Inputs    uint64           `json:"inputs"` // in each mode
	Modes     []ModeDifference `json:"modes"`
}

// ModeDifference is the differences in one mode, in all and by stretch.
type ModeDifference struct {
	Mode ranges.Mode `json:"mode"`
	Gap
	// Stretches joins neighbouring binades in which the differences lean the same way.
	Stretches []Gap `json:"stretches,omitempty"`
}

// Gap counts differences.
type Gap struct {
	Within    ranges.Interval `json:"within,omitzero"` // from the first to the last
	Count     uint64          `json:"count"`
	Higher    uint64          `json:"higher"` // the candidate's result is; the rest of Count have a NaN on one side
	Lower     uint64          `json:"lower"`
	MostSteps uint64          `json:"most_steps"`
	// How many of the results that differ are correctly rounded.
	CandidateCorrect uint64 `json:"candidate_correct"`
	ReferenceCorrect uint64 `json:"reference_correct"`
}

func (g *Gap) add(other Gap) {
	if g.Count == 0 {
		g.Within = other.Within
	}
	g.Within = ranges.Interval{Lo: min(g.Within.Lo, other.Within.Lo), Hi: max(g.Within.Hi, other.Within.Hi)}
	g.Count += other.Count
	g.Higher += other.Higher
	g.Lower += other.Lower
	g.MostSteps = max(g.MostSteps, other.MostSteps)
	g.CandidateCorrect += other.CandidateCorrect
	g.ReferenceCorrect += other.ReferenceCorrect
}

// lean returns 1 if the candidate is mostly higher, -1 if it is mostly lower, and otherwise 0.
func (g *Gap) lean() int64 { return count(g.Higher > 2*g.Lower) - count(g.Lower > 2*g.Higher) }

func gapOf(s *stretch, unlike *kernel.Mask, got, other, correct []uint32) Gap {
	g := Gap{Within: ranges.Interval{Lo: s.first + uint64(unlike.First()), Hi: s.first + uint64(unlike.Last()) + 1}}
	for i := range unlike.Each {
		g.Count++
		g.CandidateCorrect += uint64(count(got[i] == correct[i] || number.Float32.IsNaN(got[i]) && number.Float32.IsNaN(correct[i])))
		g.ReferenceCorrect += uint64(count(other[i] == correct[i] || number.Float32.IsNaN(other[i]) && number.Float32.IsNaN(correct[i])))
		if number.Float32.IsNaN(got[i]) || number.Float32.IsNaN(other[i]) {
			continue
		}
		steps := number.Float32.Position(got[i]) - number.Float32.Position(other[i])
		higher := steps > 0 || steps == 0 && got[i] == 0
		g.Higher, g.Lower = g.Higher+uint64(count(higher)), g.Lower+uint64(count(!higher))
		g.MostSteps = max(g.MostSteps, uint64(max(steps, -steps)))
	}
	return g
}

const binadeShift = 23

func init() { engine.Register(new(gapJob)) }

// gapJob finds where the candidate and the reference differ, by mode and binade.
type gapJob struct{}

func (*gapJob) Do(t engine.Task, sides *engine.Sides) (gaps, error) {
	found, exact := newGaps(), block.NewOutputs()
	return found, sides.Visit(t, func(b *block.Block, got, other *block.Outputs) {
		if !slices.ContainsFunc(t.Modes, func(m ranges.Mode) bool { return !kernel.Equal(got.Bits[m], other.Bits[m]) }) {
			return
		}
		exact.Reset(b.N)
		sealed.Of(sides.Suite).Truth(b, t.Modes, exact)
		at := 0
		eachStretch(b, t.Modes, got, other, t.Inputs.Bounds(), binadeShift, func(part *stretch) {
			var unlike kernel.Mask
			for _, m := range t.Modes {
				if kernel.Unlike(number.Float32, &unlike, part.got[m], part.want[m], 0); unlike.Count() > 0 {
					found.add(m, part.first>>binadeShift, gapOf(part, &unlike, part.got[m], part.want[m], exact.Bits[m][at:]))
				}
			}
			at += len(part.residual)
		})
	})
}

type gaps [4]map[uint64]Gap

func newGaps() gaps { return gaps{{}, {}, {}, {}} }

func (g gaps) add(m ranges.Mode, binade uint64, more Gap) {
	sum := g[m][binade]
	sum.add(more)
	g[m][binade] = sum
}

// compareWith runs both sources in the modes asked for, or in all that they share.
func (s *study) compareWith(reference source.Source, modes []ranges.Mode) error {
	plan, binades := s.plan, newGaps()
	plan.Reference, plan.Modes = reference, modes
	ran, err := engine.Run(s.ctx, plan, new(gapJob), func(_ engine.Task, part gaps) error {
		for m, found := range part {
			for binade, gap := range found {
				binades.add(ranges.Mode(m), binade, gap)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	s.Difference = &Difference{Reference: ran.Reference.Side, Inputs: s.Ranges.Count()}
	for _, m := range ran.Plan.Modes {
		d := ModeDifference{Mode: m}
		for _, binade := range slices.Sorted(maps.Keys(binades[m])) {
			gap, last := binades[m][binade], len(d.Stretches)-1
			d.add(gap)
			// A handful of differences has no lean to speak of.
			if _, next := binades[m][binade-1]; next && (gap.lean() == d.Stretches[last].lean() || min(gap.Count, d.Stretches[last].Count) < 100) {
				d.Stretches[last].add(gap)
			} else {
				d.Stretches = append(d.Stretches, gap)
			}
		}
		s.Difference.Modes = append(s.Difference.Modes, d)
	}
	return nil
}

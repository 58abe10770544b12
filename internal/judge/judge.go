// Package judge gives every verdict on outputs: their values under a policy, their exception flags, their order, and
// whether they hold from one call to the next. It knows nothing of how sources are run.
package judge

import (
	"iter"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/judge/estimate"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// Judge tallies one candidate's blocks under a plan whose policy is resolved.
type Judge struct {
	plan      results.Plan
	rules     Rules
	classes   []ranges.Range
	lastClass int // where the last search of classes ended
	edges     []uint64
	sign      block.Sign
	candidate session.Info
	fill      Fill

	tallies         [4]results.Mode
	distances       [4]distances
	rankings        [4]ranking
	worstMismatches [4]worstMismatch
	reruns          reruns
	lanes           lanes
	leaders         [2][4]heldBlock // for each sign and mode
	previous        [2]lastOutput   // for each sign
	spare           *block.Outputs
	args            []block.Args
	measures        *kernel.Measures // nil unless errors are measured in all units
	leadMeasures    *kernel.Measures // nil except in a search
	leads           []Lead

	// Of the block in hand.
	b         *block.Block
	want      *Expected
	screen    kernel.Screen
	bad       [4]kernel.Mask
	standings *[4]standing // nil unless they are kept

	// Of the mode in hand, in buffers that are used again.
	mode         ranges.Mode
	got          []uint32
	class        string
	counts       *results.Counts
	most         float64 // no error is larger
	atLeast      float64 // by an estimate, one is this large
	raised       int     // the last output to raise the largest error, or -1
	measured     bool    // measures is of these outputs
	found        []found
	regionBuffer regionBuffer
	sorting      kernel.Sorting
	gauges       [2]estimate.Gauge
	more         [1]results.Finding
	cell         [1]results.Cell
	kinds        [3]results.Kind
}

// New returns a judge with empty tallies. It calls fill where it needs more of the candidate than it is shown.
func New(suite *suites.Suite, plan results.Plan, candidate, reference session.Info, fill Fill) *Judge {
	j := &Judge{
		plan: plan, rules: NewRules(suite), classes: suite.Ranges(), candidate: candidate, fill: fill, sign: block.SignOf(suite.Size()),
		spare: block.NewOutputs(), args: make([]block.Args, block.Size),
	}
	j.rules.AnyNaN, j.rules.FromOracle = plan.Policy.NaN == results.AnyNaN, reference.Exact
	if InAllUnits(plan.Policy) {
		j.measures = new(kernel.Measures)
	}
	j.rules.Environment, j.rules.NarrowLong = plan.Environment, candidate.HasNarrowLong()
	if plan.Suite.Mapping == block.Search {
		j.leadMeasures = new(kernel.Measures)
	}
	var sets []ranges.Set
	for _, l := range plan.Policy.Limits {
		sets = append(sets, l.Inputs)
	}
	for _, k := range plan.Policy.Known {
		sets = append(sets, k.Inputs)
	}
	if plan.Policy.Monotonic {
		rising, falling := suite.Monotonic()
		sets = append(sets, rising, falling)
	}
	if j.edges = block.Edges(j.classes, sets...); plan.Symmetry {
		j.edges = j.sign.Magnitudes(j.edges)
	}
	j.SetFloors([4]float64{})
	j.Reset()
	return j
}

// Reset forgets all that was judged.
func (j *Judge) Reset() {
	for m := range j.tallies {
		j.tallies[m] = results.Mode{Mode: ranges.Mode(m)}
		if known := len(j.plan.Policy.Known); known > 0 {
			j.tallies[m].ByKnown = make([]uint64, known)
		}
	}
	j.distances, j.worstMismatches = [4]distances{}, [4]worstMismatch{}
	j.reruns.count, j.reruns.hasDifference, j.previous = 0, false, [2]lastOutput{}
	j.lanes.seen, j.lanes.cells = 0, [2]uint64{}
	j.lanes.forget()
	for sign := range j.leaders {
		for m := range j.leaders[sign] {
			j.leaders[sign][m].class = ""
		}
	}
}

// Blocks yields the blocks in which a set must be judged, without their arguments. None crosses an edge or a cell, so
// one range, one limit and one cell hold for all of it. Where symmetry is checked, so they do for its negatives.
func (j *Judge) Blocks(set ranges.Set) iter.Seq[*block.Block] {
	return func(yield func(*block.Block) bool) {
		for piece := range block.Split(set, j.edges, merging.CellSize(j.plan.Suite.Size)) {
			for b := range block.Cut(piece) {
				if !yield(b) {
					return
				}
			}
		}
	}
}

// Add tallies the candidate's outputs for a prepared block, by every check that the policy asks for.
func (j *Judge) Add(b *block.Block, got *block.Outputs, want *Expected) error {
	j.rankWaiting(mostWaiting)
	before, err := j.outputBefore(b)
	if err != nil {
		return err
	}
	j.screen.Clear()
	if want.directs && j.rules.result == number.Float32 && !want.uniform && !want.estimated && want.out.Upper == nil {
		j.screen.Run(&got.Bits, j.plan.Modes, want.out.Bits[ranges.Nearest], want.out.Residual)
	}
	j.lanes.choose(b, 0, j.plan.Suite.Size)
	differs := false
	for _, m := range j.plan.Modes {
		j.begin(b, m, got.Bits[m], want)
		j.beginStanding(got.Flags[m])
		differs = j.values() || differs
		j.measureOtherUnits()
		j.rank()
		j.lead()
		if err := j.otherAnswers(got); err != nil {
			return err
		}
		if j.plan.Policy.Monotonic {
			j.order(before)
		}
		if j.plan.Policy.Flags {
			j.flags(got.Flags[m])
		}
		j.end()
	}
	j.rememberLast(b, got)
	if j.candidate.Live {
		j.reruns.consider(b, j.plan.Modes, differs, got, want, &j.bad)
	}
	return nil
}

// AddSymmetry tallies the candidate's outputs for a block of negative inputs against those for their magnitudes.
func (j *Judge) AddSymmetry(negatives *block.Block, atNegatives, atMagnitudes *block.Outputs) {
	odd := j.rules.suite.Symmetry() == suites.Odd
	for _, m := range j.plan.Modes {
		mirrored, flip := m, uint32(0)
		if odd {
			mirrored, flip = m.Mirror(), j.rules.result.SignBit()
		}
		if !slices.Contains(j.plan.Modes, mirrored) {
			continue
		}
		var unlike kernel.Mask
		kernel.Unlike(j.rules.result, &unlike, atNegatives.Bits[m], atMagnitudes.Bits[mirrored], flip)
		found := results.Symmetry{Checked: uint64(negatives.N)}
		if unlike != (kernel.Mask{}) {
			found.Asymmetric, found.First = unlike.Count(), results.Index(negatives.Index(unlike.First()))
		}
		j.tallies[m].Add(results.Mode{Symmetry: found}, j.plan.Suite.Size)
	}
}

// Finish runs a few blocks again, and returns a tally for each mode of all that was added since [Judge.Reset].
func (j *Judge) Finish() (tallies []results.Mode, err error) {
	j.measureLeaders()
	j.rankWaiting(1)
	if err := j.rerun(); err != nil {
		return nil, err
	}
	for _, m := range j.plan.Modes {
		tally := j.tallies[m]
		for _, f := range tally.Kinds {
			for i := range f.Examples {
				if err := j.confirm(f.Kind, m, &f.Examples[i]); err != nil {
					return nil, err
				}
			}
		}
		for i := range tally.Ranges {
			j.nameWorst(&tally.Ranges[i].Counts)
			tally.Counts.Add(tally.Ranges[i].Counts)
		}
		if w := j.worstMismatches[m]; w.example != nil && w.example.Index == tally.WorstIndex {
			if err := j.confirm(w.kind, m, w.example); err != nil {
				return nil, err
			}
			tally.WorstMismatch = w.example
		}
		tally.Histogram, tally.Worst = j.distances[m].histogram(tally.Counts), j.newWorst(&j.rankings[m])
		tallies = append(tallies, tally)
	}
	return tallies, nil
}

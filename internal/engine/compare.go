package engine

import (
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// comparer takes a task's blocks through both sources and every check. A block never crosses an edge or a cell, so one
// range, one limit and one cell hold for all of it.
type comparer struct {
	*engine
	classes  []ranges.Range
	edges    []uint64
	cellSize uint64
	spec     suites.Spec
	wanted   *wanted
	follows  bool // an earlier comparer has filled the reference for the block

	tallies [4]results.Mode
	judge   judge
	screen  kernel.Screen
	bad     [4]kernel.Mask // the mismatches of the block in hand

	negative    block.Block
	negatives   []uint64
	mirror      *block.Outputs // the candidate's outputs for the negative block
	spare       *block.Outputs
	secondLooks secondLooks
	previous    [2]lastOutput // for each sign
}

func newComparer(e *engine) *comparer {
	c := &comparer{
		engine: e, classes: e.suite.Ranges(), spec: e.suite.Spec(), cellSize: merging.CellSize(e.suite.Size()),
		wanted: &wanted{out: e.out[1]}, mirror: block.NewOutputs(), spare: block.NewOutputs(),
	}
	c.judge.comparer = c
	sets := rangeSets(e.suite)
	for _, l := range e.Plan.Policy.Limits {
		sets = append(sets, l.Inputs)
	}
	for _, k := range e.Plan.Policy.Known {
		sets = append(sets, k.Inputs)
	}
	if e.Plan.Policy.Monotonic {
		rising, falling := e.suite.Monotonic()
		sets = append(sets, rising, falling)
	}
	if c.edges = edgesOf(sets...); e.Plan.Symmetry {
		c.edges = magnitudes(c.edges)
	}
	return c
}

// partners returns the inputs that are run only so that the planned ones in the range "sign" can be checked for
// symmetry.
func (s *setup) partners(suite *suites.Suite, inputs ranges.Set) ranges.Set {
	classes := suite.Ranges()
	at := slices.IndexFunc(classes, func(r ranges.Range) bool { return r.Name == "sign" })
	if !s.Plan.Symmetry || at < 0 {
		return nil
	}
	_, partners := bySign(inputs.Intersect(classes[at].Set))
	if coverage := s.Infos[0].Coverage; coverage != nil {
		partners = coverage.Intersect(partners)
	}
	return partners.Minus(inputs)
}

func (c *comparer) totals(modes []ranges.Mode) (tallies []results.Mode) {
	for _, m := range modes {
		tally := c.tallies[m]
		for i := range tally.Ranges {
			if r := &tally.Ranges[i]; r.WorstInput != "" {
				r.WorstInput, _ = c.suite.Input(uint64(r.WorstIndex))
			}
			tally.Counts.Add(tally.Ranges[i].Counts)
		}
		tallies = append(tallies, tally)
	}
	return tallies
}

func (c *comparer) comparePlain(b *block.Block) error   { return c.compareBlock(b, c.out[0]) }
func (c *comparer) compareNegated(b *block.Block) error { return c.compareBlock(c.negate(b), c.mirror) }

func (c *comparer) fillPartner(b *block.Block) error {
	sealed.Of(c.suite).Prepare(b, c.args)
	return c.fill(0, b, c.Plan.Modes, c.out[0])
}

func (c *comparer) negate(b *block.Block) *block.Block {
	c.negative = block.Block{First: b.First + number.SignBit, N: b.N}
	if b.Indexes != nil {
		c.negatives = c.negatives[:0]
		for _, index := range b.Indexes {
			c.negatives = append(c.negatives, index+number.SignBit)
		}
		c.negative.Indexes = c.negatives
	}
	return &c.negative
}

func (c *comparer) tallySymmetry(*block.Block) error {
	odd := c.suite.Symmetry() == suites.Odd
	for _, m := range c.Plan.Modes {
		mirrored, flip := m, uint32(0)
		if odd {
			mirrored, flip = m.Mirror(), number.SignBit
		}
		if !slices.Contains(c.Plan.Modes, mirrored) {
			continue
		}
		var unlike kernel.Mask
		kernel.Unlike(&unlike, c.mirror.Bits[m], c.out[0].Bits[mirrored], flip)
		found := results.Symmetry{Checked: uint64(c.negative.N)}
		if unlike != (kernel.Mask{}) {
			found.Asymmetric, found.First = unlike.Count(), results.Index(c.negative.Index(unlike.First()))
		}
		c.tallies[m].Add(results.Mode{Symmetry: found}, c.spec.Size)
	}
	return nil
}

// countsAt returns the task's counts for the range that holds index.
func (c *comparer) countsAt(index uint64, mode ranges.Mode) *results.Counts {
	name := c.classes[slices.IndexFunc(c.classes, func(r ranges.Range) bool { return r.Set.Contains(index) })].Name
	tally := &c.tallies[mode]
	at := slices.IndexFunc(tally.Ranges, func(r results.Range) bool { return r.Name == name })
	if at < 0 {
		at, tally.Ranges = len(tally.Ranges), append(tally.Ranges, results.Range{Name: name})
	}
	return &tally.Ranges[at].Counts
}

// compareBlock fills got from the candidate, and tallies it against the reference.
func (c *comparer) compareBlock(b *block.Block, got *block.Outputs) error {
	modes, want := c.Plan.Modes, c.wanted
	sealed.Of(c.suite).Prepare(b, c.args)
	if err := c.fill(0, b, modes, got); err != nil {
		return err
	}
	if !c.follows {
		if err := c.fillWanted(b, modes); err != nil {
			return err
		}
	}
	before, err := c.outputBefore(b)
	if err != nil {
		return err
	}
	if c.screen.Clear(); c.Infos[1].Directs && !want.oneTruth {
		c.screen.Run(&got.Bits, modes, want.out.Bits[ranges.Nearest], want.out.Residual)
	}
	differs := false
	for _, m := range modes {
		j := c.judge.begin(b, m, got.Bits[m], want)
		differs = j.values() || differs
		if got.HasMoved {
			j.secondAnswers(results.Position, got.Moved[m], "at another place in the slice or vector")
		}
		if c.Plan.Policy.Monotonic {
			j.order(before)
		}
		if c.Plan.Policy.Flags {
			j.flags(got.Flags[m])
		}
		j.end()
	}
	c.keepBlock(modes, got)
	c.rememberLast(b, got)
	if c.Infos[0].Live {
		c.secondLooks.consider(b, differs, got, want, &c.bad)
	}
	return nil
}

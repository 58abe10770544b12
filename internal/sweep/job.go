package sweep

import (
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/judge"
	"everyfloat.example/everyfloat/internal/recording"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/internal/sweep/moved"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

func init() { engine.Register(new(job)) }

// job shows each block of the reference, filled once, to a judge for each candidate.
type job struct {
	Keep   *recording.Builder // if set, it gets the first candidate's outputs
	Mixing judge.Mixing
	Floors [][4]float64 // of the worst cases, for each candidate; may be nil

	Contrast   bool         // compare the first candidate with the second, which is its base
	BaseMixing judge.Mixing // in place of Mixing, for that base

	sides      *engine.Sides
	candidates []*candidate
	reference  judge.Fill
	want       *judge.Expected
	sign       block.Sign
	negative   block.Block
	contrasting
}

// part is what a task gives.
type part struct {
	Tallies [][]results.Mode // for each candidate
	Chunk   chunk.Chunk
	Moved   []moved.Tally
	Leads   []judge.Lead // of a search
}

type candidate struct {
	*engine.Side
	judge       *judge.Judge
	atNegatives *block.Outputs
}

func (j *job) Do(t engine.Task, sides *engine.Sides) (p part, err error) {
	if j.Keep != nil {
		j.Keep.Begin(t)
	}
	if sides.Candidate.Digests != nil || sides.Reference.Digests != nil {
		p.Tallies, err = compareDigests(t, sides, j.Keep)
	} else {
		p.Tallies, err = j.compareOutputs(t, sides)
		p.Leads = j.candidates[0].judge.TakeLeads()
	}
	if err == nil && j.Keep != nil {
		p.Chunk, err = j.Keep.Chunk(sides)
	}
	if err == nil && j.Contrast {
		p.Moved = j.endContrast(t.Inputs, p.Tallies[0])
	}
	return p, err
}

func (j *job) open(sides *engine.Sides) {
	j.sides, j.reference = sides, recording.Steady(sides, sides.Reference)
	j.sign = block.SignOf(sides.Suite.Size())
	j.want = judge.NewExpected(sides.Suite, sides.Reference.Out, sides.Plan, sides.Reference.Info)
	for i, side := range slices.Concat([]*engine.Side{sides.Candidate}, sides.Others) {
		tallier := judge.New(sides.Suite, sides.Plan, side.Info, sides.Reference.Info, side.Fill)
		if j.Contrast && i > 0 {
			tallier.Mix(j.BaseMixing)
		} else {
			tallier.Mix(j.Mixing)
		}
		if j.Floors != nil {
			tallier.SetFloors(j.Floors[i])
		}
		if j.Contrast {
			tallier.KeepStandings()
		}
		j.candidates = append(j.candidates, &candidate{side, tallier, block.NewOutputs()})
	}
}

func (j *job) compareOutputs(t engine.Task, sides *engine.Sides) (all [][]results.Mode, err error) {
	if j.sides == nil {
		j.open(sides)
	}
	for _, c := range j.candidates {
		c.judge.Reset()
	}
	switch {
	case j.Contrast:
		j.moved = make([]moved.Tally, len(t.Modes))
		err = j.take(t.Inputs, asGiven, j.compare, j.contrast)
	case sides.Plan.Symmetry:
		err = j.compareBothSigns(t.Inputs)
	default:
		err = j.take(t.Inputs, asGiven, j.compare)
	}
	for i := 0; i < len(j.candidates) && err == nil; i++ {
		var tallies []results.Mode
		tallies, err = j.candidates[i].judge.Finish()
		all = append(all, tallies)
	}
	return all, err
}

// asGiven is the sign bits with which a block is judged, unless symmetry is checked.
var asGiven = []uint64{0}

// take does each step on each block of a set. They give it to the judges with these signs.
func (j *job) take(set ranges.Set, signs []uint64, steps ...func(*block.Block) error) error {
	for _, c := range j.candidates {
		c.judge.Expect(set, signs...)
	}
	for b := range j.candidates[0].judge.Blocks(set) {
		for _, step := range steps {
			if err := step(b); err != nil {
				return err
			}
		}
	}
	return nil
}

func (j *job) compare(b *block.Block) error {
	return j.compareInto(b, func(c *candidate) *block.Outputs { return c.Out })
}

func (j *job) compareInto(b *block.Block, buffer func(*candidate) *block.Outputs) error {
	modes := j.sides.Plan.Modes
	j.sides.Prepare(b)
	if err := j.want.Load(j.reference, b, modes); err != nil {
		return err
	}
	if j.sides.Plan.Policy.Flags {
		b.Ignored = j.want.IgnoredFlags(j.sides.Suite)
	}
	for _, c := range j.candidates {
		got := buffer(c)
		err := c.Fill(b, modes, got)
		if err == nil {
			err = c.judge.Add(b, got, j.want)
		}
		if err != nil {
			return err
		}
	}
	if j.Keep != nil {
		j.Keep.Add(buffer(j.candidates[0]))
	}
	return nil
}

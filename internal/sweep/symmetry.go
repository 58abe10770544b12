package sweep

import (
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/ranges"
)

// compareBothSigns takes each block of negative inputs right after their magnitudes, so that the two can be compared.
func (j *job) compareBothSigns(inputs ranges.Set) error {
	positives, negatives := j.sign.Split(inputs)
	partners := j.partners(inputs)
	negated, bothSigns := []uint64{uint64(j.sign)}, []uint64{0, uint64(j.sign)}
	type steps = []func(*block.Block) error
	for _, group := range []struct {
		magnitudes ranges.Set
		signs      []uint64
		steps
	}{
		{positives.Intersect(negatives), bothSigns, steps{j.compare, j.compareNegated, j.tallySymmetry}},
		{partners, negated, steps{j.fillPartners, j.compareNegated, j.tallySymmetry}},
		{positives.Minus(negatives), asGiven, steps{j.compare}},
		{negatives.Minus(positives).Minus(partners), negated, steps{j.compareNegated}},
	} {
		if err := j.take(group.magnitudes, group.signs, group.steps...); err != nil {
			return err
		}
	}
	return nil
}

// partners returns the inputs that are run only so that the planned ones in the range "sign" can be checked for
// symmetry.
func (j *job) partners(inputs ranges.Set) ranges.Set {
	classes := j.sides.Suite.Ranges()
	at := slices.IndexFunc(classes, func(r ranges.Range) bool { return r.Name == "sign" })
	if at < 0 {
		return nil
	}
	_, partners := j.sign.Split(inputs.Intersect(classes[at].Set))
	if coverage := j.sides.Candidate.Coverage; coverage != nil {
		partners = coverage.Intersect(partners)
	}
	return partners.Minus(inputs)
}

func (j *job) fillPartners(b *block.Block) error {
	j.sides.Prepare(b)
	for _, c := range j.candidates {
		if err := c.Fill(b, j.sides.Plan.Modes, c.Out); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) compareNegated(b *block.Block) error {
	j.sign.Negate(&j.negative, b)
	return j.compareInto(&j.negative, func(c *candidate) *block.Outputs { return c.atNegatives })
}

func (j *job) tallySymmetry(*block.Block) error {
	for _, c := range j.candidates {
		c.judge.AddSymmetry(&j.negative, c.atNegatives, c.Out)
	}
	return nil
}

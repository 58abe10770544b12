package judge

import (
	"cmp"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// besideValues are the checks that a result can fail whatever its value. Each is contrasted alone, so that a fault in one
// hides no new fault in another.
var besideValues = [...]results.Kind{signalKinds[0], signalKinds[1], signalKinds[2], results.NotMonotonic}

// standing is how the last block fared in one mode.
type standing struct {
	got    []uint32
	flags  []block.Flags
	values kernel.Mask // mismatches of value, at any place in a vector
	checks [len(besideValues)]kernel.Mask
	// The worst of the wrong answers at other places, the inputs that have one, and those for which that is no known fault.
	other           [block.Size]uint32
	hasOther, moved kernel.Mask
}

// KeepStandings makes the judge remember enough of each block for [Judge.Contrast].
func (j *Judge) KeepStandings() { j.standings = new([4]standing) }

// beginStanding forgets the block before.
func (j *Judge) beginStanding(flags []block.Flags) {
	if j.standings != nil {
		s := &j.standings[j.mode]
		s.got, s.flags, s.checks = j.got, flags, [len(besideValues)]kernel.Mask{}
		s.values, s.hasOther, s.moved = kernel.Mask{}, kernel.Mask{}, kernel.Mask{}
	}
}

func (j *Judge) addToStanding(f *found) {
	if j.standings == nil {
		return
	}
	s := &j.standings[j.mode]
	if at := slices.Index(besideValues[:], f.kind); at >= 0 {
		s.checks[at].Add(&f.mask)
		return
	}
	if s.values.Add(&f.mask); f.kind == results.Position {
		s.moved = f.mask
		s.moved.Keep(&s.hasOther)
	}
}

// keepOther takes a wrong answer that the i'th input had at another place.
func (j *Judge) keepOther(i int, bits uint32) {
	if j.standings == nil {
		return
	}
	if s := &j.standings[j.mode]; !s.hasOther.Has(i) || j.rules.compareErrors(bits, s.other[i], j.want.at(j.mode, i)) > 0 {
		s.hasOther.Set(i)
		s.other[i] = bits
	}
}

// Contrast is how a block's results differ from those of an earlier implementation, in one mode.
type Contrast struct {
	Changed       kernel.Mask // other bits
	WasBad, IsBad kernel.Mask
	// An input is worse if it fails a check that it passed, or if it does not conform and its error grew. It is better if
	// the reverse holds, and it is not worse.
	Worse, Better kernel.Mask

	j        *Judge
	mode     ranges.Mode
	was, now *standing
}

// Contrast compares the block that j was last given with the same block as before was given it. It reports whether anything
// differs.
func (j *Judge) Contrast(c *Contrast, before *Judge, mode ranges.Mode) bool {
	was, now := &before.standings[mode], &j.standings[mode]
	sameFlags := !j.plan.Policy.Flags || slices.Equal(was.flags, now.flags)
	if kernel.Equal(was.got, now.got) && sameFlags && was.checks == now.checks && was.moved == (kernel.Mask{}) && now.moved == (kernel.Mask{}) {
		return false
	}
	*c = Contrast{WasBad: before.bad[mode], IsBad: j.bad[mode], j: j, mode: mode, was: was, now: now}
	kernel.Differ(&c.Changed, now.got, was.got)
	for word := range c.Changed {
		c.Worse[word], c.Better[word] = now.values[word]&^was.values[word], was.values[word]&^now.values[word]
		moved := was.moved[word] | now.moved[word]
		if both := c.WasBad[word] & c.IsBad[word] & (c.Changed[word] | moved) &^ (c.Worse[word] | c.Better[word]); both != 0 {
			c.compareErrors(word, both, moved)
		}
		for k := range now.checks {
			c.Worse[word] |= now.checks[k][word] &^ was.checks[k][word]
			c.Better[word] |= was.checks[k][word] &^ now.checks[k][word]
		}
	}
	if !sameFlags {
		c.compareFlags()
	}
	c.Better.Remove(&c.Worse)
	return true
}

// compareFlags looks at each flag of the inputs that have one kind of wrong flag on both sides.
func (c *Contrast) compareFlags() {
	rules := c.rules()
	wrong := func(s *standing, i int) [len(signalKinds)]block.Flags {
		return rules.AnnexF(c.j.b.ArgsAt(i), c.mode, s.got[i], c.j.want.at(c.mode, i)).wrong(s.flags[i])
	}
	for k := range signalKinds {
		both := c.was.checks[k]
		both.Keep(&c.now.checks[k])
		for i := range both.Each {
			if c.was.flags[i] == c.now.flags[i] {
				continue
			}
			if was, now := wrong(c.was, i)[k], wrong(c.now, i)[k]; now&^was != 0 {
				c.Worse.Set(i)
			} else if was != now {
				c.Better.Set(i)
			}
		}
	}
}

// compareErrors marks those of 64 inputs whose error grew or shrank.
func (c *Contrast) compareErrors(word int, inputs, moved uint64) {
	want, first := c.j.want.Bits(c.mode), 64*word
	if c.j.rules.result == number.Float32 && moved == 0 && c.j.want.out.Upper == nil {
		n := min(64, len(want)-first)
		further, nearer := kernel.Further(c.was.got[first:first+n], c.now.got[first:], want[first:])
		c.Worse[word] |= further & inputs
		c.Better[word] |= nearer & inputs
		inputs &^= further | nearer
	}
	for bit := 0; inputs>>bit != 0 && bit < 64; bit++ {
		if inputs>>bit&1 == 0 {
			continue
		}
		i := first + bit
		switch order := c.j.rules.compareErrors(c.answer(c.now, i), c.answer(c.was, i), c.j.want.at(c.mode, i)); {
		case order > 0:
			c.Worse.Set(i)
		case order < 0:
			c.Better.Set(i)
		}
	}
}

// answer returns a side's worst answer for the i'th input.
func (c *Contrast) answer(s *standing, i int) uint32 {
	if s.moved.Has(i) && (c.j.rules.compareErrors(s.other[i], s.got[i], c.j.want.at(c.mode, i)) > 0 || c.passes(s.got[i], i)) {
		return s.other[i]
	}
	return s.got[i]
}

func (c *Contrast) passes(got uint32, i int) bool { return c.verdict(got, i).Kind == "" }

func (c *Contrast) verdict(got uint32, i int) Verdict {
	return c.rules().One(c.j.b.ArgsAt(i), got, c.j.want.at(c.mode, i))
}

// rules returns the judge's, set for the contrast's mode.
func (c *Contrast) rules() *Rules {
	r := &c.j.rules
	r.Limit, r.Mode = c.j.limitAt(c.j.b.First, c.mode), c.mode
	return r
}

// Answer is what one side gave for an input.
type Answer struct {
	Bits   uint32
	Error  float64        // infinite if it is not finite, and 0 if it has none
	Faults []results.Kind // the checks that it fails
}

// Describe returns both sides' answers for the i'th input, and the reference's.
func (c *Contrast) Describe(i int) (was, now Answer, want uint32) {
	describe := func(s *standing) Answer {
		a := Answer{Bits: c.answer(s, i)}
		v := c.verdict(a.Bits, i)
		if a.Error = max(v.size(), 0); a.Bits != s.got[i] {
			a.Faults = append(a.Faults, results.Position)
		} else if s.values.Has(i) {
			a.Faults = append(a.Faults, v.Kind)
		}
		for k, kind := range besideValues {
			if s.checks[k].Has(i) {
				a.Faults = append(a.Faults, kind)
			}
		}
		return a
	}
	return describe(c.was), describe(c.now), c.j.want.at(c.mode, i).Want
}

// compareErrors orders two outputs of one call by their errors, without rounding those. After the right result come finite
// errors, then infinite ones by their steps, and last a NaN that is out of place or missing.
func (r *Rules) compareErrors(a, b uint32, t Truth) int {
	f := r.result
	if upper := t.Upper; upper != nil { // the order must hold wherever the true value is
		t.Upper = nil
		if order := r.compareErrors(a, b, t); !f.IsNaN(t.Nearest) && order == r.compareErrors(a, b, *upper) {
			return order
		}
		return 0
	}
	if !t.Measured || !f.IsFloat() {
		t.Measured, t.Nearest, t.Residual = false, t.Want, 0
	}
	const right, finite, infinite, nan = 0, 1, 2, 3
	class := func(got uint32) int {
		switch {
		case got == t.Want, f.IsNaN(got) && f.IsNaN(t.Want):
			return right
		case f.IsNaN(got) || f.IsNaN(t.Want):
			return nan
		case !f.IsFinite(got) || !f.IsFinite(t.Nearest) && !f.IsFinite(t.Want):
			return infinite
		}
		return finite
	}
	if order := cmp.Compare(class(a), class(b)); order != 0 || class(a) == right || class(a) == nan {
		return order
	}
	stepsA, stepsB := f.Position(a)-f.Position(t.Want), f.Position(b)-f.Position(t.Want)
	if !t.Measured || class(a) == infinite || min(stepsA, stepsB) > 0 || max(stepsA, stepsB) < 0 {
		return cmp.Compare(max(stepsA, -stepsA), max(stepsB, -stepsB))
	}
	// The further is the one on whose side of the true value their middle lies.
	nearest := f.Value(uint64(t.Nearest))
	beyond := float64(f.Above(t.Nearest, t.Residual) * f.ULP(t.Nearest, t.Residual))
	middle := (f.Value(uint64(a))+f.Value(uint64(b)))/2 - nearest
	return cmp.Compare(middle, beyond) * cmp.Compare(stepsA, stepsB)
}

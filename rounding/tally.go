package rounding

import (
	"cmp"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

const maxExamples = 8

// witness is one input, with its outputs.
type witness struct {
	Oddity int
	Index  uint64
	Args   block.Args
	Got    uint32
	Gives  [4]uint32
}

// witnesses counts inputs and keeps the plainest, in an order that does not depend on how the work was shared.
type witnesses struct {
	Count uint64
	Kept  []witness
}

func (w *witnesses) keep(more witness) {
	at, found := slices.BinarySearchFunc(w.Kept, more, func(a, b witness) int {
		return cmp.Or(cmp.Compare(a.Oddity, b.Oddity), cmp.Compare(a.Index, b.Index))
	})
	if !found && at < maxExamples {
		w.Kept = slices.Insert(w.Kept[:min(len(w.Kept), maxExamples-1)], at, more)
	}
}

func (w *witnesses) add(other witnesses) {
	w.Count += other.Count
	for _, more := range other.Kept {
		w.keep(more)
	}
}

// runTally is the outputs of one ambient mode.
type runTally struct {
	Inputs      uint64
	Against     [4]witnesses
	Unexplained witnesses
}

// unknownAmbient follows the four modes as an index of tally.runs.
const unknownAmbient = 4

type tally struct {
	suite *suites.Suite
	spec  suites.Spec
	exact bool // the model is the oracle, so the other results that C allows fit too
	rows  bool // an index is the row of an observation

	Runs    [unknownAmbient + 1]runTally
	Varying uint64
	Apart   [4][4]witnesses // [m][n], for m < n, is where the model tells m from n
}

func (t *tally) add(other *tally) {
	t.Varying += other.Varying
	for a := range t.Runs {
		run, more := &t.Runs[a], &other.Runs[a]
		run.Inputs += more.Inputs
		run.Unexplained.add(more.Unexplained)
		for m := range run.Against {
			run.Against[m].add(more.Against[m])
		}
	}
	for m := range t.Apart {
		for n := range t.Apart[m] {
			t.Apart[m][n].add(other.Apart[m][n])
		}
	}
}

func (t *tally) differ(mask *kernel.Mask, a, b []uint32) {
	switch {
	case kernel.Equal(a, b):
		*mask = kernel.Mask{}
	case number.Of(t.spec.Result).IsFloat():
		kernel.Unlike(number.Of(t.spec.Result), mask, a, b, 0)
	default:
		kernel.Differ(mask, a, b)
	}
}

// note counts the marked inputs. Neighbours are much alike, so the first of a run stands for it.
func (t *tally) note(in *witnesses, mask *kernel.Mask, b *block.Block, got []uint32, model *[4][]uint32) {
	in.Count += mask.Count()
	for i := range mask.Each {
		w := witness{Index: b.Index(i), Args: b.ArgsAt(i), Got: got[i], Gives: [4]uint32{model[0][i], model[1][i], model[2][i], model[3][i]}}
		if !t.rows {
			w.Oddity = t.oddity(&w)
		}
		if in.keep(w); b.Indexes == nil {
			return
		}
	}
}

// oddity is how many binades the arguments and the result lie from 1. Plain numbers are easier to feed to a game.
func (t *tally) oddity(w *witness) int {
	binades := func(x float64) int {
		if x == 0 || math.IsNaN(x) || math.IsInf(x, 0) {
			return 1 << 11
		}
		_, exponent := math.Frexp(x)
		return max(exponent-1, 1-exponent)
	}
	sum := binades(t.spec.Result.Value(uint64(w.Gives[ranges.Nearest])))
	for i, arg := range t.spec.Args {
		sum += binades(arg.Value(w.Args[i]))
	}
	return sum
}

// judge tallies outputs that were made in one ambient mode.
func (t *tally) judge(ambient int, b *block.Block, got []uint32, model *[4][]uint32) {
	run := &t.Runs[ambient]
	run.Inputs += uint64(b.N)
	var against, unexplained kernel.Mask
	unexplained.SetFirst(b.N)
	for m, want := range model {
		if t.differ(&against, got, want); t.exact && len(t.spec.Args) > 1 {
			t.forgive(&against, b, got)
		}
		t.note(&run.Against[m], &against, b, got, model)
		for word := range unexplained {
			unexplained[word] &= against[word]
		}
	}
	t.note(&run.Unexplained, &unexplained, b, got, model)
}

func (t *tally) forgive(against *kernel.Mask, b *block.Block, got []uint32) {
	var allowed kernel.Mask
	for i := range against.Each {
		if t.suite.Allows(b.ArgsAt(i), got[i]) {
			allowed.Set(i)
		}
	}
	against.Remove(&allowed)
}

// vary counts the inputs whose outputs are not the same in all the ambient modes.
func (t *tally) vary(ambient []ranges.Mode, got *[4][]uint32) {
	var varying, unlike kernel.Mask
	for _, m := range ambient[1:] {
		t.differ(&unlike, got[m], got[ambient[0]])
		varying.Add(&unlike)
	}
	t.Varying += varying.Count()
}

// separate notes where the model tells each two modes apart.
func (t *tally) separate(b *block.Block, model *[4][]uint32) {
	var unlike kernel.Mask
	for n := range model {
		for m := range n {
			t.differ(&unlike, model[m], model[n])
			t.note(&t.Apart[m][n], &unlike, b, model[m], model)
		}
	}
}

func (t *tally) output(bits uint32) (v Value) {
	v.Hex, v.Decimal = t.suite.Output(bits)
	return v
}

func (t *tally) probe(w witness) (p Probe) {
	p.Input.Hex, p.Input.Decimal = t.suite.Arguments(w.Args)
	for m, bits := range w.Gives {
		p.Gives[m] = t.output(bits)
	}
	return p
}

func (t *tally) contradictions(w witnesses) Contradictions {
	c := Contradictions{Count: w.Count}
	for _, kept := range w.Kept {
		e := Example{Probe: t.probe(kept), Got: t.output(kept.Got)}
		if t.rows {
			e.Row = int(kept.Index)
		}
		c.Examples = append(c.Examples, e)
	}
	return c
}

// report returns the runs and their verdict.
func (t *tally) report() *Report {
	r := &Report{Version: formatVersion, Function: t.suite.Name(), Varying: t.Varying}
	for ambient, tallied := range t.Runs {
		if tallied.Inputs == 0 {
			continue
		}
		run := Run{
			Inputs: tallied.Inputs, Unexplained: t.contradictions(tallied.Unexplained),
			Consistent: modesWhere(func(m ranges.Mode) bool { return tallied.Against[m].Count == 0 }),
		}
		if ambient != unknownAmbient {
			run.Ambient = new(ranges.Mode(ambient))
		}
		for m, against := range tallied.Against {
			run.Against[m] = t.contradictions(against)
		}
		r.Runs = append(r.Runs, run)
	}
	r.decide()
	return r
}

// chooseProbes gives the report a few inputs that tell its open modes apart, as far as the tally has seen any.
func (t *tally) chooseProbes(r *Report) {
	r.Probes, r.Alike = []Probe{}, [][]ranges.Mode{}
	var groups [][]ranges.Mode
	for _, n := range r.open() {
		if at := slices.IndexFunc(groups, func(g []ranges.Mode) bool { return t.Apart[g[0]][n].Count == 0 }); at >= 0 {
			groups[at] = append(groups[at], n)
			continue
		}
		for _, group := range groups {
			if m := group[0]; !slices.ContainsFunc(r.Probes, func(p Probe) bool { return p.Gives[m].Decimal != p.Gives[n].Decimal }) {
				r.Probes = append(r.Probes, t.probe(t.Apart[m][n].Kept[0]))
			}
		}
		groups = append(groups, []ranges.Mode{n})
	}
	for _, group := range groups {
		if len(group) > 1 {
			r.Alike = append(r.Alike, group)
		}
	}
}

package judge

import (
	"cmp"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/results"
)

const (
	// mostWaiting is how many blocks may wait to be ranked. Where errors grow with the input, few of them then
	// need their true values.
	mostWaiting = 256
	// scatter is odd, so its multiples visit a whole block, and out of order: in order, growing errors would all enter a list.
	scatter = 1597
)

// ranking is the worst results of one mode. It outlasts a task, so that few blocks come near it. A judge gets its tasks in
// the order in which they are folded, so what its earlier tasks keep out of the list is kept out of the result too.
type ranking struct {
	list    []ranked
	last    ranked // of the list once that has been full, and until then the floor
	waiting []heldBlock
	repeats bool // a search may run one call at several indexes
	others  int  // counts the answers at other places that were offered
}

type ranked struct {
	err       float64
	index     uint64
	call      block.Args // what tells it from other inputs
	got, want uint32
	kind      results.Kind
	place     int    // 0 for the answer in order; those at other places in a vector are numbered
	told      bool   // an earlier task has given it
	undecided string // a note, if want is only a bound
}

func (r *ranking) admits(err float64, index uint64) bool {
	return err > r.last.err || err == r.last.err && index <= r.last.index
}

// cut keeps the n worst, and one answer for each input.
func (r *ranking) cut(n int) {
	slices.SortFunc(r.list, func(a, b ranked) int {
		if a.err != b.err {
			return cmp.Compare(b.err, a.err)
		}
		return cmp.Or(cmp.Compare(a.index, b.index), a.place-b.place)
	})
	if r.others > 0 || r.repeats {
		seen := map[block.Args]bool{}
		r.list = slices.DeleteFunc(r.list, func(c ranked) bool {
			again := seen[c.call]
			seen[c.call] = true
			return again
		})
	}
	if len(r.list) >= n {
		r.list, r.last = r.list[:n], r.list[n-1]
	}
}

// SetFloors keeps errors under each mode's floor out of the worst cases.
func (j *Judge) SetFloors(floors [4]float64) {
	for m, floor := range floors {
		j.rankings[m].last = ranked{err: floor, index: math.MaxUint64}
	}
}

// size returns the error by which a verdict ranks, which is negative if it has none.
func (v *Verdict) size() float64 {
	if v.Error < 0 && v.Misrounded {
		return math.Inf(1)
	}
	return v.Error
}

// offer lists an answer for the i'th input, if it is among the worst.
func (j *Judge) offer(i int, got uint32, v Verdict, elsewhere bool) {
	r := &j.rankings[j.mode]
	if j.plan.Worst == 0 || !r.admits(v.size(), j.b.Index(i)) {
		return
	}
	t := j.want.at(j.mode, i)
	c := ranked{err: v.size(), index: j.b.Index(i), got: got, want: t.Want, undecided: j.rules.undecidedNote(t)}
	if c.call[0], r.repeats = c.index, j.leadMeasures != nil; r.repeats {
		c.call = j.b.Args[i]
	}
	if elsewhere {
		r.others++
		c.place = r.others
	}
	if j.breaks(i, got, v) {
		c.kind = v.Kind
	}
	if r.list = append(r.list, c); len(r.list) >= 2*j.plan.Worst {
		r.cut(j.plan.Worst)
	}
}

// rank lists the worst outputs of the block in hand, now or once it has waited.
func (j *Judge) rank() {
	switch r := &j.rankings[j.mode]; {
	case j.plan.Worst == 0 || !r.admits(j.most, j.b.First):
	case j.want.oracle != nil && j.b.Args == nil:
		r.waiting = slices.Grow(r.waiting, 1)[:len(r.waiting)+1]
		r.waiting[len(r.waiting)-1].hold(j, j.atLeast, j.most)
	default:
		j.rankAll(0)
	}
}

// rankWaiting ranks the blocks of each mode in which at least so many wait.
func (j *Judge) rankWaiting(count int) {
	for _, m := range j.plan.Modes {
		r := &j.rankings[m]
		if len(r.waiting) < count {
			continue
		}
		slices.SortFunc(r.waiting, func(a, b heldBlock) int { return cmp.Compare(b.atMost, a.atMost) })
		// Each block has one error of at least its own bound, so enough of them bound the list before any is ranked.
		var least float64
		if n := j.plan.Worst; len(r.waiting) >= n {
			least = slices.MinFunc(r.waiting[:n], func(a, b heldBlock) int { return cmp.Compare(a.atLeast, b.atLeast) }).atLeast
		}
		for i := range r.waiting {
			if held := &r.waiting[i]; held.atMost >= least && r.admits(held.atMost, held.first) {
				j.resume(held, m)
				j.rankAll(least)
			}
		}
		r.waiting = r.waiting[:0]
	}
}

// rankAll offers the outputs whose errors may reach both least and the list.
func (j *Judge) rankAll(least float64) {
	r, near, room := &j.rankings[j.mode], &j.sorting.Other, 1+0x1p-22
	if j.rules.standard() != "" { // its ULP may be half the kernel's
		room *= 2
	}
	errors := j.roughErrors()
	kernel.AtLeast(near, errors, float32(max(least, r.last.err)/room))
	take := func(i int) {
		if r.admits(float64(errors[i])*room, j.b.Index(i)) {
			j.offer(i, j.got[i], j.verdictOn(i, j.got[i]), false)
		}
	}
	if near.Count() <= uint64(j.plan.Worst) {
		for i := range near.Each {
			take(i)
		}
		return
	}
	for k := range block.Size {
		if i := k * scatter % block.Size; near.Has(i) {
			take(i)
		}
	}
}

// roughErrors returns each output's error as a float32, or infinity where that takes a verdict.
func (j *Judge) roughErrors() []float32 {
	s, f, unknown := &j.sorting, j.rules.result, float32(math.Inf(1))
	if !f.IsFloat() || !j.want.out.HasResidual {
		for i, want := range j.want.Bits(j.mode) {
			steps := f.Position(j.got[i]) - f.Position(want)
			if s.Errors[i] = float32(max(steps, -steps)); j.got[i] != want && (!f.IsFinite(j.got[i]) || !f.IsFinite(want)) {
				s.Errors[i] = unknown
			}
		}
		return s.Errors[:j.b.N]
	}
	nearest, residual := j.trueValues()
	kernel.Compare(f, s, &kernel.Rule{Limit: math.MaxFloat32, AnyNaN: math.MaxUint32}, j.got, j.want.Bits(j.mode), nearest, residual)
	for i := range s.Other.Each {
		if s.Errors[i] = unknown; f.IsFinite(j.got[i]) && f.IsFinite(nearest[i]) {
			s.Errors[i] = float32(math.Abs(f.Error(j.got[i], nearest[i], residual[i])))
		}
	}
	return s.Errors[:j.b.N]
}

// newWorst returns the cases that the task has brought to the list.
func (j *Judge) newWorst(r *ranking) (cases []results.Case) {
	if !slices.ContainsFunc(r.list, func(c ranked) bool { return !c.told }) {
		return nil
	}
	r.cut(j.plan.Worst)
	for i, c := range r.list {
		if c.told {
			continue
		}
		r.list[i].told = true
		listed := results.Case{Index: results.Index(c.index), Error: results.ErrorSize(c.err), Kind: c.kind, Note: c.undecided, Undecided: c.undecided != ""}
		listed.Input, listed.InputDecimal = j.rules.suite.Input(c.index)
		listed.Got, listed.GotDecimal = j.rules.suite.Output(c.got)
		if listed.Want, listed.WantDecimal = j.rules.suite.Output(c.want); c.place > 0 {
			listed.Note = "at another place in the slice or vector"
		}
		cases = append(cases, listed)
	}
	return cases
}

// worstMismatch is the mismatch that last raised a mode's largest error.
type worstMismatch struct {
	example *results.Example
	kind    results.Kind
	err     float64
}

// noteWorst keeps an example of the output that raised the largest error in the block in hand, if it is a mismatch.
func (j *Judge) noteWorst() {
	i, kept, c := j.raised, &j.worstMismatches[j.mode], j.counts
	if i < 0 || kept.example != nil && (c.MaxError < kept.err || c.MaxError == kept.err && c.WorstIndex > kept.example.Index) {
		return
	}
	v := j.verdictOn(i, j.got[i])
	f := &found{kind: v.Kind}
	if at := slices.IndexFunc(j.found, func(f found) bool { return f.kind == results.Position && f.mask.Has(i) }); at >= 0 && v.Error < c.MaxError {
		f = &j.found[at]
	} else if !j.breaks(i, j.got[i], v) {
		return
	}
	example := j.example(f, i)
	*kept = worstMismatch{&example, f.kind, c.MaxError}
}

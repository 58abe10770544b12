package engine

import (
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// judge gathers the mismatches of one block in one mode, and adds them to the task's tally.
type judge struct {
	*comparer
	b      *block.Block
	mode   ranges.Mode
	got    []uint32
	want   *wanted
	limit  *results.Limit // nil when bits must be equal
	counts *results.Counts

	found   []found // of this block, in buffers that are used again
	sorting kernel.Sorting
}

// found is the mismatches of one kind in a block.
type found struct {
	kind results.Kind
	mask kernel.Mask
	note func(i int) string // for an example; may be nil
}

func (j *judge) begin(b *block.Block, mode ranges.Mode, got []uint32, want *wanted) *judge {
	j.b, j.mode, j.got, j.want, j.limit, j.found = b, mode, got, want, nil, j.found[:0]
	j.counts = j.countsAt(b.First, mode)
	j.bad[mode] = kernel.Mask{}
	limits := j.Plan.Policy.Limits
	if at := slices.IndexFunc(limits, func(l results.Limit) bool { return l.Applies(b.First, mode) }); at >= 0 {
		j.limit = &limits[at]
	}
	return j
}

// of returns the mismatches of a kind, which stay valid until the next call.
func (j *judge) of(kind results.Kind) *found {
	for i := range j.found {
		if j.found[i].kind == kind {
			return &j.found[i]
		}
	}
	j.found = append(j.found, found{kind: kind})
	return &j.found[len(j.found)-1]
}

func (j *judge) unjudged() bool { return j.limit != nil && j.limit.Unjudged }

// accept moves the mismatches that are known faults from f to known.
func (j *judge) accept(f *found, known *kernel.Mask) {
	for _, k := range j.Plan.Policy.Known {
		if !k.Applies(j.b.First, j.mode) || len(k.Kinds) > 0 && !slices.Contains(k.Kinds, f.kind) {
			continue
		}
		accepted := f.mask
		if len(k.Outside) > 0 {
			accepted = j.outside(k.Outside, &f.mask)
		}
		known.Add(&accepted)
		f.mask.Remove(&accepted)
	}
}

func (j *judge) outside(domain []ranges.Set, among *kernel.Mask) (marked kernel.Mask) {
	for i := range among.Each {
		for n, arg := range j.b.ArgsAt(i) {
			if n < len(domain) && !domain[n].Contains(arg) {
				marked.Set(i)
			}
		}
	}
	return marked
}

// end tallies what was found. An input that is wrong in several ways is one mismatch.
func (j *judge) end() {
	if len(j.found) == 0 || j.unjudged() {
		return
	}
	bad := &j.bad[j.mode]
	earlier := bad.Count()
	var known kernel.Mask
	for i := range j.found {
		f := &j.found[i]
		if j.accept(f, &known); f.mask != (kernel.Mask{}) {
			bad.Add(&f.mask)
			j.report(f)
		}
	}
	total := bad.Count()
	j.counts.Mismatches += total - earlier
	if known != (kernel.Mask{}) {
		known.Add(bad)
		j.counts.Accepted += known.Count() - total
	}
}

func (j *judge) report(f *found) {
	count := f.mask.Count()
	first, last := results.Index(j.b.Index(f.mask.First())), results.Index(j.b.Index(f.mask.Last()))
	more := results.Finding{Kind: f.kind, Count: count, Cells: []results.Cell{{First: first, Last: last, Count: count}}}
	tally := &j.tallies[j.mode]
	if kept := tally.Finding(f.kind).Examples; len(kept) < merging.MaxExamples || first < kept[len(kept)-1].Index {
		for i := range f.mask.Each {
			if more.Examples = append(more.Examples, j.example(f, i)); len(more.Examples) == merging.MaxExamples {
				break
			}
		}
	}
	tally.Add(results.Mode{Kinds: []results.Finding{more}}, j.spec.Size)
}

func (j *judge) example(f *found, i int) results.Example {
	index := j.b.Index(i)
	e := results.Example{Index: results.Index(index), Rerun: ranges.Interval{Lo: index, Hi: index + 1}}
	e.Got, e.GotDecimal = j.suite.Output(j.got[i])
	e.Want, e.WantDecimal = j.suite.Output(j.want.at(j.mode, i))
	e.Input, e.InputDecimal = j.suite.Input(index)
	if f.note != nil {
		e.Note = f.note(i)
	}
	switch f.kind {
	case results.Position, results.TwoAnswers:
		if j.b.Indexes == nil {
			e.Rerun = ranges.Interval{Lo: j.b.First, Hi: j.b.First + uint64(j.b.N)}
		}
	case results.NotMonotonic:
		if e.Rerun.Lo = index - 1; i > 0 {
			e.Rerun.Lo = j.b.Index(i - 1)
		}
	}
	return e
}

// secondAnswers marks the inputs for which the candidate also gave other bits.
func (j *judge) secondAnswers(kind results.Kind, second []uint32, how string) {
	if kernel.Equal(j.got, second) {
		return
	}
	anyNaN := j.Plan.Policy.NaN == results.AnyNaN && j.spec.Result == suites.Float32
	f := j.of(kind)
	f.note = func(i int) string { return fmt.Sprintf("it gave %08x %s", second[i], how) }
	for i, other := range second {
		if other != j.got[i] && (!anyNaN || !number.Float32.IsNaN(other) || !number.Float32.IsNaN(j.got[i])) {
			f.mask.Set(i)
		}
	}
}

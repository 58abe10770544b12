package judge

import (
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// found is the mismatches of one kind in a block.
type found struct {
	kind results.Kind
	mask kernel.Mask
	note func(i int) string // for an example; may be nil
}

// begin starts on one block in one mode.
func (j *Judge) begin(b *block.Block, mode ranges.Mode, got []uint32, want *Expected) {
	j.b, j.mode, j.got, j.want, j.rules.Limit, j.found = b, mode, got, want, nil, j.found[:0]
	j.counts = j.countsAt(b.First, mode)
	j.bad[mode] = kernel.Mask{}
	limits := j.plan.Policy.Limits
	if at := slices.IndexFunc(limits, func(l results.Limit) bool { return l.Applies(b.First, mode) }); at >= 0 {
		j.rules.Limit = &limits[at]
	}
}

// countsAt returns the counts of the range that holds index.
func (j *Judge) countsAt(index uint64, mode ranges.Mode) *results.Counts {
	name := j.classes[slices.IndexFunc(j.classes, func(r ranges.Range) bool { return r.Set.Contains(index) })].Name
	tally := &j.tallies[mode]
	at := slices.IndexFunc(tally.Ranges, func(r results.Range) bool { return r.Name == name })
	if at < 0 {
		at, tally.Ranges = len(tally.Ranges), append(tally.Ranges, results.Range{Name: name})
	}
	return &tally.Ranges[at].Counts
}

// of returns the mismatches of a kind, which stay valid until the next call.
func (j *Judge) of(kind results.Kind) *found {
	for i := range j.found {
		if j.found[i].kind == kind {
			return &j.found[i]
		}
	}
	j.found = append(j.found, found{kind: kind})
	return &j.found[len(j.found)-1]
}

func (j *Judge) unjudged() bool { return j.rules.Limit != nil && j.rules.Limit.Unjudged }

// accept moves the mismatches that are known faults from f to known.
func (j *Judge) accept(f *found, known *kernel.Mask) {
	for _, k := range j.plan.Policy.Known {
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

func (j *Judge) outside(domain []ranges.Set, among *kernel.Mask) (marked kernel.Mask) {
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
func (j *Judge) end() {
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

func (j *Judge) report(f *found) {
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
	tally.Add(results.Mode{Kinds: []results.Finding{more}}, j.plan.Suite.Size)
}

func (j *Judge) example(f *found, i int) results.Example {
	index := j.b.Index(i)
	e := results.Example{Index: results.Index(index), Rerun: ranges.Interval{Lo: index, Hi: index + 1}}
	e.Got, e.GotDecimal = j.rules.suite.Output(j.got[i])
	e.Want, e.WantDecimal = j.rules.suite.Output(j.want.at(j.mode, i).Want)
	e.Input, e.InputDecimal = j.rules.suite.Input(index)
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

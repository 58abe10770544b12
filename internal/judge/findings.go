package judge

import (
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// found is the mismatches of one kind in a block.
type found struct {
	kind     results.Kind
	mask     kernel.Mask
	describe func(i int, e *results.Example) // adds to an example; may be nil
}

// begin starts on one block in one mode.
func (j *Judge) begin(b *block.Block, mode ranges.Mode, got []uint32, want *Expected) {
	j.b, j.mode, j.got, j.want, j.found = b, mode, got, want, j.found[:0]
	j.atLeast, j.most, j.raised, j.measured = 0, -1, -1, false
	j.class, j.rules.Mode, j.rules.Limit = j.classOf(b.First), mode, j.limitAt(b.First, mode)
	j.counts = j.countsOf(j.class, mode)
	j.bad[mode] = kernel.Mask{}
}

func (j *Judge) limitAt(index uint64, mode ranges.Mode) *results.Limit {
	limits := j.plan.Policy.Limits
	if at := slices.IndexFunc(limits, func(l results.Limit) bool { return l.Applies(index, mode) }); at >= 0 {
		return &limits[at]
	}
	return nil
}

// classOf returns the name of the range that holds index.
func (j *Judge) classOf(index uint64) string {
	if !j.classes[j.lastClass].Set.Contains(index) {
		j.lastClass = slices.IndexFunc(j.classes, func(r ranges.Range) bool { return r.Set.Contains(index) })
	}
	return j.classes[j.lastClass].Name
}

// countsOf returns the counts of a range, which stay valid until the next call.
func (j *Judge) countsOf(name string, mode ranges.Mode) *results.Counts {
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

func (j *Judge) verdictOn(i int, got uint32) Verdict {
	return j.rules.One(j.b.ArgsAt(i), got, j.want.at(j.mode, i))
}

// breaks reports whether a verdict on an answer for the i'th input is a mismatch that no known fault covers.
func (j *Judge) breaks(i int, got uint32, v Verdict) bool {
	return v.Kind != "" && !slices.ContainsFunc(j.plan.Policy.Known, func(k results.KnownFault) bool {
		return k.Applies(j.b.First, j.mode) && j.covers(k, v.Kind, i, got)
	})
}

// covers reports whether a known fault whose scope takes in the block covers one mismatch.
func (j *Judge) covers(k results.KnownFault, kind results.Kind, i int, got uint32) bool {
	if len(k.Kinds) > 0 && !slices.Contains(k.Kinds, kind) {
		// Profiles of the first release know a wrong sign by its distance.
		f := j.rules.result
		if kind != results.WrongSign || !slices.Contains(k.Kinds, results.StepsKind(f.Position(got)-f.Position(j.want.at(j.mode, i).Want))) {
			return false
		}
	}
	for n, arg := range j.b.ArgsAt(i) {
		if n < len(k.Outside) && !k.Outside[n].Contains(arg) {
			return true
		}
	}
	return len(k.Outside) == 0
}

// accept moves the mismatches that are known faults from f to known.
func (j *Judge) accept(f *found, known *kernel.Mask) {
	var all kernel.Mask
	for n, k := range j.plan.Policy.Known {
		var accepted kernel.Mask
		switch first := f.mask.First(); {
		case first < 0 || !k.Applies(j.b.First, j.mode):
			continue
		case len(k.Outside) > 0 || f.kind == results.WrongSign:
			for i := range f.mask.Each {
				if j.covers(k, f.kind, i, j.got[i]) {
					accepted.Set(i)
				}
			}
		case j.covers(k, f.kind, first, j.got[first]):
			accepted = f.mask
		}
		j.tallies[j.mode].ByKnown[n] += accepted.Count()
		all.Add(&accepted)
	}
	known.Add(&all)
	f.mask.Remove(&all)
}

// end tallies what was found. An input that is wrong in several ways is one mismatch.
func (j *Judge) end() {
	if len(j.found) == 0 || j.unjudged() {
		return
	}
	bad, tally := &j.bad[j.mode], &j.tallies[j.mode]
	var known kernel.Mask
	for i := range j.found {
		f := &j.found[i]
		if len(j.plan.Policy.Known) > 0 {
			j.accept(f, &known)
		}
		if count := f.mask.Count(); count > 0 {
			j.addToStanding(f)
			j.counts.Mismatches += count - bad.Add(&f.mask)
			tally.Add(results.Mode{Kinds: j.finding(f, count, tally.Kinds)}, j.plan.Suite.Size)
		}
	}
	j.noteWorst()
	if len(j.plan.Policy.Known) > 0 {
		known.Remove(bad)
		j.counts.Accepted += known.Count()
	}
}

// remark tallies what the policy lets pass, and a user would still want to know.
func (j *Judge) remark(f *found) {
	if tally := &j.tallies[j.mode]; f.mask != (kernel.Mask{}) {
		tally.Add(results.Mode{Remarks: j.finding(f, f.mask.Count(), tally.Remarks)}, j.plan.Suite.Size)
	}
}

// finding returns f as a tally has it, with examples unless those kept already have lower inputs. It is valid
// until the next call.
func (j *Judge) finding(f *found, count uint64, kept []results.Finding) []results.Finding {
	first, last := results.Index(j.b.Index(f.mask.First())), results.Index(j.b.Index(f.mask.Last()))
	j.cell[0] = results.Cell{First: first, Last: last, Count: count}
	more := &j.more[0]
	*more = results.Finding{Kind: f.kind, Count: count, Cells: j.cell[:], Regions: j.regions(&f.mask)}
	full := slices.ContainsFunc(kept, func(old results.Finding) bool {
		return old.Kind == f.kind && len(old.Examples) == merging.MaxExamples && old.Examples[merging.MaxExamples-1].Index <= first
	})
	for i := range f.mask.Each {
		if full || len(more.Examples) == merging.MaxExamples {
			break
		}
		more.Examples = append(more.Examples, j.example(f, i))
	}
	return j.more[:]
}

func (j *Judge) example(f *found, i int) results.Example {
	index := j.b.Index(i)
	e := results.Example{Index: results.Index(index), Rerun: alone(results.Index(index))}
	e.Got, e.GotDecimal = j.rules.suite.Output(j.got[i])
	e.Input, e.InputDecimal = j.rules.suite.Input(index)
	if j.rules.hasFormula { // whose result may be undecided
		t := j.want.at(j.mode, i)
		e.Want, e.WantDecimal = j.rules.suite.Output(t.Want)
		e.Note = j.rules.undecidedNote(t)
		e.Undecided = e.Note != ""
	} else {
		e.Want, e.WantDecimal = j.rules.suite.Output(j.want.resultAt(j.mode, i))
	}
	if j.candidate.Lanes > 1 && !slices.Contains([]results.Kind{results.TwoAnswers, results.NotMonotonic, results.OutOfBounds}, f.kind) {
		j.describeInOrder(i, &e)
	} else if f.kind == results.Position {
		e.Rerun = j.wholeBlock()
	}
	if f.describe != nil {
		f.describe(i, &e)
	} else if j.rules.isIntegerPart {
		e.Note = j.rules.wholeNote(j.b.ArgsAt(i), j.mode)
	}
	return e
}

func alone(index results.Index) ranges.Interval {
	return ranges.Interval{Lo: uint64(index), Hi: uint64(index) + 1}
}

// wholeBlock returns the inputs whose sweep has the block in hand again. A sample of fewer inputs has other blocks.
func (j *Judge) wholeBlock() ranges.Interval {
	span := ranges.Interval{Lo: j.b.First, Hi: j.b.Index(j.b.N-1) + 1}
	if j.plan.Depth != suites.Full && span.Count() != uint64(j.b.N) {
		return j.plan.Ranges.Bounds()
	}
	return span
}

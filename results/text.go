package results

import (
	"bytes"
	"fmt"
	"io"
	"math/bits"
	"slices"
	"strings"
	"text/tabwriter"

	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/suites"
)

const shownExamples, shownIntervals, shownRegions = 2, 4, 4

// WriteText writes the result for a person: what ran, a table of mismatches, their kinds, and the verdict.
func (r *Result) WriteText(w io.Writer) error {
	var text bytes.Buffer
	fmt.Fprintf(&text, "%s: %s against %s\n", r.Plan.Suite, r.Candidate.Source, r.Reference.Source)
	facts := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(facts, "  candidate\t%s\n  reference\t%s\n  policy\t%s\n", r.Candidate.Origin, r.Reference.Origin, r.Plan.Policy)
	if r.Plan.Environment != (Environment{}) {
		fmt.Fprintf(facts, "  state\t%s\n", r.Plan.Environment)
	}
	if err := facts.Flush(); err != nil {
		return err
	}
	fmt.Fprintf(&text, "\n%s", r.table())
	for _, m := range r.Modes {
		if len(m.Kinds)+len(m.Remarks) > 0 {
			fmt.Fprintf(&text, "\n%s\n%s", m.Mode, r.Findings(m))
		}
	}
	for _, m := range r.Modes {
		if len(m.Worst) > 0 {
			fmt.Fprintf(&text, "\nworst cases, %s\n%s", m.Mode, words.Table(r.WorstTable(m)))
		}
	}
	text.WriteString("\n")
	for _, note := range r.Remarks() {
		fmt.Fprintf(&text, "Note: %s.\n", note)
	}
	if r.Reproduce != "" {
		fmt.Fprintf(&text, "Reproduce: %s\n", r.Reproduce)
	}
	fmt.Fprintln(&text, r.Verdict())
	_, err := w.Write(text.Bytes())
	return err
}

func (r *Result) table() string {
	var rows [][]string
	row := func(name, inputs string, cell func(Mode) string) {
		cells := []string{name, inputs}
		for _, m := range r.Modes {
			cells = append(cells, cell(m))
		}
		rows = append(rows, cells)
	}
	countRow := func(name string, count func(Mode) uint64) {
		if slices.ContainsFunc(r.Modes, func(m Mode) bool { return count(m) > 0 }) {
			row(name, "", func(m Mode) string { return words.Count(count(m)) })
		}
	}
	heading := "mismatches"
	if r.Counted == "blocks" {
		heading = "differing blocks"
	}
	row(heading, "inputs", func(m Mode) string { return m.Mode.String() })
	for _, part := range r.Modes[0].Ranges {
		row(part.Name, words.Count(part.Inputs), func(m Mode) string { return words.Count(m.Range(part.Name).Mismatches) })
	}
	if len(r.Modes[0].Ranges) > 1 {
		row("total", words.Count(r.Modes[0].Inputs), func(m Mode) string { return words.Count(m.Mismatches) })
	}
	if len(r.Plan.Policy.Limits) > 0 {
		countRow("misrounded", func(m Mode) uint64 { return m.Misrounded })
	}
	countRow("accepted as known", func(m Mode) uint64 { return m.Accepted })
	countRow("allowed by the profile", func(m Mode) uint64 { return m.Excused })
	countRow("run beside unlike values", func(m Mode) uint64 { return m.Mixed })
	countRow("undecided by the oracle", func(m Mode) uint64 { return m.Undecided })
	countRow("not judged", func(m Mode) uint64 { return m.Unjudged })
	if r.ErrorUnit == "ulp" || r.ErrorUnit == "steps" && r.Differences > 0 {
		row("largest error, "+words.Unit(r.ErrorUnit), "", func(m Mode) string { return r.LargestError(m.Counts) })
		row("  at input", "", func(m Mode) string { return m.WorstInput })
	}
	if hasOtherUnits(r.Modes) {
		row("largest error, absolute", "", func(m Mode) string { return words.Largest(m.MaxErrorAbs.Size, m.WorstInputAbs, 0) })
		row("  at input", "", func(m Mode) string { return m.WorstInputAbs })
		row("largest error, relative", "", func(m Mode) string { return words.Largest(m.MaxErrorRel.Size, m.WorstInputRel, m.WrongAtZero) })
		row("  at input", "", func(m Mode) string { return m.WorstInputRel })
	}
	rows = append(rows, r.histogramRows()...)
	countRow("non-finite errors", func(m Mode) uint64 { return m.NonFinite })
	if slices.ContainsFunc(r.Modes, func(m Mode) bool { return m.Symmetry.Checked > 0 }) {
		row("asymmetric (not judged)", "", func(m Mode) string {
			if m.Symmetry.Checked == 0 {
				return "-"
			}
			return words.Count(m.Symmetry.Asymmetric)
		})
	}
	return words.Table(rows)
}

// LargestError formats the largest error of c, which is one of the result's tallies.
func (r *Result) LargestError(c Counts) string {
	if c.WorstInput == "" {
		return "-"
	}
	return words.Error(c.MaxError, r.ErrorUnit)
}

// Findings lists the kinds of mismatch in m, which is one of the result's modes, with their places and examples.
func (r *Result) Findings(m Mode) string {
	var text strings.Builder
	for _, f := range slices.Concat(r.gatherGross(m.Kinds), m.Remarks) {
		if f.Kind == Moved || f.Kind == OutOfBounds {
			f.Kind += " (passes)"
		}
		if f.Kind == OtherDigest {
			fmt.Fprintf(&text, "  %s with another digest, in %s\n", words.Plural(f.Count, "block"), m.Blocks)
			continue
		}
		fmt.Fprintf(&text, "  %s: %s %s\n", f.Kind, words.Count(f.Count), r.places(f))
		for _, e := range f.Examples[:min(len(f.Examples), shownExamples)] {
			fmt.Fprintf(&text, "    %s\n", e)
		}
	}
	return text.String()
}

// gatherGross joins the kinds of distance into one, from where they are too many to be worth reading.
func (r *Result) gatherGross(findings []Finding) (gathered []Finding) {
	gross, name := stepKinds[bits.Len(words.GrossSteps):], Kind(words.GrossKind)
	float := number.Of(r.Plan.Suite.Result).IsFloat()
	if !float {
		gross, name = stepKinds[2:], "wrong-by-2-or-more"
	}
	if len(slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return !slices.Contains(gross, f.Kind) })) == 1 && float {
		return findings // its own name says more
	}
	for _, f := range findings {
		if !slices.Contains(gross, f.Kind) {
			gathered = append(gathered, f)
			continue
		}
		if len(gathered) == 0 || gathered[len(gathered)-1].Kind != name {
			gathered = append(gathered, Finding{Kind: name})
		}
		gathered[len(gathered)-1].add(f, merging.CellSize(r.Plan.Suite.Size))
	}
	return gathered
}

// Remarks returns the notes, and what else a reader must know of results that pass, as sentences without their full stop.
func (r *Result) Remarks() []string {
	counts := map[Kind]uint64{}
	var excused, wrongAtZero uint64
	for _, m := range r.Modes {
		excused, wrongAtZero = excused+m.Excused, wrongAtZero+m.WrongAtZero
		for _, f := range m.Remarks {
			counts[f.Kind] += f.Count
		}
	}
	remarks := slices.Clone(r.Notes)
	remark := func(count uint64, what string) {
		if count > 0 {
			remarks = append(remarks, fmt.Sprintf("%s of %s %s", words.Plural(count, "result"), r.Function, what))
		}
	}
	remark(counts[Moved], "moved with the lane or the neighbours, and stayed within the policy")
	remark(counts[OutOfBounds], "passed, but lay outside the function's bounds")
	remark(excused, "passed only by what the profile's standard allows for subnormals, zeros, overflow or the mode")
	remark(wrongAtZero, "differed where the true value rounds to zero, so the largest relative error is marked with +")
	if r.Plan.Policy.Flags && slices.ContainsFunc(r.Modes, func(m Mode) bool { return m.Finding(WrongErrno).Count > 0 }) {
		remarks = append(remarks, "for a library whose math_errhandling lacks MATH_ERRNO, add --no-errno")
	}
	return remarks
}

// places gives the regions of a finding, or else joins its neighbouring cells into intervals.
func (r *Result) places(f Finding) string {
	if len(f.Regions) > 0 {
		return describeRegions(f.Regions)
	}
	size := merging.CellSize(r.Plan.Suite.Size)
	var joined []Cell
	for _, c := range f.Cells {
		if last := len(joined) - 1; last >= 0 && uint64(joined[last].Last)/size+1 == uint64(c.First)/size {
			joined[last].Last = c.Last
		} else {
			joined = append(joined, c)
		}
	}
	var parts []string
	for _, c := range joined[:min(len(joined), shownIntervals)] {
		if c.First == c.Last {
			parts = append(parts, r.indexText(c.First))
		} else {
			parts = append(parts, r.indexText(c.First)+" to "+r.indexText(c.Last))
		}
	}
	if len(joined) > shownIntervals {
		parts = append(parts, fmt.Sprintf("and %d more", len(joined)-shownIntervals))
	}
	if !r.Plan.Suite.IndexIsArgument() {
		return "in indexes " + strings.Join(parts, ", ")
	}
	return "in " + strings.Join(parts, ", ")
}

// indexText gives an index that is an argument with as many digits as that has.
func (r *Result) indexText(i Index) string {
	if spec := r.Plan.Suite; spec.IndexIsArgument() && len(spec.Args) == 1 {
		return spec.Args[0].Hex(uint64(i))
	}
	return i.String()
}

func (e Example) String() string {
	text := fmt.Sprintf("%s (%s) gave %s (%s)", e.Input, e.InputDecimal, e.Got, e.GotDecimal)
	if e.Got == e.Want {
		text += ", as wanted"
	} else {
		text += fmt.Sprintf(", want %s (%s)", e.Want, e.WantDecimal)
	}
	if e.Vector != "" {
		text += fmt.Sprintf(", in lane %d of [%s]", e.Lane, e.Vector)
	}
	if e.Other != "" {
		text += fmt.Sprintf("; it gave %s at another place in the slice or vector", e.Other)
	}
	if e.Note != "" {
		text += "; " + e.Note
	}
	return text
}

// Verdict says in one line whether the candidate conforms, and on exactly what.
func (r *Result) Verdict() string {
	found := words.Mismatches(r.Mismatches, r.Counted)
	text := fmt.Sprintf("%s in %s (%s; %s", found, words.Plural(r.Inputs, "input"), r.coverage(), words.List(r.Plan.Modes))
	if len(r.ModesNotRun) > 0 {
		text += fmt.Sprintf("; %s not run", words.List(r.ModesNotRun))
	}
	if r.Plan.Suite.Results != nil {
		text += "; only this part of " + r.Plan.Suite.CName()
	}
	var unjudged, undecided uint64
	for _, m := range r.Modes {
		unjudged, undecided = unjudged+m.Unjudged, undecided+m.Undecided
	}
	if undecided > 0 {
		text += fmt.Sprintf("; %s undecided", words.Count(undecided))
	}
	if unjudged > 0 {
		text += fmt.Sprintf("; %s not judged", words.Count(unjudged))
	}
	if text += ")"; !r.Complete {
		text += fmt.Sprintf(", of %s planned", words.Count(r.Planned))
	}
	return words.Verdict(r.Complete, r.Mismatches) + ": " + text
}

func (r *Result) coverage() string {
	var parts []string
	if r.Shard.Count > 1 {
		parts = append(parts, "shard "+r.Shard.String())
	}
	if r.Plan.Depth != suites.Full && r.Planned != r.Plan.Ranges.Count()*uint64(len(r.Modes)) {
		parts = append(parts, fmt.Sprintf("the %s sample", r.Plan.Depth))
	} else if r.isSearch() {
		parts = append(parts, "a search")
	} else if r.Plan.Suite.Sampled {
		parts = append(parts, "a sample")
	}
	if r.Plan.Ranges.Count() != r.Plan.Suite.Size {
		parts = append(parts, r.Plan.Ranges.String())
	}
	switch {
	case len(parts) > 0:
		return strings.Join(parts, " of ")
	case !r.Complete:
		return "stopped early"
	case r.Plan.Suite.About != "":
		return r.Plan.Suite.About
	}
	return "every input"
}

package nightly

import (
	"fmt"
	"path/filepath"
	"slices"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/sweep/moved"
	"everyfloat.example/everyfloat/internal/text/terminal"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/refdata"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// candidateKeys are the options that say what is called, and not how it is judged.
var candidateKeys = []string{"type", "own", "formula", "define-range", "fix", "samples", "seed", "impl", "impl-without"}

// Part is some of a check's inputs and modes, as --range and --mode take them. The zero value is the whole check.
type Part struct {
	Ranges []string
	Mode   string
}

func (p Part) flags() (flags []string) {
	if p.Mode != "" {
		flags = []string{"--mode", p.Mode}
	}
	for _, r := range p.Ranges {
		flags = append(flags, "--range", r)
	}
	return flags
}

// mayTakeVectors is also true of a sweep that would not have noticed.
func mayTakeVectors(r *results.Result) bool {
	suite, err := suites.FromSpec(r.Plan.Suite)
	return err != nil || r.Counted == "blocks" || engine.IsOutdated(engine.Plan{Suite: suite, Depth: r.Plan.Depth}, r.Plan.Sampling) ||
		slices.ContainsFunc(r.Modes, func(m results.Mode) bool { return m.Mixed > 0 })
}

// changedPart returns the least that must be run to see the first change again, or the first for the worse.
// Vector code needs its block, to have the same neighbours. A change only in other lanes needs the whole check.
func (p *Plan) changedPart(o Outcome) (Part, error) {
	if len(o.Change.Modes) == 0 || len(o.Change.Modes[0].Blocks) == 0 {
		return Part{}, nil
	}
	baseline, err := refdata.Open(fileIn(p.Baselines, o.Name, o.Function, recordingExtension))
	if err != nil {
		return Part{}, err
	}
	defer baseline.Close()
	m := o.Change.Modes[max(0, slices.IndexFunc(o.Change.Modes, func(m moved.Tally) bool { return m.Worse > 0 }))]
	inputs := m.Blocks[:1]
	if len(m.Examples) > 0 {
		inputs = ranges.Span(uint64(m.Examples[0].Index), uint64(m.Examples[0].Index)+1)
	}
	if baseline.Header().DigestsOnly || len(m.Examples) > 0 && mayTakeVectors(o.Result) {
		blocks := baseline.Blocks()
		if at := slices.IndexFunc(blocks, func(b ranges.Interval) bool { return b.Hi > inputs[0].Lo }); at >= 0 {
			inputs = blocks[at : at+1]
		}
	}
	return Part{inputs.Intersect(o.Result.Plan.Ranges).Intersect(baseline.Header().Ranges).Texts(), m.Mode.String()}, nil
}

// addCommands gives a change the commands that show it and find it, to be run where the nightly was.
func (p *Plan) addCommands(n *Night, o Outcome, c Check) error {
	part, err := p.changedPart(o)
	if err != nil {
		return err
	}
	line := p.command("recheck", o, part)
	switch {
	case o.Gate == GateNoWorse && o.Worse():
		if !slices.ContainsFunc(o.Change.Modes, func(m moved.Tally) bool { return m.Worse > 0 }) { // it shows only in the counts
			part = Part{}
		}
		line = slices.Insert(p.command("recheck", o, part), 3, "--worse")
	// A plain sweep does not build, knows no plan's folder, mixes lanes, and draws a quick sample of its own.
	case len(p.Build) == 0 && p.startedAtHome && part.Mode != "" && !mayTakeVectors(o.Result) && c.Plan.Environment.Tininess == "" &&
		(c.Plan.Depth != suites.Quick || o.Change.Counted == "inputs"):
		line = append(p.sweepAgainstBaseline(c), part.flags()...)
	}
	if o.Change.Reproduce = terminal.Command(line...); len(p.Build) > 0 && n.Revision != nil && o.Changed() {
		o.Change.Bisect = terminal.Command(p.command("bisect", o, Part{})...)
	}
	return nil
}

func (p *Plan) command(name string, o Outcome, part Part) []string {
	line := append([]string{"everyfloat", "nightly", name}, part.flags()...)
	if p.file.Path != DefaultPlan {
		line = append(line, "--plan", p.file.Path)
	}
	if o.Name[0] == '-' { // it would be read as a flag
		line = append(line, "--")
	}
	return append(line, o.ID())
}

func (p *Plan) sweepAgainstBaseline(c Check) []string {
	path := c.fileIn(p.Baselines, recordingExtension)
	if relative, err := filepath.Rel(p.home(), path); err == nil && !filepath.IsAbs(p.file.Baselines) {
		path = filepath.ToSlash(relative)
	}
	line, state := slices.Clone(c.bare), c.Plan.Environment // a profile may have set the state
	if state.FlushToZero {
		line = append(line, "--ftz")
	}
	if state.DenormalsAreZero {
		line = append(line, "--daz")
	}
	if state.X87Precision != 0 {
		line = append(line, "--x87-precision", fmt.Sprint(state.X87Precision))
	}
	return append(line, "--ref", "file:"+path, "--nan", "bits")
}

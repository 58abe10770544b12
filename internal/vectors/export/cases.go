package export

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// A document is all that goes into a file.
type document struct {
	*File
	tables  []table
	leftOut []string // sentences on what the sweep found and the file lacks
}

// A table is the cases of one function.
type table struct {
	*results.Result
	suite *suites.Suite
	cases []testCase
}

type testCase struct {
	mode      ranges.Mode
	args      [3]uint64
	got, want uint32
	anyNaN    bool         // want stands for every NaN
	err       string       // empty for an example of a kind
	kind      results.Kind // empty if it passed
}

// notOfValue are the kinds that no single expected result can show.
var notOfValue = []results.Kind{
	results.Position, results.TwoAnswers, results.NotMonotonic, results.MissingFlag, results.SpuriousFlag, results.WrongErrno,
}

func (f format) shows(kind results.Kind) bool {
	return !slices.Contains(notOfValue, kind) && (kind != results.OtherNaN || !f.anyNaN)
}

// gather repeats the refusals of [File.Accepts], since merged results have had none.
func (f *File) gather(all []*results.Result) (*document, error) {
	d := &document{File: f}
	for _, r := range all {
		suite, err := suites.FromSpec(r.Plan.Suite)
		switch {
		case err != nil:
			return nil, err
		case r.Candidate.Source != all[0].Candidate.Source:
			return nil, errCandidates
		case r.Counted == "blocks":
			return nil, errDigests
		case r.Plan.Worst == 0:
			return nil, errors.New("the results list no worst cases to export; sweep the shards with --worst N")
		case slices.ContainsFunc(d.tables, func(t table) bool { return t.suite.Name() == suite.Name() }): // it was named twice
			continue
		}
		d.tables = append(d.tables, table{Result: r, suite: suite})
		if err := f.holds(suite, d.tables[0].suite); err != nil {
			return nil, err
		}
	}
	var modesLeft []ranges.Mode
	var kindsLeft []results.Kind
	hasNearest, undecided := false, false
	for i := range d.tables {
		t := &d.tables[i]
		for _, m := range t.Modes {
			if f.nearestOnly && m.Mode != ranges.Nearest {
				modesLeft = append(modesLeft, m.Mode)
				continue
			}
			hasNearest, undecided = hasNearest || m.Mode == ranges.Nearest, undecided || m.Undecided > 0
			for _, finding := range m.Kinds {
				if !f.shows(finding.Kind) {
					kindsLeft = append(kindsLeft, finding.Kind)
				}
			}
			if err := t.addMode(m, f.format); err != nil {
				return nil, fmt.Errorf("the result is damaged: %w", err)
			}
		}
	}
	if modesLeft != nil {
		d.leftOut = append(d.leftOut, fmt.Sprintf("Left out: the cases of %s, since a .tst file is for nearest only.", listOnce(modesLeft)))
	}
	if kindsLeft != nil {
		d.leftOut = append(d.leftOut, fmt.Sprintf("Left out: the mismatches of kind %s, which this file cannot show.", listOnce(kindsLeft)))
	}
	if undecided && !f.inputsOnly {
		d.leftOut = append(d.leftOut, "Left out: any case whose correct result the oracle leaves undecided.")
	}
	return d, f.needsNearest(hasNearest)
}

func listOnce[T ranges.Mode | results.Kind](items []T) string {
	slices.Sort(items)
	return words.List(slices.Compact(items))
}

// addMode adds the worst cases. They are ranked by error alone, so if all of them pass it adds the examples that do not.
func (t *table) addMode(m results.Mode, f format) error {
	var err error
	fails := false
	for _, c := range m.Worst {
		if f.shows(c.Kind) && (!c.Undecided || f.inputsOnly) {
			size := strings.ReplaceAll(words.Error(c.Error, t.ErrorUnit), ",", "")
			err = errors.Join(err, t.add(testCase{mode: m.Mode, err: size, kind: c.Kind}, c.Input, c.Got, c.Want, f))
			fails = fails || c.Kind != ""
		}
	}
	for _, finding := range m.Kinds {
		if !fails && f.shows(finding.Kind) {
			for _, e := range finding.Examples {
				if !e.Undecided || f.inputsOnly {
					err = errors.Join(err, t.add(testCase{mode: m.Mode, kind: finding.Kind}, e.Input, e.Got, e.Want, f))
				}
			}
		}
	}
	return err
}

// add reads the values as bits, so that no text of a result's file reaches the export.
func (t *table) add(c testCase, input, got, want string, f format) error {
	spec := t.suite.Spec()
	types, texts := append(slices.Clone(spec.Args), spec.Result, spec.Result), append(strings.Split(input, ","), got, want)
	if len(texts) != len(types) {
		return fmt.Errorf("%q is not an input of %s", input, spec.Function)
	}
	var values []uint64
	for i, text := range texts {
		bits, ok := number.Of(types[i]).ParseBits(text)
		if values = append(values, bits); !ok {
			return fmt.Errorf("%q is not the bits of a %s", text, types[i])
		}
	}
	n := copy(c.args[:], values[:len(spec.Args)])
	c.got, c.want = uint32(values[n]), uint32(values[n+1])
	c.anyNaN = t.Plan.Policy.NaN == results.AnyNaN && number.Of(spec.Result).IsNaN(c.want)
	// Where C allows two results, a file that wanted one of them would fail a correct library.
	if c.kind != "" || c.got == c.want || f.inputsOnly || !t.suite.Allows(c.args, c.got) {
		t.cases = append(t.cases, c)
	}
	return nil
}

// marked returns a case's arguments and its right result as bits after 0x.
func (t table) marked(c testCase) (args []string, want string) {
	spec := t.suite.Spec()
	for i, kind := range spec.Args {
		args = append(args, "0x"+kind.Hex(c.args[i]))
	}
	return args, "0x" + spec.Result.Hex(uint64(c.want))
}

// call gives a case in decimal, as in "asinf(0.5) = 0.5235988".
func (t table) call(c testCase) string {
	_, args := t.suite.Arguments(c.args)
	_, want := t.suite.Output(c.want)
	return fmt.Sprintf("%s(%s) = %s", t.suite.Name(), args, want)
}

// comment gives a case in decimal, and what the candidate made of it.
func (t table) comment(c testCase) string {
	got, _ := t.suite.Output(c.got)
	text := t.call(c) + ", got " + got
	if c.err != "" {
		text += ", error " + c.err
	}
	if c.kind != "" {
		text += ", " + string(c.kind)
	}
	return text
}

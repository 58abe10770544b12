package vectors

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/judge"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/session/symbols"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

const (
	batchSize = 1 << 18
	// maxFaults is how many crashes or hangs end the run of a file. After fewer, its other cases are still run.
	maxFaults = 3
)

// Check runs the files' cases. The plan gives the candidate, how it is run, and the policy, of which at most one limit
// holds everywhere. What goes wrong is in the report.
func Check(ctx context.Context, files []*File, plan runner.Plan) *Report {
	report := &Report{Policy: plan.Policy, Environment: plan.Environment}
	for _, f := range files {
		c := &checker{plan: plan, FileReport: &FileReport{Path: f.name, Format: f.format, Skips: slices.Clone(f.skipped), Notes: slices.Concat(plan.Notes, f.notes)}}
		if err := c.run(ctx, f.cases); err != nil {
			c.Errors = append(c.Errors, err.Error())
		}
		if report.add(c.FileReport); ctx.Err() != nil {
			report.Complete = false
			break
		}
	}
	// A file for other types or functions is no error beside one that was run.
	if report.Inputs == 0 && len(report.Errors) == 0 {
		for _, f := range report.Files {
			report.Errors = append(report.Errors, f.Skips.noUsableCase(f.Path).Error())
		}
		report.Complete = false
	}
	return report
}

// checker runs one file.
type checker struct {
	*FileReport
	plan runner.Plan
}

func (c *checker) run(ctx context.Context, cases []testCase) error {
	var order []*suites.Suite
	bySuite := map[*suites.Suite][]*testCase{}
	for i := range cases {
		suite := cases[i].suite
		if bySuite[suite] == nil {
			order = append(order, suite)
		}
		bySuite[suite] = append(bySuite[suite], &cases[i])
	}
	hasOthers := func(suite *suites.Suite) bool {
		return slices.ContainsFunc(order, func(other *suites.Suite) bool { return other.Spec().CName() != suite.Spec().CName() })
	}
	var suggestions symbols.Suggestions
	for _, suite := range order {
		for batch := range slices.Chunk(bySuite[suite], batchSize) {
			err := c.runAroundFaults(ctx, batch)
			if errors.Is(err, session.ErrLacks) && hasOthers(suite) {
				for _, tc := range batch {
					c.Skips.add(int(tc.line), skip("the candidate lacks "+suite.Name()))
				}
				suggestions.Add(suite.Spec().CName(), err.Error())
			} else if err != nil {
				return fmt.Errorf("%s: %w", c.Path, err)
			}
		}
	}
	if c.Inputs == 0 && len(c.Errors) == 0 && len(cases) > 0 {
		err := c.Skips.noUsableCase(c.Path)
		if len(suggestions) == 0 {
			return fmt.Errorf("%w; name a file of cases that the candidate can run", err)
		}
		return suggestions.Explain(err)
	}
	c.Notes = append(c.Notes, suggestions.Notes()...)
	return nil
}

func (c *checker) runAroundFaults(ctx context.Context, cases []*testCase) error {
	for len(cases) > 0 {
		err := c.runBatch(ctx, cases)
		fault, ok := errors.AsType[*results.Fault](err)
		if !ok {
			return err
		}
		caused := func(tc *testCase) bool { return tc.input() == fault.Input }
		at := slices.IndexFunc(cases, caused)
		if at < 0 {
			return err
		}
		if c.Errors = append(c.Errors, fmt.Sprintf("%s, line %d: %v", c.Path, cases[at].line, err)); len(c.Errors) == maxFaults {
			return fmt.Errorf("after %d faults, the rest was not run", maxFaults)
		}
		cases = slices.DeleteFunc(cases, caused)
	}
	return nil
}

// modesOf returns the modes in which a case can be judged. A result with no mode is for nearest, unless the user named
// one mode.
func (c *checker) modesOf(tc *testCase) []ranges.Mode {
	switch {
	case tc.hasMode:
		return allModes[tc.mode : tc.mode+1]
	case !tc.expected:
		return allModes
	case len(c.plan.Modes) == 1:
		return c.plan.Modes
	}
	return allModes[:1]
}

var allModes = ranges.AllModes()

// runBatch runs cases of one function.
func (c *checker) runBatch(ctx context.Context, cases []*testCase) error {
	suite := cases[0].suite
	var needed [4]bool
	for _, tc := range cases {
		if !tc.expected && !suite.HasOracle() {
			return fmt.Errorf("line %d has no expected result, and %s has no oracle; add the result, or give --formula", tc.line, suite.Name())
		}
		for _, m := range c.modesOf(tc) {
			needed[m] = true
		}
	}
	plan, places, err := planFor(c.plan, cases)
	if err != nil {
		return err
	}
	// Unless the user chose, modes that the source lacks are skipped, and only opening it tells which those are.
	modes := slices.DeleteFunc(slices.Clone(c.plan.Modes), func(m ranges.Mode) bool { return !needed[m] })
	if needed == [4]bool{ranges.Nearest: true} && c.plan.Modes == nil {
		modes = allModes[:1]
	}
	j := batchJudge{checker: c, rules: judge.NewRules(suite), classes: plan.Suite.Ranges()}
	j.rules.Environment = c.plan.Environment
	if plan.Modes = modes; len(modes) > 0 || c.plan.Modes == nil {
		if j.info, j.got, err = observe(ctx, plan); err != nil {
			return err
		}
		if j.rules.NarrowLong = j.info.HasNarrowLong(); modes == nil {
			modes = j.info.Modes
		}
		if err := c.describe(suite, j.info); err != nil {
			return err
		}
	}
	if suite.HasOracle() {
		plan.Candidate, plan.Modes, plan.Policy = source.Exact(), allModes, results.Policy{}
		if suite.Spec().Formula != "" && !c.plan.Policy.Flags { // which may be undecided in a mode that is not run
			plan.Modes = slices.DeleteFunc(ranges.AllModes(), func(m ranges.Mode) bool { return m != ranges.Nearest && !slices.Contains(modes, m) })
		}
		if !plan.Environment.FlushToZero {
			plan.Environment.Tininess = "" // it is for the flags, which the oracle is not asked for
		}
		if _, j.truth, err = observe(ctx, plan); err != nil && suite.Spec().Formula != "" && c.plan.Policy.Flags {
			return fmt.Errorf("check --flags needs a formula that is decided in every mode, and sweep --flags does not: %w", err)
		} else if err != nil {
			return err
		}
	}
	for i, tc := range cases {
		ran := false
		for _, m := range c.modesOf(tc) {
			if slices.Contains(modes, m) {
				j.judge(tc, m, places[i])
				ran = true
			} else if !tc.hasMode && !tc.expected && c.plan.Modes == nil {
				c.note(fmt.Sprintf("not run in %s, which the candidate lacks", m))
			}
		}
		if !ran && c.plan.Modes == nil {
			c.Skips.add(int(tc.line), "a mode that the candidate lacks")
		} else if !ran {
			c.Skips.add(int(tc.line), "another mode than --mode names")
		}
	}
	return nil
}

// describe records what ran, and refuses a source that cannot give what the policy needs.
func (c *checker) describe(suite *suites.Suite, info session.Info) error {
	var unjudged []string
	if c.plan.Policy.Flags {
		var err error
		if unjudged, err = judge.CheckFlags(info); err != nil {
			return err
		}
		if c.plan.Policy.NoErrno {
			unjudged = nil
		}
	}
	for _, note := range slices.Concat(unjudged, info.Notes) {
		c.note(note)
	}
	if !slices.Contains(c.functions, suite.Name()) {
		c.functions, c.Candidates = append(c.functions, suite.Name()), append(c.Candidates, info.Side)
	}
	return nil
}

// planFor returns a plan that runs the cases' inputs, and each case's place among its outputs.
func planFor(plan runner.Plan, cases []*testCase) (_ runner.Plan, places []int, err error) {
	plan.Suite, places = cases[0].suite, make([]int, len(cases))
	if !plan.Suite.Spec().IndexIsArgument() {
		inputs := make([]string, len(cases))
		for i, tc := range cases {
			inputs[i], places[i] = tc.input(), i
		}
		plan.Suite, err = plan.Suite.List(inputs...)
		return plan, places, err
	}
	// A recording knows an input only by its index, so the suite is kept.
	indexes, intervals := make([]uint64, len(cases)), make([]ranges.Interval, len(cases))
	for i, tc := range cases {
		indexes[i], intervals[i] = tc.args[0], ranges.Interval{Lo: tc.args[0], Hi: tc.args[0] + 1}
	}
	slices.Sort(indexes)
	indexes = slices.Compact(indexes)
	for i, tc := range cases {
		places[i], _ = slices.BinarySearch(indexes, tc.args[0])
	}
	plan.Ranges = ranges.NewSet(intervals...)
	return plan, places, nil
}

func (c *testCase) input() string { return c.join(suites.Type.Hex, ",") }

func (c *testCase) resultText(bits uint32) string { return c.suite.Spec().Result.Hex(uint64(bits)) }

func (c *testCase) join(format func(suites.Type, uint64) string, separator string) string {
	var texts []string
	for i, t := range c.suite.Spec().Args {
		texts = append(texts, format(t, c.args[i]))
	}
	return strings.Join(texts, separator)
}

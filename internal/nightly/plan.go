package nightly

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/nightly/checkpoint"
	"everyfloat.example/everyfloat/internal/recording/efr"
	"everyfloat.example/everyfloat/internal/request"
	"everyfloat.example/everyfloat/internal/request/option"
	"everyfloat.example/everyfloat/internal/text/textfile"
	"everyfloat.example/everyfloat/suites"
)

// DefaultPlan is the plan's file unless another is named.
const DefaultPlan = "everyfloat.toml"

// mostSamplesInFull is the largest sample whose baseline is full by default. Sampled outputs do not compress, and
// those of pairs only to some 100 MB a mode.
const mostSamplesInFull = 1 << 24

// Load reads a plan, and reports each mistake in it with its line. It makes the plan's folder the working directory,
// since every path in the plan is relative to that. Jobs, unless it is 0, replaces the plan's own. A plan that builds
// gets its checks after the build, which may make a model or a profile that they read.
func Load(ctx context.Context, path string, jobs int, supervisor []string) (*Plan, error) {
	text, err := textfile.Read(path, maxPlanMiB)
	if err != nil {
		return nil, err
	}
	f := parseFile(path, text)
	p := &Plan{Build: f.Build, Slurm: f.Slurm, file: f, startedAtHome: filepath.Dir(path) == ".", jobs: jobs, supervisor: supervisor}
	if p.File, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	home := p.home()
	if err := os.Chdir(home); err != nil {
		return nil, err
	}
	p.Folder, p.Baselines = within(home, f.Folder), within(home, f.Baselines)
	if len(p.Build) == 0 {
		return p, p.readChecks(ctx)
	}
	for _, e := range f.Entries {
		f.checkBeforeBuild(e)
	}
	return p, f.Err()
}

func (p *Plan) readChecks(ctx context.Context) error {
	f := *p.file
	f.problems, p.Checks, p.skipped = slices.Clone(f.problems), nil, nil
	for _, e := range f.Entries {
		checks, skipped := f.checksOf(ctx, e)
		p.Checks = append(p.Checks, checks...)
		for _, function := range skipped {
			p.skipped = append(p.skipped, Outcome{Name: e.Name, Function: function}.ID())
		}
	}
	for i := range p.Checks {
		plan := &p.Checks[i].Plan
		plan.Jobs, plan.Supervisor = cmp.Or(p.jobs, plan.Jobs), p.supervisor
	}
	return f.Err()
}

// checkBeforeBuild notes the mistakes that show without reading a file, so that they need not wait for the build.
func (f *File) checkBeforeBuild(e Entry) {
	e = e.keeping(func(key string) bool {
		return !slices.Contains([]string{"impl", "impl-without", "ref", "ref-without", "profile"}, key)
	})
	for _, function := range e.Functions {
		var r request.Request
		settings, err := e.settings(function.Text)
		if err == nil {
			r, err = settings.Request()
		}
		if err == nil && function.Text != "all" {
			_, err = r.Suite(function.Text)
		}
		f.Refuse(cmp.Or(e.lineOf(err), function.Line), err)
	}
}

// keeping returns the entry with only some of its options.
func (e Entry) keeping(wanted func(key string) bool) Entry {
	e.Flags = slices.DeleteFunc(slices.Clone(e.Flags), func(s Setting) bool { return !wanted(s.Key) })
	return e
}

func within(folder, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

// checksOf returns a check for each function of an entry, and the functions that "all" skips. It notes what is wrong with the entry.
func (f *File) checksOf(ctx context.Context, e Entry) (checks []Check, skipped []string) {
	all := e.isAll()
	addPart := func(function string) error {
		c, err := e.check(ctx, function)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(checks, func(other Check) bool { return other.id() == c.id() }) {
			return fmt.Errorf("%s is listed twice; remove one", c.Plan.Suite.Name())
		}
		c.Optional = all
		checks = append(checks, c)
		return nil
	}
	add := func(function string) error {
		suite, err := request.Lookup(function, e.format())
		if err != nil || e.isOwn() || len(suite.Parts()) == 1 {
			return addPart(function)
		}
		before := len(checks)
		for _, part := range suite.Parts() {
			if err := addPart(part.Name()); err != nil {
				checks = checks[:before]
				return err
			}
		}
		return nil
	}
	for _, function := range e.Functions {
		var err error
		if all {
			skipped, err = request.ForAll(e.format(), add)
		} else {
			err = add(function.Text)
		}
		f.Refuse(cmp.Or(e.lineOf(err), function.Line), err)
	}
	return checks, skipped
}

func (e Entry) isAll() bool { return len(e.Functions) == 1 && e.Functions[0].Text == "all" }

// lineOf returns the line of the key that err blames, or 0 if it blames none.
func (e Entry) lineOf(err error) int {
	blamed, ok := errors.AsType[*engine.FieldError](err)
	if !ok {
		return 0
	}
	if blamed.Field == "baseline" {
		return cmp.Or(e.Baseline.Line, e.Line)
	}
	if at := slices.IndexFunc(e.Flags, func(s Setting) bool { return s.Key == blamed.Field }); at >= 0 {
		return e.Flags[at].Line
	}
	return 0
}

func (e Entry) check(ctx context.Context, function string) (c Check, err error) {
	settings, err := e.settings(function)
	if err != nil {
		return c, err
	}
	// Under "all" the sources keep their patterns, by which they know that a function with no file is only missing.
	patterned := settings
	if e.isAll() {
		if patterned, err = e.settings(function, "impl", "ref"); err != nil {
			return c, err
		}
	}
	r, err := patterned.Request()
	if err != nil {
		return c, err
	}
	for _, listed := range e.Functions {
		r.Functions = append(r.Functions, listed.Text)
	}
	suite, err := r.Suite(function)
	if err != nil {
		return c, err
	}
	bare, err := e.keeping(func(key string) bool { return slices.Contains(candidateKeys, key) }).settings(function)
	if err != nil {
		return c, err
	}
	c = Check{
		Name: e.Name, Gate: e.Gate, Command: settings.Command(suite.Name(), 0), bare: bare.Command(suite.Name(), 0),
		Inputs: append([]string{settings.Take("mode").String()}, r.Ranges...),
	}
	if c.Plan, err = r.Plan(ctx, suite); err != nil {
		return c, err
	}
	if err := c.Plan.Check(); err != nil {
		return c, err
	}
	c.Keep, err = e.keep(c.Plan)
	return c, engine.InField("baseline", err)
}

// format returns the entry's type. One that is unknown is left for its settings to refuse.
func (e Entry) format() suites.Type {
	for _, s := range e.Flags {
		if s.Key == "type" && len(s.Values) > 0 {
			t, _ := request.ParseType(s.Values[0].Text)
			return t
		}
	}
	return ""
}

func (e Entry) isOwn() bool { return e.has("own") || e.has("formula") }

// settings returns the entry's options, with the function's C name in place of {function} except under some keys.
func (e Entry) settings(function string, except ...string) (*option.Settings, error) {
	recorded := function // each part has a recording of its own
	if suite, err := request.Lookup(function, e.format()); err == nil && !e.isOwn() {
		function, recorded = suite.Spec().CName(), suite.Name()
	}
	settings := new(option.Settings)
	for _, name := range option.Names() { // for their defaults
		settings.Take(name)
	}
	for _, s := range e.Flags {
		if len(s.Values) == 0 { // it has been refused already
			continue
		}
		var texts []string
		for _, word := range s.Values {
			if !slices.Contains(except, s.Key) && strings.HasPrefix(word.Text, "file:") {
				word.Text = strings.ReplaceAll(word.Text, "{function}", recorded)
			} else if !slices.Contains(except, s.Key) {
				word.Text = strings.ReplaceAll(word.Text, "{function}", function)
			}
			texts = append(texts, word.Text)
		}
		if err := settings.Take(s.Key).SetKey(texts); err != nil {
			return nil, engine.InField(s.Key, err)
		}
	}
	return settings, nil
}

func (e Entry) has(key string) bool {
	return slices.ContainsFunc(e.Flags, func(s Setting) bool { return s.Key == key })
}

func (e Entry) keep(plan engine.Plan) (checkpoint.Keep, error) {
	search := engine.IsSearch(plan.Suite)
	switch {
	case e.Baseline.Text == "none", search && e.Baseline.Text == "" && e.Gate != GateBits && e.Gate != GateNoWorse:
		return checkpoint.KeepNothing, nil
	case search:
		return "", errors.New("the inputs of a search depend on the candidate's errors, so it can have no baseline, nor a gate that needs one")
	}
	inputs := engine.Inputs(plan)
	if err := efr.Fits(inputs.Count()); err != nil {
		return "", fmt.Errorf(`%s needs baseline = "none": %w`, plan.Suite.Name(), err)
	}
	largeSample := plan.Suite.Spec().Mapping == "stream" && inputs.Count() > mostSamplesInFull
	if e.Gate == GateNoWorse && e.Baseline.Text == "" && largeSample {
		return "", fmt.Errorf(`the full baseline that no-worse needs takes %d MiB a mode for %s; allow it with baseline = "full", or set fewer samples`,
			inputs.Count()*4>>20, plan.Suite.Name())
	}
	manyPairs := plan.Suite.Spec().Mapping == block.Pairs && inputs.Count() > mostSamplesInFull && e.Gate != GateNoWorse
	if e.Baseline.Text == "digests" || e.Baseline.Text == "" && (largeSample || manyPairs) {
		return checkpoint.KeepDigests, nil
	}
	return checkpoint.KeepOutputs, nil
}

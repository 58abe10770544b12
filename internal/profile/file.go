package profile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/suites"
)

const fileFormat, maxRules = 1, 1000

// file is a user's profile.
type file struct {
	name    string
	extends string
	nan     results.NaNPolicy
	own     []string // the user's own functions, which have no suite until one is swept
	limits  []rule[results.Limit]
	known   []rule[results.KnownFault]
}

// A rule is a limit or a known fault, whose inputs depend on the function.
type rule[T any] struct {
	selector
	value T
}

// A selector says where a rule holds. An empty list means all.
type selector struct {
	table     table
	functions []string
	ranges    []string
	modes     []ranges.Mode
}

func parseFile(path, text string) (*file, error) {
	t, err := parseTable(path, text)
	if err != nil {
		return nil, err
	}
	// A newer file may have keys that this release lacks, so the format comes first.
	if format := valueOf[int64](t, "format", "a whole number"); t.has("format") && format != fileFormat {
		t.fail("format", "the format is %d, and this everyfloat reads only %d", format, fileFormat)
	}
	t.allowOnly("format", "name", "extends", "nan", "own", "limit", "known")
	f := &file{name: cmp.Or(t.text("name"), filepath.Base(path)), extends: t.text("extends"), nan: results.NaNPolicy(t.text("nan")), own: t.list("own")}
	if builtIn[strings.ToLower(f.name)] != nil && t.has("name") {
		t.fail("name", "%q is the name of a built-in profile, and a result must not pass for one of those", f.name)
	} else if builtIn[strings.ToLower(f.name)] != nil {
		f.name = path
	}
	if t.has("extends") && builtIn[f.extends] == nil {
		t.check("extends", "", words.Unknown("profile", f.extends, Names()))
	}
	if t.has("nan") && f.nan != results.AnyNaN && f.nan != results.NaNBits {
		t.fail("nan", `nan must be "any" or "bits"`)
	}
	limits, known := t.tables("limit"), t.tables("known")
	if len(limits)+len(known) > maxRules {
		return nil, fmt.Errorf("%s has more than the limit of %d rules", path, maxRules)
	}
	for _, t := range limits {
		t.allowOnly("function", "range", "mode", "ulp", "ulp_per_x", "absolute", "relative", "faithful", "unjudged")
		f.limits = append(f.limits, rule[results.Limit]{f.parseSelector(t), parseLimit(t)})
	}
	for _, t := range known {
		t.allowOnly("function", "range", "mode", "kind", "reason")
		f.known = append(f.known, rule[results.KnownFault]{f.parseSelector(t), parseKnown(t)})
	}
	if len(limits)+len(known) == 0 && f.extends == "" {
		t.fail("", "it requires nothing: give it a [[limit]], a [[known]] or extends")
	}
	if t.err == nil {
		f.checkOrder()
	}
	return f, t.err
}

func parseLimit(t table) results.Limit {
	l := results.Limit{
		ULP: t.bound("ulp"), ULPPerX: t.bound("ulp_per_x"), Absolute: t.bound("absolute"), Relative: t.bound("relative"),
		Faithful: t.flag("faithful"), Unjudged: t.flag("unjudged"),
	}
	switch bounded := t.has("ulp") || t.has("ulp_per_x") || t.has("absolute") || t.has("relative"); {
	case !bounded && !l.Faithful && !l.Unjudged:
		t.fail("", "a limit needs ulp, ulp_per_x, absolute, relative, faithful = true or unjudged = true")
	case bounded && (l.Faithful || l.Unjudged) || l.Faithful && l.Unjudged:
		t.fail("", "faithful and unjudged each stand alone, with no other bound in the same limit")
	}
	return l
}

func parseKnown(t table) results.KnownFault {
	k := results.KnownFault{Reason: t.text("reason")}
	for _, name := range t.list("kind") {
		var kind results.Kind
		t.check("kind", name, kind.UnmarshalText([]byte(name)))
		k.Kinds = append(k.Kinds, kind)
	}
	if !t.has("kind") && !t.has("range") && !t.has("mode") {
		t.fail("", "a known fault needs a range, a mode or a kind, or it would accept every result")
	}
	return k
}

func (f *file) parseSelector(t table) selector {
	s := selector{table: t, ranges: t.list("range")}
	for _, list := range t.list("mode") {
		modes, err := ranges.ParseModes(list)
		t.check("mode", list, err)
		s.modes = append(s.modes, modes...)
	}
	slices.Sort(s.modes)
	s.modes = slices.Compact(s.modes)
	for _, name := range t.list("function") {
		if slices.Contains(f.own, name) {
			s.functions = append(s.functions, name)
			continue
		}
		suite, err := suites.Lookup(name)
		if err != nil {
			t.check("function", name, fmt.Errorf("%w (own = [...] declares functions of yours)", err))
			continue
		}
		// The ranges of other suites depend on how the sweep chooses their arguments.
		if s.functions = append(s.functions, suite.Name()); suite.Spec().IndexIsArgument() {
			_, _, err = s.scope(suite)
			t.err = cmp.Or(t.err, err)
		}
	}
	for _, text := range s.ranges {
		has := func(suite *suites.Suite) bool {
			_, err := ParseRange(text, suite)
			return err == nil
		}
		if !t.has("function") && len(f.own) == 0 && !slices.ContainsFunc(suites.All(), has) && !slices.ContainsFunc(smallSuites(), has) {
			_, err := ParseRange(text, suites.Asin)
			t.check("range", text, err)
		}
	}
	return s
}

// smallSuites returns those named, and two with the ranges that only the small formats have. To make all takes seconds.
func smallSuites(named ...string) (list []*suites.Suite) {
	for _, name := range append(named, "f32_to_f16", "addf16") {
		if suite, err := suites.Lookup(name); err == nil {
			list = append(list, suite)
		}
	}
	return list
}

// scope returns where the rule holds for a suite, if it does. A rule for all functions passes over those that lack its
// ranges.
func (s selector) scope(suite *suites.Suite) (scope results.Scope, holds bool, err error) {
	if len(s.functions) > 0 && !slices.Contains(s.functions, suite.Name()) && !slices.Contains(s.functions, suite.Spec().CName()) {
		return scope, false, nil
	}
	// For a function of one integer, the first release read the bits in any rule as that integer's.
	ofInteger := variesOneArgument(suite) && !number.Of(suite.Spec().Args[0]).IsFloat()
	parse := ParseRange
	if len(s.functions) == 0 && !ofInteger {
		parse = ParseSharedRange
	}
	var intervals []ranges.Interval
	for _, text := range s.ranges {
		set, err := parse(text, suite)
		if err != nil && (len(s.functions) > 0 || !ofInteger && !errors.Is(err, ErrNotCovered)) {
			return scope, false, s.table.locate("range", text, fmt.Errorf("%s: %w", suite.Name(), err))
		}
		intervals = append(intervals, set...)
	}
	return results.Scope{Inputs: ranges.NewSet(intervals...), Modes: s.modes}, len(s.ranges) == 0 || len(intervals) > 0, nil
}

func (s selector) String() (text string) {
	if len(s.ranges) > 0 {
		text = " on " + words.List(s.ranges)
	}
	if len(s.modes) > 0 {
		text += " in " + words.List(s.modes)
	}
	return strings.TrimSpace(text)
}

// checkOrder refuses a limit that earlier ones hide, since its author believes that it is being checked.
func (f *file) checkOrder() {
	reached := make([]bool, len(f.limits))
	f.markReached(reached, suites.All())
	for i, l := range f.limits {
		mayBeOwn := slices.ContainsFunc(f.own, func(name string) bool { return len(l.functions) == 0 || slices.Contains(l.functions, name) })
		if !reached[i] && !mayBeOwn {
			f.markReached(reached, smallSuites(slices.Clone(l.functions)...))
		}
		if !reached[i] && !mayBeOwn {
			l.table.fail("", "this limit never applies, since the first that fits holds; put it before the wider ones")
			return
		}
	}
}

// markReached marks each limit that holds for some input of the suites.
func (f *file) markReached(reached []bool, all []*suites.Suite) {
	for _, suite := range all {
		if !slices.Contains(reached, false) {
			return
		}
		var inputs [4][]ranges.Set // of each limit, by mode
		for m := range inputs {
			inputs[m] = make([]ranges.Set, len(f.limits))
		}
		for i, l := range f.limits {
			scope, holds, err := l.scope(suite)
			if reached[i] = reached[i] || err != nil; !holds {
				continue
			}
			for _, m := range modesOr(scope.Modes) {
				inputs[m][i] = inputsOr(scope.Inputs, suite)
			}
		}
		for _, sets := range inputs {
			markUnhidden(sets, reached)
		}
	}
}

// markUnhidden marks each set that has an input which no earlier one has. It cuts the inputs into pieces at the sets'
// edges and gives out each piece once, where a growing union would take quadratic time.
func markUnhidden(sets []ranges.Set, marks []bool) {
	var edges []uint64
	for _, v := range slices.Concat(sets...) {
		edges = append(edges, v.Lo, v.Hi)
	}
	slices.Sort(edges)
	edges = slices.Compact(edges)
	taken := make([]int, len(edges)) // how many pieces from each edge on are known to be taken
	for i, set := range sets {
		for _, v := range set {
			at, _ := slices.BinarySearch(edges, v.Lo)
			end, _ := slices.BinarySearch(edges, v.Hi)
			for at < end {
				marks[i] = marks[i] || taken[at] == 0
				next := at + max(taken[at], 1)
				taken[at], at = max(next, end)-at, next
			}
		}
	}
}

func (f *file) adjust(ctx context.Context, plan *runner.Plan) error {
	plan.Policy.NaN = cmp.Or(plan.Policy.NaN, f.nan)
	asked := inputsOr(plan.Ranges, plan.Suite)
	covered := len(f.limits) == 0 && f.extends == "" // known faults alone are exceptions to correct rounding
	if f.extends != "" {
		base := *plan
		switch err := builtIn[f.extends](ctx, &base); {
		case err == nil:
			*plan, covered = base, true
		case !errors.Is(err, ErrNotCovered):
			return fmt.Errorf("it extends %s: %w", f.extends, err)
		}
	}
	var limits []results.Limit
	if f.extends == "windows" {
		// Where Windows' result is not known the reference is a stand-in, which no limit may pass.
		judged := max(0, slices.IndexFunc(plan.Policy.Limits, func(l results.Limit) bool { return !l.Unjudged }))
		limits, plan.Policy.Limits = slices.Clone(plan.Policy.Limits[:judged]), plan.Policy.Limits[judged:]
	}
	for _, r := range f.limits {
		scope, holds, err := r.scope(plan.Suite)
		if err != nil {
			return err
		}
		if holds {
			r.value.Scope, r.value.Where = scope, r.String()
			limits, covered = append(limits, r.value), true
		}
	}
	limits = append(limits, runLeftOut(plan, asked, limits)...)
	// Limits after one that holds everywhere would only clutter the result.
	plan.Policy.Limits = append(limits, plan.Policy.Limits...)
	if last := slices.IndexFunc(plan.Policy.Limits, func(l results.Limit) bool { return len(l.Inputs)+len(l.Modes) == 0 }); last >= 0 {
		plan.Policy.Limits = plan.Policy.Limits[:last+1]
	}
	for _, r := range f.known {
		scope, holds, err := r.scope(plan.Suite)
		if err != nil {
			return err
		}
		if holds {
			r.value.Scope = scope
			plan.Policy.Known = append(plan.Policy.Known, r.value)
			covered = covered || len(r.functions) > 0
		}
	}
	if !covered {
		return uncovered("it has no rule for %s", plan.Suite.Name())
	}
	return nil
}

// runLeftOut gives the plan back the inputs that a base profile left out and the user's limits judge. It returns the limit
// that keeps the base off them in other modes.
func runLeftOut(plan *runner.Plan, asked ranges.Set, limits []results.Limit) []results.Limit {
	var more ranges.Set
	leftOut := asked.Minus(inputsOr(plan.Ranges, plan.Suite))
	for _, l := range limits {
		if !l.Unjudged {
			more = more.Union(leftOut.Intersect(inputsOr(l.Inputs, plan.Suite)))
		}
	}
	if len(more) == 0 {
		return nil
	}
	plan.Ranges = plan.Ranges.Union(more)
	plan.Notes = append(plan.Notes, "the inputs of the profile's own limits were run too")
	return []results.Limit{{Scope: results.Scope{Inputs: more}, Unjudged: true, Where: "where no limit holds"}}
}

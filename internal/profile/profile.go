// Package profile turns a standard, or a user's file of limits, into the policy of a sweep.
package profile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/request"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/textfile"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/suites"
)

// ErrNotCovered marks the error of a profile that requires nothing of the function, or of the inputs asked for.
var ErrNotCovered = request.ErrNotApplicable

func uncovered(format string, args ...any) error {
	return request.NotApplicable(fmt.Errorf(format, args...))
}

// An adjuster sets a plan's limits, and changes whatever else its profile needs.
type adjuster func(context.Context, *runner.Plan) error

var builtIn = map[string]adjuster{
	"correctly-rounded": fromTruth(func(*runner.Plan) error { return nil }),
	"faithful":          fromTruth(faithful),
	"opencl":            fromTruth(onlyFloat32(openCL)),
	"wgsl":              fromTruth(onlyFloat32(wgsl)),
	"c-annex-f":         fromTruth(annexF),
	"windows":           windows,
}

// Names returns the names of the built-in profiles.
func Names() []string { return slices.Sorted(maps.Keys(builtIn)) }

// Profile says what is required of each function that it covers.
type Profile struct {
	name   string
	adjust adjuster
}

const maxFileMiB = 1

// Load returns the built-in profile of that name, or else reads the TOML file at that path.
func Load(nameOrPath string) (*Profile, error) {
	if name := strings.ToLower(nameOrPath); builtIn[name] != nil {
		return &Profile{name, builtIn[name]}, nil
	}
	text, err := textfile.Read(nameOrPath, maxFileMiB)
	if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(nameOrPath, `./\`) {
		return nil, fmt.Errorf("%w; a profile may also be the path of a TOML file", words.Unknown("profile", nameOrPath, Names()))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the profile: %w", err)
	}
	f, err := parseFile(nameOrPath, text)
	if err != nil {
		return nil, err
	}
	return &Profile{f.name, f.adjust}, nil
}

// Apply makes an otherwise finished plan judge by the profile. It may narrow the inputs and replace the reference, which
// should be nil unless the user named one. A NaN policy that the plan already has is kept.
func (p *Profile) Apply(ctx context.Context, plan *runner.Plan) error {
	if len(plan.Policy.Limits) > 0 {
		return errors.New("a profile sets its own limits, so it cannot go with --max-ulp, --max-abs or --max-rel; leave out one or the other")
	}
	adjusted := *plan
	adjusted.Policy.Profile = p.name
	adjusted.Policy.Known, adjusted.Notes = slices.Clone(plan.Policy.Known), slices.Clone(plan.Notes)
	err := p.adjust(ctx, &adjusted)
	if err == nil && !judgesAny(&adjusted) {
		err = uncovered("it judges none of the inputs of %s that were asked for, in the modes asked for", plan.Suite.Name())
	}
	if err != nil {
		return fmt.Errorf("profile %s: %w", p.name, err)
	}
	*plan = adjusted
	return nil
}

// judgesAny reports whether the plan could fail. One that could not would pass whatever the candidate did.
func judgesAny(plan *runner.Plan) bool {
	for _, mode := range modesOr(plan.Modes) {
		left := inputsOr(plan.Ranges, plan.Suite)
		for _, l := range plan.Policy.Limits {
			scope := inputsOr(l.Inputs, plan.Suite)
			switch {
			case !slices.Contains(modesOr(l.Modes), mode):
			case l.Unjudged:
				left = left.Minus(scope)
			case len(left.Intersect(scope)) > 0:
				return true
			}
		}
		if len(left) > 0 {
			return true
		}
	}
	return false
}

func modesOr(modes []ranges.Mode) []ranges.Mode {
	if len(modes) == 0 {
		return ranges.AllModes()
	}
	return modes
}

func inputsOr(inputs ranges.Set, suite *suites.Suite) ranges.Set {
	if len(inputs) == 0 {
		return ranges.Span(0, suite.Size())
	}
	return inputs
}

// fromTruth makes the adjuster of a profile that measures from the true value.
func fromTruth(adjust func(*runner.Plan) error) adjuster {
	return func(_ context.Context, plan *runner.Plan) error {
		if !plan.Suite.HasOracle() {
			return uncovered("it measures from the true value, and %s has no oracle", plan.Suite.Name())
		}
		if r := plan.Reference; r != nil && !session.TraitsOf(r).Correct {
			return fmt.Errorf("it measures from the true value, so the reference must be exact, not %s; leave out --ref", r)
		}
		return adjust(plan)
	}
}

// onlyFloat32 makes the adjuster of a standard whose limits for other formats are not these.
func onlyFloat32(adjust func(*runner.Plan) error) func(*runner.Plan) error {
	return func(plan *runner.Plan) error {
		if t := session.SmallType(plan.Suite.Spec()); t != "" {
			return uncovered("it has the limits of float32 only, and %s is for %s; use --max-ulp, or a profile of your own", plan.Suite.Name(), t)
		}
		return adjust(plan)
	}
}

func faithful(plan *runner.Plan) error {
	// For these the mode chooses the true value itself, so there is no other neighbour.
	if !among(plan.Suite, "rint nearbyint") && number.Of(plan.Suite.Spec().Result).IsFloat() {
		plan.Policy.Limits = []results.Limit{{Faithful: true}}
	}
	return nil
}

// among reports whether s is one of the functions in a list of names, in any format.
func among(s *suites.Suite, names string) bool {
	s = inFloat32(s)
	return slices.ContainsFunc(strings.Fields(names), func(name string) bool {
		named, err := suites.Lookup(name)
		return err == nil && (named.Name() == s.Name() || named.Name() == s.Spec().CName())
	})
}

// inFloat32 returns the function of float32s that s is in a small format, or else s.
func inFloat32(s *suites.Suite) *suites.Suite {
	if number.Of(s.Spec().Args[0]).IsSmall() {
		if wide, err := s.In(suites.Float32); err == nil {
			return wide
		}
	}
	return s
}

// lookup returns a function's entry in a table whose keys are lists of names.
func lookup[T any](table map[string]T, s *suites.Suite) (entry T, found bool) {
	for names, entry := range table {
		if among(s, names) {
			return entry, true
		}
	}
	return entry, false
}

// classes returns the inputs in those of the named ranges that s has.
func classes(s *suites.Suite, names ...string) (set ranges.Set) {
	for _, r := range s.Ranges() {
		if slices.Contains(names, r.Name) {
			set = set.Union(r.Set)
		}
	}
	return set
}

// indexedByFloat reports whether an index of s is the bits of its one float32 argument.
func indexedByFloat(s *suites.Suite) bool {
	return s.Spec().IndexIsArgument() && s.Spec().Args[0] == suites.Float32
}

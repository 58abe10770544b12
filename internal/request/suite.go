package request

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// Suite returns the named function, with its arguments chosen as the request says.
func (r Request) Suite(name string) (*suites.Suite, error) {
	suite, err := r.function(name)
	if err != nil {
		return nil, err
	}
	var field string
	switch sampled := r.Samples != nil || r.Seed != nil; {
	case r.Search != nil && (len(r.Fixed) > 0 || r.Samples != nil):
		return nil, engine.InField("search", errors.New("--search chooses its own inputs, so it cannot go with --fix or --samples; leave out one or the other"))
	case r.Search != nil:
		field = "search"
		suite, err = suite.Search(*r.Search, *cmp.Or(r.Seed, new(uint64)))
	case sampled && len(r.Fixed) > 0:
		return nil, engine.InField("fix", errors.New("--fix runs every value of one argument, so it cannot go with --samples or --seed; leave out one or the other"))
	case len(r.Fixed) > 0:
		field = "fix"
		if suite, err = suite.Fix(r.held()...); err != nil {
			err = fmt.Errorf("--fix: %w", err)
		}
	case sampled:
		var samples, seed uint64 = suites.DefaultSamples, 0
		if r.Seed != nil {
			field, seed = "seed", *r.Seed
		}
		if r.Samples != nil {
			field, samples = "samples", *r.Samples
		}
		suite, err = suite.Sample(samples, seed)
	}
	if errors.Is(err, suites.ErrArguments) {
		err = NotApplicable(err)
	}
	return suite, engine.InField(field, err)
}

// held returns each NAME=VALUE, of which one --fix may have several.
func (r Request) held() []string { return strings.Split(strings.Join(r.Fixed, ","), ",") }

func (r Request) function(name string) (*suites.Suite, error) {
	if r.IsOwn() {
		return r.ownFunction(name)
	}
	if name == "all" {
		return nil, errors.New(`unknown function "all" here; write it with no other name, and only where several functions may stand`)
	}
	if len(r.DefinedRanges) > 0 {
		return nil, engine.InField("define-range", errors.New("--define-range needs --own or --formula"))
	}
	return Lookup(name, r.Type)
}

func (r Request) ownFunction(name string) (*suites.Suite, error) {
	t := string(cmp.Or(r.Type, suites.Float32))
	arg, result, ok := strings.Cut(cmp.Or(r.Own, t), ":")
	if !ok {
		result = arg
	}
	switch {
	case r.Formula != "" && (arg != t || result != t):
		return nil, engine.InField("own", errors.New("a formula takes and returns a float32, or the format that --type names, so --own cannot give it other types"))
	case r.Type != "" && arg != t && result != t:
		return nil, engine.InField("own", fmt.Errorf("--own means %s:%s here, and --type says %s; write --own=%[3]s", arg, result, t))
	}
	plain, err := suites.Own(name, suites.Type(arg), suites.Type(result))
	if err != nil {
		if strings.Contains(name, ":") {
			err = fmt.Errorf("%w; for types, write --own=%s, with the = and no space", err, name)
		}
		return nil, engine.InField("own", err)
	}
	defined, err := defineRanges(plain, r.DefinedRanges)
	if err != nil {
		return nil, engine.InField("define-range", err)
	}
	suite, err := suites.Own(name, suites.Type(arg), suites.Type(result), defined...)
	if err != nil || r.Formula == "" {
		return suite, engine.InField("define-range", err)
	}
	suite, err = suites.FormulaIn(suites.Type(t), name, r.Formula, defined...)
	return suite, engine.InField("formula", err)
}

func defineRanges(suite *suites.Suite, definitions []string) (defined []ranges.Range, err error) {
	for _, definition := range definitions {
		name, text, ok := strings.Cut(definition, "=")
		if !ok {
			return nil, fmt.Errorf("--define-range %q must be NAME=RANGE, as in small=0..1", definition)
		}
		set, err := suite.ParseRange(text)
		if err != nil {
			return nil, err
		}
		if at := slices.IndexFunc(defined, func(r ranges.Range) bool { return r.Name == name }); at >= 0 {
			defined[at].Set = defined[at].Set.Union(set)
		} else {
			defined = append(defined, ranges.Range{Name: name, Set: set})
		}
	}
	return defined, nil
}

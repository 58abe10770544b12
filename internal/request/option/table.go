// Package option is a request as text. The command's flags and the keys of a plan file both come from its one table.
package option

import (
	"errors"
	"slices"
	"strings"
	"time"

	"everyfloat.example/everyfloat/internal/profile"
	"everyfloat.example/everyfloat/internal/request"
	"everyfloat.example/everyfloat/internal/request/sources"
	"everyfloat.example/everyfloat/internal/session/features"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// Option is one flag, or one key of a plan file.
type Option struct {
	Name    string
	Usage   string // a word in capitals and backquotes stands for the value
	Default string
	Choices []string // for completion

	kind kind
	// partial is set if it chooses a part of a sweep or how it is run, and so stays out of the Reproduce command.
	partial bool
}

// table is in the order in which the options are applied.
var table = []Option{
	{
		Name: "type", Usage: "the number `TYPE` for \"all\", a formula, or a bare name such as asin: " + strings.Join(request.Types, ", ") + " (default: float32)",
		Choices: request.Types,
		kind:    text(func(r *request.Request, name string) (err error) { r.Type, err = request.ParseType(name); return err }),
	},
	{
		Name: "own", Usage: "FUNC is your own function, whose true value is unknown; `ARG:RESULT` are its types, each int32, uint32, fixed16.16 or a type of --type (default: float32:float32)",
		kind: text(func(r *request.Request, types string) error { r.Own = types; return nil }).orAlone("float32:float32"),
	},
	{
		Name: "formula", Usage: "FUNC is your own function, and its true value is this `FORMULA` in x, such as 'x/(1+exp(-x))'",
		kind: text(setFormula),
	},
	{
		Name: "define-range", Usage: "give a name to a range of your own function, as `NAME=RANGE`; repeatable",
		kind: list(func(r *request.Request, defined []string) error { r.DefinedRanges = defined; return nil }),
	},
	{
		Name: "fix", Usage: "hold one argument at a value, as `NAME=VALUE` such as y=2.4, and run every value of the argument that is left; repeatable",
		kind: list(func(r *request.Request, fixed []string) error { r.Fixed = fixed; return nil }),
	},
	{
		Name: "samples", Usage: "run a repeatable random sample of `N` inputs, up to 2^40 (default: 2^26)",
		kind: count(func(r *request.Request, n uint64) error { r.Samples = &n; return nil }),
	},
	{
		Name: "search", Usage: "search for the largest error with `N` inputs, from 2^20 to 2^40",
		kind: count(func(r *request.Request, n uint64) error { r.Search = &n; return nil }),
	},
	{
		Name: "seed", Usage: "use `N` as the seed of the sample or the search (default: 0)",
		kind: count(func(r *request.Request, n uint64) error { r.Seed = &n; return nil }),
	},
	{
		Name: "jobs", Usage: "run `N` jobs at once (default: one for each core)", partial: true,
		kind: integer(setJobs),
	},
	{
		Name: "timeout", Usage: "count a source as hung if 4096 inputs take more than this `TIME`", Default: "20s", partial: true,
		kind: duration(func(r *request.Request, d time.Duration) error { r.Patience = d; return nil }),
	},
	{
		Name: "quick", Usage: "run only the quick sample: edge cases, hard cases, everyday values and a fixed sample of the rest",
		kind: boolean(setQuick),
	},
	{
		Name: "mode", Usage: "run in this rounding `MODE`: nearest, zero, up, down, a comma list, or all; repeatable (default: every mode that the sources have)",
		Choices: []string{"nearest", "zero", "up", "down", "all"}, partial: true,
		kind: text(setModes).joiningLists(),
	},
	{
		Name: "range", Usage: "run only the inputs in `RANGE`: values such as 0.5..1, a name that everyfloat list FUNC shows, or hex bits LO:HI with HI left out; repeatable (default: every input)", partial: true,
		kind: list(func(r *request.Request, inputs []string) error { r.Ranges = inputs; return nil }),
	},
	{
		Name: "ftz", Usage: "run with flush-to-zero on: subnormal results become zero",
		kind: boolean(func(r *request.Request, on bool) error { r.Environment.FlushToZero = on; return nil }),
	},
	{
		Name: "daz", Usage: "run with denormals-are-zero on: subnormal arguments are read as zero",
		kind: boolean(func(r *request.Request, on bool) error { r.Environment.DenormalsAreZero = on; return nil }),
	},
	{
		Name: "x87-precision", Usage: "run with the x87 precision set to `N` bits: 24, 53 or 64",
		kind: integer(func(r *request.Request, bits int) error { r.Environment.X87Precision = bits; return nil }),
	},
	{
		Name: "tininess", Usage: "with --ftz or --flags, `WHEN` tininess must be detected: before or after rounding (default: either)", Choices: []string{"before", "after"},
		kind: text(func(r *request.Request, when string) error {
			r.Environment.Tininess = results.Tininess(strings.ToLower(when))
			return nil
		}),
	},
	{
		Name: "impl", Usage: CandidateUsage,
		kind: candidates(setCandidates),
	},
	{
		Name: "impl-without", Usage: "run the candidate" + withoutUsage, Choices: features.Names(),
		kind: commaList(setCandidatesWithout),
	},
	{
		Name: "ref", Usage: "the reference: the `SRC` that the candidate is compared with", Default: "exact",
		kind: text(setReference),
	},
	{
		Name: "ref-without", Usage: "run the reference" + withoutUsage, Choices: features.Names(),
		kind: commaList(setReferenceWithout),
	},
	{
		Name: "nan", Usage: "compare NaNs by this `RULE`: any lets every NaN equal every other, and bits needs the same bits (default: any against exact, otherwise bits)", Choices: []string{"any", "bits"},
		kind: text(func(r *request.Request, nan string) error {
			r.NaN = results.NaNPolicy(strings.ToLower(nan))
			return nil
		}),
	},
	{
		Name: "max-ulp", Usage: "let an output pass if its error is at most `X` ULP (default: the bits must be equal)",
		kind: decimal(func(r *request.Request, ulp float64) error { r.MaxULP = &ulp; return nil }),
	},
	{
		Name: "max-abs", Usage: "also let an output pass if its absolute error is at most `X`",
		kind: decimal(func(r *request.Request, abs float64) error { r.MaxAbs = &abs; return nil }),
	},
	{
		Name: "max-rel", Usage: "also let an output pass if its relative error is at most `X`",
		kind: decimal(func(r *request.Request, rel float64) error { r.MaxRel = &rel; return nil }),
	},
	{
		Name: "flags", Usage: "also check exception flags and errno, by IEEE 754 and C's Annex F",
		kind: boolean(func(r *request.Request, on bool) error { r.Flags = on; return nil }),
	},
	{
		Name: "no-errno", Usage: "with --flags, do not check errno",
		kind: boolean(func(r *request.Request, on bool) error { r.NoErrno = on; return nil }),
	},
	{
		Name: "all-lanes", Usage: "for vector code, run every input with unlike values in the other lanes, not only a share of the inputs",
		kind: boolean(func(r *request.Request, on bool) error { r.AllLanes = on; return nil }),
	},
	{
		Name: "monotonic", Usage: "also check that the outputs are monotonic wherever the function is",
		kind: boolean(func(r *request.Request, on bool) error { r.Monotonic = on; return nil }),
	},
	{
		Name: "profile", Usage: "take the limits from a `PROFILE`: " + strings.Join(profile.Names(), ", ") + ", or a TOML file of your own",
		kind: text(func(r *request.Request, name string) (err error) { r.Profile, err = profile.Load(name); return err }),
	},
	{
		Name: "worst", Usage: "list the `N` outputs with the largest errors in each mode, up to 10,000", partial: true,
		kind: integer(setWorst),
	},
}

// CandidateUsage describes --impl.
const CandidateUsage = "the candidate: the `SRC` under test"

var withoutUsage = " with these CPU `FEATURES` switched off, as a comma list: " + strings.Join(features.Names(), ", ")

// Names returns the names of all options, sorted. A sweep takes every one.
func Names() (names []string) {
	for _, o := range table {
		names = append(names, o.Name)
	}
	slices.Sort(names)
	return names
}

func setJobs(r *request.Request, jobs int) error {
	if r.Jobs = jobs; jobs < 1 {
		return errors.New("--jobs must be at least 1")
	}
	return nil
}

func setWorst(r *request.Request, n int) error {
	if r.Worst = n; n < 1 {
		return errors.New("--worst must be at least 1")
	}
	return nil
}

func setQuick(r *request.Request, on bool) error {
	if on {
		r.Depth = suites.Quick
	}
	return nil
}

func setModes(r *request.Request, list string) (err error) {
	r.Modes, err = ranges.ParseModes(list)
	return err
}

func setCandidates(r *request.Request, names []string) error {
	if slices.Contains(names, "") { // which the request then reports as no candidate
		return nil
	}
	for _, name := range names {
		candidate, err := sources.Parse(name)
		if err != nil {
			return err
		}
		r.Candidates = append(r.Candidates, candidate)
	}
	return nil
}

func setCandidatesWithout(r *request.Request, off []string) (err error) {
	for i, candidate := range r.Candidates {
		if r.Candidates[i], err = sources.Without(candidate, off); err != nil {
			return err
		}
	}
	return nil
}

func setReference(r *request.Request, name string) (err error) {
	if name != "" {
		r.Reference, err = sources.Parse(name)
	}
	return err
}

func setReferenceWithout(r *request.Request, off []string) (err error) {
	if r.Reference == nil {
		return errors.New("--ref-without needs --ref")
	}
	r.Reference, err = sources.Without(r.Reference, off)
	return err
}

func setFormula(r *request.Request, formula string) error {
	if r.Formula = formula; strings.TrimSpace(formula) == "" {
		return errors.New("the formula is empty; write one in x, as in 'x/(1+exp(-x))'")
	}
	return nil
}

// Package study makes fits of a suite's function, and measures each by sweeping its model.
package study

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/curves"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/suites"
)

// Request says what to fit.
type Request struct {
	Suite    *suites.Suite
	Inputs   ranges.Set // nil asks for a whole asinf
	Form     string     // empty picks one
	Centre   float32
	Absolute bool
	Choice   Choice
	Order    fit.Order // of the model to keep; the sweeps try it with and without FMA
	Depth    suites.Depth
	// Sweep runs a plan, and may set how.
	Sweep func(ctx context.Context, label string, plan runner.Plan) (*results.Result, error)
}

// Study is the fits made so far.
type Study struct {
	Report
	request Request
	problem *fit.Problem
}

// Run makes the fits that the request chooses, and sweeps them.
func Run(ctx context.Context, request Request) (*Study, error) {
	recipes, err := request.Choice.recipes()
	if err != nil {
		return nil, err
	}
	s, err := newStudy(request)
	switch {
	case err != nil:
		return nil, err
	case request.Choice.searches():
		return s, s.lowest(ctx, recipes[0], request.Choice.MaxULP)
	}
	return s, s.compare(ctx, recipes)
}

// newStudy samples the function, and refuses a request that cannot be fitted.
func newStudy(request Request) (*Study, error) {
	suite := request.Suite
	if spec := suite.Spec(); session.SmallType(spec) != "" {
		return nil, fmt.Errorf("a fit is for a function of one float32 that gives a float32, and %s takes %s and gives %s", spec.CName(), spec.Args[0], spec.Result)
	}
	if suite.Unary() == nil {
		return nil, fmt.Errorf("a fit needs the true values of a function of one float32, and %s has none; give them with --formula", suite.Name())
	}
	s := &Study{request: request}
	spec := fit.Spec{Name: suite.Name(), F: suite.Unary().Value, Absolute: request.Absolute}
	spec.Undecided = func(x float64) bool { return undecided(suite.Unary(), x) }
	var err error
	switch {
	case request.Inputs != nil:
		if spec.Lo, spec.Hi, err = hull(request.Inputs); err == nil {
			spec.Form, err = request.form(spec)
		}
	case suite != suites.Asin:
		err = errors.New("--range is required, as in --range 0..0.5: only asinf can be fitted on all its inputs")
	case request.Centre != 0 || request.Form != "" && request.Form != fit.XPlusX3R.Name:
		err = fmt.Errorf("a whole asinf has the form %s about 0; give --range to fit another", fit.XPlusX3R.Name)
	default:
		spec.Hi, spec.Form, s.Whole = fit.AsinSplit, fit.XPlusX3R, true
	}
	if err != nil {
		return nil, err
	}
	if s.problem, err = fit.NewProblem(spec); err != nil {
		return nil, err
	}
	s.Version, s.Function, s.Interval, s.Depth = formatVersion, suite.Name(), [2]float64{spec.Lo, spec.Hi}, request.Depth
	s.Form, s.Formula, s.Measure = spec.Form.Name, spec.Form.String(), "relative"
	if request.Absolute {
		s.Measure = "absolute"
	}
	return s, nil
}

// undecided reports whether the oracle of a formula leaves its value at x undecided.
func undecided(f *oracle.Unary, x float64) bool {
	var nearest [1]uint32
	var residual [1]float32
	f.Fill(math.Float32bits(float32(x)), nearest[:], residual[:])
	return math.IsNaN(float64(residual[0]))
}

// hull returns the least and the greatest of the inputs.
func hull(inputs ranges.Set) (lo, hi float64, err error) {
	if outside := inputs.Minus(ranges.Values(-math.MaxFloat32, math.MaxFloat32)); len(outside) > 0 {
		return 0, 0, fmt.Errorf("a fit needs finite inputs, and %v are not; give a --range such as 0..0.5", outside)
	}
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, v := range inputs {
		for _, bits := range []uint64{v.Lo, v.Hi - 1} {
			x := number.Float32Value(uint32(bits)) + 0 // adding 0 turns -0 into 0
			lo, hi = min(lo, x), max(hi, x)
		}
	}
	return lo, hi, nil
}

// form returns the form named, or else the one that leaves least to R, if the interval is near its centre.
func (r Request) form(spec fit.Spec) (form fit.Form, err error) {
	const u = 0x1p-20
	centre, width := float64(r.Centre), spec.Hi-spec.Lo
	y := math.NaN()
	if value := spec.F(centre+u, 64); value != nil {
		y, _ = value.Float64()
	}
	symmetry := r.Suite.Symmetry()
	if centre != 0 {
		symmetry = suites.Asymmetric
	}
	switch {
	case r.Form != "":
		form, err = fit.ParseForm(r.Form)
	case centre < spec.Lo-width || spec.Hi+width < centre:
		form = fit.Plain
	case math.Abs(y-u) < 8*u*u && symmetry == suites.Odd:
		form = fit.XPlusX3R
	case math.Abs(y-u) < 8*u*u:
		form = fit.XPlusX2R
	case math.Abs(y-1-u) < 8*u*u:
		form = fit.OnePlusXR
	case math.Abs(y) < 8*u && symmetry == suites.Odd:
		form = fit.Odd
	case symmetry == suites.Even:
		form = fit.Even
	default:
		form = fit.Plain
	}
	form.Centre = centre
	return form, err
}

// compare makes each fit and sweeps it, and chooses the best.
func (s *Study) compare(ctx context.Context, recipes []fit.Recipe) error {
	for _, recipe := range recipes { // all first, so that a bad one is refused at once
		f, err := s.fit(recipe)
		if err != nil {
			return err
		}
		s.Fits = append(s.Fits, f)
	}
	for i, f := range s.Fits {
		if err := s.measure(ctx, f); err != nil {
			return err
		}
		if s.kept(f).Error < s.kept(s.Fits[s.Chosen]).Error {
			s.Chosen = i
		}
	}
	return nil
}

// lowest raises the numerator's degree from 0 until the sweep meets the target, or until rounding errors are all that
// is left. In that case it chooses the fit that came nearest.
func (s *Study) lowest(ctx context.Context, recipe fit.Recipe, target float64) error {
	const negligible = 0.02 // ULP
	s.Target, s.Met = &target, new(false)
	var refusal error
	least := math.Inf(1)
	for recipe.Degree.P = 0; recipe.Degree.P <= fit.MaxDegree; recipe.Degree.P++ {
		f, err := s.fit(recipe)
		if err != nil {
			s.Skipped, refusal = append(s.Skipped, err.Error()), err
			continue
		}
		s.Fits = append(s.Fits, f)
		// A lower bound on the error is enough to pass over a degree: first that of the function, then a sample's.
		bound := f.Float32.ULP / 2
		if bound <= target {
			sample, err := s.sweep(ctx, f, s.request.Order.FMA, suites.Quick)
			if err != nil {
				return err
			}
			bound = sample.Error
		}
		if bound <= target {
			if err := s.measure(ctx, f); err != nil {
				return err
			}
			bound = s.kept(f).Error
			*s.Met = bound <= target && s.kept(f).Unmeasured == 0
		}
		if bound < least || *s.Met {
			s.Chosen, least = len(s.Fits)-1, bound
		}
		if *s.Met || f.Real.ULP < negligible && f.Real.ULP < (bound-target)/2 || f.Real.ULP < negligible/100 {
			break
		}
	}
	if len(s.Fits) == 0 {
		return errors.Join(errors.New("no degree gave a fit"), refusal)
	}
	return s.measure(ctx, s.Fits[s.Chosen])
}

func (s *Study) fit(recipe fit.Recipe) (*Fit, error) {
	exact, err := s.problem.Fit(recipe)
	if err != nil {
		return nil, err
	}
	polished, err := s.problem.Polish(exact)
	if err != nil {
		return nil, fmt.Errorf("%v, in float32: %w", recipe, err)
	}
	f := &Fit{
		Name: recipe.String(), Method: recipe.Method, Degree: recipe.Degree.String(),
		Real:    Coefficients{exact, s.problem.Accuracy(exact)},
		Float32: Coefficients{polished, s.problem.Accuracy(polished)},
	}
	if recipe.Method.Expands() {
		f.At = &recipe.At
	}
	return f, nil
}

func (s *Study) measure(ctx context.Context, f *Fit) error {
	for _, fma := range []bool{false, true}[len(f.Sweeps):] {
		sweep, err := s.sweep(ctx, f, fma, s.Depth)
		if err != nil {
			return err
		}
		f.Sweeps = append(f.Sweeps, sweep)
	}
	return nil
}

// kept returns the sweep of the evaluation that was asked for.
func (s *Study) kept(f *Fit) Sweep {
	return f.Sweeps[slices.IndexFunc(f.Sweeps, func(w Sweep) bool { return w.FMA == s.request.Order.FMA })]
}

func (s *Study) sweep(ctx context.Context, f *Fit, fma bool, depth suites.Depth) (Sweep, error) {
	m, err := s.model(f, fma)
	if err != nil {
		return Sweep{}, err
	}
	result, err := s.request.Sweep(ctx, f.Name, runner.Plan{
		Suite: s.request.Suite, Candidate: m.Source(f.Name), Ranges: s.request.Inputs, Depth: depth, Modes: []ranges.Mode{ranges.Nearest},
		// Under this limit only results that have no distance from the truth are mismatches.
		Policy: results.Policy{Limits: []results.Limit{{ULP: math.MaxFloat32}}},
	})
	if err != nil {
		return Sweep{}, err
	}
	t := result.Modes[0]
	return Sweep{fma, t.Inputs, t.Misrounded, t.Mismatches, t.MaxError, t.WorstInput}, nil
}

// Model returns the chosen fit.
func (s *Study) Model() (*model.Model, error) { return s.model(s.Fits[s.Chosen], s.request.Order.FMA) }

func (s *Study) model(f *Fit, fma bool) (*model.Model, error) {
	order, form := s.request.Order, s.problem.Form
	order.FMA, order.FusedLast = fma, fma
	about := fmt.Sprintf("%s, %s error on %v..%v, %s", f.Name, s.Measure, float32(s.problem.Lo), float32(s.problem.Hi), form.Describe(order))
	if s.Whole {
		return model.New(s.Function, about, fit.WholeAsin(f.Float32.Rational, order)...)
	}
	inputs, symmetry := s.request.Inputs, model.None
	// Computing on |x| keeps the sign of zero, which x + x*w loses if w is negative.
	if form.IsOdd() && s.request.Suite.Symmetry() == suites.Odd {
		positives, magnitudes := block.Float32Sign.Split(inputs)
		inputs, symmetry = positives.Union(magnitudes), model.Odd
	}
	var pieces []model.Piece
	for _, v := range inputs {
		pieces = append(pieces, model.Piece{Inputs: v, Symmetry: symmetry, Steps: form.Steps(f.Float32.Rational, order)})
	}
	return model.New(s.Function, about, pieces...)
}

// Plot draws the error of each fit with its float32 coefficients, in exact arithmetic.
func (s *Study) Plot(format string) ([]byte, error) {
	var all []curves.Curve
	for _, f := range s.Fits {
		all = append(all, curves.Curve{Label: f.Name, Points: s.problem.Curve(f.Float32.Rational)})
	}
	return curves.Draw(s.Function+" as "+s.Formula, s.Measure+" error", format, all)
}

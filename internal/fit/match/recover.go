package match

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/fit/proposal"
	"everyfloat.example/everyfloat/internal/recording"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/suites"
)

const mostSweeps = 3

// Recover looks for a model of a plan's candidate, and then sweeps the one against the other. With no ranges in the
// plan, it takes every input that the candidate has. With no modes, it requires only nearest, and tries all of a recording's.
func Recover(ctx context.Context, plan runner.Plan, o Options) (*Report, error) {
	r, err := recoverOnce(ctx, plan, o)
	if err != nil || plan.Modes != nil || r.Mismatches == 0 ||
		slices.ContainsFunc(r.Modes, func(m results.Mode) bool { return m.Mode == ranges.Nearest && m.Mismatches > 0 }) {
		return r, err
	}
	plan.Modes = nearest
	if r, err = recoverOnce(ctx, plan, o); err == nil {
		r.Notes = append(r.Notes, "the recording's other modes did not match, so nearest was recovered alone; to require them, name them with --mode")
	}
	return r, err
}

func recoverOnce(ctx context.Context, plan runner.Plan, o Options) (*Report, error) {
	if !model.Suits(plan.Suite) {
		return nil, fmt.Errorf("a model takes one float32 and gives one, and %s does not", plan.Suite.Name())
	}
	if err := model.CheckFunction(plan.Suite.Name()); err != nil {
		return nil, err
	}
	m, done, err := open(ctx, &plan, o)
	if err != nil {
		return nil, err
	}
	defer done()
	if err := m.discover(); err != nil {
		return nil, err
	}
	for sweeps := 1; ; sweeps++ {
		found, segments, err := m.model()
		if err != nil {
			return nil, err
		}
		if sweeps == 1 {
			m.announce(segments)
		}
		found.About = "recovered from the outputs of " + strings.ToValidUTF8(plan.Candidate.String(), "?")
		allMatched := !slices.ContainsFunc(segments, func(s segment) bool { return s.unmatched != "" })
		if plan.Worst = 0; allMatched {
			plan.Worst = mostMismatches
		}
		result, err := sweep(ctx, plan, found)
		if err != nil {
			return nil, err
		}
		// Long pieces were only sampled, so the sweep can find inputs that the search did not know of.
		unseen := examples(result)
		if !allMatched || sweeps == mostSweeps || len(unseen) == 0 {
			return newReport(m, found, segments, result)
		}
		m.decide("the sweep found mismatches that the search had not seen, the first at %08x, so it goes on", unseen[0])
		if err := m.remember(unseen); err != nil {
			return nil, err
		}
	}
}

func (m *matcher) model() (*model.Model, []segment, error) {
	segments, err := m.finalSegments()
	if err != nil {
		return nil, nil, err
	}
	return m.assemble(segments)
}

// announce says what the sweep is expected to find.
func (m *matcher) announce(segments []segment) {
	var good, bad ranges.Set
	for _, s := range segments {
		if s.unmatched == "" {
			good = good.Union(ranges.NewSet(s.covers()...))
		} else {
			bad = bad.Union(ranges.NewSet(s.covers()...))
		}
	}
	if len(bad) > 0 {
		m.decide("no match on %v", bad)
	}
	if len(good) > 0 {
		m.decide("a match seems to be found on %v; sweeping", good)
	}
}

// sweep compares a model with a plan's candidate. It reads the model as a user would, from its file, which a supervised
// child needs in any case.
func sweep(ctx context.Context, plan runner.Plan, m *model.Model) (*results.Result, error) {
	dir, err := os.MkdirTemp("", "everyfloat-fit-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	text, err := m.Text()
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "model.toml")
	if err := files.WriteBytes(path, text); err != nil {
		return nil, err
	}
	written, err := model.Load(path)
	if err != nil {
		return nil, err
	}
	plan.Reference, plan.Candidate = plan.Candidate, written.Source(path)
	plan.Policy = results.Policy{NaN: results.NaNBits}
	return runner.Sweep(ctx, plan)
}

// examples returns the mismatches that a sweep lists.
func examples(result *results.Result) (inputs []uint32) {
	for _, mode := range result.Modes {
		for _, c := range mode.Worst {
			if c.Got != c.Want {
				inputs = append(inputs, uint32(c.Index))
			}
		}
		for _, kind := range mode.Kinds {
			for _, example := range kind.Examples {
				inputs = append(inputs, uint32(example.Index))
			}
		}
	}
	return inputs
}

// open starts the plan's candidate, and fills in the plan's ranges and modes.
func open(ctx context.Context, plan *runner.Plan, o Options) (m *matcher, done func(), err error) {
	asked := *plan
	info, err := engine.Inspect(ctx, *plan)
	if err != nil {
		return nil, nil, err
	}
	all := ranges.Span(0, plan.Suite.Size())
	if plan.Ranges == nil {
		if plan.Ranges = info.Coverage; info.Coverage == nil {
			plan.Ranges = all
		}
	}
	if plan.Modes == nil {
		if plan.Modes = nearest; session.TraitsOf(plan.Candidate).Stored {
			plan.Modes = info.Modes
		}
	}
	switch {
	case info.Digests != nil:
		return nil, nil, fmt.Errorf("%s holds only digests, and recovery needs outputs; record without --digest-only", plan.Candidate)
	case !slices.Contains(plan.Modes, ranges.Nearest):
		return nil, nil, fmt.Errorf("recovery starts from the outputs in nearest, so --mode and a recording must include that, and not only %s", words.List(plan.Modes))
	case info.Sampling != nil && len(plan.Ranges) > mostPieces:
		return nil, nil, fmt.Errorf("%s holds only the quick sample, and recovery needs whole ranges; record without --quick", plan.Candidate)
	case len(plan.Ranges.Minus(all)) > 0:
		return nil, nil, fmt.Errorf("range %v runs past the last float32; end it at 100000000 or before", plan.Ranges)
	case len(plan.Ranges) > mostPieces:
		return nil, nil, fmt.Errorf("recovery takes at most %d separate intervals, not %d; give --range", mostPieces, len(plan.Ranges))
	}
	pool, err := engine.Start(ctx, engine.Alone(*plan), engine.Options{})
	if err != nil {
		return nil, nil, err
	}
	filled := *plan
	m, err = newMatcher(ctx, subject{
		function: plan.Suite.Name(),
		source:   proposal.Source{Inputs: plan.Ranges, Modes: plan.Modes, Read: readFrom(ctx, pool)},
		exact:    plan.Suite.Unary(),
		vector:   info.Lanes > 1,
		explain:  func(v ranges.Interval) hints { return hintsFrom(ctx, filled, v) },
		inner: func(function string) (*model.Model, error) {
			asked.Modes = filled.Modes
			return recoverInner(ctx, asked, function, o)
		},
	}, o)
	if err == nil {
		err = m.remember(edges(plan.Suite, plan.Ranges))
	}
	if err != nil {
		pool.Close()
		return nil, nil, err
	}
	return m, pool.Close, nil
}

// edges returns the inputs about the ends of a suite's ranges and of some binades, where a result often differs from those beside it.
func edges(suite *suites.Suite, within ranges.Set) (inputs []uint32) {
	var all []uint64
	for x := uint64(fit.Binade); x < 1<<32; x += 8 * fit.Binade {
		all = append(all, x-1)
	}
	for _, r := range suite.Ranges() {
		for _, v := range r.Set {
			all = append(all, v.Lo, v.Lo+1, v.Hi-1)
		}
	}
	for _, x := range all {
		if within.Contains(x) {
			inputs = append(inputs, uint32(x))
		}
	}
	return inputs
}

// recoverInner returns a model of another function of a plan's candidate. The sweep of the outer one is its check.
// An error ends the sentence "it may be built from FUNC, which".
func recoverInner(ctx context.Context, plan runner.Plan, function string, o Options) (*model.Model, error) {
	suite, err := suites.Lookup(function)
	if err != nil {
		return nil, fmt.Errorf("failed: %w", err)
	}
	plan.Suite, plan.Ranges, plan.Progress = suite, nil, nil
	prefixed := func(say func(string)) func(string) {
		if say == nil {
			return nil
		}
		return func(line string) { say(function + ": " + line) }
	}
	m, done, err := open(ctx, &plan, Options{Budget: o.Budget, Progress: prefixed(o.Progress), Decided: prefixed(o.Decided)})
	if err == nil {
		defer done()
	}
	if err != nil || !m.isItsFunction() {
		return nil, errors.New("the source lacks, so give a model of that with --using")
	}
	if err := m.discover(); err != nil {
		return nil, fmt.Errorf("failed: %w", err)
	}
	found, segments, err := m.model()
	if err != nil {
		return nil, fmt.Errorf("failed: %w", err)
	}
	if !slices.ContainsFunc(segments, func(s segment) bool { return !s.literal && (s.unmatched == "" || s.unmatched == onlyInNearest) }) {
		return nil, errors.New("was not recovered")
	}
	return found, nil
}

// isItsFunction reports whether one output is about right. A source that names a symbol calls that symbol for any function.
func (m *matcher) isItsFunction() bool {
	v := m.source.Inputs[0]
	x := uint32(min(max(v.Lo, fit.Half+fit.Binade/2), v.Hi-1))
	y, err := m.output(ranges.Nearest, x)
	want := math.Float32bits(m.exact.Round(math.Float32frombits(x), ranges.Nearest))
	return err == nil && min(y-want, want-y) < fit.Binade/64
}

func readFrom(ctx context.Context, pool *engine.Pool) func(mode ranges.Mode, first uint32, out []uint32) error {
	read := engine.OnDemand(ctx, pool, &recording.Raw{Reuse: true})
	return func(mode ranges.Mode, first uint32, out []uint32) error {
		rest := block.Bytes(out)
		for inputs := range block.Split(ranges.Span(uint64(first), uint64(first)+uint64(len(out))), nil, chunk.MaxInputs) {
			t := engine.Task{Inputs: inputs, Modes: []ranges.Mode{mode}}
			raw, err := read(t)
			if err != nil {
				return pool.Locate(ctx, t, err)
			}
			rest = rest[copy(rest, raw):]
		}
		return nil
	}
}

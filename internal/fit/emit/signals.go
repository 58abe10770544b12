package emit

import (
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/judge"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// signal is exceptions and an errno, and the inputs for which a function must give them.
type signal struct {
	flags  block.Flags
	inputs ranges.Set
}

var signalStatements = []struct {
	flag block.Flags
	code string
}{
	{block.Invalid, "$raise_invalid();"}, {block.DivideByZero, "$raise_divide_by_zero();"},
	{block.Overflow, "$raise_overflow();"}, {block.Underflow, "$raise_underflow();"},
	{block.EDOM, "errno = EDOM;"}, {block.ERANGE, "errno = ERANGE;"},
}

func (s signal) statements(l *language) (lines []string) {
	for _, statement := range signalStatements {
		if s.flags&statement.flag != 0 {
			lines = append(lines, l.spell(statement.code))
		}
	}
	return lines
}

// signalsOf asks the judge what a function must signal on a grid of inputs, and bisects where the answer changes. The
// grid has the small integers and halves, where poles lie, and the ends of the suite's ranges.
func signalsOf(function string) ([]signal, error) {
	suite, err := suites.Lookup(function)
	switch {
	case err != nil || !model.Suits(suite) || !suite.HasOracle():
		return nil, fmt.Errorf("--flags needs a built-in function of one float32, and %s is none; leave --flags out", function)
	case sealed.Of(suite).Conduct&block.ExactFlags != 0:
		return nil, fmt.Errorf("--flags cannot serve %s, which must raise inexact only when its result is inexact; leave --flags out", function)
	}
	var grid []uint64
	for x := uint64(0); x < 1<<32; x += 1 << 20 {
		grid = append(grid, x)
	}
	for _, r := range suite.Ranges() {
		for _, v := range r.Set {
			grid = append(grid, v.Lo, v.Hi-1)
		}
	}
	slices.Sort(grid)
	s := signalSearch{suite: suite, rules: judge.NewRules(suite), truth: block.NewOutputs()}
	s.flags = s.required(0)
	for i, x := range grid[1:] {
		s.scan(grid[i], x, s.required(x))
		if s.changes > maxChanges {
			return nil, fmt.Errorf("--flags cannot serve %s, whose errors do not lie in a few ranges of inputs; leave --flags out", function)
		}
	}
	s.close(1 << 32)
	return s.signals, nil
}

const maxChanges = 24

type signalSearch struct {
	suite *suites.Suite
	rules judge.Rules
	truth *block.Outputs

	start   uint64 // of the stretch that is being scanned
	flags   block.Flags
	changes int
	signals []signal
}

// required returns what any mode requires at x. For an approximation, the other modes then allow it.
func (s *signalSearch) required(x uint64) (flags block.Flags) {
	args := block.Args{x}
	s.truth.Reset(1)
	sealed.Of(s.suite).Truth(&block.Block{N: 1, Args: []block.Args{args}}, ranges.AllModes(), s.truth)
	for _, mode := range ranges.AllModes() {
		t := judge.TruthAt(s.truth, mode, 0)
		flags |= s.rules.AnnexF(args, mode, t.Want, t).Required
		// An exact subnormal, such as exp2f(-140), may underflow too, and so need not break a range in two.
		if number.Float32.IsTiny(t.Want) && !number.Float32.IsZero(t.Want) {
			flags |= block.Underflow
		}
	}
	return flags
}

// scan moves on from lo, which is in the current stretch, to hi, which requires atHi.
func (s *signalSearch) scan(lo, hi uint64, atHi block.Flags) {
	switch middle := (lo + hi) / 2; {
	case atHi == s.flags:
	case middle == lo:
		s.close(hi)
		s.start, s.flags = hi, atHi
		s.changes++
	default:
		s.scan(lo, middle, s.required(middle))
		s.scan(middle, hi, atHi)
	}
}

func (s *signalSearch) close(end uint64) {
	if s.flags == 0 {
		return
	}
	i := slices.IndexFunc(s.signals, func(other signal) bool { return other.flags == s.flags })
	if i < 0 {
		i, s.signals = len(s.signals), append(s.signals, signal{flags: s.flags})
	}
	s.signals[i].inputs = s.signals[i].inputs.Union(ranges.Span(s.start, end))
}

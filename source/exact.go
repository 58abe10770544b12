package source

import (
	"context"
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/judge/tininess"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// Exact returns the oracle: the correctly rounded result in every mode.
//
// Under denormals-are-zero a subnormal argument is a zero of the same sign. Under flush-to-zero so is a tiny
// result, with tininess detected after rounding unless the environment says before. Neither applies to float16 or fp8.
func Exact() Source { return exact{} }

type exact struct{}

func (exact) String() string { return "exact" }

func (exact) Traits() session.Traits { return session.Traits{Named: true, Oracle: true, Correct: true} }

func (exact) Open(_ context.Context, request *session.Request) (session.Session, error) {
	if !request.Suite.HasOracle() {
		return nil, fmt.Errorf("%s has no oracle: compare it with a recording or another implementation (--ref), or give its formula (--formula)", request.Suite.Name())
	}
	return &exactSession{suite: request.Suite, environment: request.Environment, takesUndecided: request.TakesUndecided}, nil
}

type exactSession struct {
	suite       *suites.Suite
	environment results.Environment
	zeroed      []block.Args

	takesUndecided bool
}

func (s *exactSession) Info() session.Info {
	side := results.Side{Source: "exact", Origin: results.Origin{Version: "the correctly rounded value"}}
	directs := sealed.Of(s.suite).Directs && !s.environment.FlushToZero
	return session.Info{Side: side, Modes: ranges.AllModes(), Exact: true, Directs: directs}
}

func (s *exactSession) Close() error { return nil }

func (s *exactSession) Fill(b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
	if s.environment.DenormalsAreZero {
		b = s.withoutSubnormals(b)
	}
	sealed.Of(s.suite).Truth(b, modes, out)
	if s.environment.FlushToZero && number.Of(s.suite.Spec().Result).Flushes() {
		if s.flush(b, modes, out); out.Upper != nil {
			s.flush(b, modes, out.Upper)
		}
	}
	if s.takesUndecided {
		return nil
	}
	return session.NeedDecided(s.suite, b, modes, out)
}

func (s *exactSession) withoutSubnormals(b *block.Block) *block.Block {
	changed := false
	s.zeroed = s.zeroed[:0]
	var formats []*number.Format
	for _, t := range s.suite.Spec().Args {
		formats = append(formats, number.Of(t))
	}
	for i := range b.N {
		args := b.ArgsAt(i)
		for j, format := range formats {
			args[j] = format.Flush(args[j])
		}
		s.zeroed, changed = append(s.zeroed, args), changed || args != b.ArgsAt(i)
	}
	if !changed {
		return b
	}
	return &block.Block{First: b.First, N: b.N, Indexes: b.Indexes, Args: s.zeroed}
}

// flush makes tiny results zero. Where the nearest result goes, the true value goes with it, so that a candidate that
// flushes has no error.
func (s *exactSession) flush(b *block.Block, modes []ranges.Mode, out *block.Outputs) {
	f := number.Of(s.suite.Spec().Result)
	magnitude, least := f.SignBit()-1, f.LeastNormal()
	tiny := func(i int, m ranges.Mode) bool {
		if size := out.Bits[m][i] & magnitude; size != least || !out.HasResidual {
			return 0 < size && size < least
		}
		before, after := tininess.Of(s.suite, b.ArgsAt(i), m, out.Bits[ranges.Nearest][i], out.Residual[i])
		return after || before && s.environment.Tininess == results.BeforeRounding
	}
	// The directed modes need the nearest result as it was.
	for _, m := range []ranges.Mode{ranges.Zero, ranges.Up, ranges.Down, ranges.Nearest} {
		if !slices.Contains(modes, m) && (m != ranges.Nearest || !out.HasResidual) {
			continue
		}
		for i, bits := range out.Bits[m] {
			if bits&magnitude > least || !tiny(i, m) {
				continue
			}
			if out.Bits[m][i] &= f.SignBit(); m == ranges.Nearest {
				out.Residual[i] = 0
			}
		}
	}
}

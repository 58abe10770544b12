package lastop

import (
	"context"
	"fmt"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// Source returns the function that is exact up to the operation with the given name.
func Source(name string) (source.Source, error) {
	if !slices.Contains(All(), Operation(name)) {
		var names []string
		for _, o := range All() {
			names = append(names, string(o))
		}
		return nil, words.Unknown("last operation", name, names)
	}
	return model(name), nil
}

type model Operation

func (m model) String() string { return "last:" + string(m) }

func (model) Traits() session.Traits { return session.Traits{Named: true} }

func (m model) Open(_ context.Context, request *session.Request) (session.Session, error) {
	if request.Suite.Unary() == nil {
		return nil, fmt.Errorf("%w: %s needs a function of one float32 with an oracle, and %s is not one", session.ErrLacks, m, request.Suite.Name())
	}
	if request.Environment != (results.Environment{}) {
		return nil, fmt.Errorf("%s does not model %s", m, request.Environment)
	}
	return &modelSession{m, request.Suite, block.NewOutputs()}, nil
}

type modelSession struct {
	model
	suite *suites.Suite
	exact *block.Outputs
}

func (s *modelSession) Close() error { return nil }

func (s *modelSession) Info() session.Info {
	origin := results.Origin{Version: "a model that is exact up to " + Operation(s.model).Words()}
	return session.Info{Side: results.Side{Source: s.String(), Origin: origin}, Modes: ranges.AllModes()}
}

func (s *modelSession) Fill(b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
	s.exact.Reset(b.N)
	sealed.Of(s.suite).Truth(b, modes, s.exact)
	for i, nearest := range s.exact.Bits[ranges.Nearest] {
		input, residual := uint32(b.Index(i)), s.exact.Residual[i]
		x := number.Float32Value(input)
		correction := number.Float32Value(nearest) - x + number.Float32.Beyond(nearest, residual)
		modelled := number.Float32.IsNormal(input) && number.Float32.IsNormal(nearest) && math.Abs(correction/x) < 0x1p127
		for _, m := range modes {
			if out.Bits[m][i] = s.exact.Bits[m][i]; modelled {
				out.Bits[m][i] = math.Float32bits(Operation(s.model).Apply(x, correction, m))
			}
		}
	}
	return nil
}

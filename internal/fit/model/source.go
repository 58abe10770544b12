package model

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/fenv"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// Source returns m as a source, whose operations round in the mode of the sweep. The path is where a child process reads it.
func (m *Model) Source(path string) source.Source { return modelSource{m, path} }

type modelSource struct {
	model *Model
	path  string
}

func (s modelSource) String() string { return "model:" + s.path }

func (s modelSource) Traits() session.Traits { return session.Traits{Named: true, File: s.path} }

// Suits reports whether a model can stand for a suite's function.
func Suits(suite *suites.Suite) bool {
	spec := suite.Spec()
	return len(spec.Args) == 1 && spec.Args[0] == suites.Float32 && spec.Result == suites.Float32
}

func (s modelSource) Open(_ context.Context, request *session.Request) (session.Session, error) {
	switch name := request.Suite.Name(); {
	case name != s.model.Function:
		return nil, fmt.Errorf("%w: %s is a model of %s, not of %s", session.ErrLacks, s, s.model.Function, name)
	case !Suits(request.Suite):
		return nil, fmt.Errorf("%s: a model takes one float32 and gives one, and %s does not", s, name)
	}
	if err := fenv.Prove(request.State(ranges.Nearest)); err != nil {
		return nil, err
	}
	text, err := s.model.Text()
	if err != nil {
		return nil, err
	}
	origin := session.Host()
	origin.Library, origin.SHA256 = s.path, fmt.Sprintf("%x", sha256.Sum256(text))
	info := session.Info{Side: results.Side{Source: s.String(), Origin: origin}, Modes: s.model.modes(), Coverage: s.model.Covers()}
	return &modelSession{request, info, NewEvaluator(s.model)}, nil
}

// modes returns those in which m can be run. Without the instruction, Go's float64 FMA always rounds to nearest.
func (m *Model) modes() []ranges.Mode {
	if len(fenv.Modes()) > 1 && usesWideFMA(m.Pieces, map[*Callee]bool{}) {
		var sum float64
		if err := fenv.Run(fenv.State{Mode: ranges.Up}, func() { sum = fma64(fmaProbe, fmaProbe, 1) }); err != nil || sum == 1 {
			return []ranges.Mode{ranges.Nearest}
		}
	}
	return fenv.Modes()
}

func usesWideFMA(pieces []Piece, seen map[*Callee]bool) bool {
	return slices.ContainsFunc(pieces, func(p Piece) bool {
		return p.Program != nil && slices.ContainsFunc(p.Program.Nodes, func(n Node) bool {
			if r := n.Routine; r != nil && !seen[r] {
				seen[r] = true
				return usesWideFMA(append([]Piece{{Program: r.Program}}, r.Pieces...), seen)
			}
			return n.Op.Name == "fma" && n.Type == Float64
		})
	})
}

// fmaProbe is a variable so that the compiler cannot work out a product with it.
var fmaProbe = 0x1p-40

type modelSession struct {
	request   *session.Request
	info      session.Info
	evaluator *Evaluator
}

func (s *modelSession) Info() session.Info { return s.info }
func (s *modelSession) Close() error       { return nil }

func (s *modelSession) Fill(b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
	for _, mode := range modes {
		bits := out.Bits[mode]
		s.evaluator.SetMode(mode)
		err := fenv.Run(s.request.State(mode), func() {
			if b.Args == nil {
				s.evaluator.Fill(uint32(b.First), bits)
				return
			}
			for i := range bits {
				bits[i] = uint32(b.Args[i][0])
			}
			s.evaluator.Run(bits, bits)
		})
		if err != nil {
			return session.ControlFault(err)
		}
	}
	return nil
}

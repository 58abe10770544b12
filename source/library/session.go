//go:build (linux || darwin || windows) && (amd64 || arm64)

package library

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"unsafe"

	"github.com/ebitengine/purego"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/fenv"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

type loaded struct {
	module
	request *session.Request
	info    session.Info
	foreign fenv.Foreign
	vectors *vectors // nil for a scalar function
}

func enter(entry uintptr, arg unsafe.Pointer) { purego.SyscallN(entry, uintptr(arg)) }

func (l library) Open(_ context.Context, request *session.Request) (session.Session, error) {
	s := &loaded{request: request, foreign: fenv.Foreign{Enter: enter}}
	if err := s.foreign.Prove(request.State(ranges.Nearest)); err != nil {
		return nil, err
	}
	path, err := l.file()
	if err != nil {
		return nil, err
	}
	changed := fenv.Guard(request.State(ranges.Nearest), func() { s.module, err = load(path) })
	if err != nil {
		return nil, fmt.Errorf("cannot load %s: %w", path, err)
	}
	if changed != nil {
		err = fmt.Errorf("loading %s changed the floating-point control register: %w; "+
			"to sweep it in the state that it sets, ask for that state, as with --ftz --daz", path, changed)
	} else {
		err = s.bind(l)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// file prefers a file in the working directory, which the system's loader would pass over for one of its own.
func (l library) file() (string, error) {
	if l.host {
		return hostLibrary, nil
	}
	if l.path == "" {
		return "", errors.New("lib: needs the path of a library")
	}
	if _, err := os.Stat(l.path); err == nil {
		return filepath.Abs(l.path)
	}
	return l.path, nil
}

func (s *loaded) bind(l library) error {
	spec := s.request.Suite.Spec()
	symbol, lanes, err := vectorShape(cmp.Or(l.symbol, spec.Function), spec)
	if err != nil {
		return err
	}
	origin := session.Host()
	origin.Symbol = symbol
	if s.foreign.Function, err = s.function(symbol, l.host, &origin); err != nil {
		return err
	}
	s.foreign.IntegerResult = !number.Of(spec.Result).IsFloat()
	s.info = session.Info{Side: results.Side{Source: l.String(), Origin: origin}, Modes: fenv.Modes(), Live: true}
	if lanes > 1 {
		s.vectors = newVectors(lanes, len(spec.Args))
	} else if s.request.Flags {
		s.foreign.Errno = s.errno()
		s.info.Flags, s.info.Errno = true, s.foreign.Errno != 0
	}
	return nil
}

func (s *loaded) Info() session.Info { return s.info }

func (s *loaded) Fill(b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
	if s.vectors != nil {
		return session.ControlFault(s.vectors.fill(&s.foreign, s.request, b, modes, out))
	}
	for _, m := range modes {
		var flags []block.Flags
		if s.info.Flags {
			flags = out.Flags[m]
		}
		if err := s.foreign.Call(s.request.State(m), b, out.Bits[m], flags); err != nil {
			return session.ControlFault(err)
		}
	}
	return nil
}

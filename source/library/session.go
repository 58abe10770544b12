//go:build (linux || darwin || windows) && (amd64 || arm64)

package library

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/fenv"
	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

type loaded struct {
	module
	request *session.Request
	info    session.Info
	foreign fenv.Foreign
	vectors *vectors // nil for a scalar function
	// signOfLong says that the high half of a long is wanted, and it has only a low one.
	signOfLong bool
	resultBits int
	probed     [4]uint32 // C writes here, so it must be on the heap
}

// entering returns a way into C that allocates nothing.
func entering() func(entry uintptr, arg unsafe.Pointer) {
	args := make([]uintptr, 1)
	return func(entry uintptr, arg unsafe.Pointer) {
		args[0] = uintptr(arg) // the caller keeps it alive, and on the heap
		purego.SyscallN(entry, args...)
	}
}

// openHere loads the library in this process, which it has taken.
func (l library) openHere(path string, request *session.Request) (_ session.Session, err error) {
	s := &loaded{request: request, foreign: fenv.Foreign{Enter: entering()}}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.Close())
		}
	}()
	if err := s.foreign.Prove(request.State(ranges.Nearest)); err != nil {
		return nil, err
	}
	changed := fenv.Guard(request.State(ranges.Nearest), func() { s.module, err = load(path) })
	switch {
	case err != nil && !files.Exists(path):
		return nil, fmt.Errorf("cannot load %s: %w; check the path", path, err)
	case err != nil:
		return nil, fmt.Errorf("cannot load %s: %w; lib: needs a shared library for this system, and all that it links (compile: takes source files)", path, err)
	case changed != nil:
		return nil, fmt.Errorf("loading %s changed the floating-point control register: %w; "+
			"to sweep it in the state that it sets, ask for that state, as with --ftz --daz", path, changed)
	}
	if err := s.bind(l); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *loaded) Close() error {
	defer resident.release()
	if s.handle == 0 {
		return nil
	}
	return s.unload()
}

// file prefers a file in the working directory, which the system's loader would pass over for one of its own.
func (l library) file() (string, error) {
	if l.host {
		return hostFile(), nil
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
	if err := l.convention.Check(spec); err != nil {
		return err
	}
	origin := session.Host()
	function, lanes, err := s.lookUp(l, spec, &origin)
	if err != nil {
		return err
	}
	s.foreign.Function = function
	dependencies, err := s.dependencies(origin.Library, resident.before)
	if err != nil {
		return fmt.Errorf("cannot run %s as a program that links it alone would: %w", origin.Library, err)
	}
	if err := session.NoteDependencies(&origin, dependencies...); err != nil {
		return err
	}
	if err := s.setSignature(l, spec, &origin); err != nil {
		return err
	}
	s.info = session.Info{Side: results.Side{Source: l.String(), Origin: origin}, Modes: fenv.Modes(), Live: true, Notes: s.notes()}
	s.info.Notes = append(s.info.Notes, s.float64Notes(origin.Symbol, spec)...)
	if lanes > 1 {
		s.vectors, s.info.Lanes = newVectors(lanes, len(spec.Args)), lanes
	} else if s.request.Flags {
		if setsErrno(origin) {
			s.foreign.Errno = s.errno()
		}
		s.info.Flags, s.info.Errno = true, s.foreign.Errno != 0
	}
	return nil
}

func (s *loaded) setSignature(l library, spec suites.Spec, origin *results.Origin) (err error) {
	convention := l.convention
	if session.SmallType(spec) != "" {
		if convention == "" {
			if convention, err = s.findConvention(spec, origin.Symbol); err != nil {
				return err
			}
		}
		convention.Note(origin)
	}
	call := session.CallOf(spec)
	if call.Returns == suites.Long && runtime.GOOS == "windows" {
		s.signOfLong, call.High = call.High, false
		session.NoteNarrowLong(origin)
	}
	first, last := spec.Args[0], spec.Args[len(spec.Args)-1]
	s.foreign.IntegerArgs = session.IsSmall(first) && convention == session.AsBits
	s.foreign.IntegerResult, s.resultBits = !inFloatRegister(call.Returns, convention), session.ResultBits(spec)
	switch {
	case !session.IsPlain(spec) && (first == suites.Float32 || session.IsSmall(first)):
		s.foreign.Signature = &fenv.Signature{
			IntegerSecond: len(spec.Args) > 1 && !inFloatRegister(last, convention),
			Pointers:      len(call.Written), Unwritten: session.Unwritten(spec), Wanted: call.Wanted, High: call.High,
		}
	case len(spec.Args) == 1 && session.IsSmall(first):
		// The plain loop has the argument in both kinds of register, which could hide a convention that was stated wrongly.
		s.foreign.Signature = &fenv.Signature{IntegerSecond: true}
	}
	return nil
}

// setsErrno reports false for the libraries whose math_errhandling is known to lack MATH_ERRNO: musl and macOS's own.
func setsErrno(o results.Origin) bool {
	return !strings.HasPrefix(o.Version, "musl ") && (runtime.GOOS != "darwin" || !strings.HasPrefix(o.Library, "/usr/lib/"))
}

func (s *loaded) Info() session.Info { return s.info }

func (s *loaded) Fill(b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
	if s.vectors != nil {
		return session.ControlFault(s.vectors.fill(&s.foreign, s.request, b, modes, out))
	}
	for _, m := range modes {
		var err error
		if s.info.Flags {
			err = s.foreign.CallWithFlags(s.request.State(m), b, out.Bits[m], out.Flags[m])
		} else {
			err = s.foreign.Call(s.request.State(m), b, out.Bits[m])
		}
		if err != nil {
			return session.ControlFault(err)
		}
		block.Trim(out.Bits[m], s.resultBits)
		for i := 0; s.signOfLong && i < b.N; i++ {
			out.Bits[m][i] = uint32(int32(out.Bits[m][i]) >> 31)
		}
	}
	return nil
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

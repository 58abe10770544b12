package sources

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/session/features"
	"everyfloat.example/everyfloat/internal/wire"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/internal/wire/client"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/source/process"
)

func init() {
	Register(Kind{"exec:COMMAND", "a worker: another program, runtime, CPU or machine", func(rest string) (source.Source, error) {
		argv, err := splitCommand(rest)
		if err != nil {
			return nil, err
		}
		return process.Command(argv[0], argv[1:]...), nil
	}})
	Register(Kind{"without:FEATURES:SRC", "SRC with CPU features switched off, as in without:fma,avx2:libm", func(rest string) (source.Source, error) {
		list, name, ok := strings.Cut(rest, ":")
		if !ok {
			return nil, fmt.Errorf("source %q is incomplete: write without:FEATURES:SRC", "without:"+rest)
		}
		inner, err := Parse(name)
		if err != nil {
			return nil, err
		}
		return Without(inner, strings.Split(list, ","))
	}})
}

func splitCommand(line string) ([]string, error) {
	argv, err := child.Split(line)
	if err == nil && len(argv) == 0 {
		err = errors.New("it is empty")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the command %q: %w", line, err)
	}
	return argv, nil
}

func workerFor(s source.Source, self string) []string {
	return []string{self, "worker", "--impl", s.String()}
}

// Isolate returns a source that may crash as one that runs behind "everyfloat worker", under the same name. Self is the
// path of the everyfloat command. Any other source, or nil, comes back as it is.
func Isolate(s source.Source, self string) source.Source {
	if foreign, ok := s.(interface{ MayCrash() bool }); ok && foreign.MayCrash() {
		return isolated{s, self}
	}
	return s
}

type isolated struct {
	source.Source
	self string
}

func (i isolated) Open(ctx context.Context, request *session.Request) (session.Session, error) {
	s, err := client.Open(ctx, i.String(), workerFor(i.Source, i.self), wire.Order{Request: request})
	// A program under a user-mode emulator cannot start a copy of itself.
	if errors.Is(err, syscall.ENOEXEC) {
		return i.Source.Open(ctx, request)
	}
	return s, err
}

// Without returns s with the named CPU features switched off. Every such switch holds for a whole process, so it runs in
// a worker: its own if it is one, and otherwise a copy of this program, which must be the everyfloat command.
func Without(s source.Source, names []string) (source.Source, error) {
	if already, ok := s.(without); ok {
		s, names = already.inner, append(names[:len(names):len(names)], already.off...)
	}
	off, err := features.Lookup(names)
	if err != nil || len(off) == 0 {
		return s, err
	}
	return without{s, features.NamesOf(off)}, nil
}

type without struct {
	inner source.Source
	off   []string
}

func (w without) String() string {
	return fmt.Sprintf("without:%s:%s", strings.Join(w.off, ","), w.inner)
}

func (w without) Open(ctx context.Context, request *session.Request) (session.Session, error) {
	self, err := os.Executable()
	argv := workerFor(w.inner, self)
	if line, ok := strings.CutPrefix(w.inner.String(), "exec:"); ok {
		argv, err = splitCommand(line)
	}
	if err != nil {
		return nil, err
	}
	return client.Open(ctx, w.String(), argv, wire.Order{Request: request, Without: w.off})
}

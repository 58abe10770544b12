//go:build (linux || darwin || windows) && (amd64 || arm64)

package library

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/wire"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/internal/wire/client"
	"everyfloat.example/everyfloat/source"
)

// servedVariable holds the name of the library that a copy of this program is started to serve.
const servedVariable = "EVERYFLOAT_SERVE_LIBRARY"

// serving says that this process is such a copy, and so must start no further one.
var serving bool

func init() {
	name := os.Getenv(servedVariable)
	if serving = name != ""; !serving {
		return
	}
	l := Host()
	if rest, ok := strings.CutPrefix(name, "lib:"); ok {
		l = Open(session.CutSymbol(rest))
	}
	if err := serve(l); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	os.Exit(0)
}

func serve(l source.Source) error {
	runtime.GOMAXPROCS(2) // there is such a process for each core
	in, out, err := child.PrivateStreams()
	if err == nil {
		in, err = child.Polled(in)
	}
	if err := errors.Join(err, os.Unsetenv(servedVariable)); err != nil {
		return err
	}
	return wire.Serve(in, out, func(string) (source.Source, error) { return l, nil })
}

var errNoCopy = errors.New("this program cannot start a copy of itself")

func (l library) Open(ctx context.Context, request *session.Request) (session.Session, error) {
	path, err := l.file()
	if err != nil {
		return nil, err
	}
	loader, err := ownLoader(path)
	switch {
	case err != nil:
		return nil, err
	case loader == nil && request.Disposable && resident.take(path, false), serving && resident.take(path, false):
		return l.openHere(path, request)
	}
	s, err := l.openApart(ctx, loader, request)
	switch {
	case !errors.Is(err, errNoCopy):
		return s, err
	case loader == nil && resident.take(path, true):
		return l.openHere(path, request)
	}
	return nil, fmt.Errorf("%s needs a process of its own, and %w, as under an emulator; start one from outside with "+
		"'exec:EMULATOR everyfloat worker --impl %[1]s', or record each library in a run of its own", l, err)
}

// openApart serves the library from a copy of this program, under a loader if that is not nil.
func (l library) openApart(ctx context.Context, under *loader, request *session.Request) (session.Session, error) {
	if !isProgram() {
		return nil, errNoCopy
	}
	argv, err := child.Self()
	own := client.Own{}
	if under != nil {
		argv, own, err = under.command()
	}
	if err != nil {
		return nil, err
	}
	own.Env = append(own.Env, servedVariable+"="+l.String())
	s, err := client.OpenOwn(ctx, l.String(), argv, request, own)
	if errors.Is(err, syscall.ENOEXEC) {
		return nil, errNoCopy
	}
	return s, err
}

// isProgram reports whether the executable is this Go code, and not one that has loaded it.
func isProgram() bool {
	build, ok := debug.ReadBuildInfo()
	return !ok || !slices.ContainsFunc(build.Settings, func(s debug.BuildSetting) bool {
		return s.Key == "-buildmode" && !slices.Contains([]string{"exe", "pie", "default"}, s.Value)
	})
}

// resident is the one library that this process holds. A loader gives any later one the files that it has already, by
// their names alone.
var resident residence

type residence struct {
	sync.Mutex
	path     string
	sessions int
	before   []string // the files that were loaded before any library
}

// take reports whether a library may be loaded here. If shared, that may be beside other sessions of the same file.
func (r *residence) take(path string, shared bool) bool {
	r.Lock()
	defer r.Unlock()
	switch {
	case r.path == "":
		r.before = loadedFiles()
	case r.sessions > 0 && (!shared || r.path != path):
		return false
	case r.path != path && len(newIn(loadedFiles(), r.before)) > 0: // the last one could not be unloaded
		return false
	}
	r.path = path
	r.sessions++
	return true
}

func (r *residence) release() {
	r.Lock()
	defer r.Unlock()
	r.sessions--
}

func newIn(files, earlier []string) []string {
	return slices.DeleteFunc(files, func(file string) bool { return slices.Contains(earlier, file) })
}

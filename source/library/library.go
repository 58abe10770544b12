// Package library gives functions of C libraries as sources, with no cgo. C is entered once a block.
//
// A library runs in the calling process, so a crash in it ends that process. The everyfloat command runs it in a
// supervised child.
package library

import (
	"everyfloat.example/everyfloat/source"
)

// Host returns the system's own math library: libm on Linux and macOS, and ucrtbase.dll on Windows.
func Host() source.Source { return library{host: true} }

// Open returns a function of the shared library at path. An empty symbol means the suite's C name. A symbol that is
// named as libmvec and SLEEF name their vector functions is called with 4 or 8 lanes; "name/4" and "name/8" say so of
// any other.
func Open(path, symbol string) source.Source { return library{path: path, symbol: symbol} }

type library struct {
	host         bool
	path, symbol string
}

func (l library) String() string {
	switch {
	case l.host:
		return "libm"
	case l.symbol == "":
		return "lib:" + l.path
	}
	return "lib:" + l.path + "#" + l.symbol
}

// MayCrash tells the runner to use a child process if it has one.
func (library) MayCrash() bool { return true }

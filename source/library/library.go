// Package library gives functions of C libraries as sources, with no cgo. C is entered once a block.
//
// Each library runs in a process that holds no other, as it would in a program that links it alone. Where the caller
// offers none, that process is a copy of the calling program, which this package's init function takes over. So the
// init functions that run before it run again there, and main does not.
package library

import (
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/source"
)

// Host returns the system's own math library: libm on Linux and macOS, and ucrtbase.dll on Windows.
func Host() source.Source { return library{host: true} }

// Open returns a function of the shared library at path. An empty symbol means the suite's C name. A symbol that is
// named as libmvec and SLEEF name their vector functions is called with 4 or 8 lanes; "name/4" and "name/8" say so of
// any other. Of alternatives such as "sinf_{u10,u35}", the first that exists is taken. The libm of another glibc runs
// under the loader that lies beside it, or in its build tree.
//
// A few calls find whether a function has its floats of 16 or 8 bits as unsigned integers, or as _Float16 or __bf16.
// "name/bits" and "name/float" say which, and are needed where the calls cannot tell.
func Open(path, symbol string) source.Source {
	l := library{path: path}
	l.symbol, l.convention = session.CutConvention(symbol)
	return l
}

type library struct {
	host         bool
	path, symbol string
	convention   session.Convention // if it is stated
}

func (l library) String() string {
	if l.host {
		return "libm"
	}
	return "lib:" + session.JoinSymbol(l.path, l.symbol+l.convention.Suffix())
}

func (l library) Traits() session.Traits {
	return session.Traits{Named: true, Native: true, File: l.path}
}

// Package worker turns Go functions into a program that the everyfloat command can sweep, record and plot, as
// --impl exec:./program. Cross-compile it to test them on another system or CPU.
package worker

import (
	"fmt"
	"maps"
	"os"
	"slices"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/internal/wire"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/source"
)

// Functions gives the Go function for each C name, such as "asinf", or for the name of a function that is swept with
// --own. A function has any form that [source.Func] takes.
type Functions map[string]any

// Main serves the functions on standard input and output, and then ends the program. What they print goes to standard
// error.
func Main(functions Functions) {
	in, out, err := child.PrivateStreams()
	if err == nil {
		err = wire.Serve(in, out, functions.pick)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "everyfloat worker:", err)
		os.Exit(2)
	}
	os.Exit(0)
}

func (functions Functions) pick(name string) (source.Source, error) {
	f, ok := functions[name]
	if !ok {
		return nil, fmt.Errorf("%w: the worker lacks %s; it has %s", session.ErrLacks, name, words.List(slices.Sorted(maps.Keys(functions))))
	}
	return hashed{source.Func(f)}, nil
}

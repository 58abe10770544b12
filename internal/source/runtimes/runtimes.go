// Package runtimes gives functions in Python, JavaScript and Java as sources, through workers that the command holds.
package runtimes

import (
	"context"
	"fmt"
	"os/exec"
	"slices"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/session/settings"
	"everyfloat.example/everyfloat/internal/session/symbols"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/internal/wire/client"
	"everyfloat.example/everyfloat/source"
)

// A Runtime is a language's interpreter with our worker for it.
type Runtime struct {
	prefix string
	// variable holds the interpreter's command, which is usual if it is not set.
	variable, usual string
	names           naming
	anySignature    bool // the worker can call a function that is not plain, or is of a small format
	// defaults are variables for the worker, each of which the user may set otherwise.
	defaults []string
	// options are variables that choose the code, and so belong in the origin.
	options []string
	// arguments returns what makes the interpreter run the worker.
	arguments func(ctx context.Context, interpreter []string, with settings.List) ([]string, error)
}

// Parse reads what follows the runtime's prefix.
func (r *Runtime) Parse(with settings.List, rest string) (source.Source, error) {
	module, name := session.CutSymbol(rest)
	if module == "" {
		return nil, fmt.Errorf("source %q is incomplete: a module or class must stand before the #", r.prefix+rest)
	}
	return function{r, with, module, name}, nil
}

type function struct {
	runtime      *Runtime
	with         settings.List
	module, name string
}

func (f function) String() string {
	return string(f.with) + f.runtime.prefix + session.JoinSymbol(f.module, f.name)
}

func (f function) Traits() session.Traits { return session.Traits{Named: true} }

func (f function) Open(ctx context.Context, request *session.Request) (session.Session, error) {
	r := f.runtime
	if err := session.OnlyPlain(r.prefix, request.Suite.Spec()); err != nil && !r.anySignature {
		return nil, err
	}
	if small := session.SmallType(request.Suite.Spec()); small != "" && !r.anySignature {
		return nil, fmt.Errorf("%s cannot call a function of %s; to compute it in float32 and then round it, name float32:%s", r.prefix, small, f)
	}
	interpreter, err := f.with.Words(r.variable, r.usual)
	if err != nil {
		return nil, err
	}
	if _, err := exec.LookPath(interpreter[0]); err != nil {
		return nil, fmt.Errorf("%s: %w; name the interpreter, as in '%s=PATH %s%s'", f, err, r.variable, r.prefix, f.module)
	}
	arguments, err := r.arguments(ctx, interpreter, f.with)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f, err)
	}
	names, err := symbols.Alternatives(f.name)
	if err != nil {
		return nil, err
	} else if f.name == "" {
		names = r.names.of(request.Suite.Spec(), f.module)
	}
	argv := slices.Concat(interpreter, arguments, []string{f.module}, names)
	// Options change the code that runs, and may have come from the environment.
	details := map[string]string{r.variable + " options": child.Join(interpreter[1:])}
	for _, variable := range r.options {
		details[variable] = f.with.Get(variable)
	}
	return client.OpenInterpreter(ctx, f.String(), argv, request, f.with.WithDefaults(r.defaults...), details)
}

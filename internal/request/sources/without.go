package sources

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/session/features"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/internal/wire/client"
	"everyfloat.example/everyfloat/source"
)

func parseWithout(rest string) (source.Source, error) {
	list, name, ok := strings.Cut(rest, ":")
	if !ok {
		return nil, fmt.Errorf("source %q is incomplete: write without:FEATURES:SRC", "without:"+rest)
	}
	inner, err := Parse(name)
	if err != nil {
		return nil, err
	}
	return Without(inner, strings.Split(list, ","))
}

// Without returns s with the named CPU features switched off. Every such switch holds for a whole process, so it runs in
// a worker: its own if it is one, and otherwise a copy of this program, which must be the everyfloat command.
func Without(s source.Source, names []string) (source.Source, error) {
	if already, ok := s.(without); ok {
		s, names = already.inner, slices.Concat(names, already.off)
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

func (w without) Traits() session.Traits {
	inner := session.TraitsOf(w.inner)
	return session.Traits{Named: inner.Named, File: inner.File}
}

func (w without) Open(ctx context.Context, request *session.Request) (session.Session, error) {
	switched := *request
	switched.Without = w.off
	var argv []string
	for _, word := range session.TraitsOf(w.inner).Command {
		argv = append(argv, session.FillIn(word, request.Suite.Name()))
	}
	if argv == nil {
		var err error
		if argv, err = child.Self("worker", "--impl", w.inner.String()); err != nil {
			return nil, err
		}
	}
	opened, err := client.Open(ctx, w.String(), argv, &switched)
	if err != nil {
		return nil, explain(err, session.Traits{Command: session.TraitsOf(w.inner).Command}, request.Suite.Name())
	}
	return opened, nil
}

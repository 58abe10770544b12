package sources

import (
	"context"
	"errors"
	"io/fs"

	"everyfloat.example/everyfloat/internal/recording/set"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/session/settings"
	"everyfloat.example/everyfloat/source"
)

// A pattern is a source whose name has {function} or {name}. It is filled in when the source is opened, so it serves
// every command, and a supervised child too.
type pattern struct {
	with         settings.List
	prefix, rest string
	parse        parser
	traits       session.Traits
}

// parsePattern reads the name as it stands, to learn its traits and to refuse a bad one early.
func parsePattern(with settings.List, prefix, rest string, parse parser) (source.Source, error) {
	literal, err := parse(with, rest)
	if errors.Is(err, fs.ErrNotExist) { // a model is read as it is parsed
		return &pattern{with, prefix, rest, parse, session.Traits{Named: true, File: rest}}, nil
	}
	if err != nil {
		return nil, err
	}
	return &pattern{with, prefix, rest, parse, session.TraitsOf(literal)}, nil
}

func (p *pattern) String() string { return string(p.with) + p.prefix + p.rest }

func (p *pattern) Traits() session.Traits { return p.traits }

func (p *pattern) Open(ctx context.Context, request *session.Request) (opened session.Session, err error) {
	function := request.Suite.Spec().CName()
	if p.traits.Stored { // each part has a recording of its own
		function = request.Suite.Name()
	}
	s, err := p.parse(settings.List(session.FillIn(string(p.with), function)), session.FillIn(p.rest, function))
	if err == nil {
		opened, err = s.Open(ctx, request)
	}
	if err != nil {
		return nil, explain(err, p.traits, function)
	}
	return opened, nil
}

// explain returns why a pattern could not be opened. A source lacks a function that has no file, be that the file
// that it reads or one that its command names.
func explain(err error, traits session.Traits, function string) error {
	for _, word := range traits.Command {
		if why := set.Explain(err, word, function); errors.Is(why, session.ErrLacks) {
			return why
		}
	}
	return set.Explain(err, traits.File, function)
}

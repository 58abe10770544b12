package compile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/suites"
)

// A builder makes the program for one function.
type builder struct {
	compiled
	prototype
	ctx context.Context

	tools     map[*language]*tool
	linker    *tool
	linkFlags []string
	units     []*unit
	steps     []*step // all that the program was made from

	hashes   map[string]string
	listings map[string][]os.DirEntry
}

// A unit is one of the user's files, compiled. Every function shares it.
type unit struct {
	*step
	*language
	file, object string
}

// A function is one that a unit defines.
type function struct {
	name name
	unit *unit
	// object, if set, is the unit compiled again with code that takes the function's address.
	object string
	// defined is its symbol in either object, and nil if only rustc knows it.
	defined *symbol
}

// isLinkedByLabel reports whether the unit exports the function. Otherwise code in its language has to take the address.
func (f function) isLinkedByLabel() bool { return f.defined != nil && f.object == "" }

func (s compiled) build(ctx context.Context, spec suites.Spec) (_ *program, err error) {
	b := &builder{compiled: s, ctx: ctx, prototype: prototype{spec: spec}, tools: map[*language]*tool{}, hashes: map[string]string{}, listings: map[string][]os.DirEntry{}}
	names, err := s.names(spec.CName())
	if err := cmp.Or(err, s.stated().Check(spec)); err != nil {
		return nil, err
	}
	for _, file := range s.files {
		if _, err := os.Stat(file); err != nil {
			return nil, fmt.Errorf("%w; check the path", err)
		} else if !files.IsRegular(file) {
			return nil, fmt.Errorf("%s is not a regular file; name each file, as in compile:a.c,b.c", file)
		}
	}
	driver := c
	if s.count(cpp) > 0 {
		driver = cpp
	}
	if b.linker, err = b.tool(driver); err != nil {
		return nil, err
	}
	if b.linkFlags, err = s.with.Words("LDFLAGS", ""); err != nil {
		return nil, err
	}
	b.linkFlags = withoutOutputFlags(b.linkFlags)
	for _, file := range s.files {
		if err := b.add(file); err != nil {
			return nil, err
		}
	}
	for _, name := range names {
		if p, err := b.findAndLink(name); !errors.Is(err, session.ErrLacks) {
			return p, err
		}
	}
	return nil, b.lacks(names[0])
}

// findAndLink tries each convention, since in C++ and Rust the types are part of finding a function.
func (b *builder) findAndLink(n name) (*program, error) {
	var failures []error
	tried := conventions(b.spec, b.stated())
	for _, b.convention = range tried {
		f, err := b.find(n)
		if err == nil {
			var p *program
			if p, err = b.link(f); err == nil {
				p.settleConvention(tried)
				return p, nil
			}
		}
		if !errors.Is(err, session.ErrLacks) && (failures == nil || failures[0].Error() != err.Error()) {
			failures = append(failures, err)
		}
	}
	return nil, cmp.Or(errors.Join(failures...), session.ErrLacks)
}

func (b *builder) add(file string) (err error) {
	u := &unit{language: b.languageOf(file), file: file}
	if !filepath.IsAbs(file) && strings.ContainsAny(file[:1], "-@+") { // a tool would take it for an option
		u.file = "." + string(filepath.Separator) + file
	}
	if slices.ContainsFunc(b.units, func(other *unit) bool { return filepath.Clean(other.file) == filepath.Clean(file) }) {
		return nil // as in src/{function}.c,src/expf.c
	}
	switch b.units = append(b.units, u); u.language {
	case prebuilt:
		u.object = u.file
		u.step, err = b.cached(append(b.linker.key(), "list", u.file), func(s *step) error {
			s.Own = []string{u.file}
			return b.listSymbols(s, u.file)
		})
		return err
	case rust:
		return b.compileCrate(u)
	}
	return b.compileSource(u)
}

// find takes the function from the first file that has it.
func (b *builder) find(n name) (function, error) {
	for _, u := range b.units {
		if symbol := b.exported(u, n); symbol != nil {
			return function{name: n, unit: u, defined: symbol}, nil
		}
		if u.language == rust && u.mentions(n) {
			return function{name: n, unit: u}, nil
		}
		if u.mayDefine(n) {
			if f, err := b.compileWithPointer(u, n); !errors.Is(err, session.ErrLacks) {
				return f, err
			}
		}
	}
	for _, u := range b.units {
		if err := b.refuseNamesake(u, n); err != nil {
			return function{}, err
		}
	}
	return function{}, session.ErrLacks
}

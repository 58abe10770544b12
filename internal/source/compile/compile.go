// Package compile is the source compile:. It builds the user's files into the C worker, and runs that.
package compile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/session/settings"
	"everyfloat.example/everyfloat/internal/session/symbols"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/internal/wire/client"
	"everyfloat.example/everyfloat/source"
)

type compiled struct {
	with   settings.List
	files  []string
	symbol string
}

// Parse reads what follows the prefix.
func Parse(with settings.List, rest string) (source.Source, error) {
	list, symbol := session.CutSymbol(rest)
	s := compiled{with, strings.Split(list, ","), symbol}
	for _, file := range s.files {
		if s.languageOf(file) == nil {
			return nil, fmt.Errorf("compile: cannot tell what %q is by its extension; it takes %s. "+
				"Test a shared library with lib:, or link with one through LDFLAGS", file, words.List(extensions()))
		}
	}
	if s.count(rust) > 1 {
		return nil, errors.New("compile: takes one Rust file, the root of a crate, which names its modules")
	}
	if _, err := s.names("sinf"); err != nil {
		return nil, err
	}
	return s, s.checkSettings()
}

func (s compiled) String() string {
	return string(s.with) + "compile:" + session.JoinSymbol(strings.Join(s.files, ","), s.symbol)
}

func (s compiled) Traits() session.Traits {
	return session.Traits{Named: true, File: s.files[max(slices.IndexFunc(s.files, session.IsPattern), 0)]}
}

func (s compiled) count(l *language) (n int) {
	for _, file := range s.files {
		if s.languageOf(file) == l {
			n++
		}
	}
	return n
}

// A name is what the user calls a function.
type name struct {
	path  string // an identifier, with any namespaces or modules before it
	lanes string // what follows a slash
}

// validName lets nothing but identifiers into generated code.
var validName = words.Pattern(`^([A-Za-z_]\w*(?:::[A-Za-z_]\w*)*)(?:/(1|4|8|16|sve))?$`)

// stated returns the convention that follows the symbol, if any does.
func (s compiled) stated() session.Convention {
	_, c := session.CutConvention(s.symbol)
	return c
}

// names returns the names to try for a function.
func (s compiled) names(function string) (names []name, err error) {
	symbol, _ := session.CutConvention(s.symbol)
	texts, err := symbols.Alternatives(session.FillIn(cmp.Or(symbol, function), function))
	for _, text := range texts[min(1, max(len(texts)-1, 0)):] { // the first of several still has its braces
		parts := validName().FindStringSubmatch(text)
		if parts == nil {
			return nil, fmt.Errorf("%q is not a function's name, such as my_sinf, fast::sin or, for vectors, my_sinf/4, /8, /16 or /sve", text)
		}
		names = append(names, name{parts[1], parts[2]})
	}
	return names, err
}

func (n name) String() string { return strings.TrimSuffix(n.path+"/"+n.lanes, "/") }

// last returns the identifier alone.
func (n name) last() string { return n.path[strings.LastIndex(n.path, ":")+1:] }

func (s compiled) Open(ctx context.Context, request *session.Request) (session.Session, error) {
	runner, err := s.with.Words("RUNNER", "")
	if err != nil {
		return nil, err
	}
	if len(runner) > 0 {
		if _, err := exec.LookPath(runner[0]); err != nil {
			return nil, fmt.Errorf("cannot run RUNNER: %w", err)
		}
	}
	done := request.Building()
	p, err := s.build(ctx, request.Suite.Spec())
	if done(); err != nil {
		return nil, err
	}
	if small := session.SmallType(p.spec); small != "" && p.name.lanes != "" {
		return nil, fmt.Errorf("%w: %s takes vectors, which cannot be of %s", session.ErrLacks, p.name, small)
	}
	// Undefined behaviour would otherwise be printed where nobody reads it, and a backtrace would crowd out a panic's message.
	env := append(s.with.WithDefaults("UBSAN_OPTIONS=halt_on_error=1"), "RUST_BACKTRACE=0")
	worker, err := client.Open(ctx, s.String(), slices.Concat(runner, []string{p.path, p.name.String() + p.convention.Suffix()}), request, env...)
	if runner == nil && (errors.Is(err, syscall.ENOEXEC) || errors.Is(err, fs.ErrNotExist) && files.Exists(p.path)) {
		return nil, fmt.Errorf("%s was built for %s, which this machine cannot run by itself; put %s before it", s, p.linker.target, runnerFor(p.linker.target))
	}
	if err != nil {
		return nil, err
	}
	info := worker.Info()
	if err = cmp.Or(p.Signature.check(p.name, p.prototype, info), p.checkRegisters()); err == nil {
		err = p.describe(&info, runner)
	}
	if err != nil {
		return nil, errors.Join(err, worker.Close())
	}
	return session.WithInfo(worker, info), nil
}

// runnerFor suggests how to run a program for a target such as aarch64-linux-gnu.
func runnerFor(target string) string {
	if isWindows(target) {
		return "RUNNER=wine"
	}
	cpu, _, _ := strings.Cut(target, "-")
	cpu = cmp.Or(map[string]string{"i686": "i386", "powerpc64le": "ppc64le"}[cpu], cpu)
	if _, err := os.Stat("/usr/" + target); err != nil {
		return fmt.Sprintf("LDFLAGS=-static RUNNER=qemu-%s", cpu)
	}
	return fmt.Sprintf("RUNNER='qemu-%s -L /usr/%s'", cpu, target)
}

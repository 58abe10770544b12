package compile

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/internal/wire/child"
)

// A tool is a compiler with the user's flags.
type tool struct {
	command, flags  []string
	version, target string
	// identity is all that it says of itself. A C compiler's has the flags as it understands them, so it differs between
	// CPUs under -march=native, and when a wrapper adds others.
	identity string
	// folder is the working one, in which relative paths start. Two projects must not share a step.
	folder string
}

var (
	versionLine = words.Pattern(`(?m)^(?:.*\b(?:gcc|clang|LLVM) version|rustc) \d.*`)
	targetLine  = words.Pattern(`(?m)^(?:Target|host): (\S+)`)
)

func (b *builder) tool(l *language) (*tool, error) {
	if t := b.tools[l]; t != nil {
		return t, nil
	}
	command, err := b.with.Words(l.compiler, l.usualCompiler)
	if err != nil {
		return nil, err
	}
	flags, err := b.with.Words(l.flags, "")
	if err != nil {
		return nil, err
	}
	chosen := flags != nil || b.given(l.flags)
	question := []string{"-vV"}
	if l != rust {
		first, err := b.with.Words("CPPFLAGS", "")
		if err != nil {
			return nil, err
		}
		flags, question = append(first, flags...), []string{"-###", "-E", "-x", dialect(l), os.DevNull}
	}
	var usual []string // they come first, so that a flag in CC or CPPFLAGS overrides them
	if !chosen && !slices.ContainsFunc(slices.Concat(command, flags), func(flag string) bool { return strings.HasPrefix(flag, "-O") }) {
		usual = strings.Fields(l.usualFlags)
	}
	// A command may be several words, as in "ccache gcc", and may bring flags.
	end := 1 + slices.IndexFunc(slices.Concat(command[1:], []string{"-"}), func(word string) bool { return strings.HasPrefix(word, "-") })
	t := &tool{command: command[:end], flags: withoutOutputFlags(slices.Concat(usual, command[end:], flags))}
	if _, err := exec.LookPath(command[0]); err != nil {
		return nil, fmt.Errorf("compile: needs a compiler for %s; install one, or name it in %s: %w", l.name, l.compiler, err)
	}
	out, said, err := b.run(t.command, t.flags, question)
	if err != nil {
		return nil, err
	}
	t.identity = out + said
	if t.folder, err = os.Getwd(); err != nil {
		return nil, err
	}
	t.version, t.target = strings.TrimSpace(versionLine().FindString(t.identity)), strings.Join(captured(targetLine(), t.identity), "")
	if t.version == "" {
		return nil, fmt.Errorf("%s=%s is not gcc, clang or rustc, or does not give its version", l.compiler, child.Join(command))
	}
	b.tools[l] = t
	return t, nil
}

var (
	outputFlag     = words.Pattern(`^-(c|s|shared|gsplit-dwarf|MM?D?|MP|M[FTQ].+|Wp,-MM?D,[^,]*)$`)
	outputFlagPair = words.Pattern(`^-M[FTQ]$`)
)

// withoutOutputFlags leaves out the flags of a makefile that choose what is written, and not what the code does. They
// would hide the headers and the types, or make no program.
func withoutOutputFlags(flags []string) (kept []string) {
	for i := 0; i < len(flags); i++ {
		if outputFlagPair().MatchString(flags[i]) {
			i++
		} else if !outputFlag().MatchString(flags[i]) {
			kept = append(kept, flags[i])
		}
	}
	return kept
}

func dialect(l *language) string {
	if l == cpp {
		return "c++"
	}
	return "c"
}

func (t *tool) key() []string {
	return slices.Concat(t.command, t.flags, []string{t.identity, t.folder})
}

func isWindows(target string) bool {
	return strings.Contains(target, "mingw") || strings.Contains(target, "windows")
}

func isApple(target string) bool { return strings.Contains(target, "apple") }

// labelPrefix is what a target puts before a C name to make its symbol.
func labelPrefix(target string) string {
	if isApple(target) || isWindows(target) && strings.HasPrefix(target, "i") {
		return "_"
	}
	return ""
}

// run returns what a command wrote on its standard output and error. If it fails, the error has the latter.
func (b *builder) run(parts ...[]string) (out, said string, err error) {
	argv := slices.Concat(parts...)
	var stdout, stderr strings.Builder
	command := exec.Command(argv[0], argv[1:]...)
	command.Env = slices.Concat(os.Environ(), b.with.Env(), []string{"LC_ALL=C"}) // some messages are read
	command.Stdout, command.Stderr = &stdout, &stderr
	if err = child.Run(b.ctx, command); err != nil && b.ctx.Err() == nil {
		err = fmt.Errorf("%s failed: %s", argv[0], cmp.Or(shorten(stderr.String()), err.Error()))
	}
	return stdout.String(), stderr.String(), err
}

// shorten leaves out what the linker was asked to trace, and keeps the start of a long message.
func shorten(said string) string {
	const most = 40
	lines := slices.DeleteFunc(strings.Split(strings.TrimSpace(said), "\n"), symbolTrace().MatchString)
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("(and %d more lines)", len(lines)-most))
	}
	if len(lines) > 1 {
		return "\n" + strings.Join(lines, "\n")
	}
	return strings.Join(lines, "")
}

// captured returns the first group of each match.
func captured(pattern *regexp.Regexp, text string) (all []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		all = append(all, match[1])
	}
	return all
}

// valuesOf returns the values of options that are written as -Ifolder or -I folder.
func valuesOf(flags []string, options ...string) (values []string) {
	for i, flag := range flags {
		for _, option := range options {
			if flag == option && i+1 < len(flags) {
				values = append(values, flags[i+1])
			} else if value, ok := strings.CutPrefix(flag, option); ok {
				values = append(values, value)
			}
		}
	}
	return values
}

// filesIn returns the files that flags name, as in @more.txt, -Wl,-T,script and --extern name=libname.rlib.
func filesIn(flags []string) (found []string) {
	for _, flag := range flags {
		parts := strings.FieldsFunc(flag, func(r rune) bool { return strings.ContainsRune("@,=", r) })
		found = append(found, slices.DeleteFunc(append(parts, flag), func(part string) bool { return !files.IsRegular(part) })...)
	}
	return found
}

package nightly

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"everyfloat.example/everyfloat/internal/nightly/slurm"
	"everyfloat.example/everyfloat/internal/request/option"
	"everyfloat.example/everyfloat/internal/text/tomlfile"
	"everyfloat.example/everyfloat/internal/text/words"
)

const (
	maxPlanMiB   = 1
	maxName      = 64 // bytes; escaped, it must still be a file's name
	mostProblems = 20
)

// File is a plan as it is written.
type File struct {
	Path      string
	Folder    string // relative to the file's own
	Baselines string
	Build     []string // shell commands
	Slurm     slurm.Options
	Entries   []Entry

	problems []problem
}

// Entry is one [sweep.NAME], with the defaults filled in.
type Entry struct {
	Name      string
	Line      int
	Functions []Word
	Gate      Gate
	Baseline  Word // "full", "digests" or "none"; empty if the plan does not say
	Flags     []Setting
}

// Setting is a key that is one of the options, as sweep's flags are.
type Setting struct {
	Key    string
	Line   int
	Values []Word
}

// Word is a value, and the line that it is on.
type Word struct {
	Text string
	Line int
}

type problem struct {
	line int
	text string
}

// Refuse notes what is wrong with a line of the file, if err is not nil.
func (f *File) Refuse(line int, err error) {
	if err != nil && len(f.problems) < mostProblems && !slices.Contains(f.problems, problem{line, err.Error()}) {
		f.problems = append(f.problems, problem{line, err.Error()})
	}
}

// Err returns all that has been refused, line by line.
func (f *File) Err() error {
	slices.SortStableFunc(f.problems, func(a, b problem) int { return a.line - b.line })
	var all []error
	for _, p := range f.problems {
		all = append(all, fmt.Errorf("%s:%d: %s", f.Path, p.line, p.text))
	}
	return errors.Join(all...)
}

// parseFile notes what is wrong in the text, for [File.Err] to return.
func parseFile(path, text string) *File {
	name := filepath.Base(path)
	f := &File{Path: path, Folder: strings.TrimSuffix(name, filepath.Ext(name)) + "-nightly", Slurm: slurm.Defaults()}
	document, err := tomlfile.Parse(text)
	if bad, ok := errors.AsType[*tomlfile.Error](err); ok {
		f.Refuse(bad.Line, errors.New(strings.TrimPrefix(bad.Err.Error(), "toml: ")))
		return f
	}
	var defaults, entries []tomlfile.Node
	for _, n := range f.fields(document) {
		switch n.Key {
		case "folder":
			f.Folder = f.word(n).Text
		case "baselines":
			f.Baselines = f.word(n).Text
		case "build":
			f.readBuild(n)
		case "defaults":
			defaults = f.fields(n)
		case "sweep":
			entries = f.fields(n)
		case "slurm":
			f.readSlurm(n)
		default:
			err := words.Unknown("key", n.Key, []string{"folder", "baselines", "build", "defaults", "sweep", "slurm"})
			if slices.Contains(option.Names(), n.Key) || slices.Contains(entryKeys, n.Key) {
				err = fmt.Errorf("%s belongs under [defaults] or [sweep.NAME]", n.Key)
			}
			f.Refuse(n.Line, err)
		}
	}
	f.Baselines = cmp.Or(f.Baselines, filepath.Join(f.Folder, "baselines"))
	seen := map[string]bool{}
	for _, n := range entries {
		switch folded := strings.ToLower(n.Key); {
		case n.Key == "" || len(n.Key) > maxName || strings.ContainsFunc(n.Key, unicode.IsControl):
			f.Refuse(n.Line, fmt.Errorf("an entry's name has from 1 to %d bytes, and no control character", maxName))
		case seen[folded]:
			f.Refuse(n.Line, fmt.Errorf("%q differs from another name only in letter case, which some file systems ignore", n.Key))
		default:
			seen[folded] = true
			f.readEntry(n, defaults)
		}
	}
	if len(entries) == 0 && len(f.problems) == 0 {
		f.Refuse(1, errors.New("the plan has no [sweep.NAME]; everyfloat nightly init writes an example"))
	}
	return f
}

func (f *File) fields(n tomlfile.Node) []tomlfile.Node {
	fields, ok := n.Fields()
	switch {
	case ok:
	case n.Key == "defaults" || n.Key == "slurm":
		f.Refuse(n.Line, fmt.Errorf("%s must be a table, written [%[1]s]", n.Key))
	default:
		f.Refuse(n.Line, errors.New("each entry is a table with a name of its own, written [sweep.NAME]"))
	}
	return fields
}

// words returns a value, or each one of a list, as it would be typed on a command line.
func (f *File) words(n tomlfile.Node) (words []Word) {
	for _, item := range n.Items() {
		switch item.Value.(type) {
		case map[string]any, []any:
			f.Refuse(n.Line, fmt.Errorf("%s takes text, a number, true or false, or a list of them", n.Key))
			return nil
		}
		word := Word{fmt.Sprint(item.Value), item.Line}
		if strings.TrimSpace(word.Text) == "" {
			f.Refuse(n.Line, fmt.Errorf("%s has an empty value", n.Key))
			return nil
		}
		words = append(words, word)
	}
	if len(words) == 0 {
		f.Refuse(n.Line, fmt.Errorf("%s is an empty list", n.Key))
	}
	return words
}

func (f *File) word(n tomlfile.Node) Word {
	words := f.words(n)
	if len(words) > 1 {
		f.Refuse(n.Line, fmt.Errorf("%s takes one value, not a list", n.Key))
	}
	return append(words, Word{})[0]
}

func (f *File) choice(n tomlfile.Node, choices ...string) Word {
	word := f.word(n)
	if word.Text != "" && !slices.Contains(choices, word.Text) {
		f.Refuse(n.Line, words.Unknown(n.Key, word.Text, choices))
	}
	return word
}

func (f *File) number(n tomlfile.Node, least, most int) int {
	number, err := strconv.Atoi(f.word(n).Text)
	if err != nil || number < least || number > most {
		f.Refuse(n.Line, fmt.Errorf("%s must be a whole number from %d to %d", n.Key, least, most))
	}
	return number
}

var entryKeys = []string{"functions", "gate", "baseline"}

func (f *File) readEntry(table tomlfile.Node, defaults []tomlfile.Node) {
	if _, ok := table.Fields(); !ok {
		f.fields(table)
		return
	}
	e := Entry{Name: table.Key, Line: table.Line, Gate: GateAll}
	misspelt := false
	for _, n := range slices.Concat(defaults, f.fields(table)) {
		switch {
		case n.Key == "functions":
			e.Functions = f.words(n)
		case n.Key == "gate":
			e.Gate = Gate(f.choice(n, string(GateAll), string(GateAccuracy), string(GateBits), string(GateNoWorse)).Text)
		case n.Key == "baseline":
			e.Baseline = f.choice(n, "full", "digests", "none")
		case slices.Contains(option.Names(), n.Key):
			// An entry's own key replaces the default, and false takes it away.
			if e.Flags = slices.DeleteFunc(e.Flags, func(s Setting) bool { return s.Key == n.Key }); n.Value != false {
				e.Flags = append(e.Flags, Setting{n.Key, n.Line, f.words(n)})
			}
		default:
			misspelt = true
			err := words.Unknown("key", n.Key, slices.Concat(entryKeys, option.Names()))
			if n.Key == "build" {
				err = errors.New("build belongs at the top of the file, before any [table]")
			} else if _, nested := n.Fields(); nested {
				err = fmt.Errorf("%w; a name with a dot needs quotes, as in [sweep.\"v1.2\"]", err)
			}
			f.Refuse(n.Line, err)
		}
	}
	switch {
	case misspelt: // what seems to be missing may be that key
	case !e.has("impl"):
		f.Refuse(e.Line, fmt.Errorf(`%s names no implementation, as in impl = "libm"`, e.Name))
	case len(e.Functions) == 0:
		f.Refuse(e.Line, fmt.Errorf(`%s names no function, as in functions = ["asinf"]`, e.Name))
	case e.Gate == GateBits && e.Baseline.Text == "none":
		f.Refuse(e.Baseline.Line, fmt.Errorf("%s gates on bits alone, so it needs a baseline; change its gate or its baseline", e.Name))
	case e.Gate == GateNoWorse && e.Baseline.Text != "" && e.Baseline.Text != "full":
		f.Refuse(e.Baseline.Line, fmt.Errorf("%s must be no worse than its baseline, so that must be full", e.Name))
	default:
		f.Entries = append(f.Entries, e)
	}
}

func (f *File) readBuild(n tomlfile.Node) {
	for _, item := range n.Items() {
		if _, ok := item.Value.(string); !ok { // true would be a command that builds nothing
			f.Refuse(n.Line, errors.New(`build takes a shell command or a list of them, as in build = "make"`))
			return
		}
	}
	for _, word := range f.words(n) {
		f.Build = append(f.Build, word.Text)
	}
}

func (f *File) readSlurm(table tomlfile.Node) {
	for _, n := range f.fields(table) {
		switch n.Key {
		case "partition":
			f.Slurm.Partition = f.word(n).Text
		case "time":
			f.Slurm.Time = f.word(n).Text
		case "account":
			f.Slurm.Account = f.word(n).Text
		case "tasks":
			f.Slurm.Tasks = f.number(n, 1, slurm.MaxTasks)
		case "cpus":
			f.Slurm.CPUs = f.number(n, 1, 1024)
		case "retries":
			f.Slurm.Retries = f.number(n, 0, 1000)
		case "options":
			for _, word := range f.words(n) {
				f.Slurm.Extra = append(f.Slurm.Extra, word.Text)
			}
		default:
			f.Refuse(n.Line, words.Unknown("key", n.Key, []string{"partition", "time", "account", "tasks", "cpus", "retries", "options"}))
		}
	}
}

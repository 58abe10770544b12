package symbols

import (
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/text/words"
)

// Advice travels in an error's text, which is all of it that crosses every kind of process and worker.
const quotedSource = `'((?:[^']|'\\'')*)'`

var (
	advice  = words.Pattern(`; try (` + quotedSource + `(?: or ` + quotedSource + `)*)(?:\n|$)`)
	sources = words.Pattern(quotedSource + `(?: or |$)`)
)

// Advise adds sources to try to the error of one that lacks a function. Each is prefix, such as "lib:libcr.so#", and
// one of the patterns. With no pattern, the advice is only to name the symbol.
func Advise(err error, prefix string, patterns []string) error {
	if len(patterns) == 0 {
		return fmt.Errorf("%w; if it has another name, give that after #", err)
	}
	var all []string
	for _, pattern := range patterns {
		all = append(all, prefix+pattern)
	}
	return fmt.Errorf("%w; try %s", err, anyOf(all))
}

// anyOf quotes sources for a shell, in which a pattern's braces would expand.
func anyOf(sources []string) string {
	var quoted []string
	for _, source := range sources {
		quoted = append(quoted, "'"+strings.ReplaceAll(source, "'", `'\''`)+"'")
	}
	return strings.Join(quoted, " or ")
}

// A Suggestion is a source that would find some of the functions that a run skipped as missing.
type Suggestion struct {
	Source string   `json:"source"`
	Finds  []string `json:"finds"`
}

// Suggestions gathers the advice in the errors of a run.
type Suggestions []Suggestion

// Add takes in the text of the error that said that a function is missing.
func (all *Suggestions) Add(function, text string) {
	list := advice().FindStringSubmatch(text)
	if list == nil {
		return
	}
	for _, quoted := range sources().FindAllStringSubmatch(list[1], mostSuggested) {
		source := strings.ReplaceAll(quoted[1], `'\''`, "'")
		at := slices.IndexFunc(*all, func(s Suggestion) bool { return s.Source == source })
		if at < 0 {
			at, *all = len(*all), append(*all, Suggestion{Source: source})
		}
		if s := &(*all)[at]; !slices.Contains(s.Finds, function) {
			s.Finds = append(s.Finds, function)
		}
	}
}

// Found counts the missing functions that any suggestion finds.
func (all Suggestions) Found() int {
	found := map[string]bool{}
	for _, s := range all {
		for _, function := range s.Finds {
			found[function] = true
		}
	}
	return len(found)
}

// For returns the best advice for one function, as the end of a message. It may be empty.
func (all Suggestions) For(function string) string {
	if at := slices.IndexFunc(all, func(s Suggestion) bool { return slices.Contains(s.Finds, function) }); at >= 0 {
		return "; try " + anyOf([]string{all[at].Source})
	}
	return ""
}

// Notes returns sentences without their full stop. After the first, which is the best, they leave out a source that
// finds only part of what another does.
func (all Suggestions) Notes() (notes []string) {
	for i, s := range all {
		if i == 0 || !slices.ContainsFunc(all, func(other Suggestion) bool { return len(other.Finds) > len(s.Finds) && other.covers(s) }) {
			notes = append(notes, fmt.Sprintf("Try %s, which would find %d of the missing functions", anyOf([]string{s.Source}), len(s.Finds)))
		}
	}
	return notes
}

func (s Suggestion) covers(other Suggestion) bool {
	return !slices.ContainsFunc(other.Finds, func(function string) bool { return !slices.Contains(s.Finds, function) })
}

// Explain adds the notes, or else general advice, to the error of a run that found no function.
func (all Suggestions) Explain(err error) error {
	if len(all) == 0 {
		return fmt.Errorf("%w; check their names, or give a pattern such as #my_{function} for my_expf, or #my_{name} for my_exp", err)
	}
	for _, note := range all.Notes() {
		err = fmt.Errorf("%w\n%s", err, note)
	}
	return err
}

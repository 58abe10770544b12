// Package symbols works with the names under which a library defines its functions: it expands the alternatives in a
// pattern, and suggests patterns for a library that lacks a name.
package symbols

import (
	"fmt"
	"strings"

	"everyfloat.example/everyfloat/internal/text/words"
)

const mostAlternatives = 256

var group = words.Pattern(`\{[^{}]*,[^{}]*\}`)

// Alternatives returns the names that a symbol stands for, of which the first that exists is meant. Groups such as
// {v,vv} expand as in a shell. The symbol as written comes first, so one whose name has braces can still be found.
func Alternatives(symbol string) ([]string, error) {
	names, done := []string{""}, 0
	for _, at := range group().FindAllStringIndex(symbol, -1) {
		choices := strings.Split(symbol[at[0]+1:at[1]-1], ",")
		if len(names)*len(choices) > mostAlternatives {
			return nil, fmt.Errorf("%s has more than %d alternatives", symbol, mostAlternatives)
		}
		var longer []string
		for _, name := range names {
			for _, choice := range choices {
				longer = append(longer, name+symbol[done:at[0]]+choice)
			}
		}
		names, done = longer, at[1]
	}
	all := []string{symbol}
	for _, name := range names {
		if name += symbol[done:]; name != symbol && name != "" {
			all = append(all, name)
		}
	}
	return all, nil
}

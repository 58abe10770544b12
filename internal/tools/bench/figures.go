//go:build linux

package main

import (
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/text/words"
)

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// figures gathers each measure over the rounds, in the order that they were first noted.
type figures struct {
	names  []string
	values map[string][]float64
}

func (f *figures) note(name string, value float64) {
	if f.values == nil {
		f.values = map[string][]float64{}
	}
	if f.values[name] == nil {
		f.names = append(f.names, name)
	}
	f.values[name] = append(f.values[name], value)
}

// print writes the figures, unless a run failed.
func (b *bench) print(heading string, f figures) {
	if b.err != nil {
		return
	}
	rows := [][]string{{heading, "median", "least", "most"}}
	for _, name := range f.names {
		all := f.values[name]
		rows = append(rows, []string{name, fmt.Sprintf("%.2f", median(all)), fmt.Sprintf("%.2f", slices.Min(all)), fmt.Sprintf("%.2f", slices.Max(all))})
	}
	fmt.Print(words.Table(rows))
}

//go:build linux

package main

import (
	"fmt"

	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/internal/wire/cworker"
)

// worker measures what the pipe adds: the same library through each kind of worker, beside loading it directly.
func (b *bench) worker() {
	inputs, program := thinned(core, *thin), b.compile("worker", cworker.Source(), "-lm")
	var f figures
	for _, c := range []struct {
		name, modes string
		argv        []string
	}{
		{"the C worker, four modes", "all", []string{program}},
		{"the C worker, nearest", "nearest", []string{program}},
		{"everyfloat worker, four modes", "all", []string{b.command, "worker", "--impl", "libm"}},
	} {
		sweep := func(candidate string) func(*bench) cost {
			return command(inputs, "sweep", "asinf", "--impl", candidate, "--mode", c.modes, "--jobs", "1")
		}
		for range *rounds {
			costs := b.together(sweep("exec:"+child.Join(c.argv)), sweep("libm"))
			f.note(c.name, costs[0].cpu/costs[1].cpu)
		}
	}
	b.print(fmt.Sprintf("CPU ÷ that of libm directly: asinf, %s inputs of core", words.Count(inputs.Count())), f)
}

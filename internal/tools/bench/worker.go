//go:build linux

package main

import (
	"fmt"

	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/internal/wire/cworker"
)

// worker measures what a process of its own adds: the same library through each kind of worker, beside loading it directly.
func (b *bench) worker() {
	inputs, program := thinned(core, *thin), b.compile("worker", cworker.Source(), "-lm")
	var f figures
	for _, c := range []struct {
		name, modes, direct string
		argv                []string
	}{
		{"the C worker, four modes", "all", "libm", []string{program}},
		{"the C worker, nearest", "nearest", "libm", []string{program}},
		{"the C worker, 4 lanes, nearest", "nearest", "lib:libmvec.so.1#_ZGVbN4v_asinf", []string{program, "libmvec.so.1", "_ZGVbN4v_asinf"}},
		{"everyfloat worker, four modes", "all", "libm", []string{b.command, "worker", "--impl", "libm"}},
	} {
		sweep := func(candidate string) func(*bench) cost {
			return command(inputs, "sweep", "asinf", "--impl", candidate, "--mode", c.modes, "--jobs", "1")
		}
		for range *rounds {
			costs := b.together(sweep("exec:"+child.Join(c.argv)), sweep(c.direct))
			f.note(c.name, costs[0].cpu/costs[1].cpu)
		}
	}
	b.print(fmt.Sprintf("CPU ÷ that of the library directly: asinf, %s inputs of core", words.Count(inputs.Count())), f)
}

//go:build linux

package main

import (
	"fmt"

	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/internal/tools/testkit"
)

// pair measures what it costs to keep two libraries in separate processes. expf is among the cheapest calls.
func (b *bench) pair() {
	inputs := thinned(core, *thin)
	var f figures
	for _, function := range []string{"asinf", "expf"} {
		for _, c := range []struct{ name, modes string }{{"four modes", "all"}, {"nearest", "nearest"}} {
			bare := func(symbol string) func(*bench) cost {
				return func(b *bench) cost { return b.base(c.modes, symbol, 1, inputs) }
			}
			sweep := command(inputs, "sweep", function, "--impl", "lib:"+testkit.Musl, "--ref", "libm", "--mode", c.modes, "--jobs", "1")
			for range *rounds {
				costs := b.together(sweep, bare(testkit.Musl+"#"+function), bare(function))
				f.note(function+", "+c.name, costs[0].cpu/(costs[1].cpu+costs[2].cpu))
			}
		}
	}
	b.print(fmt.Sprintf("musl against glibc ÷ the two bare loops, %s inputs", words.Count(inputs.Count())), f)
}

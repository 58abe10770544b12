//go:build linux

package main

import (
	"fmt"

	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/internal/tools/testkit"
)

// compare measures a comparison beside a sweep of each side: of two good libraries, of one with itself, and of two
// approximations that are both wrong nearly everywhere.
func (b *bench) compare() {
	inputs, f := thinned(core, *thin), figures{}
	rough := func(name string, options ...string) string {
		return "lib:" + b.compile(name, approximateSource, append(options, "-shared", "-fPIC")...) + "#fast_{function}"
	}
	pairs := []struct{ name, function, base, candidate, mode string }{
		{"musl and glibc, asinf, nearest", "asinf", "lib:" + testkit.Musl, "libm", "nearest"},
		{"musl and glibc, asinf, four modes", "asinf", "lib:" + testkit.Musl, "libm", "all"},
		{"glibc and itself, expf, nearest", "expf", "libm", "libm", "nearest"},
		{"two approximations, expf, nearest", "expf", rough("plain.so"), rough("fused.so", "-march=native"), "nearest"},
	}
	for range *rounds {
		for _, p := range pairs {
			run := func(args ...string) func(*bench) cost {
				return command(inputs, append(args, p.function, "--mode", p.mode, "--jobs", "1")...)
			}
			costs := b.together(run("sweep", "--impl", p.base), run("sweep", "--impl", p.candidate), run("compare", "--base", p.base, "--impl", p.candidate))
			f.note(p.name, costs[2].cpu/(costs[0].cpu+costs[1].cpu))
		}
	}
	b.print(fmt.Sprintf("compare ÷ the two sweeps, %s inputs", words.Count(inputs.Count())), f)
}

// worst measures what listing the worst cases adds to a sweep.
func (b *bench) worst() {
	inputs, f := thinned(core, *thin), figures{}
	rough := "lib:" + b.compile("approximate.so", approximateSource, "-shared", "-fPIC") + "#fast_{function}"
	for range *rounds {
		for _, c := range []struct{ name, function, candidate, mode string }{
			{"glibc", "asinf", "libm", "nearest"}, {"glibc", "expf", "libm", "nearest"}, {"glibc", "sinf", "libm", "nearest"},
			{"glibc", "logf", "libm", "nearest"}, {"glibc", "asinf", "libm", "all"}, {"glibc", "expf", "libm", "all"},
			{"an approximation", "expf", rough, "nearest"}, {"an approximation", "sinf", rough, "nearest"},
		} {
			sweep := []string{"sweep", c.function, "--impl", c.candidate, "--mode", c.mode, "--jobs", "1"}
			costs := b.together(command(inputs, sweep...), command(inputs, append(sweep, "--worst", "100")...))
			f.note(fmt.Sprintf("%s, %s, mode %s", c.name, c.function, c.mode), costs[1].cpu/costs[0].cpu)
		}
	}
	b.print(fmt.Sprintf("with --worst 100 ÷ without, %s inputs", words.Count(inputs.Count())), f)
}

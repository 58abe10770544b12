//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/ranges"
)

// nightly measures what checkpoints cost, and whether a shard's cost depends on the size of the plan around it.
func (b *bench) nightly() {
	inputs := thinned(core, *thin)
	var f figures
	for range *rounds {
		sweep := []string{"sweep", "asinf", "--impl", "libm", "--jobs", "1"}
		costs := b.together(command(inputs, sweep...), command(inputs, append(sweep, "--checkpoint", filepath.Join(b.folder, "saved"))...))
		f.note("with checkpoints ÷ without, CPU", costs[1].cpu/costs[0].cpu)

		// The shard has the same number of inputs each time, out of ten times as many.
		part := max(1<<22 / *thin, 1<<20)
		few := b.firstShard(1, 4, ranges.Span(0x20000000, 0x20000000+4*part))
		many := b.firstShard(1, 40, ranges.Span(0x20000000, 0x20000000+40*part))
		f.note("a shard of 40 ÷ one of 4, CPU", many.cpu/few.cpu)
		f.note("a shard of 40 ÷ one of 4, memory", many.peak/few.peak)
		short, long := b.firstShard(4, 2, ranges.Span(0x3f000000, 0x3f200000)), b.firstShard(40, 2, ranges.Span(0x3f000000, 0x3f200000))
		f.note("40 entries ÷ 4, CPU for each", long.cpu/short.cpu/10)
		f.note("40 entries ÷ 4, memory", long.peak/short.peak)
	}
	b.print("libm, four modes", f)
}

// firstShard runs one shard of a new plan, whose entries all sweep expm1f.
func (b *bench) firstShard(entries, shards int, inputs ranges.Set) cost {
	var plan strings.Builder
	fmt.Fprintf(&plan, "[defaults]\nimpl = 'libm'\nfunctions = 'expm1f'\nmax-ulp = 2\nrange = '%v'\n", inputs)
	for i := range entries {
		fmt.Fprintf(&plan, "[sweep.entry%d]\n", i)
	}
	path := filepath.Join(b.folder, "plan.toml")
	if b.err == nil {
		b.err = os.WriteFile(path, []byte(plan.String()), 0o666)
	}
	return b.everyfloat(nil, "nightly", "--plan", path, "--restart", "--jobs", "1", "--shard", fmt.Sprint("1/", shards))
}

// shards measures how evenly a whole sweep is cut in eight.
func (b *bench) shards() {
	var inputs ranges.Set
	if *thin > 1 {
		inputs = thinned(ranges.Span(0, 1<<32), *thin)
	}
	var f figures
	for _, function := range []string{"asinf", "sinf"} {
		for range *rounds {
			var shards []func(*bench) cost
			for i := range 8 {
				shards = append(shards, command(inputs, "sweep", function, "--impl", "libm", "--mode", "nearest", "--jobs", "1", "--shard", fmt.Sprint(i+1, "/8")))
			}
			var times []float64
			var sum float64
			for _, c := range b.together(shards...) {
				times, sum = append(times, c.cpu), sum+c.cpu
			}
			f.note(function+": slowest shard ÷ mean", slices.Max(times)/(sum/8))
		}
	}
	b.print("libm, nearest, eight shards", f)
}

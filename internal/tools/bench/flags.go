//go:build linux

package main

import "everyfloat.example/everyfloat/ranges"

// flags measures what --flags adds. Half of the whole domain must raise invalid, which is read after every call.
func (b *bench) flags() {
	var f figures
	for _, c := range []struct {
		name, modes string
		inputs      ranges.Set
	}{
		{"core, nearest", "nearest", thinned(core, *thin)}, {"core, four modes", "all", thinned(core, *thin)},
		{"whole domain, nearest", "nearest", someTasks(*thin)},
	} {
		sweep := []string{"sweep", "asinf", "--impl", "libm", "--mode", c.modes, "--jobs", "1"}
		for range *rounds {
			costs := b.together(command(c.inputs, sweep...), command(c.inputs, append(sweep, "--flags")...))
			f.note(c.name, costs[1].cpu/costs[0].cpu)
		}
	}
	b.print("libm's asinf with --flags ÷ without", f)
}

//go:build linux

package main

import (
	"fmt"

	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/suites"
)

// samples measures the streams of functions of several arguments. No C loop can draw those, so the baseline is another
// build of the command.
func (b *bench) samples() {
	n := suites.DefaultSamples / *thin
	var f figures
	for range *rounds {
		for _, function := range []string{"powf", "atan2f", "hypotf", "fmaf"} {
			sweep := []string{"sweep", function, "--impl", "libm", "--mode", "nearest", "--jobs", "1", "--samples", fmt.Sprint(n)}
			runs := []func(*bench) cost{command(nil, sweep...)}
			if *against != "" {
				runs = append(runs, func(b *bench) cost { return b.measure(append([]string{*against}, sweep...)...) })
			}
			costs := b.together(runs...)
			f.note(function+": ns an input", costs[0].cpu*1e9/float64(n))
			if *against != "" {
				f.note(function+" ÷ the other build", costs[0].cpu/costs[1].cpu)
			}
		}
	}
	b.print(fmt.Sprintf("libm, %s samples, nearest", words.Count(n)), f)
}

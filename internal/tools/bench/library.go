//go:build linux

package main

import (
	"context"
	"flag"
	"fmt"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/source/library"
	"everyfloat.example/everyfloat/suites"
)

func libmHas(s *suites.Suite) bool {
	opened, err := library.Host().Open(context.Background(), &session.Request{Suite: s})
	return err == nil && opened.Close() == nil
}

// someTasks returns one in n of the tasks of a whole sweep, for both signs. Parts of tasks would overstate what each costs.
func someTasks(n uint64) ranges.Set {
	const task, sign = 1 << 20, 1 << 31
	var parts []ranges.Interval
	for lo := n / 2 * task; lo < sign; lo += n * task {
		parts = append(parts, ranges.Interval{Lo: lo, Hi: lo + task}, ranges.Interval{Lo: sign + lo, Hi: sign + lo + task})
	}
	return ranges.NewSet(parts...)
}

// library measures the named functions, or all, over the whole domain.
func (b *bench) library() {
	names := flag.Args()[1:]
	inputs := someTasks(*thin)
	var ratios []float64
	var logSum float64
	fmt.Printf("%-12s %14s %14s\n", "function", "bare ns a call", "sweep ÷ bare")
	for _, s := range suites.All() {
		// The bare loop calls only a function from one float32 to one.
		spec := s.Spec()
		if !spec.IndexIsArgument() || !session.IsPlain(spec) || spec.Result != suites.Float32 || !libmHas(s) || len(names) > 0 && !slices.Contains(names, s.Name()) {
			continue
		}
		var times, measured []float64
		for range *rounds {
			costs := b.together(bareLoop(s.Name(), inputs), command(inputs, "sweep", s.Name(), "--impl", "libm", "--jobs", "1"))
			bare, sweep := costs[0], costs[1]
			times, measured = append(times, bare.cpu*1e9/float64(4*inputs.Count())), append(measured, sweep.cpu/bare.cpu)
		}
		if b.err != nil {
			return
		}
		ratios, logSum = append(ratios, median(measured)), logSum+math.Log(median(measured))
		fmt.Printf("%-12s %14.2f %14.2f\n", s.Name(), median(times), median(measured))
	}
	if len(ratios) == 0 {
		b.err = fmt.Errorf("libm has none of %v", names)
		return
	}
	fmt.Printf("geometric mean %.2f, largest %.2f, of %d functions\n", math.Exp(logSum/float64(len(ratios))), slices.Max(ratios), len(ratios))
}

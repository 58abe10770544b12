//go:build linux

package main

import (
	"flag"
	"fmt"
	"syscall"
	"time"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
)

var textbook = []string{"1/(1+exp(-x))", "x/(1+exp(-x))", "log(1+exp(x))", "0.5*x*(1+erf(x/sqrt(2)))"}

// formulas measures oracles in this process, against glibc's asinf on core. Over the whole domain asinf is dearer, since half
// of its calls set errno.
func (b *bench) formulas() {
	texts := textbook
	if flag.NArg() > 1 {
		texts = flag.Args()[1:]
	}
	inputs := thinned(ranges.Span(0, 1<<32), *thin)
	var f figures
	for range *rounds {
		bare := b.base("nearest", "asinf", 1, core).cpu / float64(core.Count())
		f.note("bare asinf on core, ns an input", bare*1e9)
		f.note("bare asinf on these inputs, ns an input", b.base("nearest", "asinf", 1, inputs).cpu*1e9/float64(inputs.Count()))
		for _, text := range texts {
			formula, err := oracle.Formula(text)
			if err != nil {
				b.err = err
				return
			}
			mean, slowest, undecided := measureOracle(formula, inputs)
			f.note(text+": ÷ bare on core", mean/bare)
			f.note(text+": slowest binade ÷ bare on core", slowest/bare)
			f.note(text+": undecided in any mode", float64(undecided))
		}
	}
	b.print(fmt.Sprintf("oracles of formulas, %s inputs", words.Count(inputs.Count())), f)
}

// measureOracle returns CPU-seconds an input.
func measureOracle(f *oracle.Unary, inputs ranges.Set) (mean, slowest float64, undecided int) {
	out := block.NewOutputs()
	for binade := range block.Split(inputs, nil, number.LeastNormal) {
		began := ownCPU()
		for b := range block.Cut(binade) {
			out.Reset(b.N)
			sealed.Of(f).Enclose(b, out)
			for i := 0; out.Upper != nil && i < b.N; i++ {
				if out.Undecided(ranges.Nearest, i) || out.Residual[i] != out.Upper.Residual[i] {
					undecided++
				}
			}
		}
		spent := (ownCPU() - began).Seconds()
		mean, slowest = mean+spent/float64(inputs.Count()), max(slowest, spent/float64(binade.Count()))
	}
	return mean, slowest, undecided
}

func ownCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

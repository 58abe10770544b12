//go:build linux

package main

import (
	_ "embed"
	"fmt"
	"math"

	"github.com/klauspost/cpuid/v2"

	"everyfloat.example/everyfloat/internal/text/words"
)

var cheapFunctions = []string{"asinf", "expf", "sinf", "logf"}

func (b *bench) nearest() { b.inNearest("glibc", "libm.so.6#", cheapFunctions) }

// vectors counts all that the sweep does, with its second run and its mixed lanes, against one bare run.
func (b *bench) vectors() {
	if cpuid.CPU.Supports(cpuid.AVX2) {
		b.inNearest("libmvec with 8 lanes", "libmvec.so.1#_ZGVdN8v_", cheapFunctions)
	}
	if cpuid.CPU.Supports(cpuid.AVX512F) {
		b.inNearest("libmvec with 16 lanes", "libmvec.so.1#_ZGVeN16v_", cheapFunctions)
	}
}

//go:embed approximate.c
var approximateSource string

func (b *bench) approximate() {
	library := b.compile("approximate.so", approximateSource, "-shared", "-fPIC")
	b.inNearest("fast approximations", library+"#fast_", []string{"expf", "sinf", "logf"})
}

// inNearest measures functions of a library, whose symbols have a prefix.
func (b *bench) inNearest(name, prefix string, functions []string) {
	inputs := thinned(core, *thin)
	var f figures
	for range *rounds {
		product, peak := 1.0, 0.0
		for _, function := range functions {
			costs := b.together(func(b *bench) cost { return b.base("nearest", prefix+function, 1, inputs) },
				command(inputs, "sweep", function, "--impl", "lib:"+prefix+function, "--mode", "nearest", "--jobs", "1"))
			f.note(function+": bare loop, ns an input", costs[0].cpu*1e9/float64(inputs.Count()))
			f.note(function+": sweep ÷ bare loop", costs[1].cpu/costs[0].cpu)
			product, peak = product*costs[1].cpu/costs[0].cpu, max(peak, costs[1].peak)
		}
		f.note("geometric mean", math.Pow(product, 1/float64(len(functions))))
		f.note("peak MiB", peak)
	}
	b.print(fmt.Sprintf("%s, %s inputs, nearest", name, words.Count(inputs.Count())), f)
}

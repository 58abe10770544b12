//go:build integration

package interval

import (
	"flag"
	"fmt"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/fit/proposal"
	"everyfloat.example/everyfloat/internal/recording"
	"everyfloat.example/everyfloat/internal/request/sources"
	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

var (
	seeds = flag.Uint64("seeds", 4, "plant so many implementations of each family")
	whole = flag.Bool("whole", false, "take all inputs, and not a narrow range")
	modes = flag.String("modes", "", "the rounding modes, if not the test's own")
)

// scope returns what a source is to hold: narrow, in the given modes, unless flags say otherwise.
func scope(t *testing.T, narrow ranges.Set, ownModes string) (ranges.Set, []ranges.Mode) {
	if *whole {
		narrow = ranges.Span(0, 1<<32)
	}
	if *modes != "" {
		ownModes = *modes
	}
	list, err := ranges.ParseModes(ownModes)
	if err != nil {
		t.Fatal(err)
	}
	return narrow, list
}

// everyNth returns one block in n of the inputs.
func everyNth(n int, inputs ranges.Set) (some ranges.Set) {
	for i, v := range blocks(inputs) {
		if i%n == 0 {
			some = append(some, v)
		}
	}
	return some
}

// kernelInputs are where no source of these tests uses a literal.
func kernelInputs(function string) ranges.Set {
	switch function {
	case "expf", "exp2f", "exp10f":
		return ranges.Values(-37, 37).Minus(ranges.Values(-0x1p-25, 0x1p-25))
	case "logf", "log2f", "log10f":
		return positives
	}
	return magnitudes(0x39800000, 0x7f800000)
}

func recoversPlants(t *testing.T, plantOne func(uint64) plant, narrow ranges.Set) {
	for seed := range *seeds {
		p := plantOne(seed)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Log(p.function, p.about)
			inputs, modes := scope(t, narrow, []string{"nearest", "nearest,up"}[seed%2])
			recovers(t, p.function, p.source(inputs, modes...), inputs.Intersect(kernelInputs(p.function)), 64)
		})
	}
}

func TestIntegrationPlantedExp(t *testing.T) {
	recoversPlants(t, plantExp, everyNth(64, ranges.Values(-30, 30).Minus(ranges.Values(-0x1p-8, 0x1p-8))))
}

func TestIntegrationPlantedLog(t *testing.T) {
	recoversPlants(t, plantLog, ranges.Values(0.66, 1.52).Union(everyNth(2048, positives)))
}

func TestIntegrationLibraries(t *testing.T) {
	for name, functions := range map[string][]string{
		"glibc": {"expf", "exp2f", "exp10f", "logf", "log2f", "sinf", "cosf"},
		"musl":  {"expf", "exp2f", "logf", "log2f", "sinf", "cosf", "tanf"},
	} {
		for _, function := range functions {
			t.Run(name+"/"+function, func(t *testing.T) {
				narrow := everyNth(512, ranges.Span(0, 1<<32))
				if function[0] == 'l' {
					narrow = narrow.Union(ranges.Values(0.9, 1.2))
				}
				src := library(t, map[string]string{"glibc": "libm", "musl": "lib:" + testkit.Musl}[name], function)
				src.Inputs, src.Modes = scope(t, narrow, "all")
				recovers(t, function, src, src.Inputs.Intersect(kernelInputs(function)), 64)
			})
		}
	}
}

func library(t *testing.T, name, function string) proposal.Source {
	suite, err := suites.Lookup(function)
	if err != nil {
		t.Fatal(err)
	}
	candidate, err := sources.Parse(name)
	if err != nil {
		t.Fatal(err)
	}
	pool, err := engine.Start(t.Context(), engine.Alone(engine.Plan{Suite: suite, Candidate: candidate}), engine.Options{})
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { pool.Close() })
	read := engine.OnDemand(t.Context(), pool, &recording.Raw{Reuse: true})
	return proposal.Source{Read: func(mode ranges.Mode, first uint32, out []uint32) error {
		raw, err := read(engine.Task{Inputs: ranges.Span(uint64(first), uint64(first)+uint64(len(out))), Modes: []ranges.Mode{mode}})
		copy(block.Bytes(out), raw)
		return err
	}}
}

package checkpoint

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/internal/recording/splice"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

const blocks = 6

var ctx = context.Background()

func planOf(candidate source.Source) runner.Plan {
	plan := runner.Plan{Suite: suites.Asin, Candidate: candidate, Modes: []ranges.Mode{ranges.Up}, Jobs: 1}
	for i := range uint64(blocks) {
		plan.Ranges = plan.Ranges.Union(ranges.Span(0x3e000000+i<<20, 0x3e000000+i<<20+4096))
	}
	return plan
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fileOf(t testing.TB, data []byte) string {
	path := filepath.Join(t.TempDir(), "checkpoint")
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// A run goes on from a checkpoint, and returns all that it made.
type run func(plan runner.Plan, path string, budget *Budget) ([]byte, error)

var runs = map[string]run{
	"sweep": func(plan runner.Plan, path string, budget *Budget) ([]byte, error) {
		r, err := Sweep(ctx, plan, KeepOutputs, path, budget)
		if err != nil {
			return nil, err
		}
		for i := range r.Modes { // the first release kept neither
			r.Modes[i].Histogram, r.Modes[i].WorstMismatch = nil, nil
		}
		made := bytes.NewBuffer(must(json.Marshal(results.Result{Inputs: r.Inputs, Complete: r.Complete, Modes: r.Modes})))
		stream, file, err := OpenKept(path, r, KeepOutputs)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		err = splice.Merge(made, stream)
		return made.Bytes(), err
	},
	"record": func(plan runner.Plan, path string, budget *Budget) ([]byte, error) {
		if err := Record(ctx, plan, false, path, budget); err != nil {
			return nil, err
		}
		var made bytes.Buffer
		err := Export(path, &made)
		return made.Bytes(), err
	},
}

func TestATornCheckpointCostsOnlyTheBlocksAfterTheTear(t *testing.T) {
	var begun atomic.Uint32 // a bit for each block
	plan := planOf(source.Func(func(x float32) float32 {
		begun.Or(1 << ((math.Float32bits(x) - 0x3e000000) >> 20))
		return x + x*x*x/6
	}))
	for name, run := range runs {
		// With no time, each run adds one block.
		path, ends := fileOf(t, nil), []int{0}
		var clean []byte
		for range blocks {
			clean, _ = run(plan, path, NewBudget(time.Nanosecond))
			ends = append(ends, len(must(os.ReadFile(path))))
		}
		if clean == nil {
			clean = must(run(plan, path, nil))
		}
		whole, random := must(os.ReadFile(path)), rand.New(rand.NewPCG(1, 2))
		for trial := range 60 {
			at := len(firstLine) + random.IntN(len(whole)-len(firstLine))
			torn := slices.Clone(whole)
			switch trial % 3 {
			case 0:
				torn = torn[:at]
			case 1:
				torn[at] ^= 1 << random.IntN(8)
			default: // as a power cut may leave it
				torn = append(torn[:at], bytes.Repeat([]byte{^torn[at]}, 5000)...)
			}
			intact, _ := slices.BinarySearch(ends, at+1)
			begun.Store(0)
			made, err := run(plan, fileOf(t, torn), nil)
			// The first block is also what a source is warmed up with.
			if want := uint32(1<<blocks - 1<<(intact-1)); err != nil || !bytes.Equal(made, clean) || begun.Load()|1 != want|1 {
				t.Fatalf("%s, torn at %d of %v: ran blocks %06b, want %06b; %v", name, at, ends, begun.Load(), want, err)
			}
		}
	}
}

// Each fixture holds two of the six blocks.
func TestCheckpointsOfFormat1GoOn(t *testing.T) {
	plan := planOf(source.Shipped("glibc-2.36"))
	for name, run := range runs {
		path := fileOf(t, must(os.ReadFile("testdata/v1."+name)))
		var made []byte
		steps := 0
		for err := engine.ErrOutOfTime; err != nil; steps++ {
			if made, err = run(plan, path, NewBudget(time.Nanosecond)); err != nil && !errors.Is(err, engine.ErrOutOfTime) {
				t.Fatal(name, err)
			}
		}
		if clean := must(run(plan, fileOf(t, nil), nil)); !bytes.Equal(made, clean) || steps >= blocks {
			t.Errorf("%s took %d steps, or differs from a clean run", name, steps)
		}
	}
}

func TestWorkBegunWithoutDependenciesKeepsItsNote(t *testing.T) {
	listed := results.Result{Candidate: results.Side{Origin: results.Origin{Dependencies: map[string]string{"libc.so.6": "0"}}}}
	var s sweepJournal
	for i, earlier := range []*results.Result{nil, &listed, {}, &listed} {
		now := listed
		if s.noteDoubts(earlier, &now); slices.Contains(now.Notes, merging.FirstRelease) != (i >= 2) {
			t.Errorf("run %d has the notes %q", i, now.Notes)
		}
	}
}

func FuzzJournal(f *testing.F) {
	for name := range runs {
		f.Add(must(os.ReadFile("testdata/v1." + name)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		// The second form has a good checksum, so its record is read.
		for _, file := range [][]byte{data, appendFramed([]byte(firstLine), data)} {
			path := fileOf(t, file)
			if r, err := ReadSweep(path); err == nil && r.Inputs > r.Planned {
				t.Errorf("it has run %d of %d inputs", r.Inputs, r.Planned)
			}
			_ = Export(path, io.Discard) // it may refuse, and may not panic
		}
	})
}

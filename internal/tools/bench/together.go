//go:build linux

package main

import (
	"runtime"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"everyfloat.example/everyfloat/ranges"
)

// together starts runs at once, taking turns on one core. A shared machine's changes of speed then touch all alike, so
// that a difference of a few percent shows.
func (b *bench) together(runs ...func(*bench) cost) []cost {
	costs := make([]cost, len(runs))
	var group errgroup.Group
	for i, run := range runs {
		own := *b
		group.Go(func() error {
			// A child inherits the cores of the thread that starts it. This thread ends with the goroutine.
			runtime.LockOSThread()
			if err := keepToOneCore(); err != nil {
				return err
			}
			costs[i] = run(&own)
			return own.err
		})
	}
	b.err = group.Wait()
	return costs
}

func keepToOneCore() error {
	var allowed, one unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return err
	}
	core := 0
	for !allowed.IsSet(core) {
		core++
	}
	one.Set(core)
	return unix.SchedSetaffinity(0, &one)
}

// command returns a run of everyfloat.
func command(inputs ranges.Set, args ...string) func(*bench) cost {
	return func(b *bench) cost { return b.everyfloat(inputs, args...) }
}

// bareLoop returns a run of the C loop that only calls the function.
func bareLoop(function string, inputs ranges.Set) func(*bench) cost {
	return func(b *bench) cost { return b.base("all", function, 1, inputs) }
}

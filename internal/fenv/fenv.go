// Package fenv is the only code that touches a floating-point control register. docs/rounding-modes.md says why
// that is safe.
package fenv

import (
	"fmt"
	"math"
	"runtime"
	"strings"

	"everyfloat.example/everyfloat/ranges"
)

// State is the floating-point state that a candidate runs in. The zero value is the default of Go and C.
type State struct {
	Mode             ranges.Mode
	FlushToZero      bool
	DenormalsAreZero bool
	X87Precision     int // 24, 53 or 64 bits; 0 leaves it as the system has it
}

// ChangedError says that a candidate left a control register other than it found it.
type ChangedError struct{ Before, After uint64 }

func (e *ChangedError) Error() string {
	var changes []string
	before, after := decode(e.Before), decode(e.After)
	if before.Mode != after.Mode {
		changes = append(changes, fmt.Sprintf("rounding went from %s to %s", before.Mode, after.Mode))
	}
	if after.FlushToZero && !before.FlushToZero {
		changes = append(changes, "flush-to-zero came on")
	}
	if after.DenormalsAreZero && !before.DenormalsAreZero {
		changes = append(changes, "denormals-are-zero came on")
	}
	changes = append(changes, fmt.Sprintf("%s became %s", describe(e.Before), describe(e.After)))
	return strings.Join(changes, "; ")
}

func changed(before, after uint64) error {
	if before&controlBits == after&controlBits {
		return nil
	}
	return &ChangedError{before & controlBits, after & controlBits}
}

// Run calls loop in the state s, and restores the thread's state even if loop panics. Loop must do nothing but call the
// candidate: the runtime and the standard library assume the default state.
func Run(s State, loop func()) error {
	// The lock comes first: a thread in a changed state must run no other goroutine and be cloned into no new thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	saved := get()
	wanted := encode(s, saved)
	defer set(saved)
	set(wanted)
	call(loop)
	return changed(wanted, get())
}

// call keeps the compiler from moving loop's arithmetic across a change of state.
//
//go:noinline
func call(loop func()) { loop() }

// Guard calls load, which may run a library's initialisers, and undoes any change that it makes to the thread's state.
// It reports the change, unless it led to the expected state.
func Guard(expected State, load func()) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	saved := get()
	defer set(saved)
	load()
	after := get()
	if changed(encode(expected, saved), after) == nil {
		return nil
	}
	return changed(saved, after)
}

// Modes returns the rounding modes that this CPU can be put in.
func Modes() []ranges.Mode {
	if controlBits == 0 {
		return []ranges.Mode{ranges.Nearest}
	}
	return ranges.AllModes()
}

// A probe is a multiplication whose result shows the state that it ran in.
type probe struct {
	x, y uint32
	want func(State) uint32
}

func byMode(results ...uint32) func(State) uint32 {
	return func(s State) uint32 { return results[s.Mode] }
}

func zeroIf(on func(State) bool, otherwise uint32) func(State) uint32 {
	return func(s State) uint32 {
		if on(s) {
			return 0
		}
		return otherwise
	}
}

// The first two products lie 3/4 ULP beyond a float32, on either side of zero, which tells all four modes apart.
var probes = []probe{
	{0x3f800003, 0x3fa00000, byMode(0x3fa00004, 0x3fa00003, 0x3fa00004, 0x3fa00003)},
	{0xbf800003, 0x3fa00000, byMode(0xbfa00004, 0xbfa00003, 0xbfa00003, 0xbfa00004)},
	{0x00800000, 0x3f000000, zeroIf(func(s State) bool { return s.FlushToZero }, 0x00400000)},
	{0x00400000, 0x40000000, zeroIf(func(s State) bool { return s.DenormalsAreZero }, 0x00800000)},
}

// prove checks that multiply obeys s in every mode, which an emulator may not.
func prove(s State, multiply func(s State, x, y uint32) (uint32, error)) error {
	if err := supports(s); err != nil {
		return err
	}
	for _, s.Mode = range Modes() {
		for _, p := range probes {
			got, err := multiply(s, p.x, p.y)
			if err != nil {
				return fmt.Errorf("the floating-point state %+v cannot be set here: %w", s, err)
			}
			if want := p.want(s); got != want {
				return fmt.Errorf("the floating-point state %+v has no effect here: %08x × %08x gave %08x, not %08x",
					s, p.x, p.y, got, want)
			}
		}
	}
	return nil
}

// Prove checks by arithmetic that [Run] puts Go code in the state s, in each of [Modes].
func Prove(s State) error {
	return prove(s, func(s State, x, y uint32) (product uint32, err error) {
		err = Run(s, func() { product = math.Float32bits(math.Float32frombits(x) * math.Float32frombits(y)) })
		return product, err
	})
}

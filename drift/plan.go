// Package drift runs a recurrence under two arithmetics, and reports when they part and how fast. Everything comes from
// running every step: nothing is extrapolated.
package drift

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/fenv"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
)

// MaxCycles is the most cycles in a run. Each is kept, in 8 bytes.
const MaxCycles = 1 << 24

const maxSteps = 1 << 40

// Arithmetic is one way to round. The zero value is the default of Go and C.
type Arithmetic struct {
	Name string // for the report; empty means the mode's name
	// Mode is set in the CPU while the steps run, so it governs a step's own operations.
	Mode ranges.Mode
	// Narrow is how a step converts to float32. nil means the CPU's conversion.
	Narrow func(float64) float32
}

// Truncation is the arithmetic of the Wii Virtual Console's N64 emulator: the CPU is in nearest, but conversions drop
// the low bits.
func Truncation() Arithmetic { return Arithmetic{Name: "truncate", Narrow: kernel.Truncate} }

// Step returns the value that follows y, which n steps have led to. It runs with the CPU's mode changed, so it should do
// nothing but arithmetic.
type Step func(y float32, n uint64) float32

// Recurrence makes the step function for one arithmetic. Any state besides y, such as a speed, lives in that function.
type Recurrence func(narrow func(float64) float32) Step

// Plan is what to run.
type Plan struct {
	Recurrence           Recurrence
	Start                float32
	Candidate, Reference Arithmetic

	// Period is the steps in a cycle. Drift is measured between cycles, where a periodic motion does not hide it.
	Period         uint64
	Cycles         uint64
	StepsPerSecond float64

	// Reach is values to time. One is reached by the first step that ends on it or beyond it, as seen from Start.
	Reach []float64
	// StopOnceReached ends the run early, with the cycle in which the candidate has reached them all.
	StopOnceReached bool

	// Progress, if set, is called now and then with counts of steps.
	Progress func(done, total uint64)
}

func notFinite(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }

func (p *Plan) check() error {
	switch {
	case p.Recurrence == nil:
		return errors.New("a plan needs a recurrence")
	case notFinite(float64(p.Start)):
		return fmt.Errorf("the start must be finite, not %g", p.Start)
	case !(p.StepsPerSecond >= 1e-9 && p.StepsPerSecond <= 1e12):
		return fmt.Errorf("the steps in a second must be from 1e-9 to 1e12, not %g", p.StepsPerSecond)
	case p.Period == 0 || p.Cycles == 0:
		return errors.New("the period and the number of cycles must be at least 1")
	case p.Cycles > MaxCycles:
		return fmt.Errorf("%s cycles are too many; the limit is %s", words.Count(p.Cycles), words.Count(MaxCycles))
	case p.Period > maxSteps/p.Cycles:
		return fmt.Errorf("%s cycles of %s steps are too many; the limit is 2^40 steps", words.Count(p.Cycles), words.Count(p.Period))
	case slices.ContainsFunc(p.Reach, notFinite):
		return errors.New("a value to reach must be finite")
	case p.StopOnceReached && len(p.Reach) == 0:
		return errors.New("there is no value to reach, and so none to stop at")
	}
	for _, a := range []Arithmetic{p.Candidate, p.Reference} {
		if !slices.Contains(fenv.Modes(), a.Mode) {
			return fmt.Errorf("this CPU cannot be put in the mode %s", a.Mode)
		}
	}
	return fenv.Prove(fenv.State{})
}

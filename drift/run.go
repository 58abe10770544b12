package drift

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/fenv"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/words"
)

const (
	formatVersion = 1
	// batch is the steps that each side takes at a time, between changes of the CPU's mode.
	batch = 4096
)

// Result is what a run found. Drift is the candidate's value less the reference's.
type Result struct {
	Version        int     `json:"format_version"`
	Complete       bool    `json:"complete"`
	Candidate      string  `json:"candidate"`
	Reference      string  `json:"reference"`
	Period         uint64  `json:"period"`
	StepsPerSecond float64 `json:"steps_per_second"`

	Parted    *Moment   `json:"parted"` // the first step after which their bits differ, or nil
	End       Moment    `json:"end"`    // of the last whole cycle
	Drift     float64   `json:"drift"`  // at End
	Stretches []Stretch `json:"stretches"`
	Arrivals  []Arrival `json:"arrivals"` // one for each value to reach

	// Cycles is the start, and then the end of each cycle.
	Cycles []Values `json:"-"`
}

// Values is where both sides are.
type Values struct {
	Candidate float32 `json:"candidate"`
	Reference float32 `json:"reference"`
}

// Drift returns how far the candidate is above the reference.
func (v Values) Drift() float64 { return float64(v.Candidate) - float64(v.Reference) }

// Moment is the end of a step. Steps count from 1, and step 0 is the start.
type Moment struct {
	Step    uint64  `json:"step"`
	Seconds float64 `json:"seconds"`
	Values
}

// Arrival is when each side first reached a value. It is nil for one that did not.
type Arrival struct {
	Value     float64 `json:"value"`
	Candidate *Moment `json:"candidate"`
	Reference *Moment `json:"reference"`
}

// NotFiniteError says that a recurrence reached NaN or an infinity.
type NotFiniteError struct {
	Arithmetic  string
	Step        uint64
	From, Value float32
}

func (e *NotFiniteError) Error() string {
	return fmt.Sprintf("under %s the recurrence reached %g at step %s, from %g", e.Arithmetic, e.Value, words.Count(e.Step), e.From)
}

// Run takes every step of a plan under both arithmetics. If it stops early, because ctx ended or with a
// [*NotFiniteError], it returns the error with an incomplete result. If it cannot start, the result is nil.
func Run(ctx context.Context, plan Plan) (*Result, error) {
	if err := plan.check(); err != nil {
		return nil, err
	}
	s := simulation{Plan: plan, candidate: newSide(plan, plan.Candidate), reference: newSide(plan, plan.Reference), last: plan.Cycles * plan.Period}
	s.result = &Result{
		Version: formatVersion, Candidate: s.candidate.name, Reference: s.reference.name, Period: plan.Period,
		StepsPerSecond: plan.StepsPerSecond, Cycles: []Values{{plan.Start, plan.Start}}, Arrivals: []Arrival{},
	}
	r := s.result
	for _, value := range plan.Reach {
		a := Arrival{Value: value}
		if value == float64(plan.Start) {
			a.Candidate, a.Reference = new(r.afterCycle(0)), new(r.afterCycle(0))
		}
		r.Arrivals = append(r.Arrivals, a)
	}
	var err error
	for s.done < s.last && err == nil {
		if err = s.advance(ctx); plan.Progress != nil {
			plan.Progress(s.done, s.last)
		}
	}
	r.Complete, r.End, r.Stretches = err == nil, r.afterCycle(len(r.Cycles)-1), r.findStretches()
	r.Drift = r.End.Drift()
	return r, err
}

func (r *Result) moment(step uint64, v Values) Moment {
	return Moment{Step: step, Seconds: float64(step) / r.StepsPerSecond, Values: v}
}

func (r *Result) afterCycle(n int) Moment { return r.moment(uint64(n)*r.Period, r.Cycles[n]) }

// side is the recurrence under one arithmetic.
type side struct {
	name   string
	state  fenv.State
	step   Step
	y      float32
	values []float32 // of the latest batch
	failed *NotFiniteError
}

func newSide(plan Plan, a Arithmetic) *side {
	if a.Narrow == nil {
		a.Narrow = func(x float64) float32 { return float32(x) }
	}
	return &side{
		name: cmp.Or(a.Name, a.Mode.String()), state: fenv.State{Mode: a.Mode}, step: plan.Recurrence(a.Narrow), y: plan.Start,
		values: make([]float32, batch),
	}
}

// take takes up to n steps after the first done, and keeps the values that come before any that is not finite.
func (s *side) take(done uint64, n int) error {
	values, step, from, y, taken := s.values[:n], s.step, s.y, s.y, 0
	err := fenv.Run(s.state, func() {
		next, i := y, 0
		for ; i < len(values); i++ {
			if next = step(next, done+uint64(i)); math.Float32bits(next)&number.Infinity == number.Infinity {
				break
			}
			values[i] = next
		}
		y, taken = next, i
	})
	if s.y, s.values = y, values[:taken]; taken < n {
		if taken > 0 {
			from = values[taken-1]
		}
		s.failed = &NotFiniteError{Arithmetic: s.name, Step: done + uint64(taken) + 1, From: from, Value: y}
	}
	if err != nil {
		return fmt.Errorf("under %s a step changed the floating-point control register: %w", s.name, err)
	}
	return nil
}

type simulation struct {
	Plan
	candidate, reference *side
	result               *Result
	done, last           uint64 // steps
}

// advance takes one batch of steps on both sides, and looks at those that both finished.
func (s *simulation) advance(ctx context.Context) error {
	n := int(min(batch, s.last-s.done))
	if err := cmp.Or(s.candidate.take(s.done, n), s.reference.take(s.done, n), context.Cause(ctx)); err != nil {
		return err
	}
	n = min(len(s.candidate.values), len(s.reference.values))
	arrivals := s.result.Arrivals
	for i := range arrivals {
		s.arrive(&arrivals[i].Candidate, arrivals[i].Value, s.candidate.values[:n])
	}
	if s.StopOnceReached && !slices.ContainsFunc(arrivals, func(a Arrival) bool { return a.Candidate == nil }) {
		latest := slices.MaxFunc(arrivals, func(a, b Arrival) int { return cmp.Compare(a.Candidate.Step, b.Candidate.Step) })
		s.last = (max(latest.Candidate.Step, 1) + s.Period - 1) / s.Period * s.Period
		n = int(min(uint64(n), s.last-s.done))
	}
	for i := range arrivals {
		s.arrive(&arrivals[i].Reference, arrivals[i].Value, s.reference.values[:n])
	}
	for i := 0; s.result.Parted == nil && i < n; i++ {
		if math.Float32bits(s.candidate.values[i]) != math.Float32bits(s.reference.values[i]) {
			s.result.Parted = new(s.at(i))
		}
	}
	for i := s.Period - 1 - s.done%s.Period; i < uint64(n); i += s.Period {
		s.result.Cycles = append(s.result.Cycles, s.at(int(i)).Values)
	}
	s.done += uint64(n)
	for _, side := range []*side{s.candidate, s.reference} {
		if side.failed != nil && side.failed.Step == s.done+1 && s.done < s.last {
			return side.failed
		}
	}
	return nil
}

// at returns the end of the batch's i'th step.
func (s *simulation) at(i int) Moment {
	return s.result.moment(s.done+uint64(i)+1, Values{s.candidate.values[i], s.reference.values[i]})
}

func (s *simulation) arrive(when **Moment, target float64, values []float32) {
	if *when != nil {
		return
	}
	rising := target > float64(s.Start)
	for i, y := range values {
		if rising && float64(y) >= target || !rising && float64(y) <= target {
			*when = new(s.at(i))
			return
		}
	}
}

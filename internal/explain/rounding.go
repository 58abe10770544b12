package explain

import (
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/internal/truth"
	"everyfloat.example/everyfloat/ranges"
)

// How the last rounding answers to the mode.
const (
	Follows  = "follows"
	Reverses = "reverses" // it follows with up and down swapped, as sign × f(|x|) does for a negative x
	Ignores  = "ignores"  // it is always to nearest, whether by ignoring the mode or by setting it
	SetsOwn  = "sets-own" // it is always in one directed mode
	Fixed    = "fixed"    // it is always the same, and the error is too large to say which
)

// Rounding is how the results answer to the rounding mode.
type Rounding struct {
	Verdict string `json:"verdict"`
	// Like is the modes whose correct results the outputs resemble, unless the outputs move with the mode.
	Like []ranges.Mode `json:"like,omitempty"`
	// Varying counts the inputs whose result is not the same in all modes.
	Varying  uint64 `json:"varying"`
	Evidence string `json:"evidence"`
}

// modeEvidence counts, but for varying, a sample of the inputs whose true values are spread evenly between float32s.
type modeEvidence struct {
	varying           int64
	even              int64
	moved, shouldMove int64    // the result is not the same in all modes
	along, against    int64    // it moves from the first mode to a later one as the correct result does, or the other way
	like              [4]int64 // the first mode's result is correct for this mode
}

func (e *modeEvidence) add(other modeEvidence) {
	e.varying += other.varying
	e.even += other.even
	e.moved += other.moved
	e.shouldMove += other.shouldMove
	e.along += other.along
	e.against += other.against
	for m, n := range other.like {
		e.like[m] += n
	}
}

func count(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}

func (s *stretch) modeEvidence(even bool) (e modeEvidence) {
	first, nearest := s.modes[0], s.want[ranges.Nearest]
	var varying, unlike kernel.Mask
	for _, m := range s.modes[1:] {
		kernel.Unlike(&unlike, s.got[m], s.got[first], 0)
		varying.Add(&unlike)
	}
	e.varying = int64(varying.Count())
	for i := 0; even && i < len(nearest); i += stride {
		if !truth.IsNormal(nearest[i]) {
			continue
		}
		got, should := s.got[first][i], false
		for _, m := range s.modes[1:] {
			should = should || s.want[m][i] != s.want[first][i]
			if moved := int64(s.got[m][i]) - int64(got); m != ranges.Zero {
				away := (m == ranges.Up) == (nearest[i] < truth.SignBit)
				e.along += count(moved != 0 && moved > 0 == away)
				e.against += count(moved != 0 && moved > 0 != away)
			}
		}
		e.even++
		e.moved += count(varying.Has(i))
		e.shouldMove += count(should)
		toward, away := nearest[i]-uint32(count(s.residual[i] < 0)), nearest[i]+uint32(count(s.residual[i] > 0))
		up, down := away, toward
		if nearest[i] >= truth.SignBit {
			up, down = toward, away
		}
		for m, want := range [4]uint32{ranges.Nearest: nearest[i], ranges.Zero: toward, ranges.Up: up, ranges.Down: down} {
			e.like[m] += count(got == want)
		}
	}
	return e
}

func percent(part, whole int64) string {
	return fmt.Sprintf("%.3g%%", 100*float64(part)/float64(max(whole, 1)))
}

func roundingOf(c cell, modes []ranges.Mode) Rounding {
	const leastSample = 200
	r := Rounding{Varying: uint64(c.varying)}
	if c.even < leastSample {
		r.Evidence = "too few of the true values are spread evenly between float32s"
		return r
	}
	// Two modes agree on at most three quarters of evenly spread values, unless the signs make them one.
	r.Like = slices.DeleteFunc(ranges.AllModes(), func(m ranges.Mode) bool { return c.like[m] < c.even*85/100 })
	likeness := "the results are not close to those of any one mode"
	if len(r.Like) > 0 {
		likeness = fmt.Sprintf("%s of sampled results are correct for mode %s", percent(c.like[r.Like[0]], c.even), words.List(r.Like))
	}
	switch {
	case len(modes) == 1:
		r.Evidence = fmt.Sprintf("only mode %s was run, in which %s", modes[0], likeness)
	case c.shouldMove < leastSample:
		r.Evidence = fmt.Sprintf("modes %s round these results alike", words.List(modes))
	case c.moved <= c.shouldMove/20:
		r.Evidence = "every result is the same in each mode, and " + likeness
		if c.varying > 0 {
			r.Evidence = fmt.Sprintf("only %s of results change with the mode, so it reaches earlier steps at most, and %s",
				percent(c.varying, c.inputs), likeness)
		}
		if r.Verdict = Fixed; len(r.Like) > 0 {
			if r.Verdict = SetsOwn; r.Like[0] == ranges.Nearest {
				r.Verdict = Ignores
			}
		}
	default:
		r.Like = nil
		r.Evidence = fmt.Sprintf("%s of sampled results change with the mode, where %s should",
			percent(c.moved, c.even), percent(c.shouldMove, c.even))
		moves := c.along + c.against
		if moves > 0 {
			r.Evidence += fmt.Sprintf(", and %s of the changes are in the mode's direction", percent(c.along, moves))
		}
		switch {
		case c.moved < c.shouldMove*6/10:
		case c.against <= moves/5:
			r.Verdict = Follows
		case c.along <= moves/5:
			r.Verdict = Reverses
		}
	}
	return r
}

// asNearest returns the verdict for results that only resemble those of a directed mode.
func (r Rounding) asNearest() Rounding {
	if r.Verdict == SetsOwn {
		r.Verdict = Ignores
	}
	r.Like = []ranges.Mode{ranges.Nearest}
	r.Evidence += ", but that is the approximation's error, since the last operation fits only in nearest"
	return r
}

// effective returns the modes whose outputs are worth modelling, each with the rounding that it really gets.
func (r Rounding) effective(modes []ranges.Mode) (pairs [][2]ranges.Mode) {
	switch {
	case len(r.Like) > 0:
		return [][2]ranges.Mode{{modes[0], r.Like[0]}}
	case r.Verdict != Follows && r.Verdict != Reverses:
		modes = modes[:1]
	}
	for _, m := range modes {
		if pairs = append(pairs, [2]ranges.Mode{m, m}); r.Verdict == Reverses {
			pairs[len(pairs)-1][1] = m.Mirror()
		}
	}
	return pairs
}

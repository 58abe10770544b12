package explain

import (
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/words"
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
type ModeEvidence struct {
	Varying           int64
	Even              int64
	Moved, ShouldMove int64    // the result is not the same in all modes
	Along, Against    int64    // it moves from the first mode to a later one as the correct result does, or the other way
	Like              [4]int64 // the first mode's result is correct for this mode
}

func (e *ModeEvidence) add(other ModeEvidence) {
	e.Varying += other.Varying
	e.Even += other.Even
	e.Moved += other.Moved
	e.ShouldMove += other.ShouldMove
	e.Along += other.Along
	e.Against += other.Against
	for m, n := range other.Like {
		e.Like[m] += n
	}
}

func count(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}

func (s *stretch) modeEvidence(even bool) (e ModeEvidence) {
	first, nearest := s.modes[0], s.want[ranges.Nearest]
	var varying, unlike kernel.Mask
	for _, m := range s.modes[1:] {
		kernel.Unlike(number.Float32, &unlike, s.got[m], s.got[first], 0)
		varying.Add(&unlike)
	}
	e.Varying = int64(varying.Count())
	for i := 0; even && i < len(nearest); i += stride {
		if !number.Float32.IsNormal(nearest[i]) {
			continue
		}
		got, should := s.got[first][i], false
		for _, m := range s.modes[1:] {
			should = should || s.want[m][i] != s.want[first][i]
			if moved := int64(s.got[m][i]) - int64(got); m != ranges.Zero {
				away := (m == ranges.Up) == (nearest[i] < number.SignBit)
				e.Along += count(moved != 0 && moved > 0 == away)
				e.Against += count(moved != 0 && moved > 0 != away)
			}
		}
		e.Even++
		e.Moved += count(varying.Has(i))
		e.ShouldMove += count(should)
		toward, away := nearest[i]-uint32(count(s.residual[i] < 0)), nearest[i]+uint32(count(s.residual[i] > 0))
		up, down := away, toward
		if nearest[i] >= number.SignBit {
			up, down = toward, away
		}
		for m, want := range [4]uint32{ranges.Nearest: nearest[i], ranges.Zero: toward, ranges.Up: up, ranges.Down: down} {
			e.Like[m] += count(got == want)
		}
	}
	return e
}

func percent(part, whole int64) string {
	return fmt.Sprintf("%.3g%%", 100*float64(part)/float64(max(whole, 1)))
}

func roundingOf(c cell, modes []ranges.Mode) Rounding {
	const leastSample = 200
	r := Rounding{Varying: uint64(c.Varying)}
	if c.Even < leastSample {
		r.Evidence = "too few of the true values are spread evenly between float32s"
		return r
	}
	// Two modes agree on at most three quarters of evenly spread values, unless the signs make them one.
	r.Like = slices.DeleteFunc(ranges.AllModes(), func(m ranges.Mode) bool { return c.Like[m] < c.Even*85/100 })
	likeness := "the results are not close to those of any one mode"
	if len(r.Like) > 0 {
		likeness = fmt.Sprintf("%s of sampled results are correct for mode %s", percent(c.Like[r.Like[0]], c.Even), words.List(r.Like))
	}
	switch {
	case len(modes) == 1:
		r.Evidence = fmt.Sprintf("only mode %s was run, in which %s", modes[0], likeness)
	case c.ShouldMove < leastSample:
		r.Evidence = fmt.Sprintf("modes %s round these results alike", words.List(modes))
	case c.Moved <= c.ShouldMove/20:
		r.Evidence = "every result is the same in each mode, and " + likeness
		if c.Varying > 0 {
			r.Evidence = fmt.Sprintf("only %s of results change with the mode, so it reaches earlier steps at most, and %s",
				percent(c.Varying, c.Inputs), likeness)
		}
		if r.Verdict = Fixed; len(r.Like) > 0 {
			if r.Verdict = SetsOwn; r.Like[0] == ranges.Nearest {
				r.Verdict = Ignores
			}
		}
	default:
		r.Like = nil
		r.Evidence = fmt.Sprintf("%s of sampled results change with the mode, where %s should",
			percent(c.Moved, c.Even), percent(c.ShouldMove, c.Even))
		moves := c.Along + c.Against
		if moves > 0 {
			r.Evidence += fmt.Sprintf(", and %s of the changes are in the mode's direction", percent(c.Along, moves))
		}
		switch {
		case c.Moved < c.ShouldMove*6/10:
		case c.Against <= moves/5:
			r.Verdict = Follows
		case c.Along <= moves/5:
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

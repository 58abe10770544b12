// Package ranges names sets of inputs and rounding modes.
//
// An input is known by a 64-bit index. For a function of one float32 the index is the argument's bit pattern.
package ranges

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"
)

// Interval is the indexes from Lo up to Hi, with Hi left out.
type Interval struct{ Lo, Hi uint64 }

// Count returns how many indexes v holds.
func (v Interval) Count() uint64 { return v.Hi - v.Lo }

// String returns LO:HI in hex, the form that [Parse] reads.
func (v Interval) String() string { return fmt.Sprintf("%08x:%08x", v.Lo, v.Hi) }

// MarshalText returns LO:HI in hex.
func (v Interval) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads LO:HI in hex, and refuses a backward or empty interval.
func (v *Interval) UnmarshalText(text []byte) (err error) {
	*v, err = parseBits(string(text))
	return err
}

// Set is a set of indexes, as intervals that rise and neither touch nor overlap. [NewSet] makes them so.
type Set []Interval

// NewSet returns the union of the intervals, which may come in any order.
func NewSet(intervals ...Interval) Set {
	sorted := slices.Clone(intervals)
	slices.SortFunc(sorted, byStart)
	return joined(sorted)
}

func byStart(a, b Interval) int { return cmp.Compare(a.Lo, b.Lo) }

// joined makes a set of intervals that are in order of their start, in their own memory.
func joined(sorted []Interval) Set {
	set := Set(sorted[:0])
	for _, v := range sorted {
		switch last := len(set) - 1; {
		case v.Lo >= v.Hi:
		case last >= 0 && v.Lo <= set[last].Hi:
			set[last].Hi = max(set[last].Hi, v.Hi)
		default:
			set = append(set, v)
		}
	}
	if len(set) == 0 {
		return nil
	}
	return slices.Clip(set)
}

// Span returns the set of the indexes from lo up to hi, with hi left out.
func Span(lo, hi uint64) Set { return NewSet(Interval{lo, hi}) }

// Count returns how many indexes s holds.
func (s Set) Count() uint64 {
	var n uint64
	for _, v := range s {
		n += v.Count()
	}
	return n
}

// Bounds returns the least interval that holds s.
func (s Set) Bounds() Interval {
	if len(s) == 0 {
		return Interval{}
	}
	return Interval{s[0].Lo, s[len(s)-1].Hi}
}

// from drops the intervals that end at or before index.
func (s Set) from(index uint64) Set {
	if len(s) == 0 || s[0].Hi > index {
		return s
	}
	return s[sort.Search(len(s), func(i int) bool { return s[i].Hi > index }):]
}

// Contains reports whether s holds index.
func (s Set) Contains(index uint64) bool {
	rest := s.from(index)
	return len(rest) > 0 && rest[0].Lo <= index
}

// Union returns the indexes in s or t.
func (s Set) Union(t Set) Set {
	if !slices.IsSortedFunc(s, byStart) || !slices.IsSortedFunc(t, byStart) { // a caller made it by hand
		return NewSet(slices.Concat(s, t)...)
	}
	merged := make([]Interval, 0, len(s)+len(t))
	for len(s) > 0 && len(t) > 0 {
		if t[0].Lo < s[0].Lo {
			s, t = t, s
		}
		merged, s = append(merged, s[0]), s[1:]
	}
	return joined(append(append(merged, s...), t...))
}

// Intersect returns the indexes in both s and t.
func (s Set) Intersect(t Set) Set {
	var both Set
	for _, v := range t {
		// A sample has 10^5 intervals, so those inside v are copied at once.
		rest := s.from(v.Lo)
		inside := rest[:sort.Search(len(rest), func(i int) bool { return rest[i].Lo >= v.Hi })]
		if len(inside) == 0 {
			continue
		}
		both = append(both, inside...)
		first, last := &both[len(both)-len(inside)], &both[len(both)-1]
		first.Lo, last.Hi = max(first.Lo, v.Lo), min(last.Hi, v.Hi)
	}
	return both
}

// Minus returns the indexes in s that are not in t.
func (s Set) Minus(t Set) Set {
	var rest Set
	for _, v := range s {
		for _, w := range t.from(v.Lo) {
			if w.Lo >= v.Hi {
				break
			}
			if w.Lo > v.Lo {
				rest = append(rest, Interval{v.Lo, w.Lo})
			}
			v.Lo = w.Hi
		}
		if v.Lo < v.Hi {
			rest = append(rest, v)
		}
	}
	return rest
}

// String lists the first few intervals.
func (s Set) String() string {
	const most = 4
	if len(s) == 0 {
		return "nothing"
	}
	var parts []string
	for _, v := range s[:min(len(s), most)] {
		parts = append(parts, v.String())
	}
	if len(s) > most {
		parts = append(parts, fmt.Sprintf("and %d more", len(s)-most))
	}
	return strings.Join(parts, ", ")
}

// Range is a named class of inputs, such as those that overflow.
type Range struct {
	Name  string `json:"name"`
	About string `json:"about,omitempty"` // what the inputs have in common, in a few words
	Set   Set    `json:"set"`
}

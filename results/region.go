package results

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/suites"
)

// Region bounds mismatches of a function of several arguments. In one region each argument is only positive, only
// negative or only NaN.
type Region struct {
	Count uint64   `json:"count"`
	Args  []Bounds `json:"args"`
}

// Bounds is the bits of the least and the greatest magnitude that a float argument had.
type Bounds struct {
	Least Index `json:"least"`
	Most  Index `json:"most"`

	Integer bool `json:"integer,omitempty"` // they are instead the least and the greatest value of an integer, as an int64

	Type suites.Type `json:"type,omitempty"` // of a float that is no float32
}

func (b Bounds) format() *number.Format {
	if b.Integer {
		return number.Int64
	}
	return cmp.Or(number.Of(b.Type), number.Float32)
}

func (r Region) class() (class int) {
	for _, b := range r.Args {
		class = merging.WithArgument(class, uint64(b.Least), b.format())
	}
	return class
}

// String gives the arguments' values, as in "x in -2..-1, y = 0".
func (r Region) String() string {
	var parts []string
	for i, b := range r.Args[:min(len(r.Args), len("xyz"))] {
		name, t := "xyz"[i], b.format()
		if b.Integer {
			name = 'n'
		}
		from, to := t.Decimal(uint64(b.Least)), t.Decimal(uint64(b.Most))
		if strings.HasPrefix(from, "-") && !b.Integer {
			from, to = to, from
		}
		if from == to {
			parts = append(parts, fmt.Sprintf("%c = %s", name, from))
		} else {
			parts = append(parts, fmt.Sprintf("%c in %s..%s", name, from, to))
		}
	}
	return strings.Join(parts, ", ")
}

func addRegions(list, more []Region) []Region {
	for _, r := range more {
		at, found := slices.BinarySearchFunc(list, r, func(a, b Region) int {
			return cmp.Or(cmp.Compare(len(a.Args), len(b.Args)), cmp.Compare(a.class(), b.class()))
		})
		if !found {
			list = slices.Insert(list, at, Region{r.Count, slices.Clone(r.Args)})
			continue
		}
		list[at].Count += r.Count
		for i, b := range r.Args {
			mine := &list[at].Args[i]
			mine.Least, mine.Most = min(mine.Least, b.Least), max(mine.Most, b.Most)
		}
	}
	return list
}

// regionsAddUp is false for a function of one argument, and for a finding of which an earlier release made a part.
func (f *Finding) regionsAddUp() bool {
	var sum uint64
	for _, r := range f.Regions {
		sum += r.Count
	}
	return sum == f.Count
}

// describeRegions names one region, or lists those that hold the most, each on a new line.
func describeRegions(regions []Region) string {
	if len(regions) == 1 {
		return "with " + regions[0].String()
	}
	text := "in " + words.Plural(uint64(len(regions)), "region")
	largest := slices.SortedStableFunc(slices.Values(regions), func(a, b Region) int { return cmp.Compare(b.Count, a.Count) })
	for _, r := range largest[:min(len(largest), shownRegions)] {
		text += fmt.Sprintf("\n    %s with %s", words.Count(r.Count), r)
	}
	return text
}

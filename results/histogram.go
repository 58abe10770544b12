package results

import (
	"cmp"
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/text/words"
)

// Bin counts the results that lie from Least to Most steps from the reference's: 0, 1, 2 to 3, 4 to 7 and so on.
type Bin struct {
	Least uint64 `json:"least_steps"`
	Most  uint64 `json:"most_steps"`
	Count uint64 `json:"count"`
}

// String names the bin, as in "2 to 3 steps".
func (b Bin) String() string {
	if b.Least == b.Most {
		return words.Plural(b.Least, "step")
	}
	return fmt.Sprintf("%s to %s steps", words.Count(b.Least), words.Count(b.Most))
}

func addBins(list, more []Bin) []Bin {
	for _, b := range more {
		at, found := slices.BinarySearchFunc(list, b, func(a, b Bin) int { return cmp.Compare(a.Least, b.Least) })
		if found {
			list[at].Count += b.Count
		} else {
			list = slices.Insert(list, at, b)
		}
	}
	return list
}

// binsAddUp is false for a tally of which an earlier release made a part, since that kept no histogram.
func (m *Mode) binsAddUp() bool {
	sum := m.NonFinite + m.Unjudged + m.Excused
	for _, b := range m.Histogram {
		sum += b.Count
	}
	return sum == m.Inputs
}

// histogramRows returns a row for each bin that some mode has. The gross errors share one, as their kinds do.
func (r *Result) histogramRows() (rows [][]string) {
	const gross = words.GrossSteps
	var all []Bin
	for _, m := range r.Modes {
		all = addBins(all, m.Histogram)
	}
	if at := slices.IndexFunc(all, func(b Bin) bool { return b.Least >= gross }); at >= 0 {
		all = append(all[:at], Bin{Least: all[at].Least, Most: all[len(all)-1].Most})
	}
	if len(all) == 0 || all[len(all)-1].Most == 0 {
		return nil
	}
	for _, shown := range all {
		row := []string{"off by " + shown.String(), ""}
		for _, m := range r.Modes {
			var count uint64
			for _, b := range m.Histogram {
				if shown.Least <= b.Least && b.Most <= shown.Most {
					count += b.Count
				}
			}
			row = append(row, words.Count(count))
		}
		rows = append(rows, row)
	}
	return rows
}

package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/text/words"
)

// The pictures of a history give each night one unit of width. A run of like nights is one shape, which keeps them small.

// strip shows a status for each night.
type strip struct {
	Nights  int
	Shapes  []shape
	Changes string // an SVG path
	Summary string
}

type shape struct {
	Status Status
	Path   string
}

// Each status has its own height and place in a strip, so that colour is never all that tells it.
var bands = []struct {
	status      Status
	top, bottom int
	did         string
}{{Pass, 9, 12, "passed"}, {NotRun, 3, 9, "not run"}, {Error, 0, 6, "with an error"}, {Fail, 0, 12, "failed"}}

func stripOf(statuses []Status) strip {
	s := strip{Nights: len(statuses)}
	var counts []string
	for _, band := range bands {
		var path strings.Builder
		var count uint64
		for start, end := 0, 0; start < len(statuses); start = end {
			for end < len(statuses) && statuses[end] == statuses[start] {
				end++
			}
			if statuses[start] == band.status {
				count += uint64(end - start)
				fmt.Fprintf(&path, "M%d %dH%dV%dH%[1]dz", start, band.top, end, band.bottom)
			}
		}
		if count > 0 {
			s.Shapes, counts = append(s.Shapes, shape{band.status, path.String()}), append(counts, words.Count(count)+" "+band.did)
		}
	}
	s.Summary = strings.Join(counts, ", ")
	return s
}

// mark puts a dot under the night of each event.
func (s *strip) mark(nights []*pastNight, events []event) {
	var path strings.Builder
	for _, e := range events {
		at, _ := slices.BinarySearchFunc(nights, e.Night, byStart)
		fmt.Fprintf(&path, "M%d.5 16h0", at)
	}
	s.Changes = path.String()
}

// Legend returns a strip of one night for each status.
func (*History) Legend() (legend []strip) {
	for _, band := range bands {
		legend = append(legend, stripOf([]Status{band.status}))
	}
	return legend
}

// line shows a figure over the nights. It has no path if the figure never moved.
type line struct {
	Name              string
	Nights            int
	Path, Breaks      string // SVG paths; a break is a change of plan
	Least, Most, Last string
}

// lineOf leaves out nights whose value is negative, or in other units than those of like. It joins only successive nights
// of one setup, so that neither a gap nor a narrower plan looks like a fix.
func lineOf(name string, points []*point, like *setup, value func(*point) float64, format func(float64) string) line {
	l := line{Name: name, Nights: len(points)}
	var shown []int
	least, most := math.Inf(1), 0.0
	for i, p := range points {
		if p != nil && p.setup != nil && p.setup.sameUnits(like) && value(p) >= 0 {
			shown, least, most = append(shown, i), min(least, value(p)), max(most, value(p))
		}
	}
	if len(shown) == 0 {
		return l
	}
	l.Least, l.Most, l.Last = format(least), format(most), format(value(points[shown[len(shown)-1]]))
	if l.Least == l.Most {
		return l
	}
	var path, breaks strings.Builder
	height := func(p *point) float64 { return 22 - 20*((value(p)-least)/(most-least)) }
	fmt.Fprintf(&path, "M%d %.1f", shown[0], height(points[shown[0]]))
	for n, i := range shown[1:] {
		before := shown[n]
		switch was, now := points[before], points[i]; {
		case was.setup != now.setup:
			fmt.Fprintf(&breaks, "M%d 0V24", i)
			fallthrough
		case before != i-1:
			fmt.Fprintf(&path, "H%dM%d %.1f", before+1, i, height(now))
		case value(was) != value(now):
			fmt.Fprintf(&path, "H%dV%.1f", i, height(now))
		}
	}
	l.Path, l.Breaks = fmt.Sprintf("%sH%d", &path, shown[len(shown)-1]+1), breaks.String()
	return l
}

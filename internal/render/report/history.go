package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"
	"unique"

	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/results"
)

// History is the trends of a plan's checks over several nights.
type History struct {
	First, Latest *pastNight
	Strip         strip        // the status of each night
	Unfinished    []*pastNight // latest first
	Trends        []trend
}

// trend is one check over all nights. Its entry is that of the latest night.
type trend struct {
	Entry
	Strip  strip
	Lines  []line
	Notes  []string // on what stayed the same, and what could not be seen
	Events []event
}

// Date is when the night started, in UTC.
func (n *pastNight) Date() string { return n.Started.Format("2006-01-02 15:04") }

// Report returns the report of the latest night, with a history if there are others. There must be one.
func (h *Nights) Report() Report {
	r := FromNight(h.latest)
	if len(h.all) == 1 {
		return r
	}
	r.Title = fmt.Sprintf("%s, %s", h.latest.Plan, words.Plural(uint64(len(h.all)), "night"))
	r.History = &History{First: h.all[0], Latest: h.all[len(h.all)-1]}
	var checks []unique.Handle[checkName]
	points, statuses := map[unique.Handle[checkName]][]*point{}, make([]Status, len(h.all))
	for i, n := range slices.Backward(h.all) {
		if statuses[i] = n.Status; n.Unfinished != "" {
			r.History.Unfinished = append(r.History.Unfinished, n)
		}
		for j, p := range n.points {
			if points[p.check] == nil {
				checks, points[p.check] = append(checks, p.check), make([]*point, len(h.all))
			}
			points[p.check][i] = &n.points[j]
		}
	}
	r.History.Strip = stripOf(statuses)
	for i, check := range checks {
		e := Entry{Implementation: check.Value().implementation, Function: check.Value().function, Status: NotRun, Reason: "The latest night does not have it"}
		if i < len(r.Entries) { // the latest night's checks were listed first
			e = r.Entries[i]
		} else if h.latest.Unfinished != "" {
			e.Reason = "The latest night did not finish"
		}
		r.History.Trends = append(r.History.Trends, trendOf(e, h.all, points[check]))
	}
	slices.SortStableFunc(r.History.Trends, func(a, b trend) int {
		return cmp.Or(cmp.Compare(a.Status.rank(), b.Status.rank()), b.lastChange().Compare(a.lastChange()))
	})
	return r
}

func (t trend) lastChange() time.Time {
	if len(t.Events) == 0 {
		return time.Time{}
	}
	return t.Events[0].Night.Started
}

func trendOf(e Entry, nights []*pastNight, points []*point) trend {
	t := trend{Entry: e, Events: eventsOf(nights, points)}
	statuses := make([]Status, len(points))
	var last *setup
	var measured, undigested uint64
	var nonFinite bool
	for i, p := range points {
		if statuses[i] = NotRun; p == nil {
			continue
		}
		if statuses[i] = p.status; p.setup == nil {
			continue
		}
		last, measured, nonFinite = p.setup, measured+1, nonFinite || p.nonFinite > 0
		if p.outputs == "" {
			undigested++
		}
	}
	t.Strip = stripOf(statuses)
	t.Strip.mark(nights, t.Events)
	if last == nil {
		return t
	}
	largest := "Largest error"
	if nonFinite {
		largest = "Largest finite error"
	}
	t.Lines = slices.DeleteFunc([]line{
		lineOf(last.mismatchesName(), points, last, func(p *point) float64 { return float64(p.mismatches) }, func(v float64) string { return words.Count(uint64(v)) }),
		lineOf(largest, points, last, func(p *point) float64 { return float64(p.largest) }, func(v float64) string { return last.errorText(results.ErrorSize(v)) }),
	}, func(l line) bool { return l.Last == "" })
	switch {
	case undigested > 0:
		t.Notes = append(t.Notes, fmt.Sprintf("%s kept no digest of the outputs, so a changed bit may not show", words.Plural(undigested, "night")))
	case len(t.Events) == 0 && measured > 1:
		t.Notes = append(t.Notes, fmt.Sprintf("No bit changed in the %s that ran it", words.Plural(measured, "night")))
	}
	return t
}

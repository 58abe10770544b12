package report

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"reflect"
	"slices"
	"strings"
	"time"
	"unique"

	"everyfloat.example/everyfloat/internal/nightly"
	"everyfloat.example/everyfloat/internal/sweep/moved"
	"everyfloat.example/everyfloat/results"
)

// Nights gathers nights in any order. It keeps the latest whole, and a few figures for each check of the others.
type Nights struct {
	latest *nightly.Night
	all    []*pastNight // by start
	setups map[string]*setup
}

// pastNight is what a history keeps of a night.
type pastNight struct {
	Started    time.Time
	Revision   string
	Status     Status
	Unfinished string
	points     []point
}

func byStart(a, b *pastNight) int { return a.Started.Compare(b.Started) }

type checkName struct{ implementation, function string }

// point is one check on one night.
type point struct {
	check       unique.Handle[checkName]
	status      Status
	error       string
	setup       *setup // nil if the sweep did not finish, and then all that follows is zero
	outputs     string // their digest, if the night has one
	digestsOnly bool
	tallies     uint64
	baseline    *difference // nil if there was none

	mismatches, nonFinite uint64
	largest               results.ErrorSize // finite; negative if none was measured
}

// difference is how a point's outputs differed from the baseline.
type difference struct {
	changed uint64
	unit    string
	digest  uint64 // of the changes that the night lists
}

// setup is all that decides a check's figures and status, apart from the code under test and the baseline.
type setup struct {
	Plan                 results.Plan
	Gate                 nightly.Gate
	Candidate, Reference string
	Counted, ErrorUnit   string
}

// Add counts a night once, however often it is given.
func (h *Nights) Add(n *nightly.Night) error {
	if h.latest != nil && n.Plan != h.latest.Plan {
		return fmt.Errorf("it is a night of %s, and those before it are of %s; report each plan apart", n.Plan, h.latest.Plan)
	}
	past := &pastNight{
		Started: n.Started.UTC(), Revision: revisionOf(n), Status: Status(n.Status), Unfinished: clip(n.Unfinished, 2000),
		points: make([]point, len(n.Checks)),
	}
	seen := map[unique.Handle[checkName]]bool{}
	for i, o := range n.Checks {
		if past.points[i] = h.pointOf(o); seen[past.points[i].check] {
			return fmt.Errorf("the night is damaged: it has %s twice", o.ID())
		}
		seen[past.points[i].check] = true
	}
	at, found := slices.BinarySearchFunc(h.all, past, byStart)
	switch {
	case found && !reflect.DeepEqual(past, h.all[at]):
		return errors.New("another night started at the same time, and has other results; leave one out")
	case found:
		return nil
	case at == len(h.all):
		h.latest = n
	}
	h.all = slices.Insert(h.all, at, past)
	return nil
}

func (h *Nights) pointOf(o nightly.Outcome) point {
	p := point{check: unique.Make(checkName{o.Name, o.Function}), status: Status(o.Status), error: clip(o.Error, 200)}
	r := o.Result
	if r == nil || !r.Complete {
		return p
	}
	p.setup, p.outputs, p.tallies, p.mismatches, p.largest = h.setupOf(o), o.Outputs, tallyDigest(r.Modes...), r.Mismatches, -1
	p.digestsOnly = o.DigestsOnly
	for _, m := range r.Modes {
		if p.nonFinite += m.NonFinite; m.WorstInput != "" {
			p.largest = max(p.largest, results.ErrorSize(m.MaxError))
		}
	}
	if c := o.Change; c != nil {
		digest := fnv.New64a()
		for _, m := range c.Modes {
			fmt.Fprintln(digest, m.Mode, m.Changed, m.Blocks)
			if len(m.Examples) > 0 { // which others are kept depends on the policy
				lowest := slices.MinFunc(m.Examples, func(a, b moved.Example) int { return cmp.Compare(a.Index, b.Index) })
				fmt.Fprintln(digest, lowest.Index, lowest.Now)
			}
		}
		p.baseline = &difference{c.Changed, changeUnit(c), digest.Sum64()}
	}
	return p
}

// setupOf returns one pointer for equal setups.
func (h *Nights) setupOf(o nightly.Outcome) *setup {
	r := o.Result
	s := &setup{r.Plan, o.Gate, r.Candidate.Source, r.Reference.Source + r.Reference.Recording + r.Reference.Origin.SHA256, r.Counted, r.ErrorUnit}
	s.Plan.Worst, s.Plan.Symmetry = 0, false // they judge nothing
	key, _ := json.Marshal(s)                // it was read from JSON
	if known := h.setups[string(key)]; known != nil {
		return known
	}
	if h.setups == nil {
		h.setups = map[string]*setup{}
	}
	h.setups[string(key)] = s
	return s
}

// clip keeps both ends of a long text, since a build's error comes last.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit/2]+" … "+text[len(text)-limit/2:], "")
}

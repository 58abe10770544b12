// Package match recovers a function's steps and constants from its outputs alone. Searches offer candidates, and the
// inputs are then divided into segments, each with a candidate that matches there. docs/recovery.md gives the method.
package match

import (
	"context"
	"fmt"
	"time"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/compose"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/fit/proposal"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
)

const (
	blockLength = 1 << 16
	mostPieces  = 64
)

var nearest = []ranges.Mode{ranges.Nearest}

// Options says how to search.
type Options struct {
	Forms    []fit.Form        // all, if empty
	Degrees  []fit.Degree      // all, if empty
	Budget   time.Duration     // for float32 coefficients. After it, each search runs only its first round.
	Using    []*model.Model    // of functions that this one may call
	Progress func(line string) // may be nil
	Decided  func(line string) // is told of each range as soon as it is known whether it matches. It may be nil.
}

// subject is the function to be recovered, and what can be learnt of it besides its outputs.
type subject struct {
	function string
	source   proposal.Source
	vector   bool                        // an output may depend on the inputs beside it
	exact    *oracle.Unary               // may be nil
	explain  func(ranges.Interval) hints // may be nil
	// inner recovers another function of the same source. It may be nil.
	inner func(function string) (*model.Model, error)
}

type matcher struct {
	Options
	subject
	ctx    context.Context
	family fit.Family

	pool     []*candidate // the most preferred first
	literals map[string]*candidate
	noScope  *model.Scope
	probes   map[ranges.Interval]*probe
	hard     probe // in rising order: inputs that tell similar candidates apart
	final    bool  // the segments are the final ones
	segments int   // made so far in one partition

	budget    context.Context
	hints     hints
	explained ranges.Set // the inputs of which hints were sought
	attempts  []attempt
	ideals    []fit.Rational
	foundWide bool // a float64 formula
	refined   map[*candidate]bool
	reasons   []string // why whole families do not fit
	tried     int      // candidates
	outOfTime bool

	block, scratch []uint32
}

func newMatcher(ctx context.Context, s subject, o Options) (*matcher, error) {
	m := &matcher{Options: o, subject: s, ctx: ctx, family: fit.FamilyOf(s.function)}
	m.literals, m.probes = map[string]*candidate{}, map[ranges.Interval]*probe{}
	m.refined = map[*candidate]bool{}
	m.block, m.scratch = make([]uint32, blockLength), make([]uint32, blockLength)
	var err error
	m.noScope, err = model.NewScope(model.Shared{})
	return m, err
}

func (m *matcher) report(format string, args ...any) {
	if m.Progress != nil {
		m.Progress(fmt.Sprintf(format, args...))
	}
}

func (m *matcher) decide(format string, args ...any) {
	if m.Decided != nil {
		m.Decided(fmt.Sprintf(format, args...))
	}
}

// discover fills the pool, from the cheapest kind of search to the most costly, until it covers the inputs in nearest.
func (m *matcher) discover() error {
	gaps := m.source.Inputs
	steps := []func() error{m.offerShort}
	if len(m.Forms) == 0 && len(m.Degrees) == 0 {
		steps = append(steps, func() error { return m.offerWide(m.source.Inputs) })
		if len(compose.Calls(m.function)) > 0 {
			// After a composition that serves only some inputs, float64 may serve the rest.
			steps = append(steps, m.offerCompositions, func() error { return m.offerWide(gaps) })
		}
	}
	for _, step := range steps {
		known := len(m.pool)
		if err := step(); err != nil {
			return err
		}
		if len(m.pool) == known {
			continue
		}
		var err error
		if gaps, err = m.gaps(); err != nil || len(gaps) == 0 {
			return err
		}
	}
	return m.searchGaps(gaps)
}

// gaps returns the inputs that the pool does not match in nearest.
func (m *matcher) gaps() (gaps ranges.Set, err error) {
	const mostRefinements = 4
	segments, err := m.partition(m.source.Inputs, nearest)
	for i := 0; i < mostRefinements && err == nil; i++ {
		var better bool
		if better, err = m.refineSegments(segments); !better || err != nil {
			break
		}
		segments, err = m.partition(m.source.Inputs, nearest)
	}
	gaps, _ = gapsOf(segments)
	return gaps, err
}

// finalSegments partitions the inputs in every mode. Where that fails it falls back on nearest, and then on the closest
// candidate that was seen.
func (m *matcher) finalSegments() ([]segment, error) {
	m.final = true
	segments, err := m.partition(m.source.Inputs, m.source.Modes)
	gaps, all := gapsOf(segments)
	if err == nil && len(m.source.Modes) > 1 {
		segments, err = m.partition(gaps, nearest)
		gaps, segments = gapsOf(segments)
		for _, s := range segments {
			s.unmatched = onlyInNearest
			all = append(all, s)
		}
	}
	for i := 0; i < len(gaps) && err == nil; i++ {
		segments, err = m.fillGap(gaps[i])
		all = append(all, segments...)
	}
	return all, err
}

const onlyInNearest = "it matches in nearest, and no variant that was tried matches in the directed modes too"

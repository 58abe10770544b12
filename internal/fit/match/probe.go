package match

import (
	"context"
	"slices"

	"everyfloat.example/everyfloat/ranges"
)

const (
	probeCount  = 64
	probeLength = 128
	probeStride = 61
	glance      = 8 // the inputs of a probe that every candidate meets
)

// probe is some inputs in rising order, with the source's outputs in each mode that has been read.
type probe struct {
	in  []uint32
	out [4][]uint32
}

func (p *probe) first() uint64 { return uint64(p.in[0]) }

// probeOf samples a short interval.
func (m *matcher) probeOf(v ranges.Interval, modes []ranges.Mode) (*probe, error) {
	p := m.probes[v]
	if p == nil {
		p = new(probe)
		for x, stride := v.Lo, max(v.Count()/probeLength, 1); x < v.Hi && len(p.in) < probeLength; x += stride {
			p.in = append(p.in, uint32(x))
		}
		m.probes[v] = p
	}
	for _, mode := range modes {
		if p.out[mode] != nil {
			continue
		}
		all := m.block[:v.Count()]
		if err := m.read(mode, uint32(v.Lo), all); err != nil {
			return nil, err
		}
		for _, x := range p.in {
			p.out[mode] = append(p.out[mode], all[uint64(x)-v.Lo])
		}
	}
	return p, nil
}

// probesOf returns probes from all over v, in order.
func (m *matcher) probesOf(v ranges.Interval, modes []ranges.Mode) (probes []*probe, err error) {
	n := min(probeCount, v.Count())
	length := min(probeLength*probeStride, v.Count()/n)
	for i := range n {
		lo := v.Lo + (v.Count()-length)*i/max(n-1, 1)
		p, err := m.probeOf(ranges.Interval{Lo: lo, Hi: lo + length}, modes)
		if err != nil {
			return nil, err
		}
		probes = append(probes, p)
	}
	return probes, nil
}

func (m *matcher) read(mode ranges.Mode, first uint32, out []uint32) error {
	if err := context.Cause(m.ctx); err != nil {
		return err
	}
	return m.source.Read(mode, first, out)
}

func (m *matcher) readNearest(first uint32, out []uint32) error {
	return m.read(ranges.Nearest, first, out)
}

// misses counts the results that a candidate gets wrong among the inputs of a probe from lo up to hi.
func (m *matcher) misses(r evaluator, p *probe, lo, hi int, modes []ranges.Mode) (count int, err error) {
	for _, mode := range modes {
		if err := r.run(mode, p.in[lo:hi], m.scratch); err != nil {
			return 0, err
		}
		for i, y := range p.out[mode][lo:hi] {
			if y != m.scratch[i] {
				count++
			}
		}
	}
	return count, nil
}

// glanceAt joins a few inputs of each probe, with their outputs in nearest.
func glanceAt(probes []*probe) (w witnesses) {
	for _, p := range probes {
		for i := range glance {
			k := i * len(p.in) / glance
			w.add(p.in[k], p.out[ranges.Nearest][k])
		}
	}
	return w
}

// run is consecutive probes that a candidate passes.
type run struct {
	*candidate
	lo, hi      int
	first, last int // of all the probes that it passes
}

// longestRun returns the longest run of c, which is empty if it passes no probe.
func (m *matcher) longestRun(c *candidate, probes []*probe, few witnesses, modes []ranges.Mode) (best run, err error) {
	r, got := c.evaluator(), make([]uint32, len(few.in))
	if err := r.run(ranges.Nearest, few.in, got); err != nil {
		return best, err
	}
	best.candidate = c
	for lo, i := 0, 0; i < len(probes); i++ {
		p, wrong := probes[i], 1
		if slices.Equal(got[glance*i:][:glance], few.out[glance*i:][:glance]) && c.Inputs.Contains(p.first()) {
			if wrong, err = m.misses(r, p, 0, len(p.in), modes); err != nil {
				return best, err
			}
		}
		if wrong > 0 {
			lo = i + 1
			continue
		}
		if best.last = i; best.hi == 0 {
			best.first = i
		}
		if i+1-lo > best.hi-best.lo {
			best.lo, best.hi = lo, i+1
		}
	}
	return best, nil
}

// remember adds inputs on which a good candidate failed to the hard ones, by which near twins are told apart.
func (m *matcher) remember(inputs []uint32) error {
	for _, x := range inputs {
		at, known := slices.BinarySearch(m.hard.in, x)
		if known {
			continue
		}
		m.hard.in = slices.Insert(m.hard.in, at, x)
		for _, mode := range m.source.Modes {
			var y [1]uint32
			if err := m.read(mode, x, y[:]); err != nil {
				return err
			}
			m.hard.out[mode] = slices.Insert(m.hard.out[mode], at, y[0])
		}
	}
	return nil
}

// within returns the places of the inputs of a sorted list that are in v.
func within(inputs []uint32, v ranges.Interval) (lo, hi int) {
	lo, _ = slices.BinarySearch(inputs, uint32(v.Lo))
	hi, found := slices.BinarySearch(inputs, uint32(v.Hi-1))
	if found {
		hi++
	}
	return lo, hi
}

package match

import (
	"context"
	"slices"

	"everyfloat.example/everyfloat/ranges"
)

const (
	probeCount   = 64
	probeLength  = 128
	probeStride  = 61
	screenLength = 8 // inputs of each probe, on which a candidate is tried before the rest
)

// probe is some inputs, with the source's outputs in each mode that has been read.
type probe struct {
	in  []uint32
	out [4][]uint32
}

func (p *probe) first() uint64 { return uint64(p.in[0]) }

// add appends an input and its output in nearest.
func (p *probe) add(x, y uint32) {
	p.in, p.out[ranges.Nearest] = append(p.in, x), append(p.out[ranges.Nearest], y)
}

// differences counts the outputs that a candidate did not give. Its results may be followed by others.
func differences(outputs, results []uint32) (count int) {
	for i, y := range outputs {
		if y != results[i] {
			count++
		}
	}
	return count
}

// probeOf samples a short interval, in rising order.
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

// output returns the source's result for one input.
func (m *matcher) output(mode ranges.Mode, x uint32) (uint32, error) {
	var y [1]uint32
	err := m.read(mode, x, y[:])
	return y[0], err
}

// misses counts the results that a candidate gets wrong among the inputs of a probe from lo up to hi.
func (m *matcher) misses(r evaluator, p *probe, lo, hi int, modes []ranges.Mode) (count int, err error) {
	for _, mode := range modes {
		if err := r.run(mode, p.in[lo:hi], m.scratch); err != nil {
			return 0, err
		}
		count += differences(p.out[mode][lo:hi], m.scratch)
	}
	return count, nil
}

// screenOf joins a few inputs of each probe, with their outputs in nearest.
func screenOf(probes []*probe) (few probe) {
	for _, p := range probes {
		for i := range screenLength {
			k := i * len(p.in) / screenLength
			few.add(p.in[k], p.out[ranges.Nearest][k])
		}
	}
	return few
}

// run is consecutive probes that a candidate passes.
type run struct {
	*candidate
	lo, hi      int
	first, last int // of all the probes that it passes
}

// longestRun returns the longest run of c, which is empty if it passes no probe.
func (m *matcher) longestRun(c *candidate, probes []*probe, few probe, modes []ranges.Mode) (best run, err error) {
	r, got := c.evaluator(), make([]uint32, len(few.in))
	if err := r.run(ranges.Nearest, few.in, got); err != nil {
		return best, err
	}
	best.candidate = c
	for lo, i := 0, 0; i < len(probes); i++ {
		p, wrong := probes[i], 1
		from, to := i*screenLength, (i+1)*screenLength
		if slices.Equal(got[from:to], few.out[ranges.Nearest][from:to]) && c.Inputs.Contains(p.first()) {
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

// remember adds inputs on which a good candidate failed to the hard ones, which tell similar candidates apart.
func (m *matcher) remember(inputs []uint32) error {
	for _, x := range inputs {
		at, known := slices.BinarySearch(m.hard.in, x)
		if known {
			continue
		}
		m.hard.in = slices.Insert(m.hard.in, at, x)
		for _, mode := range m.source.Modes {
			y, err := m.output(mode, x)
			if err != nil {
				return err
			}
			m.hard.out[mode] = slices.Insert(m.hard.out[mode], at, y)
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

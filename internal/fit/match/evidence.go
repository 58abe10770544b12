package match

import (
	"errors"
	"math"
	"math/rand/v2"

	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

const (
	binCount   = 512
	fewestRead = 8 * binCount // inputs, below which a search is not tried
	mostRead   = 6 << 23      // the top six binades: lower ones have too few close calls to be worth reading
	mostPerBin = 1 << 14      // close calls kept, so that the evidence is at most 64 MiB
	runLength  = 256          // inputs over which the guide is a parabola, to far below a ULP
)

var errNotFinite = errors.New("some of its outputs are not finite")

// outputs sets out[i] to the source's result, in nearest, for the bit pattern first+i.
type outputs func(first uint32, out []uint32) error

// sample is the source's value at x with its rounding errors averaged out, and the standard error of that.
type sample struct{ x, y, sigma float64 }

// bin holds the close calls in a run of neighbouring inputs: those whose result lies so near a rounding boundary
// that the errors of earlier steps decide it. Every good candidate gets the others right, so those tell nothing.
type bin struct {
	x, ulp  float64  // at its middle
	inputs  float64  // how many inputs the close calls stand for
	in, out []uint32 // in random order, so that any prefix is a fair sample
}

// tally sums the differences between the source and a candidate over a bin.
type tally struct{ inputs, sum, squares float64 }

func (t *tally) add(difference float64) {
	t.sum += difference
	t.squares += difference * difference
}

type evidence []bin

func binOf(v ranges.Interval, i int) ranges.Interval {
	return ranges.Interval{Lo: v.Lo + v.Count()*uint64(i)/binCount, Hi: v.Lo + v.Count()*uint64(i+1)/binCount}
}

// rawSamples reads a few outputs from each bin of v.
func rawSamples(read outputs, v ranges.Interval) ([]sample, error) {
	var samples []sample
	var out [2]uint32
	for i := range binCount {
		first := uint32(binOf(v, i).Lo)
		if err := read(first, out[:]); err != nil {
			return nil, err
		}
		for j, y := range out {
			if !number.Float32.IsFinite(y) || !number.Float32.IsFinite(first) {
				return nil, errNotFinite
			}
			value := number.Float32Value(y)
			samples = append(samples, sample{number.Float32Value(first + uint32(j)), value, number.Float32.SpacingAt(value) / math.Sqrt(12)})
		}
	}
	return samples, nil
}

// gather reads up to most inputs from each bin of v. The guide is a smooth function that is near the source.
func gather(read outputs, v ranges.Interval, most uint64, guide func(float64) float64) (evidence, []sample, error) {
	e, tallies := make(evidence, binCount), make([]tally, binCount)
	size := min(most, v.Count()/binCount+1)
	out, offsets, chosen := make([]uint32, size), make([]float32, size), make([]uint32, 0, size)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range e {
		part := binOf(v, i)
		first, n := uint32(part.Lo), min(size, part.Count())
		if err := read(first, out[:n]); err != nil {
			return nil, nil, err
		}
		var farthest float32
		if tallies[i], farthest = measure(first, out[:n], offsets, guide); math.IsNaN(tallies[i].squares * 0) {
			return nil, nil, errNotFinite
		}
		// The farthest output shows how much the early steps, and the guide's own error, can move a result.
		band := 1.5*max(farthest-0.5, 0) + 0x1p-12
		chosen = chosen[:0]
		for j, offset := range offsets[:n] {
			if offset >= 0.5-band {
				chosen = append(chosen, uint32(j))
			}
		}
		b, kept := &e[i], min(len(chosen), mostPerBin)
		b.x, b.inputs = (number.Float32Value(first)+number.Float32Value(first+uint32(n-1)))/2, float64(n)
		b.ulp = number.Float32.SpacingAt(max(math.Abs(number.Float32Value(out[0])), math.Abs(number.Float32Value(out[n-1]))))
		if kept < len(chosen) {
			b.inputs *= float64(kept) / float64(len(chosen))
		}
		b.in, b.out = make([]uint32, kept), make([]uint32, kept)
		for j := range kept {
			k := j + random.IntN(len(chosen)-j)
			b.in[j], b.out[j], chosen[k] = first+chosen[k], out[chosen[k]], chosen[j]
		}
	}
	return e, e.samples(tallies, guide), nil
}

// measure sets offsets to each output's distance from the guide in ULP, and tallies it against the rounded guide.
func measure(first uint32, out []uint32, offsets []float32, guide func(float64) float64) (t tally, farthest float32) {
	t.inputs = float64(len(out))
	for len(out) > 0 {
		n := min(len(out), runLength-int(first%runLength)) // so it stays in one binade
		x0, x2, half := number.Float32Value(first), number.Float32Value(first+uint32(n-1)), max(float64(n-1), 1)/2
		g0, g1, g2 := guide(x0), guide((x0+x2)/2), guide(x2)
		bend := (g2 - 2*g1 + g0) / (2 * half * half)
		slope := (g1-g0)/half - bend*half
		for j, bits := range out[:n] {
			y, g := number.Float32Value(bits), g0+float64(j)*(slope+float64(j)*bend)
			t.add(y - float64(float32(g)))
			perULP := math.Float64frombits(uint64(1023+150-max(bits>>23&0xff, 1)) << 52)
			offset := float32(math.Abs(y-g) * perULP)
			if offsets[j] = offset; offset > farthest {
				farthest = offset
			}
		}
		first, out, offsets = first+uint32(n), out[n:], offsets[n:]
	}
	return t, farthest
}

// samples corrects a candidate's smooth value by its mean difference from the source. Rounding errors that the two
// share cancel, so the nearer the candidate, the more precise the samples.
func (e evidence) samples(tallies []tally, smooth func(float64) float64) []sample {
	// The variance is averaged over neighbours, or else the bins that happen to have no mismatch would get most weight.
	const neighbours, leastVariance = 3, 0.2
	samples := make([]sample, len(e))
	for i, b := range e {
		var squares, inputs float64
		for j := max(i-neighbours, 0); j <= min(i+neighbours, len(e)-1); j++ {
			squares += tallies[j].squares / (e[j].ulp * e[j].ulp)
			inputs += tallies[j].inputs
		}
		t := tallies[i]
		samples[i] = sample{b.x, smooth(b.x) + t.sum/t.inputs, b.ulp * math.Sqrt(squares/inputs*t.inputs+leastVariance) / t.inputs}
	}
	return samples
}

// thinned keeps at most so many close calls in a bin.
func (e evidence) thinned(most int) evidence {
	thin := make(evidence, len(e))
	for i, b := range e {
		if len(b.in) > most {
			b.inputs *= float64(most) / float64(len(b.in))
			b.in, b.out = b.in[:most], b.out[:most]
		}
		thin[i] = b
	}
	return thin
}

// score is how a candidate did on the evidence.
type score struct {
	misses  int
	tallies []tally
	missed  probe // a few from each bin
}

func (e evidence) score(m *model.Machine, scratch []uint32) score {
	const missedPerBin = 4
	s := score{tallies: make([]tally, len(e))}
	for i, b := range e {
		m.Run(b.in, scratch)
		t, before := tally{inputs: b.inputs}, s.misses
		for j, got := range scratch[:len(b.out)] {
			if want := b.out[j]; got != want {
				t.add(number.Float32Value(want) - number.Float32Value(got))
				if s.misses++; s.misses-before <= missedPerBin {
					s.missed.add(b.in[j], want)
				}
			}
		}
		s.tallies[i] = t
	}
	return s
}

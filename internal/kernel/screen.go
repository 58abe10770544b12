package kernel

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

const (
	// A result is inside its binade if nearest+edgeWidth has one of insideBits. Then so is all within two steps of it.
	edgeWidth  = 4
	insideBits = binadeLength - 2*edgeWidth
)

// Screen settles, in all modes at once, the blocks of a good candidate: those in which every output is the correctly
// rounded one, or next to it and inside the true value's binade. It finds what [Direct] and [Compare] would, in a third
// of the time.
type Screen struct {
	Modes [4]Screening

	nearest  []uint32
	residual []float32
	vectors  int // how many inputs the vector loop took
}

// Screening is what a [Screen] found in one mode. Unless it is Settled, the rest means nothing.
type Screening struct {
	Settled   bool
	High, Low Mask // one step above and below the correctly rounded result
	MaxError  float32

	got   []uint32
	worst int // no input before it has the largest error
	tops  [8]float32
	peaks [block.Size / 4]float32
}

// Run screens got in the given modes. The true value is residual ULP beyond nearest. The slices must not change while s is
// in use.
func (s *Screen) Run(got *[4][]uint32, modes []ranges.Mode, nearest []uint32, residual []float32) {
	s.begin(got, modes, nearest, residual)
	s.finish(screenVectors(s))
}

func (s *Screen) begin(got *[4][]uint32, modes []ranges.Mode, nearest []uint32, residual []float32) {
	s.Clear()
	s.nearest, s.residual = nearest[:len(nearest):min(cap(nearest), block.Size)], residual[:len(nearest)]
	for _, m := range modes {
		found := &s.Modes[m]
		found.Settled, found.got, found.worst, found.tops = true, got[m][:len(nearest)], 0, [8]float32{}
	}
}

// Clear leaves no mode settled.
func (s *Screen) Clear() {
	for m := range s.Modes {
		s.Modes[m].Settled = false
	}
}

func (s *Screen) finish(start int) {
	s.vectors = start
	for _, near := range s.nearest[start:] {
		if near&number.Magnitude >= topBinade {
			s.Clear()
			return
		}
	}
	for m := range s.Modes {
		if found := &s.Modes[m]; found.Settled {
			found.High.clearFrom(start)
			found.Low.clearFrom(start)
			found.Settled = found.screenFrom(start, ranges.Mode(m), s.nearest, s.residual)
		}
	}
}

func (s *Screening) screenFrom(start int, mode ranges.Mode, nearest []uint32, residual []float32) bool {
	var largest uint32 // the bits of floats of one sign are in order
	for _, top := range s.tops {
		largest = max(largest, math.Float32bits(top))
	}
	got, way := s.got, directionOf(number.Float32, mode)
	nearest, residual = nearest[:len(got)], residual[:len(got)]
	for i := start; i < len(got); i++ {
		near, r := nearest[i], residual[i]
		steps := got[i] - near
		if size := errorBits(steps, r); size > largest {
			largest, s.worst = size, i
		}
		if mode != ranges.Nearest {
			steps -= way.step(near, r)
		}
		if steps != 0 && !s.mark(i, steps, near) {
			return false
		}
	}
	s.MaxError = math.Float32frombits(largest)
	return true
}

// mark files an output whose magnitude is so many steps above the right one's, if a screen can.
func (s *Screening) mark(i int, steps, nearest uint32) bool {
	if steps+1 > 2 || (nearest+edgeWidth)&insideBits == 0 {
		return false
	}
	if int32(steps^nearest) < 0 {
		s.Low.Set(i)
	} else {
		s.High.Set(i)
	}
	return true
}

// Worst returns the first input that has the largest error, in a mode that is settled.
func (s *Screen) Worst(mode ranges.Mode) int {
	found := &s.Modes[mode]
	i := max(found.worst, 4*findVectors(found.peaks[:s.vectors/4], found.MaxError))
	for errorBits(found.got[i]-s.nearest[i], s.residual[i]) != math.Float32bits(found.MaxError) {
		i++
	}
	return i
}

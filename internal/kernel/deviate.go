package kernel

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
)

const (
	// CurveWidth is how many inputs [Deviate] takes at once.
	CurveWidth = 32
	// CurveStep is how far t moves from one input to the next. It keeps t within ±1 in a block.
	CurveStep = 2.0 / block.Size
)

// Curve follows the bits of a run's results, as real numbers. At t = Start + i×CurveStep it is
//
//	Base + Slope×t + Terms[0] + Terms[1]×t + ... + Terms[4]×t⁴
//
// The terms are a few steps at most, so float32 is enough for them. Start must be a multiple of CurveStep, and Slope of 2^-10.
type Curve struct {
	Base         uint32
	Start, Slope float32
	Terms        [5]float32
}

// Deviation is how far a run's outputs lie above a [Curve], in steps.
type Deviation struct {
	Above, Below Mask // further than the threshold
	Least, Most  float32
	Clearance    float32 // how near any distance comes to the threshold
}

// Deviate measures got, whose length is a multiple of [CurveWidth], against a curve. It stores nothing for each output
// but two bits. The last term is taken with one factor t fixed in the middle of each [CurveWidth] inputs.
func Deviate(d *Deviation, c *Curve, got []uint32, threshold float32) {
	got = got[: len(got)&^(CurveWidth-1) : min(cap(got), block.Size)]
	if len(got) < block.Size {
		d.Above, d.Below = Mask{}, Mask{}
	}
	if len(got) == 0 || !deviateVectors(d, c, got, threshold) {
		deviatePlain(d, c, got, threshold)
	}
}

// fused is a×b + c, rounded once. The product is exact in float64, and the sum's rounding there matters only if it gives
// a midpoint of two float32s.
func fused(a float64, b, c float32) float32 {
	sum := a*float64(b) + float64(c)
	if math.Float64bits(sum)<<35 == 1<<63 {
		return offMidpoint(a*float64(b), float64(c))
	}
	return float32(sum)
}

func offMidpoint(p, q float64) float32 {
	sum := p + q
	fromQ := sum - p
	if lost := (p - (sum - fromQ)) + (q - fromQ); lost != 0 {
		sum = math.Nextafter(sum, math.Copysign(math.MaxFloat64, lost))
	}
	return float32(sum)
}

// The slope's term is exact in float64.
func deviatePlain(d *Deviation, c *Curve, got []uint32, threshold float32) {
	least, most, clearance := float32(math.Inf(1)), float32(math.Inf(-1)), uint32(infinityBits)
	d.Above, d.Below = Mask{}, Mask{}
	t, base, slope, c0, c1, c2 := float64(c.Start), c.Base, float64(c.Slope), c.Terms[0], c.Terms[1], c.Terms[2]
	for at := 0; at < len(got); at += CurveWidth {
		c3 := c.Terms[3] + float32(c.Terms[4]*float32(t+CurveWidth/2*CurveStep))
		var outside, negative uint32
		for _, bits := range got[at : at+CurveWidth] {
			e := float32(float64(float32(int32(bits-base)))-slope*t) - fused(t, fused(t, fused(t, c3, c2), c1), c0)
			room := math.Float32bits(threshold - math.Float32frombits(math.Float32bits(e)&magnitudeBits))
			outside, negative = outside>>1|room&^magnitudeBits, negative>>1|math.Float32bits(e)&^magnitudeBits
			clearance, t = min(clearance, room&magnitudeBits), t+CurveStep
			if e < least {
				least = e
			}
			if e > most {
				most = e
			}
		}
		d.Above[at/64] |= uint64(outside&^negative) << (at % 64)
		d.Below[at/64] |= uint64(outside&negative) << (at % 64)
	}
	d.Least, d.Most, d.Clearance = least, most, math.Float32frombits(clearance)
}

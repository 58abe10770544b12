// Package estimate measures a block's outputs straight against the oracle's polynomial, in float32 and with a bound on
// the error of doing so. It answers only where that bound leaves no doubt.
package estimate

import (
	"math"

	"everyfloat.example/everyfloat/internal/ball"
	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/oracle"
)

const (
	// A polynomial is tried on 2^longSpan inputs, so that sixteen blocks share its cost, and then on one block's.
	longSpan, shortSpan = 16, 12
	// spanError is the largest relative error of a polynomial that is used.
	spanError = 0x1p-46
	// shortestRun is the length from which a block is worth estimating.
	shortestRun = 256
	// mostMargin is where a quarter of all blocks would have a result in doubt.
	mostMargin = 0x1p-15
	// The oracle's residuals are within this of the truth, and a verdict must be the one that they would give.
	residualError = 0x1p-23

	binadeLength = number.LeastNormal
	topExponent  = number.Infinity/binadeLength - 1
)

type polynomial = [ball.Degree + 1]float64

// span is the oracle's answer for some aligned inputs.
type span struct {
	asked        bool
	number       uint32    // the bits that its inputs share
	coefficients []float64 // nil if it has none that are good enough
	bound        float64
}

func (s *span) cover(f *oracle.Unary, input uint32, k int) bool {
	if !s.asked || s.number != input>>k {
		s.asked, s.number = true, input>>k
		if s.coefficients, s.bound = sealed.Of(f).Polynomial(input, k); s.coefficients != nil && s.bound > spanError*math.Abs(s.coefficients[0]) {
			s.coefficients = nil
		}
	}
	return s.coefficients != nil
}

// Path is the true values of a run of inputs, which lie strictly inside one binade. It serves one function.
type Path struct {
	Sign     uint32 // the sign bit of the results
	Exponent uint32 // their exponent field

	spans [2][2]span // long and short, for each sign of the input

	magnitude polynomial // in the t of a [kernel.Curve]
	bound     float64    // on the error of that
	half      float64    // the largest |t|
	own       fit
}

// Follow makes p the path of n inputs from first, and reports whether it could.
func (p *Path) Follow(f *oracle.Unary, first uint32, n int) bool {
	if n < shortestRun || n%kernel.CurveWidth != 0 || int(first%block.Size)+n > block.Size {
		return false
	}
	spans := &p.spans[first/number.SignBit]
	switch {
	case spans[0].cover(f, first, longSpan):
		p.recentre(&spans[0], longSpan, first, n)
	case spans[1].cover(f, first, shortSpan):
		p.recentre(&spans[1], shortSpan, first, n)
	default:
		return false
	}
	if middle := p.magnitude[0]; !(middle > 0x1p-149 && middle < 0x1p127) {
		return false
	}
	p.Exponent = math.Float32bits(float32(p.magnitude[0])) / binadeLength
	p.own = p.fitTo(p.Exponent)
	// One step of room keeps the rounded results from zero, and from the next binade.
	start := float64(p.Exponent * binadeLength)
	return p.own.margin <= mostMargin && p.Exponent < topExponent && p.own.least > max(start, 2) && p.own.most < start+binadeLength
}

// Extent returns the ULP of the true values, and bounds on their magnitudes in that unit.
func (p *Path) Extent() (ulp, least, most float64) {
	binade := max(p.Exponent, 1)
	below := float64((binade - 1) * binadeLength)
	return number.Float32.ULP(binade*binadeLength, 0), p.own.least - below, p.own.most - below
}

// recentre moves a span's polynomial to the middle of the run, and makes it that of the magnitudes.
func (p *Path) recentre(s *span, k int, first uint32, n int) {
	width := float64(int(1) << k)
	centre := float64(2*(int(first%(1<<k))+n/2)+1)/width - 1
	c, size := polynomial(s.coefficients), 0.0
	for _, term := range c {
		size += math.Abs(term)
	}
	for i := range ball.Degree {
		for j := ball.Degree - 1; j >= i; j-- {
			c[j] += float64(centre * c[j+1])
		}
	}
	scale := math.Copysign(1, c[0])
	p.Sign = uint32(math.Float64bits(scale)>>32) & number.SignBit
	for i := range c {
		p.magnitude[i], scale = c[i]*scale, scale*(block.Size/width)
	}
	// No term passes through more than twelve roundings.
	p.bound, p.half = s.bound+float64(0x1p-49*size), float64(n/2)*kernel.CurveStep
}

// fit is a path counted in the steps of some binade.
type fit struct {
	curve       kernel.Curve
	margin      float64 // the error of a small deviation from it
	least, most float64 // bounds on the path, as the bits of a magnitude
}

// fitTo counts the path in the steps of a binade, which may lie a few from its own.
func (p *Path) fitTo(exponent uint32) (f fit) {
	spaced := max(exponent, 1) // subnormals have the spacing of the least normal floats
	perStep := math.Float64frombits(uint64(1023+150-spaced) << 52)
	var c polynomial
	for i := range c {
		c[i] = p.magnitude[i] * perStep
	}
	whole, slope := math.RoundToEven(c[0]), float32(math.RoundToEven(c[1]*0x1p10)*0x1p-10)
	middle := whole + float64((spaced-1)*binadeLength)
	c[0], c[1] = c[0]-whole, c[1]-float64(slope)
	f.curve = kernel.Curve{Base: p.Sign + uint32(int64(middle)), Start: float32(-p.half), Slope: slope}

	// Each float32 rounding adds u of a term: as a coefficient, in Horner's rule, and in the difference that has the slope.
	// The kernel takes a factor of the fourth term up to 2^-7 off, and lacks the rest. The constant may move by a half.
	const u = 0x1p-24
	weights := polynomial{4 * u, 4 * u, 5 * u, 7 * u, 8 * u, 1, 1}
	f.margin = float64(p.bound*perStep) + residualError + 2*u + float64(math.Abs(c[4])*0x1p-7)
	swing, power := math.Abs(float64(slope))*p.half, 1.0
	for i, term := range c {
		size := float64(math.Abs(term) * power)
		f.margin, power = f.margin+float64(weights[i]*size), power*p.half
		if i > 0 {
			swing += size
		}
		// The kernel is slow on subnormals, and the margin has room for what this leaves out.
		if i < len(f.curve.Terms) && math.Abs(term) > 0x1p-40 {
			f.curve.Terms[i] = float32(term)
		}
	}
	swing += float64(p.bound*perStep) + 0x1p-19 // for the rounding of the two sums below
	f.least, f.most = middle+c[0]-swing, middle+c[0]+swing
	return f
}

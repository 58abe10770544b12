package estimate

import (
	"math"

	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// relativeError covers the roundings that grow with a deviation: of the output, of two differences and of the threshold.
const relativeError = 6 * 0x1p-24

// mostBinades is how far from the true value's binade outputs are measured.
const mostBinades = 6

// Gauge measures one run of outputs against a path.
type Gauge struct {
	kernel.Deviation // of the last call to Beyond

	path     *Path
	got      []uint32
	fit      fit
	shift    float64 // is added to each deviation
	unit     float64 // a step, in ULP of the true value
	measured bool
}

// Steps readies g to measure so that each deviation, rounded to nearest, is the number of steps by which an output's
// magnitude exceeds that of the result in a mode.
func (g *Gauge) Steps(p *Path, got []uint32, mode ranges.Mode) {
	g.path, g.got, g.fit, g.shift, g.unit, g.measured = p, got, p.own, 0, 1, false
	if p.Sign != 0 {
		mode = mode.Mirror()
	}
	switch mode {
	case ranges.Up:
		g.shift = -0.5
	case ranges.Down, ranges.Zero:
		g.shift = 0.5
	}
	g.fit.curve.Terms[0] -= float32(g.shift)
}

// Errors readies g to measure the errors of the outputs that steps has measured. It fails unless they are surely numbers of
// the right sign and of one binade. Their largest error is then known.
func (g *Gauge) Errors(steps *Gauge) bool {
	p := steps.path
	least, most := steps.Magnitudes()
	if least < 1 || most >= topExponent*binadeLength {
		return false
	}
	exponent := uint32(least) / binadeLength
	apart := int(max(exponent, 1)) - int(max(p.Exponent, 1))
	if most > float64((exponent+1)*binadeLength) || max(apart, -apart) > mostBinades {
		return false
	}
	g.path, g.got, g.fit, g.shift, g.unit, g.measured = p, steps.got, p.own, 0, 1, true
	if apart == 0 {
		g.Least, g.Most = float32(float64(steps.Least)-steps.shift), float32(float64(steps.Most)-steps.shift)
		return true
	}
	g.fit, g.unit, g.measured = p.fitTo(exponent), math.Ldexp(1, apart), false
	g.Beyond(0)
	return true
}

// InOtherBinade reports whether the outputs that [Gauge.Errors] accepted are spaced unlike the true values.
func (g *Gauge) InOtherBinade() bool { return g.unit != 1 }

func (g *Gauge) margin(size float64) float64 {
	return g.fit.margin + float64(relativeError*(math.Abs(size)+1))
}

// Magnitudes returns bounds on the outputs less the sign of the path. They are whole numbers.
func (g *Gauge) Magnitudes() (least, most float64) {
	below, above := float64(g.Least)-g.shift, float64(g.Most)-g.shift
	return math.Ceil(g.fit.least + below - g.margin(below)), math.Floor(g.fit.most + above + g.margin(above))
}

// Values returns bounds on the outputs, once [Gauge.Errors] has accepted them.
func (g *Gauge) Values() (least, most float32) {
	small, large := g.Magnitudes()
	if g.path.Sign == number.SignBit {
		small, large = large, small
	}
	return math.Float32frombits(g.path.Sign | uint32(small)), math.Float32frombits(g.path.Sign | uint32(large))
}

// Largest returns bounds on the size of the largest deviation.
func (g *Gauge) Largest() (atLeast, atMost float64) {
	size := float64(max(g.Most, -g.Least))
	return (size - g.margin(size)) * g.unit, (size + g.margin(size)) * g.unit
}

// Smallest returns a size that every deviation exceeds, or 0.
func (g *Gauge) Smallest() float64 {
	size := float64(max(g.Least, -g.Most))
	return max(size-g.margin(size), 0) * g.unit
}

// Beyond marks the outputs that lie more than threshold above and below. It reports false if it cannot tell for one.
func (g *Gauge) Beyond(threshold float64) bool {
	threshold /= g.unit
	margin := g.margin(threshold)
	least, most := float64(g.Least), float64(g.Most)
	switch clear := threshold + margin; {
	case !g.measured:
	case max(most, -least) < threshold-margin:
		g.Above, g.Below = kernel.Mask{}, kernel.Mask{}
		return true
	case least > clear:
		g.Above, g.Below = kernel.Mask{}, kernel.Mask{}
		g.Above.SetFirst(len(g.got))
		return true
	case most < -clear:
		g.Above, g.Below = kernel.Mask{}, kernel.Mask{}
		g.Below.SetFirst(len(g.got))
		return true
	}
	kernel.Deviate(&g.Deviation, &g.fit.curve, g.got, float32(threshold))
	g.measured = true
	return float64(g.Clearance) > margin
}

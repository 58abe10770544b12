package explain_test

import (
	"context"
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/explain"
	"everyfloat.example/everyfloat/internal/explain/lastop"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// The specimens run on the CPU's own arithmetic in its real rounding modes, so they share nothing with lastop's models.

// series is the coefficients of t, t², ... in f(x)/x - 1, for t = x².
type series []float64

var (
	asinSeries = series{1. / 6, 3. / 40, 15. / 336, 105. / 3456, 945. / 42240, 10395. / 599040, 135135. / 9676800}
	atanSeries = series{-1. / 3, 1. / 5, -1. / 7, 1. / 9, -1. / 11, 1. / 13}
	sinSeries  = series{-1. / 6, 1. / 120, -1. / 5040, 1. / 362880}
	sinhSeries = series{1. / 6, 1. / 120, 1. / 5040, 1. / 362880}
)

func (s series) narrow() (c []float32) {
	for _, v := range s {
		c = append(c, float32(v))
	}
	return c
}

func horner(c []float32, t float32) (p float32) {
	for i := len(c) - 1; i >= 0; i-- {
		p = float32(p*t) + c[i]
	}
	return p
}

type function = func(float32) float32

func add(s series) function {
	c := s.narrow()
	return func(x float32) float32 { return float32(float32(float32(x*x)*x)*horner(c, x*x)) + x }
}

func mulAdd(s series) function {
	c := s.narrow()
	return func(x float32) float32 { return float32(float32(float32(x*x)*horner(c, x*x))*x) + x }
}

// fused rounds twice, which differs from fmaf on about one input in 2^29.
func fused(s series) function {
	c := s.narrow()
	return func(x float32) float32 {
		return float32(float64(float64(float32(float32(x*x)*horner(c, x*x)))*float64(x)) + float64(x))
	}
}

// product ends in an operation that explain has no model of.
func product(s series) function {
	c := s.narrow()
	return func(x float32) float32 { return x * (1 + float32(float32(x*x)*horner(c, x*x))) }
}

func wideValue(s series, x float64) float64 {
	var p float64
	for i := len(s) - 1; i >= 0; i-- {
		p = (p + s[i]) * (x * x)
	}
	return x + x*p
}

func wide(s series) function {
	return func(x float32) float32 { return float32(wideValue(s, float64(x))) }
}

// truncated drops the low bits, as the Wii's emulator does.
func truncated(s series) function {
	return func(x float32) float32 {
		return float32(math.Float64frombits(math.Float64bits(wideValue(s, float64(x))) &^ (1<<29 - 1)))
	}
}

func identity(x float32) float32 { return x }

func splitAt(at float32, below, above function) function {
	return func(x float32) float32 {
		if x < at && x > -at {
			return below(x)
		}
		return above(x)
	}
}

func signLast(f function) function {
	return func(x float32) float32 {
		sign := math.Float32bits(x) & (1 << 31)
		return math.Float32frombits(math.Float32bits(f(math.Float32frombits(math.Float32bits(x)^sign))) ^ sign)
	}
}

// inMode runs its source in one mode whichever is asked for, as code that sets the mode does.
type inMode struct {
	source.Source
	mode ranges.Mode
}

func (s inMode) Open(ctx context.Context, request *session.Request) (session.Session, error) {
	opened, err := s.Source.Open(ctx, request)
	return inModeSession{opened, s.mode}, err
}

type inModeSession struct {
	session.Session
	mode ranges.Mode
}

func (s inModeSession) Fill(b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
	err := s.Session.Fill(b, []ranges.Mode{s.mode}, out)
	for _, m := range modes {
		copy(out.Bits[m], out.Bits[s.mode])
	}
	return err
}

type specimen struct {
	name     string
	suite    *suites.Suite
	source   source.Source
	lo, hi   float32
	modes    []ranges.Mode
	splits   []float32
	last     []lastop.Operation // for each piece; empty where only "cannot tell" is right
	rounding string
}

func specimens() []specimen {
	type ops = []lastop.Operation
	type at = []float32
	of := func(f function) source.Source { return source.Func(f) }
	nearest, upToo := []ranges.Mode{ranges.Nearest}, []ranges.Mode{ranges.Nearest, ranges.Up}
	asin, atan, sin, sinh := suites.Asin, lookup("atanf"), lookup("sinf"), lookup("sinhf")
	return []specimen{
		{"muladd in every mode", asin, of(mulAdd(asinSeries)), 0.25, 0.27, nil, nil, ops{lastop.MulAdd}, explain.Follows},
		{"add in every mode", asin, of(add(asinSeries)), 0.25, 0.27, nil, nil, ops{lastop.Add}, explain.Follows},
		{"fma in every mode", sin, of(fused(sinSeries)), 0.5, 0.54, nil, nil, ops{lastop.Fused}, explain.Follows},
		{"wide with a short series", sinh, of(wide(sinhSeries[:3])), 0.5, 0.54, nil, nil, ops{lastop.Wide}, explain.Follows},
		{"muladd then wide", asin, of(splitAt(0.3, mulAdd(asinSeries), wide(asinSeries))), 0.28, 0.32, upToo,
			at{0.3}, ops{lastop.MulAdd, lastop.Wide}, explain.Follows},
		{"add then fma with more terms", atan, of(splitAt(0.21875, add(atanSeries[:4]), fused(atanSeries))), 0.2, 0.24, upToo,
			at{0.21875}, ops{lastop.Add, lastop.Fused}, explain.Follows},
		{"three lengths of series", sin, of(splitAt(0.55, fused(sinSeries[:2]), splitAt(0.625, mulAdd(sinSeries[:3]), add(sinSeries)))), 0.5, 0.7, nearest,
			at{0.55, 0.625}, ops{lastop.Fused, lastop.MulAdd, lastop.Add}, ""},
		{"sets nearest", sinh, inMode{of(mulAdd(sinhSeries)), ranges.Nearest}, 0.46, 0.52, nil, nil, ops{lastop.MulAdd}, explain.Ignores},
		// Rounding up twice is rounding up once, so nothing can tell this from muladd.
		{"sets up", atan, inMode{of(fused(atanSeries)), ranges.Up}, 0.24, 0.27, nil, nil, ops{""}, explain.SetsOwn},
		{"half a ULP low, in nearest", sin, inMode{of(mulAdd(sinSeries[:3])), ranges.Nearest}, 0.59, 0.615, upToo, nil, ops{lastop.MulAdd}, explain.Fixed},
		{"truncates across a power of two", asin, of(truncated(asinSeries)), 0.235, 0.26, upToo, nil, ops{lastop.Wide}, explain.SetsOwn},
		{"sign put back last", sin, of(signLast(mulAdd(sinSeries))), -0.5, -0.54, upToo, nil, ops{lastop.MulAdd}, explain.Reverses},
		{"returns x for too long", sinh, of(splitAt(0.25, identity, add(sinhSeries))), 0.245, 0.28, nearest, at{0.25}, ops{lastop.Add}, ""},
		{"ends in a product", asin, of(product(asinSeries)), 0.24, 0.27, upToo, nil, ops{""}, explain.Follows},
		{"an error of thousands of ULP", asin, of(mulAdd(asinSeries[:2])), 0.42, 0.52, nearest, nil, ops{lastop.MulAdd}, ""},
	}
}

func lookup(name string) *suites.Suite {
	suite, err := suites.Lookup(name)
	if err != nil {
		panic(err)
	}
	return suite
}

func between(lo, hi float32) ranges.Set {
	return ranges.Span(uint64(math.Float32bits(lo)), uint64(math.Float32bits(hi)))
}

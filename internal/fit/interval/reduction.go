package interval

import (
	"fmt"
	"math"
	"math/big"
	"sync"

	"everyfloat.example/everyfloat/internal/ball"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/number"
)

// aboveQuarterPi is the least float32 above π/4.
const aboveQuarterPi = 0x3f490fdb

// reduction takes a multiple of π/2 from angles of moderate size.
type reduction struct {
	remainder remainder
	bits      int     // in the first part of a split constant
	limit     float32 // where the table of 2/π takes over
	// corrected says that the multiple is rounded in the current mode, and then moved if it leaves more than π/4.
	corrected bool
}

// A split constant serves for as long as the product of its first part is exact.
var reductions = []reduction{
	{remainder: splitRemainder, bits: 25, limit: 0x1p28 * math.Pi / 2},
	{remainder: splitRemainder, bits: 25, limit: 0x1p28 * math.Pi / 2, corrected: true},
	{remainder: splitRemainder, bits: 33, limit: 0x1p20 * math.Pi / 2},
	{remainder: plainRemainder, limit: 8},
	{remainder: plainRemainder, limit: 128},
	{remainder: fusedRemainder, limit: 32},
	{remainder: fusedRemainder, limit: 64},
	{remainder: fusedRemainder, limit: 128},
	{remainder: fusedRemainder, limit: 256},
}

// reductionNoise bounds the absolute error of any of the reductions, for a positive angle.
func reductionNoise(x float64) float64 {
	switch {
	case x < math.Pi/4:
		return 0
	case x < 256:
		return 0x1p-51 * x
	case x < 0x1p29:
		return min(0x1p-64*x, 0x1p-49)
	}
	return 0x1p-60
}

func (r reduction) String() string {
	if r.remainder == splitRemainder {
		return "reduction by π/2 in two parts"
	}
	return "reduction by π/2"
}

var halfPi = sync.OnceValue(func() ball.Real { return ball.Pi.Like(precise(1)).Scale(-1) })

// write writes the steps from xd to kd and r.
func (r reduction) write(s *script) {
	var rest string // a format for what a multiple leaves
	switch r.remainder {
	case plainRemainder:
		rest = "xd - %s*" + s.constant("half_pi", math.Pi/2)
	case fusedRemainder:
		rest = "fma(-%s, " + s.constant("half_pi", math.Pi/2) + ", xd)"
	case splitRemainder:
		hi, lo := split(halfPi(), r.bits)
		rest = "(xd - %[1]s*" + s.constant("half_pi_hi", hi) + ") - %[1]s*" + s.constant("half_pi_lo", lo)
	}
	s.constant("two_over_pi", 2/math.Pi)
	if r.corrected {
		s.Letf("k0", "(xd*two_over_pi + %s) - shift", s.constant("shift", shift))
		s.Letf("r0", rest, "k0")
		s.constant("quarter_pi", number.Float32Value(aboveQuarterPi))
		s.Let("kd", "k0 + float64((r0 > quarter_pi) - (r0 < -quarter_pi))")
	} else {
		s.Let("kd", "round(xd*two_over_pi)")
	}
	s.Letf("r", rest, "kd")
}

// twoOverPi holds a zero and then 2/π in pieces of 24 bits, whose products with a float32 are exact.
var twoOverPi = sync.OnceValue(func() model.Table {
	pieces := make([]float64, 16)
	two := ball.Precise(2, 512)
	rest := new(big.Float).Copy(two.Div(ball.Pi.Like(two)).Centre())
	for i := 1; i < len(pieces); i++ {
		digits, _ := new(big.Float).SetMantExp(rest, 24*i).Int64()
		pieces[i] = math.Ldexp(float64(digits), -24*i)
		rest.Sub(rest, big.NewFloat(pieces[i]))
	}
	return table("angle_two_over_pi", pieces)
})

// reduceLarge is Payne and Hanek's method, for angles from 2 up. It writes the steps from xd to kd and r.
func reduceLarge(s *script) {
	s.Let("first", "(((to_bits(x) >> 23) & 255) - 128)/24 # earlier pieces add whole turns")
	s.Let("part0", "xd*angle_two_over_pi[first & 15]")
	for i := 1; i < 5; i++ {
		s.Letf(fmt.Sprint("part", i), "xd*angle_two_over_pi[(first + %d) & 15]", i)
	}
	s.Let("head", "(part0 - 4*floor(0.25*part0)) + part1 # exact")
	s.Let("tail", "part3 + part4")
	s.Let("kd", "round(head + (part2 + tail))")
	s.Letf("r", "(((head - kd) + part2) + tail)*%s", s.constant("half_pi", math.Pi/2))
}

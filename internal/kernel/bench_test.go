package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// BenchmarkBlock runs each kernel on a whole block. The neon case of internal/tools/bench counts its instructions.
func BenchmarkBlock(b *testing.B) {
	const n = block.Size
	r := rand.New(rand.NewPCG(1, 1))
	nearest, residual, values := make([]uint32, n), make([]float32, n), randomValues(r, make([]float64, n))
	for i := range n {
		nearest[i], residual[i] = 0x3f400000+uint32(i), r.Float32()-0.5
	}
	// One output in eight is a step off.
	var got [4][]uint32
	for m := range got {
		got[m] = rounded(nearest, residual, ranges.Mode(m))
		for i := 0; i < n; i += 8 {
			got[m][i+r.IntN(8)] += 2*r.Uint32N(2) - 1
		}
	}
	words, floats, doubles, small := slices.Clone(nearest), make([]float32, n), make([]float64, n), make([]byte, n)
	divisors, modes := slices.Repeat([]float64{1 + 0x1p-30}, n), ranges.AllModes()
	narrowing := Narrowing{Margin: 4, Least: binadeLength, Most: topBinade}
	binning := Binning{Origin: -2, Scale: 25, Rows: 100, Lo: -2, Hi: 2}
	curve := Curve{Base: nearest[n/2], Start: -1, Slope: n / 2, Terms: [5]float32{0.1, 0.01, 0.2, 0.001, 0.00001}}
	screen, sorting, deviation, mask := new(Screen), new(Sorting), new(Deviation), new(Mask)
	measures := new(Measures)
	for _, k := range []struct {
		name string
		run  func()
	}{
		{"polynomial", func() { Polynomial(doubles, (*[7]float64)(values), -1, 2.0/n) }},
		{"wave", func() { Wave(doubles, (*[11]float64)(values), &Phase{Step: 0x1p-10, StepLow: 0x1p-50}) }},
		{"divide", func() { Divide(doubles, divisors) }},
		{"narrow", func() { Narrow(words, floats, values, &narrowing) }},
		{"ramp", func() { Ramp(words, floats, 0, 1, 0.25) }},
		{"screen,nearest", func() { screen.Run(&got, modes[:1], nearest, residual) }},
		{"screen,four_modes", func() { screen.Run(&got, modes, nearest, residual) }},
		{"compare,all_right", func() { Compare(number.Float32, sorting, &Rule{Limit: -1}, nearest, nearest, nearest, residual) }},
		{"measure", func() { Measure(measures, &[3]float64{Absolute: 1e-6}, false, got[0], nearest, nearest, residual) }},
		{"compare,some_off", func() { Compare(number.Float32, sorting, &Rule{Limit: -1}, got[0], nearest, nearest, residual) }},
		{"deviate,all_near", func() { Deviate(deviation, &curve, nearest, 0.5) }},
		{"deviate,some_off", func() { Deviate(deviation, &curve, got[0], 0.5) }},
		{"find", func() { Find(residual, 1) }},
		{"direct", func() { Direct(number.Float32, words, nearest, residual, ranges.Up) }},
		{"alike", func() { MakeNaNsAlike(number.Float32, nearest) }},
		{"unlike", func() { Unlike(number.Float32, mask, got[0], nearest, 0) }},
		{"steps", func() { Steps(words, 0, 1) }},
		{"accumulate", func() { Accumulate(words, 0) }},
		{"count", func() { new(Mask).Count() }},
		{"widen", func() { Widen(words, small) }},
		{"shuffled_run", func() { ShuffledRun((*[n]uint32)(words), 0) }},
		{"is_shuffled", func() { IsShuffled((*[n]uint32)(words), (*[n]uint32)(nearest)) }},
		{"bin", func() { Bin(number.Float32, words, &binning, got[0], nearest, residual) }},
	} {
		b.Run(k.name, func(b *testing.B) {
			for b.Loop() {
				k.run()
			}
		})
	}
}

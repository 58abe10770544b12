//go:build !purego

package kernel

import (
	"runtime"
	"testing"

	"github.com/klauspost/cpuid/v2"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/ranges"
)

// needVectors does not ask the package, whose answer is under test.
func needVectors(t *testing.T) {
	t.Helper()
	if runtime.GOARCH != "arm64" && (runtime.GOARCH != "amd64" || !cpuid.CPU.Supports(cpuid.AVX2, cpuid.FMA3)) {
		t.Skip("this CPU has no vector loops")
	}
}

// Were a loop passed over, the other tests would compare its twin with itself.
func TestVectorLoopsAreTaken(t *testing.T) {
	needVectors(t)
	const n = 128
	words, floats, doubles := make([]uint32, n), make([]float32, n), make([]float64, n)
	var screen Screen
	screen.Run(&[4][]uint32{words}, []ranges.Mode{ranges.Nearest}, words, floats)
	narrowed, _ := narrowVector(make([]uint32, n), make([]float32, n), doubles, &Narrowing{})
	for name, done := range map[string]int{
		"polynomial": polynomialVector(doubles, new([7]float64), 0, 0),
		"wave":       waveVector(doubles, new([11]float64), &Phase{}),
		"divide":     divideVector(doubles, doubles),
		"narrow":     narrowed,
		"ramp":       rampVector(words, floats, 0, 0, 0),
		"compare":    compareVectors(&Sorting{}, &Rule{}, words, words, words, floats),
		"measure":    measureVectors(&Measures{}, new([3]float64), false, words, words, words, floats),
		"screen":     screen.vectors,
		"find":       findVectors(floats, 1),
		"direct":     directVectors(words, words, floats, 0, 0),
		"shorten":    shortenVectors(&shortening{}, words, floats),
		"alike":      alikeVectors(words),
		"unlike":     unlikeVectors(&Mask{}, words, words, 0),
		"steps":      stepsVectors(words, 0, 0),
		"accumulate": accumulateVectors(words, 0),
		"widen":      widenVectors(words, make([]byte, n)),
		"bin":        binVectors(words, &Binning{}, words, words, floats),
	} {
		if done != n {
			t.Errorf("the vector loop of %s took %d of %d inputs", name, done, n)
		}
	}
	whole := new([block.Size]uint32)
	_, counted := countVectors(&Mask{})
	_, compared := isShuffledVectors(whole, whole)
	for name, taken := range map[string]bool{
		"deviate":     deviateVectors(&Deviation{}, &Curve{}, words, 1),
		"shuffled":    shuffledVectors(whole, 0),
		"is shuffled": compared,
		"count":       counted,
	} {
		if !taken {
			t.Errorf("the vector loop of %s was not taken", name)
		}
	}
}

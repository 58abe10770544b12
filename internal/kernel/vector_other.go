//go:build !(amd64 || arm64) || purego

package kernel

// With no vector loops, the Go twins start at 0.

func polynomialVector([]float64, *[7]float64, float64, float64) int { return 0 }

func waveVector([]float64, *[11]float64, *Phase) int { return 0 }

func divideVector(_, _ []float64) int { return 0 }

func narrowVector([]uint32, []float32, []float64, *Narrowing) (int, bool) { return 0, false }

func rampVector([]uint32, []float32, uint32, uint32, float32) int { return 0 }

func compareVectors(s *Sorting, rule *Rule, got, want, nearest []uint32, residual []float32) int {
	return 0
}

func screenVectors(s *Screen) int { return 0 }

func findVectors(list []float32, value float32) int { return 0 }

func directVectors(dst, nearest []uint32, residual []float32, flip, either uint32) int { return 0 }

func shortenVectors(*shortening, []uint32, []float32) int { return 0 }

func alikeVectors(list []uint32) int { return 0 }

func unlikeVectors(m *Mask, a, b []uint32, flip uint32) int { return 0 }

func stepsVectors(dst []uint32, first, step uint32) int { return 0 }

func accumulateVectors(list []uint32, carry uint32) int { return 0 }

func widenVectors(dst []uint32, src []byte) int { return 0 }

func binVectors(rows []uint32, b *Binning, got, nearest []uint32, residual []float32) int { return 0 }

func countVectors(*Mask) (n uint64, done bool) { return 0, false }

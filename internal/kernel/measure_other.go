//go:build !(amd64 || arm64) || purego

package kernel

func measureVectors(_ *Measures, _ *[3]float64, _ bool, _, _, _ []uint32, _ []float32) int { return 0 }

//go:build !amd64 || purego

package kernel

func binVectors(rows []uint32, b *Binning, got, nearest []uint32, residual []float32) int { return 0 }

//go:build !amd64 || purego

package kernel

func deviateVectors(*Deviation, *Curve, []uint32, float32) bool { return false }

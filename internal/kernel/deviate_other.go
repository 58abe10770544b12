//go:build !(amd64 || arm64) || purego

package kernel

func deviateVectors(*Deviation, *Curve, []uint32, float32) bool { return false }

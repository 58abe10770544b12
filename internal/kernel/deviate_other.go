//go:build !(amd64 || arm64) || purego

package kernel

// DeviateIsQuick says that [Deviate] has a vector loop here.
const DeviateIsQuick = false

func deviateVectors(*Deviation, *Curve, []uint32, float32) bool { return false }

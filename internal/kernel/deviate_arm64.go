//go:build arm64 && !purego

package kernel

// DeviateIsQuick says that [Deviate] has a vector loop here.
const DeviateIsQuick = true

func deviateVectors(d *Deviation, c *Curve, got []uint32, threshold float32) bool {
	deviateNEON(d, c, got, threshold)
	return true
}

//go:noescape
func deviateNEON(d *Deviation, c *Curve, got []uint32, threshold float32)

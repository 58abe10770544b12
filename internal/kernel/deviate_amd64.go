//go:build amd64 && !purego

package kernel

// DeviateIsQuick says that [Deviate] has a vector loop here. Its twin is slower than finding the true values.
var DeviateIsQuick = useFMA

func deviateVectors(d *Deviation, c *Curve, got []uint32, threshold float32) bool {
	switch {
	case useAVX512:
		deviateAVX512(d, c, got, threshold)
	case useFMA:
		deviateAVX2(d, c, got, threshold)
	}
	return useFMA
}

//go:noescape
func deviateAVX2(d *Deviation, c *Curve, got []uint32, threshold float32)

//go:noescape
func deviateAVX512(d *Deviation, c *Curve, got []uint32, threshold float32)

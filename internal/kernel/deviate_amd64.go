//go:build amd64 && !purego

package kernel

func deviateVectors(d *Deviation, c *Curve, got []uint32, threshold float32) bool {
	if useFMA {
		deviateAVX2(d, c, got, threshold)
	}
	return useFMA
}

//go:noescape
func deviateAVX2(d *Deviation, c *Curve, got []uint32, threshold float32)

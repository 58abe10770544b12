//go:build amd64 && !purego

package kernel

// AVX-512 multiplies 64-bit lanes in one instruction where AVX2 takes seven, and that is much of the work of drawing.
func init() {
	if useAVX512 {
		vectorDraws = &drawLoops{seedAVX512, [...]drawLoop{
			DrawBits:      drawBitsAVX512,
			DrawBetween:   drawBetweenAVX512,
			DrawOneIn:     drawOneInAVX512,
			DrawOdd:       drawOddAVX512,
			DrawMagnitude: drawMagnitudeAVX512,
			DrawFlip:      drawFlipAVX512,
			DrawNudge:     drawNudgeAVX512,
		}}
	}
}

func opLookupLoop(dst, a, b, c *Lanes, n int)
func seedLoop(sources *Lanes, first uint64, n int)

func seedAVX512(sources *Lanes, first uint64, n int)
func drawBitsAVX512(dst, a, b, c *Lanes, n int, sources *Lanes)
func drawBetweenAVX512(dst, a, b, c *Lanes, n int, sources *Lanes)
func drawOneInAVX512(dst, a, b, c *Lanes, n int, sources *Lanes)
func drawOddAVX512(dst, a, b, c *Lanes, n int, sources *Lanes)
func drawMagnitudeAVX512(dst, a, b, c *Lanes, n int, sources *Lanes)
func drawFlipAVX512(dst, a, b, c *Lanes, n int, sources *Lanes)
func drawNudgeAVX512(dst, a, b, c *Lanes, n int, sources *Lanes)

//go:build amd64 && !purego

package kernel

import "everyfloat.example/everyfloat/internal/block"

// The functions that return a bool do all the lanes or none. The others return how many they did.

var vectorOps = [opCount]func(dst, a, b, c *Lanes, n int){
	OpAdd:         opAddAVX2,
	OpSub:         opSubAVX2,
	OpMul:         opMulAVX2,
	OpMulAdd:      opMulAddAVX2,
	OpDiv:         opDivAVX2,
	OpSqrt:        opSqrtAVX2,
	OpAbs:         opAbsAVX2,
	OpTrunc:       opTruncAVX2,
	OpScale:       opScaleAVX2,
	OpExponent:    opExponentAVX2,
	OpNarrow:      opNarrowAVX2,
	OpScaleNarrow: opScaleNarrowAVX2,
	OpFloat32Bits: opFloat32BitsAVX2,
	OpChoose:      opChooseAVX2,
	OpLookup:      opLookupAVX2,
	OpOddQuotient: opOddQuotientAVX2,
	OpFMAToOdd:    opFMAToOddAVX2,
	OpHypot:       opHypotAVX2,
}

var vectorDraws = [distributionCount]func(dst, a, b, c *Lanes, n int, sources *Lanes){
	DrawBits:      drawBitsAVX2,
	DrawBetween:   drawBetweenAVX2,
	DrawOneIn:     drawOneInAVX2,
	DrawOdd:       drawOddAVX2,
	DrawMagnitude: drawMagnitudeAVX2,
	DrawFlip:      drawFlipAVX2,
	DrawNudge:     drawNudgeAVX2,
}

func applyVector(op Op, dst, a, b, c *Lanes, n int) bool {
	if useFMA {
		vectorOps[op](dst, a, b, c, n)
	}
	return useFMA
}

func seedVector(sources *Lanes, first uint64, n int) bool {
	if useFMA {
		seedAVX2(sources, first, n)
	}
	return useFMA
}

func drawVector(d Distribution, dst, a, b, active, sources *Lanes, n int) bool {
	if useFMA {
		vectorDraws[d](dst, a, b, active, n, sources)
	}
	return useFMA
}

func joinVector(list []block.Args, a, b, c *Lanes) int {
	n := wholeVectors(len(list), 4)
	if n > 0 {
		joinAVX2(&list[0], a, b, c, n)
	}
	return n
}

func splitVector(a, b, c *Lanes, list []block.Args) int {
	n := wholeVectors(len(list), 4)
	if n > 0 {
		splitAVX2(&list[0], a, b, c, n)
	}
	return n
}

func roundProxiesVector(nearest []uint32, residual []float32, proxies []float64) int {
	n := wholeVectors(len(proxies), 4)
	if n > 0 {
		roundProxiesAVX2(&nearest[0], &residual[0], &proxies[0], n)
	}
	return n
}

func powsVector(t *PowTables, dst []float64, open *Mask, x, y []float64) int {
	n := wholeVectors(min(len(dst), LaneCount), 4)
	if n > 0 {
		powsAVX2(&dst[0], open, &x[0], &y[0], n, t)
	}
	return n
}

func atan2sVector(table *AtanTable, dst []float64, open *Mask, y, x []float64) int {
	n := wholeVectors(min(len(dst), LaneCount), 4)
	if n > 0 {
		atan2sAVX2(&dst[0], open, &y[0], &x[0], n, table)
	}
	return n
}

func opAddAVX2(dst, a, b, c *Lanes, n int)
func opSubAVX2(dst, a, b, c *Lanes, n int)
func opMulAVX2(dst, a, b, c *Lanes, n int)
func opMulAddAVX2(dst, a, b, c *Lanes, n int)
func opDivAVX2(dst, a, b, c *Lanes, n int)
func opSqrtAVX2(dst, a, b, c *Lanes, n int)
func opAbsAVX2(dst, a, b, c *Lanes, n int)
func opTruncAVX2(dst, a, b, c *Lanes, n int)
func opScaleAVX2(dst, a, b, c *Lanes, n int)
func opExponentAVX2(dst, a, b, c *Lanes, n int)
func opNarrowAVX2(dst, a, b, c *Lanes, n int)
func opScaleNarrowAVX2(dst, a, b, c *Lanes, n int)
func opFloat32BitsAVX2(dst, a, b, c *Lanes, n int)
func opChooseAVX2(dst, a, b, c *Lanes, n int)
func opLookupAVX2(dst, a, b, c *Lanes, n int)
func opOddQuotientAVX2(dst, a, b, c *Lanes, n int)
func opFMAToOddAVX2(dst, a, b, c *Lanes, n int)
func opHypotAVX2(dst, a, b, c *Lanes, n int)

func drawBitsAVX2(dst, a, b, c *Lanes, n int, sources *Lanes)
func drawBetweenAVX2(dst, a, b, c *Lanes, n int, sources *Lanes)
func drawOneInAVX2(dst, a, b, c *Lanes, n int, sources *Lanes)
func drawOddAVX2(dst, a, b, c *Lanes, n int, sources *Lanes)
func drawMagnitudeAVX2(dst, a, b, c *Lanes, n int, sources *Lanes)
func drawFlipAVX2(dst, a, b, c *Lanes, n int, sources *Lanes)
func drawNudgeAVX2(dst, a, b, c *Lanes, n int, sources *Lanes)

//go:noescape
func seedAVX2(sources *Lanes, first uint64, n int)

//go:noescape
func joinAVX2(dst *block.Args, a, b, c *Lanes, n int)

//go:noescape
func splitAVX2(list *block.Args, a, b, c *Lanes, n int)

//go:noescape
func roundProxiesAVX2(nearest *uint32, residual *float32, proxies *float64, n int)

//go:noescape
func powsAVX2(dst *float64, open *Mask, x, y *float64, n int, t *PowTables)

//go:noescape
func atan2sAVX2(dst *float64, open *Mask, y, x *float64, n int, table *AtanTable)

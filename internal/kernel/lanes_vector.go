//go:build (amd64 || arm64) && !purego

package kernel

import "everyfloat.example/everyfloat/internal/block"

// The functions that return a bool do all the lanes or none. The others return how many they did.

var vectorOps = [opCount]func(dst, a, b, c *Lanes, n int){
	OpAdd:         opAddLoop,
	OpSub:         opSubLoop,
	OpMul:         opMulLoop,
	OpMulAdd:      opMulAddLoop,
	OpDiv:         opDivLoop,
	OpSqrt:        opSqrtLoop,
	OpAbs:         opAbsLoop,
	OpTrunc:       opTruncLoop,
	OpScale:       opScaleLoop,
	OpExponent:    opExponentLoop,
	OpNarrow:      opNarrowLoop,
	OpScaleNarrow: opScaleNarrowLoop,
	OpFloat32Bits: opFloat32BitsLoop,
	OpChoose:      opChooseLoop,
	OpLookup:      opLookupLoop,
	OpOddQuotient: opOddQuotientLoop,
	OpFMAToOdd:    opFMAToOddLoop,
	OpHypot:       opHypotLoop,
}

// drawLoops is the loops that use random sources.
type drawLoops struct {
	seed func(sources *Lanes, first uint64, n int)
	draw [distributionCount]drawLoop
}

type drawLoop = func(dst, a, b, active *Lanes, n int, sources *Lanes)

var usualDraws = drawLoops{seedLoop, [...]drawLoop{
	DrawBits:      drawBitsLoop,
	DrawBetween:   drawBetweenLoop,
	DrawOneIn:     drawOneInLoop,
	DrawOdd:       drawOddLoop,
	DrawMagnitude: drawMagnitudeLoop,
	DrawFlip:      drawFlipLoop,
	DrawNudge:     drawNudgeLoop,
}}

var vectorDraws = &usualDraws

func haveVectors() bool { return wholeVectors(1, 1) > 0 }

func applyVector(op Op, dst, a, b, c *Lanes, n int) bool {
	if haveVectors() {
		vectorOps[op](dst, a, b, c, n)
	}
	return haveVectors()
}

func seedVector(sources *Lanes, first uint64, n int) bool {
	if haveVectors() {
		vectorDraws.seed(sources, first, n)
	}
	return haveVectors()
}

func drawVector(d Distribution, dst, a, b, active, sources *Lanes, n int) bool {
	if haveVectors() {
		vectorDraws.draw[d](dst, a, b, active, n, sources)
	}
	return haveVectors()
}

func joinVector(list []block.Args, a, b, c *Lanes) int {
	n := wholeVectors(len(list), 8)
	if n > 0 {
		joinLoop(&list[0], a, b, c, n)
	}
	return n
}

func splitVector(a, b, c *Lanes, list []block.Args) int {
	n := wholeVectors(len(list), 8)
	if n > 0 {
		splitLoop(&list[0], a, b, c, n)
	}
	return n
}

func roundProxiesVector(nearest []uint32, residual []float32, proxies []float64) int {
	n := wholeVectors(len(proxies), 8)
	if n > 0 {
		roundProxiesLoop(&nearest[0], &residual[0], &proxies[0], n)
	}
	return n
}

func powsVector(t *PowTables, dst []float64, open *Mask, x, y []float64) int {
	n := wholeVectors(min(len(dst), LaneCount), 8)
	if n > 0 {
		powsLoop(&dst[0], open, &x[0], &y[0], n, t)
	}
	return n
}

func atan2sVector(table *AtanTable, dst []float64, open *Mask, y, x []float64) int {
	n := wholeVectors(min(len(dst), LaneCount), 8)
	if n > 0 {
		atan2sLoop(&dst[0], open, &y[0], &x[0], n, table)
	}
	return n
}

func opAddLoop(dst, a, b, c *Lanes, n int)
func opSubLoop(dst, a, b, c *Lanes, n int)
func opMulLoop(dst, a, b, c *Lanes, n int)
func opMulAddLoop(dst, a, b, c *Lanes, n int)
func opDivLoop(dst, a, b, c *Lanes, n int)
func opSqrtLoop(dst, a, b, c *Lanes, n int)
func opAbsLoop(dst, a, b, c *Lanes, n int)
func opTruncLoop(dst, a, b, c *Lanes, n int)
func opScaleLoop(dst, a, b, c *Lanes, n int)
func opExponentLoop(dst, a, b, c *Lanes, n int)
func opNarrowLoop(dst, a, b, c *Lanes, n int)
func opScaleNarrowLoop(dst, a, b, c *Lanes, n int)
func opFloat32BitsLoop(dst, a, b, c *Lanes, n int)
func opChooseLoop(dst, a, b, c *Lanes, n int)
func opOddQuotientLoop(dst, a, b, c *Lanes, n int)
func opFMAToOddLoop(dst, a, b, c *Lanes, n int)
func opHypotLoop(dst, a, b, c *Lanes, n int)

func drawBitsLoop(dst, a, b, c *Lanes, n int, sources *Lanes)
func drawBetweenLoop(dst, a, b, c *Lanes, n int, sources *Lanes)
func drawOneInLoop(dst, a, b, c *Lanes, n int, sources *Lanes)
func drawOddLoop(dst, a, b, c *Lanes, n int, sources *Lanes)
func drawMagnitudeLoop(dst, a, b, c *Lanes, n int, sources *Lanes)
func drawFlipLoop(dst, a, b, c *Lanes, n int, sources *Lanes)
func drawNudgeLoop(dst, a, b, c *Lanes, n int, sources *Lanes)

//go:noescape
func joinLoop(dst *block.Args, a, b, c *Lanes, n int)

//go:noescape
func splitLoop(list *block.Args, a, b, c *Lanes, n int)

//go:noescape
func roundProxiesLoop(nearest *uint32, residual *float32, proxies *float64, n int)

//go:noescape
func powsLoop(dst *float64, open *Mask, x, y *float64, n int, t *PowTables)

//go:noescape
func atan2sLoop(dst *float64, open *Mask, y, x *float64, n int, table *AtanTable)

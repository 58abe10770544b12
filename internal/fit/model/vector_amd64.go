//go:build !purego

package model

import "github.com/klauspost/cpuid/v2"

var hasVectors = cpuid.CPU.Supports(cpuid.AVX2, cpuid.FMA3)

// vectorLoops has the faster twins of the loops in operations. An operation need not have one.
var vectorLoops = func() map[*Op]loop {
	if !hasVectors {
		return nil
	}
	byName := map[string]loop{
		"!= ddi": unequal64, "!= ffi": unequal32, "!= iii": unequalInt,
		"& iii": andInt,
		"* ddd": multiply64, "* fff": multiply32, "* iii": multiplyInt,
		"+ ddd": add64, "+ fff": add32, "+ iii": addInt,
		"- dd": negate64, "- ddd": subtract64, "- ff": negate32, "- fff": subtract32, "- ii": negateInt, "- iii": subtractInt,
		"/ ddd": divide64, "/ fff": divide32,
		"< ddi": less64, "< ffi": less32, "< iii": lessInt,
		"<< iii": shiftLeftInt,
		"<= ddi": atMost64, "<= ffi": atMost32, "<= iii": atMostInt,
		"== ddi": equal64, "== ffi": equal32, "== iii": equalInt,
		"> ddi": swapped(less64), "> ffi": swapped(less32), "> iii": swapped(lessInt),
		">= ddi": swapped(atMost64), ">= ffi": swapped(atMost32), ">= iii": swapped(atMostInt),
		">> iii": shiftRightInt,
		"abs dd": abs64, "abs ff": abs32,
		"where iddd": choose64, "where ifff": choose32, "where iiii": choose64,
		"chop fif":             chop32,
		"float32 df":           narrow,
		"float32_from_bits if": lowHalves,
		"float64 fd":           widen, "float64 id": intTo64,
		"float64_from_bits id": copy64,
		"floor dd":             floor64, "floor ff": floor32,
		"fma dddd": fused64, "fma ffff": fused32,
		"int di": truncate64, "int fi": truncate32,
		"round dd": round64, "round ff": round32,
		"sqrt dd": sqrt64, "sqrt ff": sqrt32,
		"to_bits di": toBits64, "to_bits fi": toBits32,
		"| iii": orInt,
	}
	loops := map[*Op]loop{}
	for _, op := range operations {
		loops[op] = byName[op.Name+" "+op.Types]
	}
	return loops
}()

// maskVectors does the whole vectors of maskWords, and returns how many words they hold.
func maskVectors(dst, src []uint32, keep, flip uint32) int {
	n := len(dst) &^ (lanes - 1)
	if n == 0 || !hasVectors {
		return 0
	}
	maskAVX2(&dst[0], &src[0], n, keep, flip)
	return n
}

// withinVectors is leadingWithin, rounded down to whole vectors.
func withinVectors(list []uint32, lo, span uint32) int {
	n := len(list) &^ (lanes - 1)
	if n == 0 || !hasVectors {
		return 0
	}
	return withinAVX2(&list[0], n, lo, span)
}

//go:noescape
func maskAVX2(dst, src *uint32, n int, keep, flip uint32)

//go:noescape
func withinAVX2(list *uint32, n int, lo, span uint32) int

func add32(dst, a, b, c register, n int)
func add64(dst, a, b, c register, n int)
func subtract32(dst, a, b, c register, n int)
func subtract64(dst, a, b, c register, n int)
func multiply32(dst, a, b, c register, n int)
func multiply64(dst, a, b, c register, n int)
func divide32(dst, a, b, c register, n int)
func divide64(dst, a, b, c register, n int)
func sqrt32(dst, a, b, c register, n int)
func sqrt64(dst, a, b, c register, n int)
func fused32(dst, a, b, c register, n int)
func fused64(dst, a, b, c register, n int)
func negate32(dst, a, b, c register, n int)
func negate64(dst, a, b, c register, n int)
func abs32(dst, a, b, c register, n int)
func abs64(dst, a, b, c register, n int)
func floor32(dst, a, b, c register, n int)
func floor64(dst, a, b, c register, n int)
func round32(dst, a, b, c register, n int)
func round64(dst, a, b, c register, n int)
func chop32(dst, a, b, c register, n int)
func addInt(dst, a, b, c register, n int)
func subtractInt(dst, a, b, c register, n int)
func andInt(dst, a, b, c register, n int)
func orInt(dst, a, b, c register, n int)
func shiftLeftInt(dst, a, b, c register, n int)
func negateInt(dst, a, b, c register, n int)
func shiftRightInt(dst, a, b, c register, n int)
func multiplyInt(dst, a, b, c register, n int)
func widen(dst, a, b, c register, n int)
func narrow(dst, a, b, c register, n int)
func intTo64(dst, a, b, c register, n int)
func truncate32(dst, a, b, c register, n int)
func truncate64(dst, a, b, c register, n int)
func toBits32(dst, a, b, c register, n int)
func toBits64(dst, a, b, c register, n int)
func lowHalves(dst, a, b, c register, n int)
func copy64(dst, a, b, c register, n int)
func less32(dst, a, b, c register, n int)
func less64(dst, a, b, c register, n int)
func atMost32(dst, a, b, c register, n int)
func atMost64(dst, a, b, c register, n int)
func equal32(dst, a, b, c register, n int)
func equal64(dst, a, b, c register, n int)
func unequal32(dst, a, b, c register, n int)
func unequal64(dst, a, b, c register, n int)
func lessInt(dst, a, b, c register, n int)
func atMostInt(dst, a, b, c register, n int)
func equalInt(dst, a, b, c register, n int)
func unequalInt(dst, a, b, c register, n int)
func choose32(dst, a, b, c register, n int)
func choose64(dst, a, b, c register, n int)

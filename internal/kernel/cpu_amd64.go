//go:build amd64 && !purego

package kernel

import (
	"runtime"

	"github.com/klauspost/cpuid/v2"
)

var (
	useAVX2 = cpuid.CPU.Supports(cpuid.AVX2)
	useFMA  = cpuid.CPU.Supports(cpuid.AVX2, cpuid.FMA3)
	// The CPUs that have AVX-512 without VBMI2 lower their clock for it, which would slow the candidate. Before 12.2,
	// macOS lost its mask registers in a signal.
	useAVX512 = useFMA && cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512DQ, cpuid.AVX512VBMI2) && runtime.GOOS != "darwin"
)

// screenWidth is how many inputs the screen takes in a turn. It keeps one peak for every four.
const screenWidth = 32

// wholeTurns rounds n down to a multiple of what most loops take in a turn, or to 0 on a CPU that cannot run them.
func wholeTurns(n int) int {
	if !useAVX2 {
		return 0
	}
	return n &^ 7
}

// wholeVectors rounds n down to a multiple of width, or to 0 on a CPU that cannot fuse multiply-adds.
func wholeVectors(n, width int) int {
	if !useFMA {
		return 0
	}
	return n &^ (width - 1)
}

//go:build arm64 && !purego

package kernel

// Every arm64 CPU has NEON, with fused multiply-adds.

// screenWidth is how many inputs the screen takes in a turn. It keeps one peak for every four.
const screenWidth = 64

// wholeTurns rounds n down to a multiple of what most loops take in a turn.
func wholeTurns(n int) int { return n &^ 15 }

// wholeVectors rounds n down to a multiple of width.
func wholeVectors(n, width int) int { return n &^ (width - 1) }

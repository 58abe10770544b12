//go:build arm64 && !purego

package kernel

// NEON can neither gather nor multiply 64-bit lanes, and these two do little else.

func opLookupLoop(dst, a, b, c *Lanes, n int) { applyPlain(OpLookup, dst, a, b, c, n) }

func seedLoop(sources *Lanes, first uint64, n int) { seedPlain(sources.bits(n), first) }

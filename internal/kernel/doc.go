// Package kernel holds the vector loops, in AVX2 and NEON. Each has a plain Go twin that gives the same bits, and that
// runs on other CPUs, under the purego build tag, and on the last few inputs of a block.
package kernel

// Package kernel holds the vector loops. Each has a plain Go twin that gives the same bits, and that runs on CPUs
// without AVX2, under the purego build tag, and on the last few inputs of a block.
package kernel

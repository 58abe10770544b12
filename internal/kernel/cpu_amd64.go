//go:build amd64 && !purego

package kernel

import "github.com/klauspost/cpuid/v2"

var (
	useAVX2 = cpuid.CPU.Supports(cpuid.AVX2)
	useFMA  = cpuid.CPU.Supports(cpuid.AVX2, cpuid.FMA3)
	// The CPUs that have AVX-512 without VBMI2 lower their clock for it, which would slow the candidate.
	useAVX512 = useFMA && cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512VBMI2)
)

//go:build !purego

package model

import "github.com/klauspost/cpuid/v2"

var hasVectors = cpuid.CPU.Supports(cpuid.AVX, cpuid.FMA3)

// operateVector does op on the first n elements, a positive multiple of lanes, and reports whether it could.
func operateVector(op Op, dst, a, b, c *narrowRegister, n int) bool {
	if !hasVectors {
		return false
	}
	switch op {
	case Add:
		addVector(dst, a, b, c, n)
	case Sub:
		subVector(dst, a, b, c, n)
	case Mul:
		mulVector(dst, a, b, c, n)
	case Div:
		divVector(dst, a, b, c, n)
	case Sqrt:
		sqrtVector(dst, a, b, c, n)
	case FMA:
		fmaVector(dst, a, b, c, n)
	default:
		return false
	}
	return true
}

func addVector(dst, a, b, c *narrowRegister, n int)
func subVector(dst, a, b, c *narrowRegister, n int)
func mulVector(dst, a, b, c *narrowRegister, n int)
func divVector(dst, a, b, c *narrowRegister, n int)
func sqrtVector(dst, a, b, c *narrowRegister, n int)
func fmaVector(dst, a, b, c *narrowRegister, n int)

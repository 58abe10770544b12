//go:build arm64 && !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

#define SIGN 16
#define SMALL_MAGNITUDE 17
#define SMALL_INFINITY 18
#define LAST_IN_RANGE 19
#define DROPPED 20
#define LEAST_EXPONENT 21
#define FRACTION_BITS 22
#define MOST_DROPPED 23
#define MOST_SHIFT 24
#define BIAS 25
#define LEAST 26
#define MOST 27
#define OVERFLOWED 28
#define ONE 29
#define INFINITY 30
#define MAGNITUDE 31

// func shortenLoop(n int, s *shortening, nearest []uint32, residual []float32)
TEXT ·shortenLoop(SB), NOSPLIT, $0-64
	MOVD n+0(FP), R1
	MOVD s+8(FP), R8
	MOVD nearest_base+16(FP), R2
	MOVD residual_base+40(FP), R3
	MOVD R2, R4
	MOVD R3, R5
	SPLAT_4S(shortening_sign(R8), SIGN)
	SPLAT_4S(shortening_magnitude(R8), SMALL_MAGNITUDE)
	SPLAT_4S(shortening_infinity(R8), SMALL_INFINITY)
	SPLAT_4S(shortening_lastInRange(R8), LAST_IN_RANGE)
	SPLAT_4S(shortening_dropped(R8), DROPPED)
	SPLAT_4S(shortening_leastExponent(R8), LEAST_EXPONENT)
	SPLAT_4S(shortening_fractionBits(R8), FRACTION_BITS)
	SPLAT_4S(shortening_mostDropped(R8), MOST_DROPPED)
	SPLAT_4S(shortening_mostShift(R8), MOST_SHIFT)
	SPLAT_4S(shortening_bias(R8), BIAS)
	SPLAT_4S(shortening_least(R8), LEAST)
	SPLAT_4S(shortening_most(R8), MOST)
	SPLAT_4S(shortening_overflowed(R8), OVERFLOWED)
	SPLAT_4S($1, ONE)
	SPLAT_4S($const_infinityBits, INFINITY)
	SPLAT_4S($const_magnitudeBits, MAGNITUDE)

loop:
	LOAD1(2, 0)
	LOAD1(3, 1)
	AND_16B(MAGNITUDE, 0, 2) // size
	SSHR_4S(31, 1, 12)
	ADD_4S(12, 2, 3)         // rounded toward zero
	USHR_4S(23, 3, 4)
	UMAX_4S(ONE, 4, 4)       // exponent
	SUB_4S(ONE, 4, 7)
	SHL_4S(23, 7, 7)
	SUB_4S(7, 2, 7)          // significand
	UMAX_4S(LEAST_EXPONENT, 4, 6)
	SUB_4S(4, 6, 5)
	SUB_4S(LEAST_EXPONENT, 6, 6)
	USHL_4S(FRACTION_BITS, 6, 6) // the start of the binade
	ADD_4S(DROPPED, 5, 5)
	UMIN_4S(MOST_DROPPED, 5, 5)
	UMIN_4S(MOST_SHIFT, 5, 8)    // shift

	CMGTZ_4S(1, 9)
	SUB_4S(9, 12, 9)
	ADD_4S(7, 9, 9)
	ADD_4S(7, 9, 9)   // odd
	MVN_16B(8, 10)    // a shift right by one more
	USHL_4S(10, 9, 11)
	AND_16B(ONE, 11, 11)
	ADD_4S(9, 11, 11)
	USHL_4S(8, ONE, 4)
	SUB_4S(ONE, 4, 4)
	ADD_4S(4, 11, 11)
	USHL_4S(10, 11, 11) // kept
	ADD_4S(11, 6, 6)
	CMTST_4S(4, 9, 9)   // neither exact nor a tie

	USHL_4S(8, 11, 11)
	SUB_4S(11, 7, 7)
	SCVTF_4S(7, 7)
	FADD_4S(1, 7, 7)
	SUB_4S(5, BIAS, 5)
	SHL_4S(23, 5, 5)
	FMUL_4S(5, 7, 7)
	AND_16B(MAGNITUDE, 7, 8)
	UMIN_4S(MOST, 8, 8)
	UMAX_4S(LEAST, 8, 8)
	AND_16B(MAGNITUDE, 9, 9)
	BIT_16B(9, 8, 7)

	AND_16B(MAGNITUDE, 1, 1)
	CMHI_4S(1, LEAST, 8)     // the residual is unresolved
	CMEQ_4S(INFINITY, 2, 9)
	AND_16B(9, 8, 8)
	CMHI_4S(LAST_IN_RANGE, 3, 3)
	ORR_16B(8, 3, 3)         // out of range
	CMEQZ_4S(1, 1)
	AND_16B(9, 1, 1)
	CMHI_4S(INFINITY, 2, 9)  // NaN
	ORR_16B(9, 1, 1)
	BIC_16B(1, OVERFLOWED, 1)
	BIT_16B(3, 1, 7)
	STORE1(7, 5)

	NEG_4S(DROPPED, 8)
	USHL_4S(8, 2, 2)
	AND_16B(9, 2, 2)
	AND_16B(SMALL_MAGNITUDE, 2, 2)
	ORR_16B(SMALL_INFINITY, 2, 2)
	BIT_16B(3, 2, 6)
	SSHR_4S(31, 0, 0)
	BIT_16B(SIGN, 0, 6)
	STORE1(6, 4)

	SUBS $4, R1
	BNE  loop
	RET

//go:build amd64 && !purego

#include "textflag.h"
#include "go_asm.h"

#define SPLAT(VALUE, X, Y) MOVL VALUE, AX; VMOVD AX, X; VPBROADCASTD X, Y
#define LOAD(FIELD) VPBROADCASTD FIELD(DX), Y12

#define ONE Y13
#define INFINITY Y14
#define MAGNITUDE Y15

// func shortenLoop(n int, s *shortening, nearest []uint32, residual []float32)
TEXT ·shortenLoop(SB), NOSPLIT, $0-64
	MOVQ n+0(FP), CX
	MOVQ s+8(FP), DX
	MOVQ nearest_base+16(FP), DI
	MOVQ residual_base+40(FP), SI
	SPLAT($1, X13, ONE)
	SPLAT($const_infinityBits, X14, INFINITY)
	SPLAT($const_magnitudeBits, X15, MAGNITUDE)
	XORL BX, BX

loop:
	VMOVDQU (DI)(BX*4), Y0
	VMOVDQU (SI)(BX*4), Y1
	VPAND   MAGNITUDE, Y0, Y2 // size
	VPSRAD  $31, Y1, Y3
	VPADDD  Y2, Y3, Y3        // rounded toward zero
	VPSRLD  $23, Y3, Y4
	VPMAXSD ONE, Y4, Y4       // exponent
	VPSUBD  ONE, Y4, Y7
	VPSLLD  $23, Y7, Y7
	VPSUBD  Y7, Y2, Y7        // significand
	LOAD(shortening_leastExponent)
	VPMAXSD Y12, Y4, Y6
	VPSUBD  Y4, Y6, Y5
	VPSUBD  Y12, Y6, Y6
	LOAD(shortening_fractionBits)
	VPSLLVD Y12, Y6, Y6       // the start of the binade
	LOAD(shortening_dropped)
	VPADDD  Y12, Y5, Y5
	LOAD(shortening_mostDropped)
	VPMINSD Y12, Y5, Y5
	LOAD(shortening_mostShift)
	VPMINSD Y12, Y5, Y8       // shift

	VPSIGND Y1, ONE, Y9
	VPADDD  Y7, Y9, Y9
	VPADDD  Y7, Y9, Y9   // odd
	VPADDD  ONE, Y8, Y10
	VPSRLVD Y10, Y9, Y11
	VPAND   ONE, Y11, Y11
	VPADDD  Y9, Y11, Y11
	VPSLLVD Y8, ONE, Y4
	VPSUBD  ONE, Y4, Y4
	VPADDD  Y4, Y11, Y11
	VPSRLVD Y10, Y11, Y11 // kept
	VPADDD  Y11, Y6, Y6
	VPAND   Y4, Y9, Y9
	VPXOR   Y4, Y4, Y4
	VPCMPEQD Y4, Y9, Y9  // exact or a tie

	VPSLLVD   Y8, Y11, Y11
	VPSUBD    Y11, Y7, Y7
	VCVTDQ2PS Y7, Y7
	VADDPS    Y1, Y7, Y7
	LOAD(shortening_bias)
	VPSUBD    Y5, Y12, Y5
	VPSLLD    $23, Y5, Y5
	VMULPS    Y5, Y7, Y7
	VPAND     MAGNITUDE, Y7, Y8
	VPANDN    Y7, MAGNITUDE, Y10
	LOAD(shortening_most)
	VPMINSD   Y12, Y8, Y8
	LOAD(shortening_least)
	VPMAXSD   Y12, Y8, Y8
	VPOR      Y10, Y8, Y8
	VBLENDVPS Y9, Y7, Y8, Y7

	VPAND    MAGNITUDE, Y1, Y1
	VPCMPGTD Y1, Y12, Y8      // the residual is unresolved
	VPCMPEQD INFINITY, Y2, Y9
	VPAND    Y9, Y8, Y8
	LOAD(shortening_lastInRange)
	VPCMPGTD Y12, Y3, Y3
	VPOR     Y8, Y3, Y3       // out of range
	VPCMPEQD Y4, Y1, Y1
	VPAND    Y9, Y1, Y1
	VPCMPGTD INFINITY, Y2, Y9 // NaN
	VPOR     Y9, Y1, Y1
	LOAD(shortening_overflowed)
	VPANDN   Y12, Y1, Y1
	VBLENDVPS Y3, Y1, Y7, Y7
	VMOVUPS  Y7, (SI)(BX*4)

	LOAD(shortening_dropped)
	VPSRLVD   Y12, Y2, Y2
	VPAND     Y9, Y2, Y2
	LOAD(shortening_magnitude)
	VPAND     Y12, Y2, Y2
	LOAD(shortening_infinity)
	VPOR      Y12, Y2, Y2
	VBLENDVPS Y3, Y2, Y6, Y6
	VPSRAD    $31, Y0, Y0
	LOAD(shortening_sign)
	VPAND     Y12, Y0, Y0
	VPOR      Y0, Y6, Y6
	VMOVDQU   Y6, (DI)(BX*4)

	ADDQ $8, BX
	CMPQ BX, CX
	JB   loop
	VZEROUPPER
	RET

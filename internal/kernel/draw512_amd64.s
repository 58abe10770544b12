//go:build amd64 && !purego

#include "go_asm.h"
#include "textflag.h"
#include "lanes_amd64.h"

#define SPLAT(value, Z) MOVQ value, AX; VPBROADCASTQ AX, Z

#define MULTIPLIER Z15
#define ONE        Z14
#define ZERO       Z13

#define STEP VPMULLQ MULTIPLIER, Z1, Z1; VPADDQ ONE, Z1, Z1

// EACH_SOURCE is the whole of a distribution whose LANES takes the next states in Z1 and leaves what it draws in Z0. If it
// steps again, it leaves the last states in Z1.
#define EACH_SOURCE(LANES) \
	OPERANDS;                                  \
	MOVQ      sources+40(FP), R11;             \
	SPLAT($const_knuthMultiplier, MULTIPLIER); \
	SPLAT($1, ONE);                            \
	VPXORQ    ZERO, ZERO, ZERO;                \
loop:                                          \
	VMOVDQU64 (R11)(CX*8), Z1;                 \
	STEP;                                      \
	LANES;                                     \
	VPCMPGTQ  C(0), ZERO, K1;                  \
	VMOVDQU64 Z1, K1, (R11)(CX*8);             \
	VMOVDQU64 Z0, (DI)(CX*8);                  \
	ADDQ      $8, CX;                          \
	CMPQ      CX, R10;                         \
	JLT       loop;                            \
	VZEROUPPER;                                \
	RET

#define BITS VPSRLQ $32, Z1, Z0

TEXT ·drawBitsAVX512(SB), NOSPLIT, $0-48
	EACH_SOURCE(BITS)

#define TIMES_WORD VPSRLQ $32, Z1, Z4; VPMULUDQ Z4, Z0, Z0

// INTEGER leaves in Z0 an integer from a to b.
#define INTEGER \
	VCVTTPD2QQ A(0), Z3;    \
	VCVTTPD2QQ B(0), Z0;    \
	VPSUBQ     Z3, Z0, Z0;  \
	VPADDQ     ONE, Z0, Z0; \
	TIMES_WORD;             \
	VPSRLQ     $32, Z0, Z0; \
	VPADDQ     Z3, Z0, Z0

#define BETWEEN INTEGER; VCVTQQ2PD Z0, Z0

TEXT ·drawBetweenAVX512(SB), NOSPLIT, $0-48
	EACH_SOURCE(BETWEEN)

#define ONE_IN VCVTTPD2QQ A(0), Z0; TIMES_WORD; VPSUBQ Z12, Z0, Z0

TEXT ·drawOneInAVX512(SB), NOSPLIT, $0-48
	SPLAT($(1<<32), Z12)
	EACH_SOURCE(ONE_IN)

#define ODD \
	VCVTTPD2QQ A(0), Z2;    \
	VPSUBQ     Z2, Z12, Z2; \
	VPORQ      Z11, Z1, Z0; \
	VPSRLVQ    Z2, Z0, Z0;  \
	VPORQ      ONE, Z0, Z0; \
	VCVTQQ2PD  Z0, Z0

TEXT ·drawOddAVX512(SB), NOSPLIT, $0-48
	SPLAT($64, Z12)
	VPBROADCASTQ signBit<>(SB), Z11
	EACH_SOURCE(ODD)

// FRACTION leaves the fraction of a significand in Z2, where a float64 has it.
#define FRACTION \
	VPSRLQ   $34, Z1, Z2;     \
	VPSRLQ   $39, Z1, Z3;     \
	VPANDQ   Z12, Z2, Z2;     \
	VPANDQ   Z12, Z3, Z3;     \
	VPSLLVQ  Z2, Z11, Z2;     \
	VPSLLVQ  Z3, Z11, Z3;     \
	VPXORQ   Z3, Z2, Z2;      \
	VPTESTMQ Z10, Z1, K2;     \
	VPXORQ   Z11, Z2, K2, Z2; \
	VPTESTMQ Z9, Z1, K2;      \
	VPSRLQ   $12, Z1, K2, Z2; \
	VPANDQ   Z11, Z2, Z2

#define MAGNITUDE \
	FRACTION;              \
	STEP;                  \
	INTEGER;               \
	VPADDQ    Z8, Z0, Z0;  \
	VPSLLQ    $52, Z0, Z0; \
	VPORQ     Z2, Z0, Z0;  \
	VMINPD    Z7, Z0, Z0;  \
	VCVTPD2PS Z0, Y0;      \
	VCVTPS2PD Y0, Z0

TEXT ·drawMagnitudeAVX512(SB), NOSPLIT, $0-48
	SPLAT($31, Z12)
	SPLAT($0x000fffffe0000000, Z11)
	SPLAT($(1<<44), Z10) // turns the runs over
	SPLAT($(3<<32), Z9)  // chooses plain bits instead
	SPLAT($1023, Z8)
	VPBROADCASTQ mostFloat32<>(SB), Z7
	EACH_SOURCE(MAGNITUDE)

#define FLIP VPANDQ Z12, Z1, Z0; VPXORQ A(0), Z0, Z0

TEXT ·drawFlipAVX512(SB), NOSPLIT, $0-48
	VPBROADCASTQ signBit<>(SB), Z12
	EACH_SOURCE(FLIP)

#define NUDGE \
	VPSRLQ    $61, Z1, Z2; \
	VPMOVQD   Z2, Y2;      \
	VPERMD    Y12, Y2, Y2; \
	VCVTPD2PS A(0), Y0;    \
	VPAND     Y11, Y0, Y3; \
	VPXOR     Y3, Y0, Y0;  \
	VPADDD    Y2, Y3, Y3;  \
	VPMAXSD   Y13, Y3, Y3; \
	VPMINSD   Y10, Y3, Y3; \
	VPOR      Y3, Y0, Y0;  \
	VCVTPS2PD Y0, Z0

TEXT ·drawNudgeAVX512(SB), NOSPLIT, $0-48
	VMOVDQU ·nudges(SB), Y12
	SPLAT($0x7fffffff7fffffff, Z11)
	SPLAT($0x7f8000007f800000, Z10)
	EACH_SOURCE(NUDGE)

VECTOR(firstLanes, $0x0000000100000000, $0x0000000300000002, $0x0000000500000004, $0x0000000700000006)

#define FOLD_DOWN(shift, from) VPSRLQ $shift, from, Z1; VPXORQ Z1, from, Z0

// func seedAVX512(sources *Lanes, first uint64, n int)
TEXT ·seedAVX512(SB), NOSPLIT, $0-24
	MOVQ      sources+0(FP), DI
	MOVQ      n+16(FP), CX
	SPLAT($const_scrambleFirst, Z15)
	SPLAT($const_scrambleSecond, Z14)
	SPLAT($const_GoldenStep, Z13)
	SPLAT(first+8(FP), Z2)
	VPMOVZXDQ firstLanes<>(SB), Z0
	VPMULLQ   Z13, Z0, Z0
	VPADDQ    Z0, Z2, Z2
	VPSLLQ    $3, Z13, Z13

loop:
	FOLD_DOWN(30, Z2)
	VPMULLQ   Z15, Z0, Z0
	FOLD_DOWN(27, Z0)
	VPMULLQ   Z14, Z0, Z0
	FOLD_DOWN(31, Z0)
	VMOVDQU64 Z0, (DI)
	VPADDQ    Z13, Z2, Z2
	ADDQ      $64, DI
	SUBQ      $8, CX
	JGT       loop
	VZEROUPPER
	RET

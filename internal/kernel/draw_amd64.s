//go:build amd64 && !purego

#include "go_asm.h"
#include "textflag.h"
#include "lanes_amd64.h"

VECTOR(goldenSteps, $0, $const_GoldenStep, $(2*const_GoldenStep), $(3*const_GoldenStep))
CONSTANT(fourGoldenSteps, $(4*const_GoldenStep))
CONSTANT(firstFactor, $const_scrambleFirst)
CONSTANT(secondFactor, $const_scrambleSecond)
CONSTANT(multiplier, $const_knuthMultiplier)
CONSTANT(shifterPlus64, $0x4338000000000040)
CONSTANT(shifterPlus1, $0x4338000000000001)
CONSTANT(wordRange, $0x100000000)
CONSTANT(fiveBits, $31)
CONSTANT(choiceBits, $0x300000000)
CONSTANT(fractionBits, $0x000fffffe0000000)
CONSTANT(float32Sizes, $0x7fffffff7fffffff)
CONSTANT(float32Infinities, $0x7f8000007f800000)
VECTOR(highWords, $0x300000001, $0x700000005, $0, $0)

// FACTOR loads a constant and its high word, for TIMES, which keeps the low 64 bits of x × factor. It overwrites Y6 and Y7.
#define FACTOR(name, factor, high) VMOVDQU name<>(SB), factor; VPSRLQ $32, factor, high

#define TIMES(factor, high, x, product) \
	VPSRLQ   $32, x, Y6;         \
	VPMULUDQ factor, Y6, Y6;     \
	VPMULUDQ high, x, Y7;        \
	VPADDQ   Y7, Y6, Y6;         \
	VPSLLQ   $32, Y6, Y6;        \
	VPMULUDQ factor, x, product; \
	VPADDQ   Y6, product, product

#define STEP(state, next) TIMES(Y15, Y14, state, next); VPADDQ Y13, next, next

// EACH_SOURCE is the whole of a distribution whose LANES takes the next states in Y1 and leaves what it draws in Y0. If it
// steps again, it leaves the last states in Y1. Y13 is 1 in every lane, as an integer.
#define EACH_SOURCE(LANES) \
	OPERANDS;                      \
	MOVQ      sources+40(FP), R11; \
	FACTOR(multiplier, Y15, Y14);  \
	VMOVDQU   lastBit<>(SB), Y13;  \
loop:                              \
	VMOVDQU   (R11)(CX*8), Y8;     \
	STEP(Y8, Y1);                  \
	LANES;                         \
	VMOVUPD   C(0), Y2;            \
	VBLENDVPD Y2, Y1, Y8, Y8;      \
	VMOVDQU   Y8, (R11)(CX*8);     \
	VMOVUPD   Y0, (DI)(CX*8);      \
	ADDQ      $4, CX;              \
	CMPQ      CX, R10;             \
	JLT       loop;                \
	VZEROUPPER;                    \
	RET

#define BITS VPSRLQ $32, Y1, Y0

TEXT ·drawBitsLoop(SB), NOSPLIT, $0-48
	EACH_SOURCE(BITS)

// ABOVE_LEAST leaves a in Y3, and in Y0 an integer from 0 to b - a.
#define ABOVE_LEAST \
	VMOVUPD  A(0), Y3;                   \
	VMOVUPD  B(0), Y0;                   \
	VSUBPD   Y3, Y0, Y0;                 \
	VADDPD   shifterPlus1<>(SB), Y0, Y0; \
	VPSRLQ   $32, Y1, Y4;                \
	VPMULUDQ Y4, Y0, Y0;                 \
	VPSRLQ   $32, Y0, Y0

#define BETWEEN ABOVE_LEAST; TO_FLOAT(Y0); VADDPD Y3, Y0, Y0

TEXT ·drawBetweenLoop(SB), NOSPLIT, $0-48
	EACH_SOURCE(BETWEEN)

#define ONE_IN VADDPD A(0), Y12, Y0; VPSRLQ $32, Y1, Y2; VPMULUDQ Y2, Y0, Y0; VPSUBQ Y11, Y0, Y0

TEXT ·drawOneInLoop(SB), NOSPLIT, $0-48
	VMOVUPD shifter<>(SB), Y12
	VMOVDQU wordRange<>(SB), Y11
	EACH_SOURCE(ONE_IN)

#define ODD \
	VADDPD  A(0), Y12, Y2;         \
	VPSUBQ  Y2, Y11, Y2;           \
	VPOR    signBit<>(SB), Y1, Y0; \
	VPSRLVQ Y2, Y0, Y0;            \
	VPOR    Y13, Y0, Y0;           \
	TO_FLOAT(Y0)

TEXT ·drawOddLoop(SB), NOSPLIT, $0-48
	VMOVUPD shifter<>(SB), Y12
	VMOVUPD shifterPlus64<>(SB), Y11
	EACH_SOURCE(ODD)

// FRACTION leaves the fraction of a significand in Y2, where a float64 has it. Y12 is 31, Y11 is all the bits of such a
// fraction, Y10 is those and all above them, and Y9 is zero.
#define FRACTION \
	VPSRLQ    $34, Y1, Y2;              \
	VPSRLQ    $39, Y1, Y3;              \
	VPAND     Y12, Y2, Y2;              \
	VPAND     Y12, Y3, Y3;              \
	VPSLLVQ   Y2, Y10, Y2;              \
	VPSLLVQ   Y3, Y10, Y3;              \
	VPXOR     Y3, Y2, Y2;               \
	VPSLLQ    $19, Y1, Y3;              \
	VPCMPGTQ  Y3, Y9, Y3;               \
	VPXOR     Y3, Y2, Y2;               \
	VPAND     choiceBits<>(SB), Y1, Y3; \
	VPCMPEQQ  Y9, Y3, Y3;               \
	VPSRLQ    $12, Y1, Y4;              \
	VBLENDVPD Y3, Y2, Y4, Y2;           \
	VPAND     Y11, Y2, Y2

#define MAGNITUDE \
	FRACTION;                             \
	STEP(Y1, Y1);                         \
	ABOVE_LEAST;                          \
	VADDPD     biasShifter<>(SB), Y3, Y3; \
	VPADDQ     Y3, Y0, Y0;                \
	VPSLLQ     $52, Y0, Y0;               \
	VPOR       Y2, Y0, Y0;                \
	VMINPD     mostFloat32<>(SB), Y0, Y0; \
	VCVTPD2PSY Y0, X0;                    \
	VCVTPS2PD  X0, Y0

TEXT ·drawMagnitudeLoop(SB), NOSPLIT, $0-48
	VMOVDQU  fiveBits<>(SB), Y12
	VMOVDQU  fractionBits<>(SB), Y11
	VPCMPEQQ Y10, Y10, Y10
	VPSLLQ   $29, Y10, Y10
	VPXOR    Y9, Y9, Y9
	EACH_SOURCE(MAGNITUDE)

#define FLIP VPAND signBit<>(SB), Y1, Y0; VPXOR A(0), Y0, Y0

TEXT ·drawFlipLoop(SB), NOSPLIT, $0-48
	EACH_SOURCE(FLIP)

#define NUDGE \
	VPERMD     Y1, Y12, Y2;                     \
	VPSRLD     $29, Y2, Y2;                     \
	VPERMD     Y11, Y2, Y2;                     \
	VCVTPD2PSY A(0), X0;                        \
	VPAND      X10, X0, X3;                     \
	VPXOR      X3, X0, X0;                      \
	VPADDD     X2, X3, X3;                      \
	VPMAXSD    X9, X3, X3;                      \
	VPMINSD    float32Infinities<>(SB), X3, X3; \
	VPOR       X3, X0, X0;                      \
	VCVTPS2PD  X0, Y0

TEXT ·drawNudgeLoop(SB), NOSPLIT, $0-48
	VMOVDQU highWords<>(SB), Y12
	VMOVDQU ·nudges(SB), Y11
	VMOVDQU float32Sizes<>(SB), Y10
	VPXOR   Y9, Y9, Y9
	EACH_SOURCE(NUDGE)

#define FOLD_DOWN(shift) VPSRLQ $shift, Y0, Y1; VPXOR Y1, Y0, Y0

// func seedLoop(sources *Lanes, first uint64, n int)
TEXT ·seedLoop(SB), NOSPLIT, $0-24
	MOVQ         sources+0(FP), DI
	VPBROADCASTQ first+8(FP), Y2
	MOVQ         n+16(FP), CX
	VPADDQ       goldenSteps<>(SB), Y2, Y2
	FACTOR(firstFactor, Y15, Y14)
	FACTOR(secondFactor, Y13, Y12)

loop:
	VMOVDQA Y2, Y0
	FOLD_DOWN(30)
	TIMES(Y15, Y14, Y0, Y0)
	FOLD_DOWN(27)
	TIMES(Y13, Y12, Y0, Y0)
	FOLD_DOWN(31)
	VMOVDQU Y0, (DI)
	VPADDQ  fourGoldenSteps<>(SB), Y2, Y2
	ADDQ    $32, DI
	SUBQ    $4, CX
	JGT     loop
	VZEROUPPER
	RET

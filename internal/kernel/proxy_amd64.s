//go:build amd64 && !purego

#include "go_asm.h"
#include "textflag.h"
#include "lanes_amd64.h"

// These follow their plain twins step by step, and work out both sides of each branch.

CONSTANT(half, $0.5)
CONSTANT(sixtyFour, $64.0)
CONSTANT(sixtyFourth, $0.015625)
CONSTANT(margin, $const_proxyMargin)
CONSTANT(pastMargins, $(2*const_proxyMargin+1))
CONSTANT(belowBoundary, $const_belowBoundary)

// The conditions of VCMPPD. Only NAN and NOT_LESS hold for a NaN.
#define EQUAL    $0x00
#define LESS     $0x11
#define NAN      $0x03
#define NOT_LESS $0x15
#define UNEQUAL  $0x0c
#define AT_LEAST $0x1d
#define GREATER  $0x1e

#define ZERO Y15

// TWO_SUM overwrites p with what the sum lost, and q too.
#define TWO_SUM(p, q, sum, spare) \
	VADDPD q, p, sum;         \
	VSUBPD p, sum, spare;     \
	VSUBPD spare, q, q;       \
	VSUBPD spare, sum, spare; \
	VSUBPD spare, p, p;       \
	VADDPD q, p, p

// NEAR leaves the bits of y and the margin in shifted.
#define NEAR(y, shifted, near, spare) \
	VPADDQ   margin<>(SB), y, shifted;           \
	VPAND    belowBoundary<>(SB), shifted, near; \
	VMOVDQU  pastMargins<>(SB), spare;           \
	VPCMPGTQ near, spare, near

// BESIDE takes a positive y.
#define BESIDE(offset, y, spare) \
	VCMPPD GREATER, ZERO, offset, spare; \
	VPSUBQ spare, y, y;                  \
	VCMPPD LESS, ZERO, offset, spare;    \
	VPADDQ spare, y, y

// NOT_ORDINARY finds where x or y is not. The product of two float32 values is ordinary just if both are.
#define NOT_ORDINARY(x, y, special, spare) \
	VMULPD x, y, spare;                              \
	VANDPD sizeBits<>(SB), spare, spare;             \
	VCMPPD NOT_LESS, infinity<>(SB), spare, special; \
	VCMPPD EQUAL, ZERO, spare, spare;                \
	VORPD  spare, special, special

// MARK adds lanes CX to CX+3 to the Mask at R8.
#define MARK(Y) VMOVMSKPD Y, R11; SHLQ CX, R11; MOVQ CX, R12; SHRQ $6, R12; ORQ R11, (R8)(R12*8)

// TERM is a step of Horner's rule that rounds twice.
#define TERM(series, k, x, sum, spare) VMULPD x, sum, sum; VBROADCASTSD series+(8*k)(SB), spare; VADDPD spare, sum, sum

#define FMA_TO_ODD(at) \
	VMOVUPD A(at), Y1;             \
	VMULPD  B(at), Y1, Y1;         \
	VMOVUPD C(at), Y2;             \
	TWO_SUM(Y1, Y2, Y0, Y3);       \
	VCMPPD  UNEQUAL, ZERO, Y1, Y2; \
	VPSRLQ  $63, Y2, Y2;           \
	VPXOR   Y0, Y1, Y1;            \
	VPSRLQ  $63, Y1, Y1;           \
	VPAND   Y2, Y1, Y1;            \
	VPSUBQ  Y1, Y0, Y0;            \
	VPOR    Y2, Y0, Y0

TEXT ·opFMAToOddLoop(SB), NOSPLIT, $0-40
	VPXOR ZERO, ZERO, ZERO
	EACH_VECTOR(FMA_TO_ODD)

#define HYPOT(at) \
	VMOVUPD   A(at), Y1;          \
	VMOVUPD   B(at), Y2;          \
	VMULPD    Y1, Y1, Y1;         \
	VMULPD    Y2, Y2, Y2;         \
	VCMPPD    EQUAL, Y14, Y1, Y7; \
	VCMPPD    EQUAL, Y14, Y2, Y3; \
	VORPD     Y3, Y7, Y7;         \
	TWO_SUM(Y1, Y2, Y4, Y3);      \
	VSQRTPD   Y4, Y0;             \
	NEAR(Y0, Y5, Y6, Y3);         \
	VPANDN    Y5, Y13, Y5;        \
	VMULPD    Y5, Y5, Y2;         \
	VSUBPD    Y2, Y4, Y2;         \
	VADDPD    Y1, Y2, Y2;         \
	BESIDE(Y2, Y5, Y3);           \
	VBLENDVPD Y6, Y5, Y0, Y0;     \
	VBLENDVPD Y7, Y14, Y0, Y0

TEXT ·opHypotLoop(SB), NOSPLIT, $0-40
	VPXOR   ZERO, ZERO, ZERO
	VMOVUPD infinity<>(SB), Y14
	VMOVUPD belowBoundary<>(SB), Y13
	EACH_VECTOR(HYPOT)

CONSTANT(overflow, $0x1p128)
CONSTANT(leastNormal, $0x1p-126)
CONSTANT(perULP, $((2046+23)<<52)) // less the bits of 2^e, it is 2^(23-e)
CONSTANT(wholeSteps, $0x1p52)
CONSTANT(leastResidual, $0x1p-40)
CONSTANT(mostResidual, $0x0.7fffff8p0)
CONSTANT(quietNaNs, $0x7fc000007fc00000)

// func roundProxiesLoop(nearest *uint32, residual *float32, proxies *float64, n int)
TEXT ·roundProxiesLoop(SB), NOSPLIT, $0-32
	MOVQ    nearest+0(FP), DI
	MOVQ    residual+8(FP), DX
	MOVQ    proxies+16(FP), SI
	MOVQ    n+24(FP), BX
	VPXOR   ZERO, ZERO, ZERO
	VMOVUPD sizeBits<>(SB), Y14
	VMOVUPD overflow<>(SB), Y13
	VMOVUPD infinity<>(SB), Y12
	VMOVUPD perULP<>(SB), Y11
	VMOVUPD wholeSteps<>(SB), Y10
	VMOVUPD quietNaNs<>(SB), X9
	XORQ    CX, CX

loop:
	VMOVUPD    (SI)(CX*8), Y0
	VCVTPD2PSY Y0, X1
	VCMPPS     NAN, X1, X1, X2
	VBLENDVPS  X2, X9, X1, X1
	VMOVUPS    X1, (DI)(CX*4)

	VANDPD Y14, Y0, Y0
	VMINPD Y13, Y0, Y1                   // a NaN too becomes 2^128, which leaves no rest
	VMAXPD leastNormal<>(SB), Y1, Y2
	VANDPD Y12, Y2, Y2
	VPSUBQ Y2, Y11, Y2
	VMULPD Y2, Y1, Y1                    // steps
	VADDPD Y10, Y1, Y2
	VSUBPD Y10, Y2, Y2
	VSUBPD Y2, Y1, Y1                    // rest
	VCMPPD AT_LEAST, Y13, Y0, Y2
	VCMPPD LESS, Y12, Y0, Y0
	VANDPD Y2, Y0, Y0                    // finite, and overflows

	VANDPD     Y14, Y1, Y2
	VCMPPD     EQUAL, half<>(SB), Y2, Y3
	VCMPPD     UNEQUAL, ZERO, Y2, Y4
	VORPD      Y0, Y4, Y4
	VANDPD     leastResidual<>(SB), Y4, Y4
	VMINPD     mostResidual<>(SB), Y2, Y5
	VMAXPD     Y4, Y5, Y5
	VBLENDVPD  Y3, Y2, Y5, Y5
	VORPD      Y0, Y1, Y1
	VANDNPD    Y1, Y14, Y1
	VORPD      Y1, Y5, Y5
	VCVTPD2PSY Y5, X5
	VMOVUPS    X5, (DX)(CX*4)
	ADDQ       $4, CX
	CMPQ       CX, BX
	JNE        loop
	VZEROUPPER
	RET

CONSTANT(fromThreeQuarters, $0x0008000000000000) // added to the bits of x, it leaves k + 1023 in the exponent
CONSTANT(logNodes, $256.0)
CONSTANT(nodesPerUnit, $92.33248261689366) // ExpNodes / log 2
CONSTANT(expNodeBits, $0x0000003f0000003f)
CONSTANT(topTwelve, $0xfff0000000000000)
CONSTANT(mostExponent, $89.0)
CONSTANT(leastExponent, $-120.0)
CONSTANT(tinyExponent, $0x1p-48)
CONSTANT(hugePower, $0x1p400)
CONSTANT(vanishingPower, $0x1p-400)

#define LN2_HIGH Y14
#define LN2_LOW  Y13
#define NODES    (PowTables_Nodes-const_FirstLogNode*LogNode__size)

// The work is cut into loops that are short enough for the CPU to overlap their turns. They pass values in three
// columns on the stack.
#define FIRST  (R9)(CX*8)
#define SECOND (8*const_LaneCount)(R9)(CX*8)
#define THIRD  (16*const_LaneCount)(R9)(CX*8)

#define REPEAT(label) ADDQ $4, CX; CMPQ CX, BX; JNE label; XORQ CX, CX

// func powsLoop(dst *float64, open *Mask, x, y *float64, n int, t *PowTables)
TEXT ·powsLoop(SB), 0, $12320-48
	MOVQ         dst+0(FP), DI
	MOVQ         open+8(FP), R8
	MOVQ         x+16(FP), SI
	MOVQ         y+24(FP), DX
	MOVQ         n+32(FP), BX
	MOVQ         t+40(FP), AX
	LEAQ         31(SP), R9
	ANDQ         $-32, R9
	VPXOR        ZERO, ZERO, ZERO
	VBROADCASTSD (PowTables_Ln2+Split_High)(AX), LN2_HIGH
	VBROADCASTSD (PowTables_Ln2+Split_Low)(AX), LN2_LOW
	VMOVUPD      sizeBits<>(SB), Y12
	VMOVUPD      one<>(SB), Y11
	XORQ         CX, CX

reduce:
	VANDPD      (SI)(CX*8), Y12, Y0
	VPADDQ      fromThreeQuarters<>(SB), Y0, Y1
	VPSRLQ      $52, Y1, Y1
	VPSLLQ      $52, Y1, Y2
	VPSUBQ      Y2, Y0, Y0
	VPADDQ      Y11, Y0, Y0                  // m, which is in range even for a NaN
	VPOR        shifter<>(SB), Y1, Y1
	VSUBPD      biasShifter<>(SB), Y1, Y1    // k
	VMULPD      logNodes<>(SB), Y0, Y2
	VADDPD      half<>(SB), Y2, Y2
	VCVTTPD2DQY Y2, X2
	VPADDD      X2, X2, X3
	VPADDD      X3, X2, X2                   // a node is three words
	INDEXES(X2)
	GATHER(NODES+LogNode_Inverse, AX, X2, Y2, X5)
	GATHER(NODES+LogNode_Log+Split_High, AX, X3, Y3, X5)
	GATHER(NODES+LogNode_Log+Split_Low, AX, X4, Y4, X5)
	VMULPD      Y2, Y0, Y0
	VSUBPD      Y11, Y0, Y0
	VMOVUPD     Y0, THIRD                    // r
	VMULPD      LN2_HIGH, Y1, Y2
	VADDPD      Y3, Y2, Y2
	VMOVUPD     Y2, FIRST
	VMULPD      LN2_LOW, Y1, Y1
	VADDPD      Y4, Y1, Y1
	VMOVUPD     Y1, SECOND
	REPEAT(reduce)

series:
	VMOVUPD      THIRD, Y0
	VBROADCASTSD ·logSeries+40(SB), Y1
	TERM(·logSeries, 4, Y0, Y1, Y2)
	TERM(·logSeries, 3, Y0, Y1, Y2)
	TERM(·logSeries, 2, Y0, Y1, Y2)
	TERM(·logSeries, 1, Y0, Y1, Y2)
	TERM(·logSeries, 0, Y0, Y1, Y2)
	VMULPD       Y0, Y0, Y2
	VMULPD       Y2, Y1, Y1
	VMOVUPD      FIRST, Y3
	TWO_SUM(Y3, Y0, Y4, Y2)
	VMOVUPD      Y4, FIRST
	VADDPD       SECOND, Y3, Y3
	VADDPD       Y1, Y3, Y3
	VMOVUPD      Y3, SECOND
	REPEAT(series)

exponent:
	VMOVUPD     FIRST, Y0
	VMOVUPD     SECOND, Y1
	TWO_SUM(Y0, Y1, Y2, Y3)                  // the logarithm is Y2 + Y0
	VMOVUPD     (DX)(CX*8), Y1
	VMULPD      Y1, Y2, Y3
	VMOVUPD     Y3, FIRST                    // the exponent
	VFMSUB213PD Y3, Y1, Y2
	VMULPD      Y1, Y0, Y0
	VADDPD      Y0, Y2, Y2
	VMULPD      nodesPerUnit<>(SB), Y3, Y0
	VROUNDPD    $0, Y0, Y0
	VMOVUPD     Y0, SECOND                   // n
	VMULPD      sixtyFourth<>(SB), Y0, Y0
	VMULPD      LN2_HIGH, Y0, Y1
	VSUBPD      Y1, Y3, Y3
	VMULPD      LN2_LOW, Y0, Y1
	VSUBPD      Y1, Y2, Y2
	VADDPD      Y2, Y3, Y3
	VMOVUPD     Y3, THIRD                    // s
	REPEAT(exponent)

power:
	VMOVUPD      THIRD, Y0
	VBROADCASTSD ·expSeries+32(SB), Y1
	TERM(·expSeries, 3, Y0, Y1, Y2)
	TERM(·expSeries, 2, Y0, Y1, Y2)
	TERM(·expSeries, 1, Y0, Y1, Y2)
	TERM(·expSeries, 0, Y0, Y1, Y2)
	VMULPD       Y0, Y0, Y2
	VMULPD       Y2, Y1, Y1
	VADDPD       Y1, Y0, Y0
	VMOVUPD      SECOND, Y3
	VCVTTPD2DQY  Y3, X1
	VPAND        expNodeBits<>(SB), X1, X1
	INDEXES(X1)
	GATHER(PowTables_Twos, AX, X1, Y1, X2)
	VMULPD       Y1, Y0, Y0
	VADDPD       Y1, Y0, Y0
	VADDPD       shifter<>(SB), Y3, Y3
	VPSLLQ       $46, Y3, Y3
	VPAND        topTwelve<>(SB), Y3, Y3
	VPADDQ       Y3, Y0, Y0
	VMOVUPD      Y0, THIRD
	REPEAT(power)

cases:
	VMOVUPD   THIRD, Y0
	NEAR(Y0, Y1, Y7, Y2)
	VMOVUPD   FIRST, Y1
	VCMPPD    GREATER, mostExponent<>(SB), Y1, Y6 // Y6 gathers the lanes that take a short cut
	VBLENDVPD Y6, hugePower<>(SB), Y0, Y0
	VCMPPD    LESS, leastExponent<>(SB), Y1, Y2
	VBLENDVPD Y2, vanishingPower<>(SB), Y0, Y0
	VORPD     Y2, Y6, Y6
	VMOVAPD   Y11, Y3
	BESIDE(Y1, Y3, Y2)
	VANDPD    Y12, Y1, Y1
	VCMPPD    LESS, tinyExponent<>(SB), Y1, Y2
	VBLENDVPD Y2, Y3, Y0, Y0
	VORPD     Y2, Y6, Y6

	VMOVUPD  (SI)(CX*8), Y4
	VMOVUPD  (DX)(CX*8), Y5
	VMULPD   half<>(SB), Y5, Y1
	VROUNDPD $3, Y1, Y2
	VCMPPD   UNEQUAL, Y1, Y2, Y1
	VANDNPD  Y4, Y12, Y2
	VANDPD   Y2, Y1, Y1
	VORPD    Y1, Y0, Y0                      // an odd y keeps the sign of x
	VROUNDPD $3, Y5, Y1
	VCMPPD   UNEQUAL, Y5, Y1, Y1
	VCMPPD   LESS, ZERO, Y4, Y2
	VANDPD   Y2, Y1, Y1
	VORPD    Y1, Y0, Y0                      // all ones is a NaN
	VORPD    Y1, Y6, Y6
	NOT_ORDINARY(Y4, Y5, Y1, Y2)
	VANDNPD  Y0, Y1, Y0
	VMOVUPD  Y0, (DI)(CX*8)
	VANDNPD  Y7, Y6, Y7
	VORPD    Y1, Y7, Y7
	MARK(Y7)
	REPEAT(cases)
	VZEROUPPER
	RET

CONSTANT(tinyRatio, $0x1p-26)
CONSTANT(halfPi, $1.5707963267948966)
CONSTANT(pi, $3.141592653589793)

// func atan2sLoop(dst *float64, open *Mask, y, x *float64, n int, table *AtanTable)
TEXT ·atan2sLoop(SB), 0, $12320-48
	MOVQ    dst+0(FP), DI
	MOVQ    open+8(FP), R8
	MOVQ    y+16(FP), SI
	MOVQ    x+24(FP), DX
	MOVQ    n+32(FP), BX
	MOVQ    table+40(FP), AX
	LEAQ    31(SP), R9
	ANDQ    $-32, R9
	VPXOR   ZERO, ZERO, ZERO
	VMOVUPD halfPi<>(SB), Y14
	VMOVUPD pi<>(SB), Y13
	VMOVUPD sizeBits<>(SB), Y12
	XORQ    CX, CX

reduce:
	VANDPD   (SI)(CX*8), Y12, Y2
	VANDPD   (DX)(CX*8), Y12, Y1
	VMINPD   Y1, Y2, Y0                      // n
	VMAXPD   Y1, Y2, Y1                      // d
	VDIVPD   Y1, Y0, Y2
	VMINPD   one<>(SB), Y2, Y2               // keeps a NaN inside the table
	VMOVUPD  Y2, FIRST
	VMULPD   sixtyFour<>(SB), Y2, Y2
	VADDPD   half<>(SB), Y2, Y2
	VROUNDPD $3, Y2, Y2
	VMOVUPD  Y2, SECOND                      // the node
	VMULPD   sixtyFourth<>(SB), Y2, Y2
	VMULPD   Y2, Y1, Y3
	VSUBPD   Y3, Y0, Y3
	VMULPD   Y2, Y0, Y0
	VADDPD   Y0, Y1, Y1
	VDIVPD   Y1, Y3, Y3
	VMOVUPD  Y3, THIRD                       // t
	REPEAT(reduce)

series:
	VMOVUPD      THIRD, Y0
	VMULPD       Y0, Y0, Y3
	VBROADCASTSD ·atanSeries+16(SB), Y1
	TERM(·atanSeries, 1, Y3, Y1, Y2)
	TERM(·atanSeries, 0, Y3, Y1, Y2)
	VMULPD       Y0, Y3, Y3
	VMULPD       Y3, Y1, Y1
	VADDPD       Y1, Y0, Y0
	VCVTTPD2DQY  SECOND, X1
	INDEXES(X1)
	GATHER(0, AX, X1, Y1, X2)
	VADDPD       Y1, Y0, Y0
	VMOVUPD      Y0, THIRD
	REPEAT(series)

cases:
	VMOVUPD   THIRD, Y0
	VMOVUPD   (SI)(CX*8), Y4
	VMOVUPD   (DX)(CX*8), Y5
	VANDPD    Y12, Y4, Y3
	VANDPD    Y12, Y5, Y1
	VCMPPD    GREATER, Y1, Y3, Y1            // steep
	VSUBPD    Y0, Y14, Y2
	VBLENDVPD Y1, Y2, Y0, Y0
	VSUBPD    Y0, Y13, Y2
	VBLENDVPD Y5, Y2, Y0, Y0
	NEAR(Y0, Y1, Y7, Y2)
	VMULPD    tinyRatio<>(SB), Y5, Y6
	VCMPPD    LESS, Y6, Y3, Y6
	VPADDQ    FIRST, Y6, Y1                  // where the angle is tiny, the float64 under |y/x|
	VBLENDVPD Y6, Y1, Y0, Y0
	VANDNPD   Y4, Y12, Y1
	VORPD     Y1, Y0, Y0
	NOT_ORDINARY(Y4, Y5, Y1, Y2)
	VANDNPD   Y0, Y1, Y0
	VMOVUPD   Y0, (DI)(CX*8)
	VANDNPD   Y7, Y6, Y7
	VORPD     Y1, Y7, Y7
	MARK(Y7)
	REPEAT(cases)
	VZEROUPPER
	RET

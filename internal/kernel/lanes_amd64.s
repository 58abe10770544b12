//go:build amd64 && !purego

#include "go_asm.h"
#include "textflag.h"
#include "lanes_amd64.h"

CONSTANT(leastFloat32, $-0x1.fffffep127)
CONSTANT(integerTwo, $2)
CONSTANT(lastLanes, $((const_LaneCount-1)*0x100000001))

#define ADD(at)   VMOVUPD A(at), Y0; VADDPD B(at), Y0, Y0
#define SUB(at)   VMOVUPD A(at), Y0; VSUBPD B(at), Y0, Y0
#define MUL(at)   VMOVUPD A(at), Y0; VMULPD B(at), Y0, Y0
#define DIV(at)   VMOVUPD A(at), Y0; VDIVPD B(at), Y0, Y0
#define SQRT(at)  VSQRTPD A(at), Y0
#define ABS(at)   VANDPD A(at), Y15, Y0
#define TRUNC(at) VROUNDPD $3, A(at), Y0

TEXT ·opAddLoop(SB), NOSPLIT, $0-40
	EACH_VECTOR(ADD)

TEXT ·opSubLoop(SB), NOSPLIT, $0-40
	EACH_VECTOR(SUB)

TEXT ·opMulLoop(SB), NOSPLIT, $0-40
	EACH_VECTOR(MUL)

#define MUL_ADD(at) MUL(at); VADDPD C(at), Y0, Y0

TEXT ·opMulAddLoop(SB), NOSPLIT, $0-40
	EACH_VECTOR(MUL_ADD)

TEXT ·opDivLoop(SB), NOSPLIT, $0-40
	EACH_VECTOR(DIV)

TEXT ·opSqrtLoop(SB), NOSPLIT, $0-40
	EACH_VECTOR(SQRT)

TEXT ·opAbsLoop(SB), NOSPLIT, $0-40
	VMOVUPD sizeBits<>(SB), Y15
	EACH_VECTOR(ABS)

TEXT ·opTruncLoop(SB), NOSPLIT, $0-40
	EACH_VECTOR(TRUNC)

#define SCALE(at) VADDPD B(at), Y15, Y0; VPSLLQ $52, Y0, Y0; VMULPD A(at), Y0, Y0

TEXT ·opScaleLoop(SB), NOSPLIT, $0-40
	VMOVUPD biasShifter<>(SB), Y15
	EACH_VECTOR(SCALE)

#define EXPONENT(at) VANDPD A(at), Y15, Y0; VPSRLQ $52, Y0, Y0; VPOR Y14, Y0, Y0; VSUBPD Y13, Y0, Y0

TEXT ·opExponentLoop(SB), NOSPLIT, $0-40
	VMOVUPD sizeBits<>(SB), Y15
	VMOVUPD shifter<>(SB), Y14
	VMOVUPD biasShifter<>(SB), Y13
	EACH_VECTOR(EXPONENT)

#define TO_FLOAT32(x)    VMINPD x, Y14, Y0; VMAXPD Y0, Y13, Y0; VCVTPD2PSY Y0, X0; VCVTPS2PD X0, Y0
#define NARROW(at)       TO_FLOAT32(A(at))
#define SCALE_NARROW(at) SCALE(at); TO_FLOAT32(Y0)

TEXT ·opNarrowLoop(SB), NOSPLIT, $0-40
	VMOVUPD mostFloat32<>(SB), Y14
	VMOVUPD leastFloat32<>(SB), Y13
	EACH_VECTOR(NARROW)

TEXT ·opScaleNarrowLoop(SB), NOSPLIT, $0-40
	VMOVUPD biasShifter<>(SB), Y15
	VMOVUPD mostFloat32<>(SB), Y14
	VMOVUPD leastFloat32<>(SB), Y13
	EACH_VECTOR(SCALE_NARROW)

#define FLOAT32_BITS(at) VCVTPD2PSY A(at), X0; VPMOVZXDQ X0, Y0

TEXT ·opFloat32BitsLoop(SB), NOSPLIT, $0-40
	EACH_VECTOR(FLOAT32_BITS)

#define CHOOSE(at) VMOVUPD A(at), Y1; VMOVUPD C(at), Y0; VBLENDVPD Y1, B(at), Y0, Y0

TEXT ·opChooseLoop(SB), NOSPLIT, $0-40
	EACH_VECTOR(CHOOSE)

#define LOOKUP(at) VCVTTPD2DQY B(at), X0; VPAND lastLanes<>(SB), X0, X0; INDEXES(X0); GATHER(0, AX, X0, Y0, X1)

TEXT ·opLookupLoop(SB), NOSPLIT, $0-40
	MOVQ a+8(FP), AX
	EACH_VECTOR(LOOKUP)

// NEWTON improves Y0 as the inverse of Y1. Only the low word of a lane counts.
#define NEWTON VPMULUDQ Y0, Y1, Y2; VPSUBQ Y2, Y14, Y2; VPMULUDQ Y2, Y0, Y0

#define ODD_QUOTIENT(at) \
	VADDPD   B(at), Y15, Y1;        \
	VMOVDQA  Y1, Y0;                \
	NEWTON; NEWTON; NEWTON; NEWTON; \
	VADDPD   A(at), Y15, Y1;        \
	VPMULUDQ Y1, Y0, Y0;            \
	VADDPD   C(at), Y15, Y1;        \
	VPSUBQ   lastBit<>(SB), Y1, Y1; \
	VPSUBQ   Y15, Y1, Y1;           \
	VPAND    Y1, Y0, Y0;            \
	TO_FLOAT(Y0)

TEXT ·opOddQuotientLoop(SB), NOSPLIT, $0-40
	VMOVUPD shifter<>(SB), Y15
	VMOVUPD integerTwo<>(SB), Y14
	EACH_VECTOR(ODD_QUOTIENT)

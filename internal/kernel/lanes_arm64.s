//go:build arm64 && !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"
#include "lanes_arm64.h"

#define SUM        A; B; FOUR(FADD_2D, 4, 0, 0)
#define DIFFERENCE A; B; FOUR(FSUB_2D, 4, 0, 0)
#define PRODUCT    A; B; FOUR(FMUL_2D, 4, 0, 0)
#define MUL_ADD    PRODUCT; C; FOUR(FADD_2D, 8, 0, 0)
#define QUOTIENT   A; B; FOUR(FDIV_2D, 4, 0, 0)
#define ROOT       A; FOUR_OF(FSQRT_2D, 0, 0)
#define SIZE       A; FOUR_OF(FABS_2D, 0, 0)
#define TRUNC      A; FOUR_OF(FRINTZ_2D, 0, 0)

TEXT ·opAddLoop(SB), NOSPLIT, $0-40
	EACH_VECTOR(SUM)

TEXT ·opSubLoop(SB), NOSPLIT, $0-40
	EACH_VECTOR(DIFFERENCE)

TEXT ·opMulLoop(SB), NOSPLIT, $0-40
	EACH_VECTOR(PRODUCT)

TEXT ·opMulAddLoop(SB), NOSPLIT, $0-40
	EACH_VECTOR(MUL_ADD)

TEXT ·opDivLoop(SB), NOSPLIT, $0-40
	EACH_VECTOR(QUOTIENT)

TEXT ·opSqrtLoop(SB), NOSPLIT, $0-40
	EACH_VECTOR(ROOT)

TEXT ·opAbsLoop(SB), NOSPLIT, $0-40
	EACH_VECTOR(SIZE)

TEXT ·opTruncLoop(SB), NOSPLIT, $0-40
	EACH_VECTOR(TRUNC)

#define BIAS  31
#define MOST  30
#define LEAST 29

#define SCALE    A; B; FOUR_OF(FCVTZS_2D, 4, 4); FOUR_BY(ADD_2D, BIAS, 4, 4); FOUR_BY(SHL_2D, 52, 4, 4); FOUR(FMUL_2D, 4, 0, 0)
#define EXPONENT SIZE; FOUR_BY(USHR_2D, 52, 0, 0); FOUR_BY(SUB_2D, BIAS, 0, 0); FOUR_OF(SCVTF_2D, 0, 0)

TEXT ·opScaleLoop(SB), NOSPLIT, $0-40
	SPLAT_2D($1023, BIAS)
	EACH_VECTOR(SCALE)

TEXT ·opExponentLoop(SB), NOSPLIT, $0-40
	SPLAT_2D($1023, BIAS)
	EACH_VECTOR(EXPONENT)

#define LIMITS       SPLAT_FLOAT(MOST_FLOAT32, MOST); FNEG_2D(MOST, LEAST)
#define FINITE       FOUR_BY(FMIN_2D, MOST, 0, 0); FOUR_BY(FMAX_2D, LEAST, 0, 0); TO_FLOAT32S(0, 4); FROM_FLOAT32S(4, 0)
#define NARROW       A; FINITE
#define SCALE_NARROW SCALE; FINITE

TEXT ·opNarrowLoop(SB), NOSPLIT, $0-40
	LIMITS
	EACH_VECTOR(NARROW)

TEXT ·opScaleNarrowLoop(SB), NOSPLIT, $0-40
	LIMITS
	SPLAT_2D($1023, BIAS)
	EACH_VECTOR(SCALE_NARROW)

#define FLOAT32_BITS A; FOUR_OF(FCVTN_2S, 0, 0); FOUR_OF(UXTL_2D, 0, 0)

TEXT ·opFloat32BitsLoop(SB), NOSPLIT, $0-40
	EACH_VECTOR(FLOAT32_BITS)

#define CHOOSE A; B; C; FOUR_BY(SSHR_2D, 63, 0, 0); FOUR(BSL_16B, 8, 4, 0)

TEXT ·opChooseLoop(SB), NOSPLIT, $0-40
	EACH_VECTOR(CHOOSE)

// NEWTON improves V12 as the inverse of V4. Only the low word of a lane counts.
#define NEWTON FOUR(MUL_4S, 4, 12, 16); FOUR_FROM(SUB_4S, 16, 30, 16); FOUR(MUL_4S, 16, 12, 12)

#define ODD_QUOTIENT \
	A; B; C;                        \
	FOUR_OF(FCVTZS_2D, 0, 0);       \
	FOUR_OF(FCVTZS_2D, 4, 4);       \
	FOUR_OF(FCVTZS_2D, 8, 8);       \
	FOUR_OF(MOV_16B, 4, 12);        \
	NEWTON; NEWTON; NEWTON; NEWTON; \
	FOUR(MUL_4S, 12, 0, 0);         \
	FOUR_BY(SUB_2D, 31, 8, 8);      \
	FOUR(AND_16B, 8, 0, 0);         \
	FOUR_OF(SCVTF_2D, 0, 0)

TEXT ·opOddQuotientLoop(SB), NOSPLIT, $0-40
	SPLAT_2D($1, 31)
	SPLAT_2D($2, 30)
	EACH_VECTOR(ODD_QUOTIENT)

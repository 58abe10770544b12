//go:build arm64 && !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

// A multiply-add overwrites its addend, so Horner's rule needs a fresh copy of a coefficient for each vector. The copies
// come from a table in the frame: loads have units of their own, and on Neoverse cores a move would take a multiplier's.

#define TABLE 3
#define CURSOR 4
#define LEADING 31

// TABULATE takes the coefficients at R2. It leaves the highest in LEADING, and four vectors of each other in the table.
#define TABULATE(degree) \
	ADD    $16, RSP, R(TABLE)         \
	MOVD   R(TABLE), R(CURSOR)        \
	MOVD   $degree, R5                \
	SPLAT_2D((8*degree)(R2), LEADING) \
tabulate:                                 \
	SUB    $1, R5                     \
	MOVD   (R2)(R5<<3), R6            \
	DUP_2D(6, 0); DUP_2D(6, 1)        \
	DUP_2D(6, 2); DUP_2D(6, 3)        \
	STORE4(0, CURSOR)                 \
	CBNZ   R5, tabulate

// Eight vectors at once hide the latency. The arguments are in V0-V7, and the sums pass between V8-V15 and V16-V23.
#define COEFFICIENT(to) PEEK4(CURSOR, to); LOAD4(CURSOR, to+4)
#define HORNER(from, to) COEFFICIENT(to); FOUR(FMLA_2D, from, 0, to); FOUR(FMLA_2D, from+4, 4, to+4)
#define TWO_TERMS HORNER(8, 16); HORNER(16, 8)

#define FIRST_TWO_TERMS \
	MOVD R(TABLE), R(CURSOR)         \
	COEFFICIENT(16)                  \
	FOUR_BY(FMLA_2D, LEADING, 0, 16) \
	FOUR_BY(FMLA_2D, LEADING, 4, 20) \
	HORNER(16, 8)

// COUNT fills four registers from d on with 0 to 7 steps more than start, and leaves eight steps in step.
#define COUNT(start, step, d) \
	FADD_2D(step, start, d)   \
	ZIP1_2D(d, start, d)      \
	FADD_2D(step, step, step) \
	FADD_2D(step, d, d+1)     \
	FADD_2D(step, step, step) \
	FADD_2D(step, d, d+2)     \
	FADD_2D(step, d+1, d+3)   \
	FADD_2D(step, step, step)

// func polynomialLoop(dst *float64, n int, c *[7]float64, start, step float64)
TEXT ·polynomialLoop(SB), $400-40
	MOVD dst+0(FP), R0
	MOVD n+8(FP), R1
	MOVD c+16(FP), R2
	TABULATE(6)
	MOVD start+24(FP), R5
	MOVD step+32(FP), R6
	DUP_2D(5, 29)
	DUP_2D(6, 30)
	COUNT(29, 30, 0)
	FOUR_BY(FADD_2D, 30, 0, 4)
	FADD_2D(30, 30, 30)

loop:
	FIRST_TWO_TERMS
	TWO_TERMS
	TWO_TERMS
	FOUR_BY(FADD_2D, 30, 0, 0)
	FOUR_BY(FADD_2D, 30, 4, 4)
	STORE4(8, 0)
	STORE4(12, 0)
	SUBS $16, R1
	BNE  loop
	RET

#define HIGH 0
#define INDEX 4
#define HIGH_STEP 24
#define INDEX_STEP 25
#define START_LOW 26
#define STEP_LOW 27
#define SHIFTER 28

// func waveLoop(dst *float64, n int, c *[11]float64, phase *Phase)
TEXT ·waveLoop(SB), $656-32
	MOVD dst+0(FP), R0
	MOVD n+8(FP), R1
	MOVD c+16(FP), R2
	MOVD phase+24(FP), R7
	TABULATE(10)
	SPLAT_2D(Phase_Start(R7), 8)
	SPLAT_2D(Phase_Step(R7), HIGH_STEP)
	COUNT(8, HIGH_STEP, HIGH)
	SPLAT_2D($0, 8)
	SPLAT_2D($0x3ff0000000000000, INDEX_STEP) // 1
	COUNT(8, INDEX_STEP, INDEX)
	SPLAT_2D(Phase_StartLow(R7), START_LOW)
	SPLAT_2D(Phase_StepLow(R7), STEP_LOW)
	SPLAT_2D($0x4338000000000000, SHIFTER) // wholeShifter
	MOVD R0, R8
	MOVD R1, R9

	// A first pass leaves (-1)^k r in dst, so that the second has the registers to itself.
reduce:
	MOV_16B(START_LOW, 8); MOV_16B(START_LOW, 9); MOV_16B(START_LOW, 10); MOV_16B(START_LOW, 11)
	FOUR_BY(FMLA_2D, STEP_LOW, INDEX, 8)
	FOUR_BY(FADD_2D, SHIFTER, HIGH, 12)
	FOUR_BY(FSUB_2D, SHIFTER, 12, 16) // k
	FOUR(FSUB_2D, 16, HIGH, 16)
	FOUR(FADD_2D, 8, 16, 16)          // r
	FOUR_BY(SHL_2D, 63, 12, 12)
	FOUR(EOR_16B, 12, 16, 16)
	STORE4(16, 8)
	FOUR_BY(FADD_2D, HIGH_STEP, HIGH, HIGH)
	FOUR_BY(FADD_2D, INDEX_STEP, INDEX, INDEX)
	SUBS $8, R9
	BNE  reduce
	MOVD R0, R8

sum:
	PEEK4(8, 0)
	ADD  $64, R8
	LOAD4(8, 24)
	FOUR(FMUL_2D, 0, 0, 0)
	FOUR(FMUL_2D, 24, 24, 4)
	FIRST_TWO_TERMS
	TWO_TERMS
	TWO_TERMS
	TWO_TERMS
	TWO_TERMS
	PEEK4(0, 0)
	FOUR(FMUL_2D, 0, 8, 8)
	FOUR(FMUL_2D, 24, 12, 12)
	STORE4(8, 0)
	STORE4(12, 0)
	SUBS $16, R1
	BNE  sum
	RET

// func divideLoop(dst, divisor *float64, n int)
TEXT ·divideLoop(SB), NOSPLIT, $0-24
	MOVD dst+0(FP), R0
	MOVD divisor+8(FP), R2
	MOVD n+16(FP), R1

loop:
	PEEK4(0, 0)
	LOAD4(2, 4)
	FOUR(FDIV_2D, 4, 0, 0)
	STORE4(0, 0)
	SUBS $8, R1
	BNE  loop
	RET

#define LOW 12
#define OFFSET 24
#define LEAST 25
#define MOST 26
#define MARGIN 27
#define CEILING 28
#define FLOOR 29
#define DECIDED 30 // lanes that always were

#define ROUND(n, d) FCVTN_2S(n, d); FCVTN2_4S(n+1, d)

// func narrowLoop(nearest *uint32, residual *float32, values *float64, n int, rule *Narrowing) bool
TEXT ·narrowLoop(SB), NOSPLIT, $0-41
	MOVD  nearest+0(FP), R0
	MOVD  residual+8(FP), R2
	MOVD  values+16(FP), R3
	MOVD  n+24(FP), R1
	MOVD  rule+32(FP), R4
	SPLAT_4S(Narrowing_Offset(R4), OFFSET)
	SPLAT_4S(Narrowing_Least(R4), LEAST)
	SPLAT_4S(Narrowing_Most(R4), MOST)
	SPLAT_4S(Narrowing_Margin(R4), MARGIN)
	SHL_4S(4, MARGIN, MARGIN)
	SPLAT_4S($0x3effffff, CEILING) // MostResidual
	FNEG_4S(CEILING, FLOOR)
	SPLAT_4S($-1, DECIDED)

loop:
	LOAD4(3, 0)
	LOAD4(3, 4)
	ROUND(0, 8); ROUND(2, 9); ROUND(4, 10); ROUND(6, 11)
	UZP1_4S(1, 0, LOW); UZP1_4S(3, 2, LOW+1); UZP1_4S(5, 4, LOW+2); UZP1_4S(7, 6, LOW+3)
	FOUR_BY(SUB_4S, OFFSET, 8, 0)
	STORE4(0, 0)

	FOUR_BY(FACGE_4S, LEAST, 8, 4)
	FOUR_FROM(FACGE_4S, 8, MOST, 8)
	FOUR(AND_16B, 4, 8, 8)             // of a trusted magnitude
	FOUR_BY(SHL_4S, 4, LOW, 4)
	FOUR_OF(ABS_4S, 4, 4)              // 16 times the distance from a boundary
	FOUR_BY(CMHI_4S, MARGIN, 4, 4)
	FOUR(AND_16B, 4, 8, 8)

	FOUR_BY(SHL_4S, 3, LOW, LOW)
	FOUR_BY(SCVTF_FIXED_4S, 32, LOW, LOW)
	FOUR_BY(FMIN_4S, CEILING, LOW, LOW)
	FOUR_BY(FMAX_4S, FLOOR, LOW, LOW)
	FOUR(ORN_16B, 8, LOW, LOW)
	STORE4(LOW, 2)
	FOLD(AND_16B, 8, 8)
	AND_16B(8, DECIDED, DECIDED)
	SUBS  $16, R1
	BNE   loop

	UMINV_4S(DECIDED, 0)
	LOW_S(0, 0)
	CMPW  $0, R0
	CSET  EQ, R0
	MOVB  R0, ret+40(FP)
	RET

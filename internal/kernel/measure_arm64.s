//go:build arm64 && !purego

#include "textflag.h"
#include "go_asm.h"
#include "neon_arm64.h"

#define GOT 0
#define WANT 1
#define NEAREST 2
#define RESIDUAL 3
#define STEPS 4
#define BINADE 5
#define NOT_FINITE 6
#define AT_ZERO 7
#define PASSES 8 // and 9
#define LARGEST 16 // two for each unit
#define TURNS 22
#define FOR_ZERO 28
#define TURN 29
#define MAGNITUDE 30
#define CONSTANT 31

// POSITION counts steps from the most negative float.
#define POSITION(n, d) \
	SSHR_4S(31, n, 15); \
	AND_16B(MAGNITUDE, n, d); \
	EOR_16B(15, d, d); \
	SUB_4S(15, d, d); \
	ADD_4S(MAGNITUDE, d, d)

// A NaN neither passes nor raises a peak.
#define PASS(bound, error, d) SPLAT_2D(bound(R8), CONSTANT); FCMGT_2D(error, CONSTANT, 15); ORR_16B(15, d, d)
#define RAISE(error, at) FCMGT_2D(LARGEST+at, error, 15); BIT_16B(15, error, LARGEST+at); BIT_16B(15, TURN, TURNS+at)

// HALF measures two inputs in float64. It leaves their errors in 12 (ULP or steps), 11 (absolute) and 10 (relative).
#define HALF(half, FLOATS, SIGNED, UNSIGNED) \
	FLOATS(BINADE, 12); \
	SPLAT_2D($0x3e80000000000000, CONSTANT); \
	FMUL_2D(CONSTANT, 12, 12); \
	FLOATS(RESIDUAL, 13); \
	FMUL_2D(12, 13, 13); \
	FLOATS(NEAREST, 10); \
	FLOATS(GOT, 11); \
	FSUB_2D(10, 11, 11); \
	FABD_2D(13, 11, 11); \
	FADD_2D(13, 10, 10); \
	FDIV_2D(10, 11, 10); \
	SIGNED(AT_ZERO, 13); \
	ORR_16B(13, 10, 10); \
	FDIV_2D(12, 11, 12); \
	UNSIGNED(STEPS, 13); \
	UCVTF_2D(13, 13); \
	SIGNED(NOT_FINITE, 15); \
	ORR_16B(15, 13, 13); \
	SPLAT_2D(measureLanes_inSteps(R8), CONSTANT); \
	BIT_16B(CONSTANT, 13, 12); \
	EOR_16B(PASSES+half, PASSES+half, PASSES+half); \
	PASS(measureLanes_underULP, 12, PASSES+half); \
	PASS(measureLanes_underAbsolute, 11, PASSES+half); \
	PASS(measureLanes_underRelative, 10, PASSES+half); \
	FCVTN_2S(12, 13); \
	FCVTL_2D(13, 13); \
	SPLAT_2D($0x4170000000000000, CONSTANT); \
	FCMGT_2D(12, CONSTANT, 15); \
	BIT_16B(15, 13, 12); \
	RAISE(12, half); \
	RAISE(11, 2+half); \
	RAISE(10, 4+half)

// func measureLoop(n int, lengths []uint8, l *measureLanes, got, want, nearest []uint32, residual []float32)
TEXT ·measureLoop(SB), NOSPLIT, $0-136
	MOVD n+0(FP), R1
	MOVD lengths_base+8(FP), R0
	MOVD l+32(FP), R8
	MOVD got_base+40(FP), R2
	MOVD want_base+64(FP), R3
	MOVD nearest_base+88(FP), R4
	MOVD residual_base+112(FP), R5
	MOVD $0, R6
	SPLAT_4S($const_magnitudeBits, MAGNITUDE)
	SPLAT_2D($0xbff0000000000000, LARGEST)
	MOV_16B(LARGEST, LARGEST+1)
	FOUR_OF(MOV_16B, LARGEST, LARGEST+2) // each copies one that is set by then
	EOR_16B(FOR_ZERO, FOR_ZERO, FOR_ZERO)
	FOUR(EOR_16B, TURNS, TURNS, TURNS)
	FOUR(EOR_16B, TURNS+2, TURNS+2, TURNS+2)

loop:
	LOAD1(2, GOT)
	LOAD1(3, WANT)
	LOAD1(4, NEAREST)
	LOAD1(5, RESIDUAL)
	DUP_2D(6, TURN)
	POSITION(GOT, 10)
	POSITION(WANT, 11)
	UABD_4S(11, 10, STEPS)
	CMEQ_4S(GOT, WANT, 14) // the wanted result

	SPLAT_4S($const_infinityBits, CONSTANT)
	BIC_16B(MAGNITUDE, NEAREST, 10)
	EOR_16B(10, GOT, GOT) // both signs are turned so that the true value is positive
	EOR_16B(10, NEAREST, NEAREST)
	AND_16B(MAGNITUDE, GOT, 10)
	UMAX_4S(NEAREST, 10, 10)
	CMHS_4S(CONSTANT, 10, NOT_FINITE)
	ORR_16B(NOT_FINITE, GOT, GOT)
	AND_16B(MAGNITUDE, WANT, WANT)
	CMHS_4S(CONSTANT, WANT, WANT)
	FCMLTZ_4S(RESIDUAL, 10)
	ADD_4S(NEAREST, 10, BINADE)
	AND_16B(CONSTANT, BINADE, BINADE)
	SPLAT_4S($const_binadeLength, CONSTANT)
	UMAX_4S(CONSTANT, BINADE, BINADE)
	CMEQZ_4S(NEAREST, AT_ZERO)
	CMEQZ_4S(STEPS, 10)
	ORR_16B(10, WANT, WANT) // these pass no bound
	ORR_16B(NOT_FINITE, 10, 10)
	BIC_16B(10, AT_ZERO, 10)
	SUB_4S(10, FOR_ZERO, FOR_ZERO)

	HALF(0, FCVTL_2D, SXTL_2D, UXTL_2D)
	HALF(1, FCVTL2_2D, SXTL2_2D, UXTL2_2D)

	UZP1_4S(PASSES+1, PASSES, 10)
	ORN_16B(10, WANT, 10)
	CLZ_4S(STEPS, 11)
	SPLAT_4S($32, CONSTANT)
	SUB_4S(11, CONSTANT, 11)
	ORR_16B(10, 11, 11)
	BIC_16B(14, 11, 11)
	XTN_4H(11, 11)
	XTN_8B(11, 11)
	LOW_S(11, 7)
	MOVW R7, (R0)(R6)

	ADD $4, R6
	CMP R1, R6
	BLT loop

	ADD $measureLanes_largest, R8, R8 // the turns and forZero follow
	STORE4(LARGEST, 8)
	STORE4(LARGEST+4, 8)
	STORE4(LARGEST+8, 8)
	UXTL_2D(FOR_ZERO, 10)
	UXTL2_2D(FOR_ZERO, 11)
	STORE2(10, 8)
	RET

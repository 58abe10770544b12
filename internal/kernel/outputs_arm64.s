//go:build arm64 && !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

// Each turn takes 16 inputs, and R1 counts those that are left.
#define NEXT SUBS $16, R1; BNE loop

// func findLoop(n int, list []float32, value float32) int
TEXT ·findLoop(SB), NOSPLIT, $0-48
	MOVD  n+0(FP), R3
	MOVD  list_base+8(FP), R0
	MOVWU value+32(FP), R2
	DUP_4S(2, 31)
	MOVD  R3, R1

loop:
	LOAD4(0, 0)
	FOUR_BY(FCMEQ_4S, 31, 0, 0)
	FOLD(ORR_16B, 0, 0)
	XTN_4H(0, 0)
	LOW_D(0, 2)
	CBNZ R2, done
	NEXT

done:
	SUB  R1, R3
	MOVD R3, ret+40(FP)
	RET

#define FLIP 29
#define EITHER 30
#define MAGNITUDE 31

// func directLoop(n int, dst, nearest []uint32, residual []float32, flip, either uint32)
TEXT ·directLoop(SB), NOSPLIT, $0-88
	MOVD  n+0(FP), R1
	MOVD  dst_base+8(FP), R0
	MOVD  nearest_base+32(FP), R2
	MOVD  residual_base+56(FP), R3
	MOVWU flip+80(FP), R4
	MOVWU either+84(FP), R5
	DUP_4S(4, FLIP)
	DUP_4S(5, EITHER)
	SPLAT_4S($const_magnitudeBits, MAGNITUDE)

loop:
	LOAD4(2, 0)
	LOAD4(3, 4)
	FOUR_BY(EOR_16B, FLIP, 0, 8)
	FOUR_BY(CMTST_4S, EITHER, 8, 8)
	FOUR_BY(USRA_4S, 31, 4, 8) // the step, negated
	FOUR_BY(CMTST_4S, MAGNITUDE, 4, 4)
	FOUR(AND_16B, 4, 8, 8)     // no step from an exact result
	FOUR(SUB_4S, 8, 0, 0)
	STORE4(0, 0)
	NEXT
	RET

// func alikeLoop(n int, list []uint32)
TEXT ·alikeLoop(SB), NOSPLIT, $0-32
	MOVD n+0(FP), R1
	MOVD list_base+8(FP), R0
	SPLAT_4S($const_quietNaNBits, 31)

loop:
	PEEK4(0, 0)
	FOUR(FCMEQ_4S, 0, 0, 4)
	FOUR_FROM(BIF_16B, 4, 31, 0)
	STORE4(0, 0)
	NEXT
	RET

// func unlikeLoop(n int, m *Mask, a, b []uint32, flip uint32)
TEXT ·unlikeLoop(SB), NOSPLIT, $0-68
	MOVD  n+0(FP), R1
	MOVD  m+8(FP), R0
	MOVD  a_base+16(FP), R2
	MOVD  b_base+40(FP), R3
	MOVWU flip+64(FP), R4
	DUP_4S(4, FLIP)
	SPLAT_2D($0x8040201008040201, 31)

loop:
	LOAD4(2, 0)
	LOAD4(3, 4)
	FOUR(EOR_16B, 4, 0, 8)
	FOUR_BY(CMEQ_4S, FLIP, 8, 8)
	FOUR(FCMEQ_4S, 0, 0, 0)
	FOUR(FCMEQ_4S, 4, 4, 4)
	FOUR(ORR_16B, 4, 0, 0) // not two NaNs
	FOUR(BIC_16B, 8, 0, 0)
	LOW_BYTES(0, 0, 0)
	AND_16B(31, 0, 0)
	ADDP_16B(0, 0, 0)
	ADDP_16B(0, 0, 0)
	ADDP_16B(0, 0, 0)
	VST1.P V0.H[0], 2(R0)
	NEXT
	RET

// COUNT fills V0-V3 with 0 to 15 steps more than the word in R2, where a step is R3, and V31 with 16 steps.
#define COUNT \
	SPLAT_2D($0x0706050403020100, 1) \
	UXTL_8H(1, 1)                    \
	UXTL_4S(1, 1)                    \
	DUP_4S(2, 0)                     \
	DUP_4S(3, 31)                    \
	MLA_4S(31, 1, 0)                 \
	SHL_4S(2, 31, 31)                \
	ADD_4S(31, 0, 1)                 \
	ADD_4S(31, 1, 2)                 \
	ADD_4S(31, 2, 3)                 \
	SHL_4S(2, 31, 31)

// func stepsLoop(n int, dst []uint32, first, step uint32)
TEXT ·stepsLoop(SB), NOSPLIT, $0-40
	MOVD  n+0(FP), R1
	MOVD  dst_base+8(FP), R0
	MOVWU first+32(FP), R2
	MOVWU step+36(FP), R3
	COUNT

loop:
	STORE4(0, 0)
	FOUR_BY(ADD_4S, 31, 0, 0)
	NEXT
	RET

// func rampLoop(nearest *uint32, residual *float32, n int, first, step uint32, rest float32)
TEXT ·rampLoop(SB), NOSPLIT, $0-36
	MOVD  nearest+0(FP), R0
	MOVD  residual+8(FP), R4
	MOVD  n+16(FP), R1
	MOVWU first+24(FP), R2
	MOVWU step+28(FP), R3
	MOVWU rest+32(FP), R5
	COUNT
	DUP_4S(5, 4); DUP_4S(5, 5); DUP_4S(5, 6); DUP_4S(5, 7)

loop:
	STORE4(0, 0)
	STORE4(4, 4)
	FOUR_BY(ADD_4S, 31, 0, 0)
	NEXT
	RET

#define ZERO 30
#define CARRY 31

// func accumulateLoop(n int, list []uint32, carry uint32)
TEXT ·accumulateLoop(SB), NOSPLIT, $0-36
	MOVD  n+0(FP), R1
	MOVD  list_base+8(FP), R0
	MOVWU carry+32(FP), R2
	DUP_4S(2, CARRY)
	SPLAT_4S($0, ZERO)
	MOVD  R0, R2

loop:
	// Each lane gets four neighbours, so most sums need no shuffle.
	LOAD4_UNZIP(2, 0)
	ADD_4S(0, 1, 1)
	ADD_4S(1, 2, 2)
	ADD_4S(2, 3, 3)
	EXT_16B(12, 3, ZERO, 4)
	ADD_4S(3, 4, 4)
	EXT_16B(8, 4, ZERO, 5)
	ADD_4S(4, 5, 5) // the sums to the end of each lane
	SUB_4S(3, 5, 4)
	ADD_4S(CARRY, 4, 4)
	DUP_LANE_4S(3, 5, 5)
	ADD_4S(5, CARRY, CARRY)
	FOUR_BY(ADD_4S, 4, 0, 0)
	STORE4_ZIP(0, 0)
	NEXT
	RET

// func widenLoop(n int, dst []uint32, src []byte)
TEXT ·widenLoop(SB), NOSPLIT, $0-56
	MOVD n+0(FP), R1
	MOVD dst_base+8(FP), R0
	MOVD src_base+32(FP), R2

loop:
	LOAD1(2, 4)
	SXTL_8H(4, 5)
	SXTL2_8H(4, 6)
	SXTL_4S(5, 0)
	SXTL2_4S(5, 1)
	SXTL_4S(6, 2)
	SXTL2_4S(6, 3)
	STORE4(0, 0)
	NEXT
	RET

#define COUNT_FOUR LOAD4(0, 0); FOUR_OF(CNT_16B, 0, 0); FOUR(ADD_16B, 0, 4, 4)

// A mask is 32 vectors, and each sum takes sixteen, so no byte of it exceeds 128.
//
// func countLoop(m *Mask) uint64
TEXT ·countLoop(SB), NOSPLIT, $0-16
	MOVD    m+0(FP), R0
	LOAD4(0, 4)
	FOUR_OF(CNT_16B, 4, 4)
	COUNT_FOUR; COUNT_FOUR; COUNT_FOUR; COUNT_FOUR; COUNT_FOUR; COUNT_FOUR; COUNT_FOUR
	ADD_16B(5, 4, 4)
	ADD_16B(7, 6, 6)
	VUADDLV V4.B16, V4
	VUADDLV V6.B16, V6
	FMOVS   F4, R0
	FMOVS   F6, R1
	ADD     R1, R0
	MOVD    R0, ret+8(FP)
	RET

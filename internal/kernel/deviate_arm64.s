//go:build arm64 && !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

// Each turn takes 32 inputs, and leaves their deviations in V0-V7. If the least and the most are within the threshold,
// as they mostly are, those two give the clearance and no input needs a mark.

#define T 8     // four registers
#define WORK 12 // and four more
#define TERM 16 // and five
#define CUBIC 21
#define BASE 22
#define SLOPE 23
#define SIXTEEN_STEPS 24
#define THRESHOLD 25
#define LEAST 26
#define MOST 27
#define CLEARANCE 28
#define BITS 29

// A fused multiply-add here overwrites its addend, so Horner's rule goes back and forth between e and WORK.
#define COPIES(k, d) MOV_16B(k, d); MOV_16B(k, d+1); MOV_16B(k, d+2); MOV_16B(k, d+3)
#define MEASURE(e) \
	COPIES(TERM+2, WORK)                  \
	FOUR_BY(FMLA_4S, CUBIC, T, WORK)      \
	COPIES(TERM+1, e)                     \
	FOUR(FMLA_4S, WORK, T, e)             \
	COPIES(TERM, WORK)                    \
	FOUR(FMLA_4S, e, T, WORK)             \
	LOAD4(2, e)                           \
	FOUR_BY(SUB_4S, BASE, e, e)           \
	FOUR_OF(SCVTF_4S, e, e)               \
	FOUR_BY(FMLS_4S, SLOPE, T, e)         \
	FOUR_BY(FADD_4S, SIXTEEN_STEPS, T, T) \
	FOUR(FSUB_4S, WORK, e, e)

#define EXTREME(op, d, all) FOUR(op, 4, 0, WORK); FOLD(op, WORK, d); op(d, all, all)

// MARK leaves in e the bits of those above the threshold, and in e+1 of those below, one to a byte.
#define MARK(e) \
	FOUR_OF(FABS_4S, e, WORK)                 \
	FOUR_FROM(FSUB_4S, WORK, THRESHOLD, WORK) \
	TOP_BYTES(e, e, e+1)                      \
	TOP_BYTES(WORK, e+2, e)                   \
	FOUR_OF(FABS_4S, WORK, WORK)              \
	FOLD(UMIN_4S, WORK, WORK)                 \
	UMIN_4S(WORK, CLEARANCE, CLEARANCE)       \
	CMLTZ_16B(e, e)                           \
	CMLTZ_16B(e+1, e+1)                       \
	AND_16B(BITS, e, e)                       \
	AND_16B(e, e+1, e+1)                      \
	EOR_16B(e+1, e, e)

#define FINISH(op, all, field) EXT_16B(8, all, all, 0); op(all, 0, 0); EXT_16B(4, 0, 0, 1); op(1, 0, 0); FMOVS F0, field(R0)

// func deviateNEON(d *Deviation, c *Curve, got []uint32, threshold float32)
TEXT ·deviateNEON(SB), NOSPLIT, $0-44
	MOVD  d+0(FP), R0
	MOVD  c+8(FP), R4
	MOVD  got_base+16(FP), R2
	MOVD  got_len+24(FP), R1
	MOVWU threshold+40(FP), R5
	MOVD  R0, R3 // moves on four bytes of each mask in a turn
	DUP_4S(5, THRESHOLD)
	SPLAT_4S((Curve_Terms+0)(R4), TERM)
	SPLAT_4S((Curve_Terms+4)(R4), TERM+1)
	SPLAT_4S((Curve_Terms+8)(R4), TERM+2)
	SPLAT_4S((Curve_Terms+12)(R4), TERM+3)
	SPLAT_4S((Curve_Terms+16)(R4), TERM+4)
	SPLAT_4S(Curve_Base(R4), BASE)
	SPLAT_4S(Curve_Slope(R4), SLOPE)
	SPLAT_4S($const_infinityBits, LEAST)
	FNEG_4S(LEAST, MOST)
	MOV_16B(LEAST, CLEARANCE)
	SPLAT_2D($0x8040201008040201, BITS)

	SPLAT_2D($0x03020100, 0)
	UXTL_8H(0, 0)
	UXTL_4S(0, 0)
	SCVTF_4S(0, 0)
	SPLAT_4S($0x3a000000, 1) // CurveStep
	SPLAT_4S(Curve_Start(R4), T)
	FMLA_4S(1, 0, T)
	SPLAT_4S($0x3b000000, 1) // four of them
	FADD_4S(1, T, T+1)
	FADD_4S(1, T+1, T+2)
	FADD_4S(1, T+2, T+3)
	SPLAT_4S($0x3c000000, SIXTEEN_STEPS)

loop:
	FADD_4S(SIXTEEN_STEPS, T, CUBIC)
	DUP_LANE_4S(0, CUBIC, CUBIC) // t in the middle of the turn
	FMUL_4S(TERM+4, CUBIC, CUBIC)
	FADD_4S(TERM+3, CUBIC, CUBIC)
	MEASURE(0)
	MEASURE(4)
	EXTREME(FMINNM_4S, 30, LEAST)
	EXTREME(FMAXNM_4S, 31, MOST)

	FNEG_4S(30, 30)
	FMAXNM_4S(31, 30, 30)
	FSUB_4S(30, THRESHOLD, 30)
	UMIN_4S(30, CLEARANCE, CLEARANCE) // as a whole number, a negative float is too large to count
	UZP2_8H(30, 30, 30)
	LOW_D(30, 4)
	ANDS $0x8000800080008000, R4
	BEQ  store

	MARK(0)
	MARK(4)
	ADDP_16B(4, 0, 0)
	ADDP_16B(5, 1, 1)
	ADDP_16B(1, 0, 0)
	ADDP_16B(0, 0, 0)
	LOW_D(0, 4)

store:
	MOVW R4, Deviation_Above(R3)
	LSR  $32, R4
	MOVW R4, Deviation_Below(R3)
	ADD  $4, R3
	SUBS $const_CurveWidth, R1
	BNE  loop

	FINISH(FMINNM_4S, LEAST, Deviation_Least)
	FINISH(FMAXNM_4S, MOST, Deviation_Most)
	FINISH(UMIN_4S, CLEARANCE, Deviation_Clearance)
	RET

//go:build arm64 && !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

// Each turn takes 16 inputs, in groups of four registers.
#define GOT 0
#define RESIDUAL 12
#define STEPS 16 // from nearest, as floats
#define MEASURED 20

#define BINADE_BITS 29
#define BINADE_LENGTH 30
#define TOP_BINADE 31

// MEASURE fills STEPS and MEASURED. It overwrites nearest. R10 has the bits of a magnitude, and R12 the top binade.
#define MEASURE(nearest) \
	FOUR(SUB_4S, nearest, GOT, STEPS)                     \
	FOUR_OF(SCVTF_4S, STEPS, STEPS)                       \
	FOUR_BY(SSRA_4S, 31, RESIDUAL, nearest)               \
	FOUR_BY(AND_16B, BINADE_BITS, nearest, nearest)       \ // the true value's binade
	FOUR(SUB_4S, nearest, GOT, MEASURED)                  \
	FOUR_FROM(CMHS_4S, MEASURED, BINADE_LENGTH, MEASURED) \
	DUP_4S(10, TOP_BINADE)                                \
	FOUR_BY(AND_16B, TOP_BINADE, nearest, nearest)        \
	DUP_4S(12, TOP_BINADE)                                \
	FOUR_FROM(CMHI_4S, nearest, TOP_BINADE, nearest)      \
	FOUR(AND_16B, nearest, MEASURED, MEASURED)

#define WANT 4
#define LIMIT 24
#define EXACT 25 // the residual that allows no error: 0, or a NaN if none does
#define ANY_NAN 26
#define BITS 27
#define LARGEST 28

// The sorting is done on bytes, which take the place of groups that are spent.
#define IS_MEASURED 20
#define OVER 21
#define NANS 22
#define JUDGED 23
#define ABOVE 16
#define DIFFER 17
#define OTHER 18
#define FEW 19
#define HIGH 12
#define LOW 13

// TWO_MASKS leaves in a the bits of a and then of b, two to a byte.
#define TWO_MASKS(a, b) AND_16B(BITS, a, a); AND_16B(BITS, b, b); ADDP_16B(b, a, a)

// func compareLoop(n int, s *Sorting, rule *Rule, got, want, nearest []uint32, residual []float32)
TEXT ·compareLoop(SB), NOSPLIT, $0-120
	MOVD n+0(FP), R1
	MOVD s+8(FP), R0
	MOVD rule+16(FP), R8
	MOVD got_base+24(FP), R2
	MOVD want_base+48(FP), R3
	MOVD nearest_base+72(FP), R4
	MOVD residual_base+96(FP), R5
	ADD  $Sorting_Errors, R0, R6
	MOVD R0, R7 // moves on two bytes of each mask in a turn
	MOVW $1, R11
	MOVWU (Sorting_layout+layout_magnitude)(R0), R10
	MOVWU (Sorting_layout+layout_topBinade)(R0), R12
	MOVWU (Sorting_layout+layout_lastNumber)(R0), R13
	MOVWU (Sorting_layout+layout_sign)(R0), R14
	MOVWU (Sorting_layout+layout_infinity)(R0), R15
	SPLAT_4S((Sorting_layout+layout_binade)(R0), BINADE_BITS)
	SPLAT_4S((Sorting_layout+layout_binadeLength)(R0), BINADE_LENGTH)
	SPLAT_4S(Rule_Limit(R8), LIMIT)
	SPLAT_4S(Rule_Faithful(R8), EXACT)
	MVN_16B(EXACT, EXACT)
	SPLAT_4S(Rule_AnyNaN(R8), ANY_NAN)
	SPLAT_2D($0x8040201008040201, BITS)
	SPLAT_4S($0, LARGEST)

loop:
	LOAD4(2, GOT)
	LOAD4(3, WANT)
	LOAD4(4, 8)
	LOAD4(5, RESIDUAL)
	MEASURE(8)
	FOUR(FABD_4S, RESIDUAL, STEPS, 8)
	FOUR(AND_16B, MEASURED, 8, 8)
	STORE4(8, 6)
	FOLD(UMAX_4S, 8, 8)
	UMAX_4S(8, LARGEST, LARGEST)

	LOW_BYTES(MEASURED, MEASURED, IS_MEASURED)
	FOUR(EOR_16B, WANT, GOT, 8)
	FOLD(ORR_16B, 8, 8)
	ORN_16B(IS_MEASURED, 8, 8) // zero if all are equal and measured
	UQXTN_4H(8, 8)
	LOW_D(8, 8)
	CBNZ R8, sort

next:
	ADD  $2, R7
	SUBS $16, R1
	BNE  loop
	UMAXV_4S(LARGEST, 0)
	FMOVS F0, Sorting_MaxError(R0)
	RET

sort:
	FOUR_BY(FSUB_4S, LIMIT, STEPS, 8)
	FOUR_BY(FADD_4S, LIMIT, STEPS, STEPS)
	FOUR(FCMGT_4S, RESIDUAL, 8, 8)
	FOUR(FCMGT_4S, STEPS, RESIDUAL, STEPS)
	FOUR(ORR_16B, STEPS, 8, 8)
	FOUR_BY(FCMEQ_4S, EXACT, RESIDUAL, RESIDUAL)
	FOUR(ORR_16B, RESIDUAL, 8, 8)
	LOW_BYTES(8, 8, OVER)

	DUP_4S(10, 16)
	DUP_4S(13, 17)
	FOUR_BY(AND_16B, 16, GOT, 8)
	FOUR_BY(AND_16B, 16, WANT, 12)
	FOUR(UMIN_4S, 12, 8, 8)
	FOUR_BY(CMHI_4S, 17, 8, 8)
	LOW_BYTES(8, 8, NANS)
	AND_16B(NANS, ANY_NAN, NANS)

	FOUR_BY(CMTST_4S, 16, GOT, 8)
	LOW_BYTES(8, 8, JUDGED)
	AND_16B(IS_MEASURED, JUDGED, JUDGED) // measured and not zero

	FOUR(SUB_4S, WANT, GOT, GOT)
	CLAMPED_BYTES(GOT, 8, ABOVE)
	CMTST_16B(ABOVE, ABOVE, DIFFER)
	DUP_4S(14, 12)
	FOUR_BY(CMTST_4S, 12, WANT, WANT)
	LOW_BYTES(WANT, WANT, 4)
	EOR_16B(4, ABOVE, ABOVE)
	SUB_16B(4, ABOVE, ABOVE)

	// Equal results are settled if they are measured or not finite.
	SUB $64, R4, R8
	PEEK4(8, 8)
	DUP_4S(10, 12)
	DUP_4S(15, 13)
	FOUR_BY(AND_16B, 12, 8, 8)
	FOUR_FROM(CMHI_4S, 8, 13, 8)
	LOW_BYTES(8, 8, OTHER)
	BIC_16B(IS_MEASURED, OTHER, OTHER)
	ORR_16B(DIFFER, OTHER, OTHER)
	BIC_16B(NANS, OTHER, OTHER)
	BIC_16B(OVER, JUDGED, 0)
	BIC_16B(0, OTHER, OTHER)
	AND_16B(OVER, JUDGED, JUDGED)

	DUP_16B(11, 1)
	AND_16B(JUDGED, ABOVE, ABOVE)
	ABS_16B(ABOVE, 2)
	CMEQ_16B(1, ABOVE, HIGH)
	CMEQ_16B(1, 2, 3)
	BIC_16B(HIGH, 3, LOW)
	USHR_16B(1, 2, 2)
	CMEQ_16B(1, 2, FEW)
	BIC_16B(3, OTHER, OTHER)
	BIC_16B(FEW, OTHER, OTHER)

	TWO_MASKS(DIFFER, NANS)
	TWO_MASKS(HIGH, LOW)
	TWO_MASKS(FEW, OTHER)
	ADDP_16B(HIGH, DIFFER, 0)
	ADDP_16B(FEW, FEW, 1)
	ADDP_16B(1, 0, 0)
	LOW_D(0, 8)
	HIGH_D(0, 9)
	MOVH R8, Sorting_Differ(R7)
	LSR  $16, R8
	MOVH R8, Sorting_NaNs(R7)
	LSR  $16, R8
	MOVH R8, Sorting_High(R7)
	LSR  $16, R8
	MOVH R8, Sorting_Low(R7)
	MOVH R9, Sorting_Few(R7)
	LSR  $16, R9
	MOVH R9, Sorting_Other(R7)
	B    next

#define ORIGIN 24
#define SCALE 25
#define LO 26
#define HI 27
#define ROWS 28
#define LAST_ROW 8
#define SIGN_BIT 9

// func binLoop(n int, rows []uint32, b *Binning, got, nearest []uint32, residual []float32)
TEXT ·binLoop(SB), NOSPLIT, $0-112
	MOVD n+0(FP), R1
	MOVD rows_base+8(FP), R0
	MOVD b+32(FP), R8
	MOVD got_base+40(FP), R2
	MOVD nearest_base+64(FP), R4
	MOVD residual_base+88(FP), R5
	MOVW $const_magnitudeBits, R10
	MOVW $const_topBinade, R12
	SPLAT_4S($const_binadeBits, BINADE_BITS)
	SPLAT_4S($const_binadeLength, BINADE_LENGTH)
	SPLAT_4S(Binning_Origin(R8), ORIGIN)
	SPLAT_4S(Binning_Scale(R8), SCALE)
	SPLAT_4S(Binning_Lo(R8), LO)
	SPLAT_4S(Binning_Hi(R8), HI)
	SPLAT_4S(Binning_Rows(R8), ROWS)
	SPLAT_4S($-1, LAST_ROW)
	ADD_4S(ROWS, LAST_ROW, LAST_ROW)
	SPLAT_4S($0x80000000, SIGN_BIT)

loop:
	LOAD4(2, GOT)
	LOAD4(4, 4)
	LOAD4(5, RESIDUAL)
	MEASURE(4)
	FOUR(FSUB_4S, RESIDUAL, STEPS, STEPS)
	FOUR_BY(AND_16B, SIGN_BIT, GOT, GOT) // where it is measured, got has the sign of nearest
	FOUR(EOR_16B, GOT, STEPS, STEPS)     // the signed error

	FOUR_BY(FCMGE_4S, LO, STEPS, 0)
	FOUR_FROM(FCMGE_4S, STEPS, HI, 4)
	FOUR(AND_16B, 0, MEASURED, MEASURED)
	FOUR(AND_16B, 4, MEASURED, MEASURED)

	FOUR_BY(FSUB_4S, ORIGIN, STEPS, 0)
	FOUR_BY(FMUL_4S, SCALE, 0, 0)
	FOUR_OF(FCVTZS_4S, 0, 0)
	FOUR_BY(UMIN_4S, LAST_ROW, 0, 0)
	FOUR_FROM(BIF_16B, MEASURED, ROWS, 0)
	STORE4(0, 0)
	SUBS $16, R1
	BNE  loop
	RET

//go:build arm64 && !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

// Each turn takes 64 inputs, a quarter at a time. The errors are worked out on words, the steps on bytes, and the signs
// and edges on bits. A byte has no room for a long step, but the error shows it, and is checked at the end.

#define SCREEN_AT 0
#define LEFT R1
#define NEAREST_AT 2
#define RESIDUAL_AT 3
#define PEAKS_AT 4
#define MASKS_AT R5 // the Screen, moved on a word of each mask in a turn
#define SETTLED R6  // a bit for each mode
#define NEGATIVE 7  // a bit for each input
#define INSIDE 8
#define CURSOR 9
#define OTHER_CURSOR 10
// R19-R22 are the outputs of each mode.

// Groups of four registers have a byte for each input. The last three hold 1 less the step from nearest to the right
// result, so that an output comes out as 0 if it is one step too small, 1 if it is right, and 2 if it is too large.
#define BYTES 8
#define TO_ZERO 12
#define UPWARD 16
#define DOWNWARD 20

#define TOP 24
#define EDGE_WIDTH 25
#define INSIDE_BITS 26
#define ONES 27
#define CODES 28 // turns 0 to a high nibble of ones, and 2 to a low one
#define NIBBLE_BITS 29
#define SIGN_BITS 30
#define HIGHEST 31 // the largest top byte of nearest, with its sign set

#define FIELD(mode, name) (Screen_Modes+mode*Screening__size+name)

// GATHER takes BYTES, whose nibbles are all ones or all zeros, to a bit for each in two general registers.
#define GATHER(low, high) \
	FOUR_BY(AND_16B, NIBBLE_BITS, BYTES, BYTES) \
	FOLD(ADDP_16B, BYTES, 0)                    \
	UZP1_16B(0, 0, 1)                           \
	UZP2_16B(0, 0, 2)                           \
	UZP1_16B(0, 0, 3)                           \
	SLI_16B(4, 2, 1)                            \
	SRI_16B(4, 3, 2)                            \
	LOW_D(1, low)                               \
	LOW_D(2, high)

// SURVEY leaves in BYTES which results are negative and which are inside a binade, and the former also in UPWARD.
#define SURVEY(quarter) \
	LOAD4(CURSOR, 0)                     \
	TOP_BYTES(0, 4, 4)                   \
	CMLTZ_16B(4, UPWARD+quarter)         \
	ORR_16B(SIGN_BITS, 4, 4)             \
	UMAX_16B(4, HIGHEST, HIGHEST)        \
	FOUR_BY(ADD_4S, EDGE_WIDTH, 0, 0)    \
	FOUR_BY(CMTST_4S, INSIDE_BITS, 0, 0) \
	LOW_BYTES(0, 0, BYTES+quarter)       \
	SLI_16B(4, UPWARD+quarter, BYTES+quarter)

#define DIRECT(quarter) \
	LOAD4(CURSOR, 0)                            \
	CLAMPED_BYTES(0, 4, 0)                      \
	CMLTZ_16B(0, 1)                             \
	SUB_16B(1, ONES, TO_ZERO+quarter)           \
	CMGTZ_16B(0, 0)                             \
	ADD_16B(0, ONES, 0)                         \ // away from zero
	MOV_16B(UPWARD+quarter, DOWNWARD+quarter)   \
	BSL_16B(0, TO_ZERO+quarter, UPWARD+quarter) \
	BSL_16B(TO_ZERO+quarter, 0, DOWNWARD+quarter)

// MEASURE leaves the steps from nearest in BYTES, and the four largest errors in the next of a mode's peaks.
#define MEASURE(got, quarter) \
	LOAD4(got, 0)                  \
	LOAD4(CURSOR, 4)               \
	FOUR(SUB_4S, 4, 0, 0)          \
	LOW_BYTES(0, 4, BYTES+quarter) \
	LOAD4(OTHER_CURSOR, 4)         \
	FOUR_OF(SCVTF_4S, 0, 0)        \
	FOUR(FABD_4S, 4, 0, 0)         \
	FOLD(UMAX_4S, 0, 0)            \
	STORE1(0, 11)                  \
	UMAX_4S(0, TOP, TOP)

#define SCREEN(mode, got, each, right, fail, next) \
	TBZ   $mode, SETTLED, next                            \
	MOVD  R(NEAREST_AT), R(CURSOR)                        \
	MOVD  R(RESIDUAL_AT), R(OTHER_CURSOR)                 \
	ADD   $FIELD(mode, Screening_peaks), R(PEAKS_AT), R11 \
	ADD   $FIELD(mode, Screening_tops), R(SCREEN_AT), R12 \
	FMOVQ (R12), F(TOP)                                   \
	MEASURE(got, 0)                                       \
	MEASURE(got, 1)                                       \
	MEASURE(got, 2)                                       \
	MEASURE(got, 3)                                       \
	FMOVQ F(TOP), (R12)                                   \
	each(ADD_16B, right, BYTES, BYTES)                    \
	UMAX_16B(BYTES+1, BYTES, 4)                           \
	UMAX_16B(BYTES+3, BYTES+2, 5)                         \
	UMAX_16B(5, 4, 4)                                     \
	UMAXV_16B(4, 4)                                       \
	LOW_S(4, 13)                                          \
	FOUR_FROM(TBL_16B, BYTES, CODES, BYTES)               \
	GATHER(11, 12)                                        \
	ORR   R11, R12                                        \ // the outputs that are off
	BICS  R(INSIDE), R12, ZR                              \
	CCMP  EQ, R13, $2, $2                                 \ // HI if one is at an edge, or any is further off
	BHI   fail                                            \
	EOR   R(NEGATIVE), R11                                \
	AND   R12, R11                                        \
	EOR   R11, R12                                        \
	MOVD  R11, FIELD(mode, Screening_High)(MASKS_AT)      \
	MOVD  R12, FIELD(mode, Screening_Low)(MASKS_AT)       \
next:

#define GIVE_UP(mode, fail, next) fail: BIC $(1<<mode), SETTLED; CBNZ SETTLED, next; B done

#define BEGIN(mode, got) \
	MOVD  FIELD(mode, Screening_got)(R(SCREEN_AT)), R(got)  \
	MOVBU FIELD(mode, Screening_Settled)(R(SCREEN_AT)), R11 \
	ORR   R11<<mode, SETTLED

// A step that a byte cannot hold makes an error of more than 64.
#define FINISH(mode) \
	ADD   $FIELD(mode, Screening_tops), R(SCREEN_AT), R12 \
	LOAD1(12, 0)                                          \
	UMAXV_4S(0, 0)                                        \
	LOW_S(0, 12)                                          \
	UBFX  $mode, SETTLED, $1, R11                         \
	CMPW  R13, R12                                        \
	CSEL  LS, R11, ZR, R11                                \
	MOVB  R11, FIELD(mode, Screening_Settled)(R(SCREEN_AT))

// func screenLoop(n int, s *Screen)
TEXT ·screenLoop(SB), NOSPLIT, $0-16
	MOVD n+0(FP), LEFT
	MOVD s+8(FP), R(SCREEN_AT)
	MOVD Screen_nearest(R(SCREEN_AT)), R(NEAREST_AT)
	MOVD Screen_residual(R(SCREEN_AT)), R(RESIDUAL_AT)
	MOVD R(SCREEN_AT), R(PEAKS_AT)
	MOVD R(SCREEN_AT), MASKS_AT
	MOVD ZR, SETTLED
	BEGIN(0, 19)
	BEGIN(1, 20)
	BEGIN(2, 21)
	BEGIN(3, 22)
	SPLAT_4S($const_edgeWidth, EDGE_WIDTH)
	SPLAT_4S($const_insideBits, INSIDE_BITS)
	SPLAT_4S($0x01010101, ONES)
	SPLAT_4S($0x000f00f0, CODES)
	SPLAT_4S($0x88442211, NIBBLE_BITS)
	SPLAT_4S($0x80808080, SIGN_BITS)
	SPLAT_4S($0, HIGHEST)

loop:
	MOVD R(NEAREST_AT), R(CURSOR)
	SURVEY(0)
	SURVEY(1)
	SURVEY(2)
	SURVEY(3)
	UMAXV_16B(HIGHEST, 4)
	LOW_S(4, 11)
	CMP  $0xff, R11
	BEQ  huge
	GATHER(INSIDE, NEGATIVE)

	CMP  $1, SETTLED
	BEQ  nearest
	MOVD R(RESIDUAL_AT), R(CURSOR)
	DIRECT(0)
	DIRECT(1)
	DIRECT(2)
	DIRECT(3)

nearest:
	SCREEN(0, 19, FOUR_BY, ONES, notNearest, zero)
	SCREEN(1, 20, FOUR, TO_ZERO, notZero, up)
	SCREEN(2, 21, FOUR, UPWARD, notUp, down)
	SCREEN(3, 22, FOUR, DOWNWARD, notDown, next)

	ADD  $(4*const_screenWidth), R(NEAREST_AT)
	ADD  $(4*const_screenWidth), R(RESIDUAL_AT)
	ADD  $const_screenWidth, R(PEAKS_AT)
	ADD  $8, MASKS_AT
	SUBS $const_screenWidth, LEFT
	BNE  loop

done:
	MOVW $0x42800000, R13 // 64
	FINISH(0)
	FINISH(1)
	FINISH(2)
	FINISH(3)
	RET

	GIVE_UP(0, notNearest, zero)
	GIVE_UP(1, notZero, up)
	GIVE_UP(2, notUp, down)
	GIVE_UP(3, notDown, next)

huge:
	MOVD ZR, SETTLED
	B    done

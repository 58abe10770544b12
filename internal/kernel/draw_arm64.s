//go:build arm64 && !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"
#include "lanes_arm64.h"

// While they are stepped, the eight states are two registers of low words and two of high words.
#define STATES 16
#define LOW    20
#define HIGH   22

#define MULTIPLIER_LOW  24
#define MULTIPLIER_HIGH 25
#define ONE             26

#define TWO(op, m, n, d)      op(m, n, d); op(m+1, n+1, d+1)
#define TWO_BY(op, k, n, d)   op(k, n, d); op(k, n+1, d+1)
#define TWO_FROM(op, m, k, d) op(m, k, d); op(m+1, k, d+1)

#define LOW_WORDS(n, d)  UZP1_4S(n+1, n, d); UZP1_4S(n+3, n+2, d+1)
#define HIGH_WORDS(n, d) UZP2_4S(n+1, n, d); UZP2_4S(n+3, n+2, d+1)
#define WIDE(n, d)       UXTL_2D(n, d); UXTL2_2D(n, d+1); UXTL_2D(n+1, d+2); UXTL2_2D(n+1, d+3)

#define JOINED(high, low, d) ZIP1_4S(high, low, d); ZIP2_4S(high, low, d+1); ZIP1_4S(high+1, low+1, d+2); ZIP2_4S(high+1, low+1, d+3)

// PRODUCTS multiplies the words of n and n+1 by those of m0 and m1.
#define PRODUCTS(m0, m1, n, d) UMULL_2D(m0, n, d); UMULL2_2D(m0, n, d+1); UMULL_2D(m1, n+1, d+2); UMULL2_2D(m1, n+1, d+3)

// STEP overwrites V0-V5.
#define STEP \
	PRODUCTS(MULTIPLIER_LOW, MULTIPLIER_LOW, LOW, 0); \
	FOUR_BY(ADD_2D, ONE, 0, 0);                       \
	TWO_BY(MUL_4S, MULTIPLIER_LOW, HIGH, HIGH);       \
	TWO_BY(MLA_4S, MULTIPLIER_HIGH, LOW, HIGH);       \
	LOW_WORDS(0, LOW);                                \
	HIGH_WORDS(0, 4);                                 \
	TWO(ADD_4S, 4, HIGH, HIGH)

// EACH_SOURCE is the whole of a distribution whose LANES takes the next words in HIGH and leaves what it draws in V0-V3.
#define EACH_SOURCE(LANES) \
	OPERANDS;                                                      \
	MOVD sources+40(FP), R5;                                       \
	SPLAT_4S($(const_knuthMultiplier&0xffffffff), MULTIPLIER_LOW); \
	SPLAT_4S($(const_knuthMultiplier>>32), MULTIPLIER_HIGH);       \
	SPLAT_2D($1, ONE);                                             \
loop:                                                              \
	PEEK4(5, STATES);                                              \
	LOW_WORDS(STATES, LOW);                                        \
	HIGH_WORDS(STATES, HIGH);                                      \
	STEP;                                                          \
	LANES;                                                         \
	STORE4(0, 0);                                                  \
	JOINED(HIGH, LOW, 4);                                          \
	C;                                                             \
	FOUR_BY(SSHR_2D, 63, 8, 8);                                    \
	FOUR(BIT_16B, 8, 4, STATES);                                   \
	STORE4(STATES, 5);                                             \
	SUBS $8, R4;                                                   \
	BGT  loop;                                                     \
	RET

#define BITS WIDE(HIGH, 0)

TEXT ·drawBitsLoop(SB), NOSPLIT, $0-48
	EACH_SOURCE(BITS)

#define INTEGER_A     A; FOUR_OF(FCVTZS_2D, 0, 0)
#define TIMES_WORD(n) LOW_WORDS(n, 8); PRODUCTS(HIGH, HIGH+1, 8, n)

// INTEGER leaves in V0-V3 an integer from a to b.
#define INTEGER \
	INTEGER_A;                  \
	B;                          \
	FOUR_OF(FCVTZS_2D, 4, 4);   \
	FOUR(SUB_2D, 0, 4, 4);      \
	FOUR_BY(ADD_2D, ONE, 4, 4); \
	TIMES_WORD(4);              \
	FOUR_BY(USRA_2D, 32, 4, 0)

#define BETWEEN INTEGER; FOUR_OF(SCVTF_2D, 0, 0)

TEXT ·drawBetweenLoop(SB), NOSPLIT, $0-48
	EACH_SOURCE(BETWEEN)

#define ONE_IN INTEGER_A; TIMES_WORD(0); FOUR_BY(SUB_2D, 31, 0, 0)

TEXT ·drawOneInLoop(SB), NOSPLIT, $0-48
	SPLAT_2D($(1<<32), 31)
	EACH_SOURCE(ONE_IN)

#define ODD \
	INTEGER_A;                    \
	FOUR_BY(SUB_2D, 31, 0, 0);    \
	TWO_BY(ORR_16B, 30, HIGH, 8); \
	WIDE(8, 4);                   \
	FOUR(USHL_2D, 0, 4, 0);       \
	FOUR_BY(ORR_16B, ONE, 0, 0);  \
	FOUR_OF(SCVTF_2D, 0, 0)

TEXT ·drawOddLoop(SB), NOSPLIT, $0-48
	SPLAT_2D($32, 31)
	SPLAT_4S($0x80000000, 30)
	EACH_SOURCE(ODD)

// RUN leaves ones from the place that five bits of the word give.
#define RUN(from, d) TWO_BY(USHR_4S, from, HIGH, d); TWO_BY(AND_16B, 31, d, d); TWO_FROM(USHL_4S, d, 30, d)

// FRACTION leaves the fraction of a significand in V12-V15, where a float64 has it, and anything above it.
#define FRACTION \
	RUN(2, 0);                     \
	RUN(7, 2);                     \
	TWO(EOR_16B, 2, 0, 0);         \
	TWO_BY(SHL_4S, 19, HIGH, 2);   \
	TWO_BY(SSHR_4S, 31, 2, 2);     \
	TWO(EOR_16B, 2, 0, 0);         \
	TWO_BY(CMTST_4S, 29, HIGH, 2); \
	TWO_BY(USHR_4S, 9, HIGH, 4);   \
	TWO(BIT_16B, 2, 4, 0);         \
	WIDE(0, 12);                   \
	FOUR_BY(SHL_2D, 29, 12, 12)

#define MAGNITUDE \
	FRACTION;                     \
	STEP;                         \
	INTEGER;                      \
	FOUR_BY(ADD_2D, 28, 0, 0);    \
	FOUR_BY(SLI_2D, 52, 0, 12);   \
	FOUR_BY(FMIN_2D, 27, 12, 12); \
	TO_FLOAT32S(12, 4);           \
	FROM_FLOAT32S(4, 0)

TEXT ·drawMagnitudeLoop(SB), NOSPLIT, $0-48
	SPLAT_4S($31, 31)
	SPLAT_4S($-1, 30)
	SPLAT_4S($3, 29)
	SPLAT_2D($1023, 28)
	SPLAT_FLOAT(MOST_FLOAT32, 27)
	EACH_SOURCE(MAGNITUDE)

#define FLIP A; JOINED(HIGH, LOW, 4); FOUR_BY(AND_16B, 31, 4, 4); FOUR(EOR_16B, 4, 0, 0)

TEXT ·drawFlipLoop(SB), NOSPLIT, $0-48
	SPLAT_2D(SIGN_BIT, 31)
	EACH_SOURCE(FLIP)

// The top three bits of a word look up its nudge as the top byte.
#define NUDGE \
	A;                           \
	TO_FLOAT32S(0, 4);           \
	TWO_BY(USHR_4S, 5, HIGH, 6); \
	TWO_FROM(TBL_16B, 6, 31, 6); \
	TWO_BY(AND_16B, 30, 4, 8);   \
	TWO_BY(SSRA_4S, 24, 6, 8);   \
	TWO_BY(SMAX_4S, 29, 8, 8);   \
	TWO_BY(SMIN_4S, 28, 8, 8);   \
	TWO_BY(BIT_16B, 30, 8, 4);   \
	FROM_FLOAT32S(4, 0)

TEXT ·drawNudgeLoop(SB), NOSPLIT, $0-48
	MOVD $·nudges(SB), R0
	LOAD2(0, 0)
	UZP1_8H(1, 0, 0)
	XTN_8B(0, 31)
	SPLAT_4S($0x7fffffff, 30)
	SPLAT_4S($0, 29)
	SPLAT_4S($0x7f800000, 28)
	EACH_SOURCE(NUDGE)

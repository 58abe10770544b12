//go:build arm64 && !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"
#include "lanes_arm64.h"

// These follow their plain twins step by step, and work out both sides of each branch.

#define MARGIN   31
#define MARGINS  30
#define BELOW    29
#define INFINITE 28

#define NEAR_CONSTANTS \
	SPLAT_2D($const_proxyMargin, MARGIN);      \
	SPLAT_2D($(2*const_proxyMargin), MARGINS); \
	SPLAT_2D($const_belowBoundary, BELOW);     \
	SPLAT_2D(INFINITY, INFINITE)

// NEAR leaves the bits of y and the margin in shifted.
#define NEAR(y, shifted, near) \
	FOUR_BY(ADD_2D, MARGIN, y, shifted);    \
	FOUR_BY(AND_16B, BELOW, shifted, near); \
	FOUR_FROM(CMHS_2D, near, MARGINS, near)

// TWO_SUM overwrites p with what the sum lost, and q too.
#define TWO_SUM(p, q, sum, spare) \
	FOUR(FADD_2D, q, p, sum);         \
	FOUR(FSUB_2D, p, sum, spare);     \
	FOUR(FSUB_2D, spare, q, q);       \
	FOUR(FSUB_2D, spare, sum, spare); \
	FOUR(FSUB_2D, spare, p, p);       \
	FOUR(FADD_2D, q, p, p)

// BESIDE sets d to the float64 beside y, which is positive. EACH is FOUR, or FOUR_FROM if y is one register.
#define BESIDE(offset, EACH, y, d, spare) \
	FOUR_OF(FCMGTZ_2D, offset, spare); \
	EACH(SUB_2D, spare, y, d);         \
	FOUR_OF(FCMLTZ_2D, offset, spare); \
	FOUR(ADD_2D, spare, d, d)

#define FMA_TO_ODD \
	A; B; C;                     \
	FOUR(FMUL_2D, 0, 4, 4);      \
	TWO_SUM(4, 8, 0, 12);        \
	FOUR_BY(FACGT_2D, 31, 4, 8); \
	FOUR_BY(USHR_2D, 63, 8, 8);  \
	FOUR(EOR_16B, 0, 4, 4);      \
	FOUR_BY(USHR_2D, 63, 4, 4);  \
	FOUR(AND_16B, 8, 4, 4);      \
	FOUR(SUB_2D, 4, 0, 0);       \
	FOUR(ORR_16B, 8, 0, 0)

TEXT ·opFMAToOddLoop(SB), NOSPLIT, $0-40
	SPLAT_2D($0, 31)
	EACH_VECTOR(FMA_TO_ODD)

#define HYPOT \
	A; B;                                \
	FOUR(FMUL_2D, 0, 0, 8);              \
	FOUR(FMUL_2D, 4, 4, 4);              \
	FOUR(FMAXNM_2D, 4, 8, 24);           \
	FOUR_BY(FCMEQ_2D, INFINITE, 24, 24); \
	TWO_SUM(8, 4, 12, 0);                \
	FOUR_OF(FSQRT_2D, 12, 0);            \
	NEAR(0, 16, 20);                     \
	FOUR_BY(BIC_16B, BELOW, 16, 16);     \
	FOUR(FMUL_2D, 16, 16, 4);            \
	FOUR(FSUB_2D, 4, 12, 4);             \
	FOUR(FADD_2D, 8, 4, 4);              \
	BESIDE(4, FOUR, 16, 16, 8);          \
	FOUR(BIT_16B, 20, 16, 0);            \
	FOUR_FROM(BIT_16B, 24, INFINITE, 0)

TEXT ·opHypotLoop(SB), NOSPLIT, $0-40
	NEAR_CONSTANTS
	EACH_VECTOR(HYPOT)

#define SIGN 27
#define HALF 26

// func roundProxiesLoop(nearest *uint32, residual *float32, proxies *float64, n int)
TEXT ·roundProxiesLoop(SB), NOSPLIT, $0-32
	MOVD nearest+0(FP), R0
	MOVD residual+8(FP), R1
	MOVD proxies+16(FP), R2
	MOVD n+24(FP), R4
	SPLAT_2D(INFINITY, INFINITE)
	SPLAT_2D(SIGN_BIT, SIGN)
	SPLAT_FLOAT(0.5, HALF)
	SPLAT_4S($0x7fc00000, 25)
	SPLAT_FLOAT(0x1p128, 24)
	SPLAT_FLOAT(0x1p-126, 23)
	SPLAT_2D($((2046+23)<<52), 22)     // less the bits of 2^e, it is 2^(23-e)
	SPLAT_FLOAT(0x0.7fffff8p0, 21)     // MostResidual
	SPLAT_FLOAT(0x1p-40, 20)           // LeastResidual

loop:
	LOAD4(2, 0)
	TO_FLOAT32S(0, 4)
	FCMEQ_4S(4, 4, 6); BIF_16B(6, 25, 4)
	FCMEQ_4S(5, 5, 7); BIF_16B(7, 25, 5)
	STORE2(4, 0)

	FOUR_OF(FABS_2D, 0, 0)
	FOUR_BY(FMINNM_2D, 24, 0, 4)       // a NaN too becomes 2^128, which leaves no rest
	FOUR_BY(FMAX_2D, 23, 4, 8)
	FOUR_BY(AND_16B, INFINITE, 8, 8)
	FOUR_FROM(SUB_2D, 8, 22, 8)
	FOUR(FMUL_2D, 8, 4, 4)             // steps
	FOUR_OF(FRINTN_2D, 4, 8)
	FOUR(FSUB_2D, 8, 4, 4)             // rest
	FOUR_BY(FCMGE_2D, 24, 0, 8)
	FOUR_FROM(FCMGT_2D, 0, INFINITE, 0)
	FOUR(AND_16B, 8, 0, 0)             // finite, and overflows

	FOUR_OF(FABS_2D, 4, 8)
	FOUR_BY(FMIN_2D, 21, 8, 12)
	FOUR_BY(FMAX_2D, 20, 12, 12)
	FOUR_BY(FCMEQ_2D, HALF, 8, 16)
	FOUR(BIT_16B, 16, 8, 12)
	FOUR_OF(FCMEQZ_2D, 8, 16)
	FOUR(BIC_16B, 0, 16, 16)
	FOUR(BIC_16B, 16, 12, 12)
	FOUR(ORR_16B, 0, 4, 4)
	FOUR_BY(BIT_16B, SIGN, 4, 12)
	TO_FLOAT32S(12, 4)
	STORE2(4, 1)
	SUBS $8, R4
	BNE  loop
	RET

// Pow and Atan2 are cut into loops whose constants fit in registers. These pass values in dst and in the frame, where a loop
// never writes more than it has read. REWIND starts one: R1 and R2 read the arguments, R3 reads and R0 writes dst, and R6
// reads and R7 writes the frame. R8 is the Mask, and R9 the tables.
#define REWIND MOVD R10, R0; MOVD R10, R3; MOVD R11, R1; MOVD R12, R2; MOVD R13, R4; ADD $16, RSP, R6; MOVD R6, R7

#define REPEAT(label) SUBS $8, R4; BNE label

// TERM is a step of Horner's rule that rounds twice.
#define TERM(k, x, sum) FOUR(FMUL_2D, x, sum, sum); FOUR_BY(FADD_2D, k, sum, sum)

#define COEFFICIENT(series, k) SPLAT_2D(series+(8*k)(SB), 20+k)

// GATHER looks up the integers of n, under a mask, in the table at R5. It overwrites V18 and V19.
#define GATHER(mask, n, d) \
	LOW_D(n, 14);            \
	HIGH_D(n, 15);           \
	AND   $mask, R14;        \
	AND   $mask, R15;        \
	FMOVD (R5)(R14<<3), F18; \
	FMOVD (R5)(R15<<3), F19; \
	ZIP1_2D(19, 18, d)

// ORDINARY finds where x and y are. The product of two float32 values is ordinary just if both are.
#define ORDINARY(x, y, d, spare) \
	FOUR(FMUL_2D, x, y, spare);              \
	FOUR_FROM(FACGT_2D, spare, INFINITE, d); \
	FOUR_OF(FCMEQZ_2D, spare, spare);        \
	FOUR(BIC_16B, spare, d, d)

// FINISH stores V0-V3 where the arguments are ordinary, and marks the other lanes and those of near. It overwrites near.
#define FINISH(ordinary, near) \
	FOUR(AND_16B, ordinary, 0, 0);       \
	STORE4(0, 0);                        \
	FOUR(ORN_16B, ordinary, near, near); \
	UZP1_4S(near+1, near, 0);            \
	UZP1_4S(near+3, near+2, 1);          \
	UZP1_8H(1, 0, 0);                    \
	XTN_8B(0, 0);                        \
	LOW_D(0, 14);                        \
	AND    $0x0101010101010101, R14;     \
	MOVD   $0x0102040810204080, R15;     \
	MUL    R15, R14;                     \
	MOVBU  (R8), R15;                    \
	ORR    R14>>56, R15;                 \
	MOVB.P R15, 1(R8)

// NODE replaces the indexes in V8+k with the inverses, and leaves their logarithms in V12+k and V16+k.
#define NODE(k) \
	LOW_D(8+k, 14);                          \
	HIGH_D(8+k, 15);                         \
	MADD  R17, R5, R14, R14;                 \
	MADD  R17, R5, R15, R15;                 \
	FMOVQ LogNode_Inverse(R14), F20;         \
	FMOVQ LogNode_Inverse(R15), F21;         \
	ZIP1_2D(21, 20, 8+k);                    \
	ZIP2_2D(21, 20, 12+k);                   \
	FMOVD (LogNode_Log+Split_Low)(R14), F20; \
	FMOVD (LogNode_Log+Split_Low)(R15), F21; \
	ZIP1_2D(21, 20, 16+k)

#define LN2_HIGH 31
#define LN2_LOW  30

// func powsLoop(dst *float64, open *Mask, x, y *float64, n int, t *PowTables)
TEXT ·powsLoop(SB), $12304-48
	MOVD dst+0(FP), R10
	MOVD open+8(FP), R8
	MOVD x+16(FP), R11
	MOVD y+24(FP), R12
	MOVD n+32(FP), R13
	MOVD t+40(FP), R9

	REWIND
	SPLAT_2D((PowTables_Ln2+Split_High)(R9), LN2_HIGH)
	SPLAT_2D((PowTables_Ln2+Split_Low)(R9), LN2_LOW)
	SPLAT_FLOAT(0.5, HALF)
	SPLAT_FLOAT(0.75, 25)
	SPLAT_FLOAT(256.0, 24)
	SPLAT_FLOAT(1.0, 23)
	ADD  $(PowTables_Nodes-const_FirstLogNode*LogNode__size), R9, R5
	MOVD $LogNode__size, R17

reduce:
	LOAD4(1, 0)
	FOUR_OF(FABS_2D, 0, 0)
	FOUR_BY(SUB_2D, 25, 0, 4)
	FOUR_BY(SSHR_2D, 52, 4, 4)
	FOUR_BY(SHL_2D, 52, 4, 8)
	FOUR(SUB_2D, 8, 0, 0)              // m, which is in range even for a NaN
	FOUR_OF(SCVTF_2D, 4, 4)            // k
	FOUR_BY(FMUL_2D, 24, 0, 8)
	FOUR_BY(FADD_2D, HALF, 8, 8)
	FOUR_OF(FCVTZS_2D, 8, 8)
	NODE(0); NODE(1); NODE(2); NODE(3)
	FOUR(FMUL_2D, 8, 0, 0)
	FOUR_BY(FSUB_2D, 23, 0, 0)
	STORE4(0, 7)                       // r
	FOUR_BY(FMUL_2D, LN2_HIGH, 4, 8)
	FOUR(FADD_2D, 12, 8, 8)
	STORE4(8, 7)
	FOUR_BY(FMUL_2D, LN2_LOW, 4, 4)
	FOUR(FADD_2D, 16, 4, 4)
	STORE4(4, 7)
	REPEAT(reduce)

	REWIND
	COEFFICIENT(·logSeries, 0); COEFFICIENT(·logSeries, 1); COEFFICIENT(·logSeries, 2)
	COEFFICIENT(·logSeries, 3); COEFFICIENT(·logSeries, 4); COEFFICIENT(·logSeries, 5)
	SPLAT_FLOAT(92.33248261689366, 27) // ExpNodes / log 2
	SPLAT_FLOAT(0.015625, 26)

exponent:
	LOAD4(6, 0)
	FOUR_BY(FMUL_2D, 25, 0, 4)
	FOUR_BY(FADD_2D, 24, 4, 4)
	TERM(23, 0, 4); TERM(22, 0, 4); TERM(21, 0, 4); TERM(20, 0, 4)
	FOUR(FMUL_2D, 0, 0, 8)
	FOUR(FMUL_2D, 8, 4, 4)             // the series
	LOAD4(6, 8)
	TWO_SUM(8, 0, 12, 16)
	LOAD4(6, 0)
	FOUR(FADD_2D, 0, 8, 8)
	FOUR(FADD_2D, 4, 8, 8)
	TWO_SUM(12, 8, 0, 16)              // the logarithm is V0 + V12
	LOAD4(2, 4)
	FOUR(FMUL_2D, 4, 0, 8)
	STORE4(8, 0)                       // the exponent
	FOUR_OF(FNEG_2D, 8, 16)
	FOUR(FMLA_2D, 4, 0, 16)
	FOUR(FMUL_2D, 4, 12, 12)
	FOUR(FADD_2D, 12, 16, 16)
	FOUR_BY(FMUL_2D, 27, 8, 0)
	FOUR_OF(FRINTN_2D, 0, 0)
	STORE4(0, 7)                       // n
	FOUR_BY(FMUL_2D, 26, 0, 0)
	FOUR_BY(FMUL_2D, LN2_HIGH, 0, 4)
	FOUR(FSUB_2D, 4, 8, 8)
	FOUR_BY(FMUL_2D, LN2_LOW, 0, 4)
	FOUR(FSUB_2D, 4, 16, 16)
	FOUR(FADD_2D, 16, 8, 8)
	STORE4(8, 7)                       // s
	REPEAT(exponent)

	REWIND
	COEFFICIENT(·expSeries, 0); COEFFICIENT(·expSeries, 1); COEFFICIENT(·expSeries, 2)
	COEFFICIENT(·expSeries, 3); COEFFICIENT(·expSeries, 4)
	ADD $PowTables_Twos, R9, R5

power:
	LOAD4(6, 12)
	LOAD4(6, 0)
	FOUR_BY(FMUL_2D, 24, 0, 4)
	FOUR_BY(FADD_2D, 23, 4, 4)
	TERM(22, 0, 4); TERM(21, 0, 4); TERM(20, 0, 4)
	FOUR(FMUL_2D, 0, 0, 8)
	FOUR(FMUL_2D, 8, 4, 4)
	FOUR(FADD_2D, 4, 0, 0)
	FOUR_OF(FCVTZS_2D, 12, 12)
	FOUR_BY(SSHR_2D, 6, 12, 8)
	FOUR_BY(GATHER, (const_ExpNodes-1), 12, 12)
	FOUR(FMUL_2D, 12, 0, 0)
	FOUR(FADD_2D, 12, 0, 0)
	FOUR_BY(SHL_2D, 52, 8, 8)
	FOUR(ADD_2D, 8, 0, 0)
	STORE4(0, 7)
	REPEAT(power)

	REWIND
	NEAR_CONSTANTS
	SPLAT_2D(SIGN_BIT, SIGN)
	SPLAT_FLOAT(0.5, HALF)
	SPLAT_FLOAT(89.0, 25)
	SPLAT_FLOAT(0x1p400, 24)
	SPLAT_FLOAT(-120.0, 23)
	SPLAT_FLOAT(0x1p-400, 22)
	SPLAT_FLOAT(0x1p-48, 21)
	SPLAT_FLOAT(1.0, 20)

cases:
	LOAD4(6, 0)
	NEAR(0, 16, 16)                    // each short cut takes its lanes out of V16
	LOAD4(3, 4)
	FOUR_BY(FCMGT_2D, 25, 4, 8)
	FOUR_FROM(BIT_16B, 8, 24, 0)
	FOUR(BIC_16B, 8, 16, 16)
	FOUR_FROM(FCMGT_2D, 4, 23, 8)
	FOUR_FROM(BIT_16B, 8, 22, 0)
	FOUR(BIC_16B, 8, 16, 16)
	BESIDE(4, FOUR_FROM, 20, 12, 8)
	FOUR_FROM(FACGT_2D, 4, 21, 8)
	FOUR(BIT_16B, 8, 12, 0)
	FOUR(BIC_16B, 8, 16, 16)

	PEEK4(1, 4)
	PEEK4(2, 8)
	FOUR_BY(FMUL_2D, HALF, 8, 8)
	FOUR_OF(FRINTZ_2D, 8, 12)
	FOUR(FCMEQ_2D, 8, 12, 12)
	FOUR(BIC_16B, 12, 4, 12)
	FOUR_BY(BIT_16B, SIGN, 12, 0)      // an odd y keeps the sign of x
	LOAD4(2, 8)
	FOUR_OF(FRINTZ_2D, 8, 12)
	FOUR(FCMEQ_2D, 8, 12, 12)
	FOUR_OF(FCMLTZ_2D, 4, 4)
	FOUR(BIC_16B, 12, 4, 12)
	FOUR(ORR_16B, 12, 0, 0)            // all ones is a NaN
	FOUR(BIC_16B, 12, 16, 16)
	LOAD4(1, 4)
	ORDINARY(4, 8, 12, 4)
	FINISH(12, 16)
	REPEAT(cases)
	RET

// func atan2sLoop(dst *float64, open *Mask, y, x *float64, n int, table *AtanTable)
TEXT ·atan2sLoop(SB), $4112-48
	MOVD dst+0(FP), R10
	MOVD open+8(FP), R8
	MOVD y+16(FP), R11
	MOVD x+24(FP), R12
	MOVD n+32(FP), R13
	MOVD table+40(FP), R5

	REWIND
	COEFFICIENT(·atanSeries, 0); COEFFICIENT(·atanSeries, 1); COEFFICIENT(·atanSeries, 2)
	SPLAT_FLOAT(0.5, HALF)
	SPLAT_FLOAT(64.0, 25)
	SPLAT_FLOAT(0.015625, 24)

octant:
	A
	B
	FOUR_OF(FABS_2D, 0, 0)
	FOUR_OF(FABS_2D, 4, 4)
	FOUR(FMIN_2D, 4, 0, 8)             // n
	FOUR(FMAX_2D, 4, 0, 4)             // d
	FOUR(FDIV_2D, 4, 8, 12)
	STORE4(12, 0)
	FOUR_BY(FMUL_2D, 25, 12, 12)
	FOUR_BY(FADD_2D, HALF, 12, 12)
	FOUR_OF(FRINTZ_2D, 12, 12)         // the node
	FOUR_BY(FMUL_2D, 24, 12, 16)
	FOUR(FMUL_2D, 16, 4, 0)
	FOUR(FSUB_2D, 0, 8, 0)
	FOUR(FMUL_2D, 16, 8, 8)
	FOUR(FADD_2D, 8, 4, 4)
	FOUR(FDIV_2D, 4, 0, 0)             // t
	FOUR(FMUL_2D, 0, 0, 8)
	FOUR_BY(FMUL_2D, 22, 8, 4)
	FOUR_BY(FADD_2D, 21, 4, 4)
	TERM(20, 8, 4)
	FOUR(FMUL_2D, 0, 8, 8)
	FOUR(FMUL_2D, 8, 4, 4)
	FOUR(FADD_2D, 4, 0, 0)
	FOUR_OF(FCVTZS_2D, 12, 12)         // a NaN gives 0
	FOUR_BY(GATHER, (2*const_AtanNodes-1), 12, 12)
	FOUR(FADD_2D, 12, 0, 0)
	STORE4(0, 7)
	REPEAT(octant)

	REWIND
	NEAR_CONSTANTS
	SPLAT_2D(SIGN_BIT, SIGN)
	SPLAT_FLOAT(1.5707963267948966, 26)
	SPLAT_FLOAT(3.141592653589793, 25)
	SPLAT_FLOAT(0x1p-26, 24)

cases:
	LOAD4(6, 0)
	LOAD4(1, 4)
	LOAD4(2, 8)
	FOUR(FACGT_2D, 8, 4, 12)           // steep
	FOUR_FROM(FSUB_2D, 0, 26, 16)
	FOUR(BIT_16B, 12, 16, 0)
	FOUR_OF(FCMLTZ_2D, 8, 12)
	FOUR_FROM(FSUB_2D, 0, 25, 16)
	FOUR(BIT_16B, 12, 16, 0)
	NEAR(0, 16, 16)
	FOUR_BY(FMUL_2D, 24, 8, 12)
	FOUR_OF(FABS_2D, 4, 20)
	FOUR(FCMGT_2D, 20, 12, 12)
	LOAD4(3, 20)
	FOUR(ADD_2D, 12, 20, 20)           // where the angle is tiny, the float64 under |y/x|
	FOUR(BIT_16B, 12, 20, 0)
	FOUR(BIC_16B, 12, 16, 16)
	FOUR_BY(BIT_16B, SIGN, 4, 0)
	ORDINARY(4, 8, 12, 4)
	FINISH(12, 16)
	REPEAT(cases)
	RET

// What the NEON loops over columns share. Each takes eight lanes in a turn, and names four registers by the first.

// SPLAT_FLOAT fills d with a float64. It overwrites V0.
#define SPLAT_FLOAT(value, d) FMOVD $(value), F0; DUP_LANE_2D(0, 0, d)

#define MOST_FLOAT32 0x1.fffffep127
#define INFINITY     $0x7ff0000000000000
#define SIGN_BIT     $0x8000000000000000

#define OPERANDS \
	MOVD dst+0(FP), R0; \
	MOVD a+8(FP), R1;   \
	MOVD b+16(FP), R2;  \
	MOVD c+24(FP), R3;  \
	MOVD n+32(FP), R4

#define A LOAD4(1, 0)
#define B LOAD4(2, 4)
#define C LOAD4(3, 8)

// EACH_VECTOR is the whole of an operation whose LANES loads its operands and leaves the result in V0-V3.
#define EACH_VECTOR(LANES) \
	OPERANDS;     \
loop:             \
	LANES;        \
	STORE4(0, 0); \
	SUBS $8, R4;  \
	BGT  loop;    \
	RET

// These pass between four registers of float64s and two of float32s.
#define TO_FLOAT32S(n, d)   FCVTN_2S(n, d); FCVTN2_4S(n+1, d); FCVTN_2S(n+2, d+1); FCVTN2_4S(n+3, d+1)
#define FROM_FLOAT32S(n, d) FCVTL_2D(n, d); FCVTL2_2D(n, d+1); FCVTL_2D(n+1, d+2); FCVTL2_2D(n+1, d+3)

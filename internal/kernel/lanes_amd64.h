// What the AVX2 loops over columns share.

#define VECTOR(name, v0, v1, v2, v3) \
	DATA name<>+0(SB)/8, v0; DATA name<>+8(SB)/8, v1; DATA name<>+16(SB)/8, v2; DATA name<>+24(SB)/8, v3; \
	GLOBL name<>(SB), RODATA|NOPTR, $32

#define CONSTANT(name, value) VECTOR(name, value, value, value, value)

CONSTANT(lastBit, $1)
CONSTANT(signBit, $0x8000000000000000)
CONSTANT(sizeBits, $0x7fffffffffffffff)
CONSTANT(infinity, $0x7ff0000000000000)
CONSTANT(one, $1.0)
CONSTANT(mostFloat32, $0x1.fffffep127)

// Added to an integer, shifter leaves it in the low bits of the sum. biasShifter also adds the bias of an exponent.
CONSTANT(shifter, $0x4338000000000000)
CONSTANT(biasShifter, $0x43380000000003ff)

// TO_FLOAT converts integers under 2^51.
#define TO_FLOAT(Y) VPOR shifter<>(SB), Y, Y; VSUBPD shifter<>(SB), Y, Y

// OPERANDS points DI at dst and SI, DX and BX at a, b and c. CX is to count lanes up to R10.
#define OPERANDS \
	MOVQ dst+0(FP), DI; \
	MOVQ a+8(FP), SI;   \
	MOVQ b+16(FP), DX;  \
	MOVQ c+24(FP), BX;  \
	MOVQ n+32(FP), R10; \
	XORQ CX, CX

#define A(at) at(SI)(CX*8)
#define B(at) at(DX)(CX*8)
#define C(at) at(BX)(CX*8)

// EACH_VECTOR is the whole of an operation whose LANES(at) leaves in Y0 the result for the operands at that offset.
#define EACH_VECTOR(LANES) \
	OPERANDS;                            \
loop:                                    \
	LANES(0);  VMOVUPD Y0, (DI)(CX*8);   \
	LANES(32); VMOVUPD Y0, 32(DI)(CX*8); \
	LANES(64); VMOVUPD Y0, 64(DI)(CX*8); \
	LANES(96); VMOVUPD Y0, 96(DI)(CX*8); \
	ADDQ $16, CX;                        \
	CMPQ CX, R10;                        \
	JLT  loop;                           \
	VZEROUPPER;                          \
	RET

// INDEXES moves the four words of X to R11-R14, and GATHER loads the float64s that they index. On most CPUs that is
// quicker than VGATHERDPD.
#define INDEXES(X) VMOVQ X, R11; VPEXTRQ $1, X, R13; MOVQ R11, R12; MOVQ R13, R14; MOVL R11, R11; MOVL R13, R13; SHRQ $32, R12; SHRQ $32, R14

#define GATHER(offset, table, X, Y, spare) \
	VMOVSD      (offset)(table)(R11*8), X;            \
	VMOVHPD     (offset)(table)(R12*8), X, X;         \
	VMOVSD      (offset)(table)(R13*8), spare;        \
	VMOVHPD     (offset)(table)(R14*8), spare, spare; \
	VINSERTF128 $1, spare, Y, Y

//go:build amd64 && !purego

#include "go_asm.h"
#include "textflag.h"

DATA lanes64<>+0(SB)/8, $0.0
DATA lanes64<>+8(SB)/8, $1.0
DATA lanes64<>+16(SB)/8, $2.0
DATA lanes64<>+24(SB)/8, $3.0
GLOBL lanes64<>(SB), RODATA|NOPTR, $32

DATA lanes32<>+0(SB)/8, $0x0000000100000000
DATA lanes32<>+8(SB)/8, $0x0000000300000002
DATA lanes32<>+16(SB)/8, $0x0000000500000004
DATA lanes32<>+24(SB)/8, $0x0000000700000006
GLOBL lanes32<>(SB), RODATA|NOPTR, $32

DATA four<>+0(SB)/8, $4.0
GLOBL four<>(SB), RODATA|NOPTR, $8

DATA shifter<>+0(SB)/8, $0x4338000000000000 // wholeShifter
GLOBL shifter<>(SB), RODATA|NOPTR, $8

#define SPLAT32(value, X, Y) MOVL value, AX; VMOVD AX, X; VPBROADCASTD X, Y

// One step of Horner's rule on four vectors at once, which hides its latency: sums in Y4-Y7, arguments in Y0-Y3.
#define HORNER(c) \
	VFMADD213PD c, Y0, Y4; \
	VFMADD213PD c, Y1, Y5; \
	VFMADD213PD c, Y2, Y6; \
	VFMADD213PD c, Y3, Y7

#define START_SUMS(c) VMOVAPD c, Y4; VMOVAPD c, Y5; VMOVAPD c, Y6; VMOVAPD c, Y7

#define STORE_SUMS VMOVUPD Y4, (DI); VMOVUPD Y5, 32(DI); VMOVUPD Y6, 64(DI); VMOVUPD Y7, 96(DI)

// func polynomialLoop(dst *float64, n int, c *[7]float64, start, step float64)
TEXT ·polynomialLoop(SB), NOSPLIT, $0-40
	MOVQ         dst+0(FP), DI
	MOVQ         n+8(FP), CX
	MOVQ         c+16(FP), SI
	VBROADCASTSD start+24(FP), Y0
	VBROADCASTSD step+32(FP), Y15
	VFMADD231PD  lanes64<>(SB), Y15, Y0
	VADDPD       Y15, Y15, Y15
	VADDPD       Y15, Y15, Y15
	VADDPD       Y15, Y0, Y1
	VADDPD       Y15, Y1, Y2
	VADDPD       Y15, Y2, Y3
	VADDPD       Y15, Y15, Y15
	VADDPD       Y15, Y15, Y15
	VBROADCASTSD (SI), Y8
	VBROADCASTSD 8(SI), Y9
	VBROADCASTSD 16(SI), Y10
	VBROADCASTSD 24(SI), Y11
	VBROADCASTSD 32(SI), Y12
	VBROADCASTSD 40(SI), Y13
	VBROADCASTSD 48(SI), Y14

loop:
	START_SUMS(Y14)
	HORNER(Y13)
	HORNER(Y12)
	HORNER(Y11)
	HORNER(Y10)
	HORNER(Y9)
	HORNER(Y8)
	STORE_SUMS
	VADDPD Y15, Y0, Y0
	VADDPD Y15, Y1, Y1
	VADDPD Y15, Y2, Y2
	VADDPD Y15, Y3, Y3
	ADDQ   $128, DI
	SUBQ   $16, CX
	JNZ    loop
	VZEROUPPER
	RET

// REDUCE takes the indices in Y12 to (-1)^k r and r², and steps them on by Y13. Y14 is the shifter.
#define REDUCE(r, square) \
	VBROADCASTSD Phase_Start(BX), r;     \
	VBROADCASTSD Phase_Step(BX), Y4;     \
	VFMADD231PD  Y4, Y12, r;             \
	VBROADCASTSD Phase_StartLow(BX), Y5; \
	VBROADCASTSD Phase_StepLow(BX), Y4;  \
	VFMADD231PD  Y4, Y12, Y5;            \
	VADDPD       Y14, r, Y6;             \
	VSUBPD       Y14, Y6, Y7;            \
	VSUBPD       Y7, r, r;               \
	VADDPD       Y5, r, r;               \
	VMULPD       r, r, square;           \
	VPSLLQ       $63, Y6, Y6;            \
	VXORPD       Y6, r, r;               \
	VADDPD       Y13, Y12, Y12

#define WAVE_TERM(k) VBROADCASTSD (8*k)(SI), Y15; HORNER(Y15)

// func waveLoop(dst *float64, n int, c *[11]float64, phase *Phase)
TEXT ·waveLoop(SB), NOSPLIT, $0-32
	MOVQ         dst+0(FP), DI
	MOVQ         n+8(FP), CX
	MOVQ         c+16(FP), SI
	MOVQ         phase+24(FP), BX
	VMOVUPD      lanes64<>(SB), Y12
	VBROADCASTSD four<>(SB), Y13
	VBROADCASTSD shifter<>(SB), Y14

loop:
	REDUCE(Y8, Y0)
	REDUCE(Y9, Y1)
	REDUCE(Y10, Y2)
	REDUCE(Y11, Y3)
	VBROADCASTSD 80(SI), Y15
	START_SUMS(Y15)
	WAVE_TERM(9)
	WAVE_TERM(8)
	WAVE_TERM(7)
	WAVE_TERM(6)
	WAVE_TERM(5)
	WAVE_TERM(4)
	WAVE_TERM(3)
	WAVE_TERM(2)
	WAVE_TERM(1)
	WAVE_TERM(0)
	VMULPD Y8, Y4, Y4
	VMULPD Y9, Y5, Y5
	VMULPD Y10, Y6, Y6
	VMULPD Y11, Y7, Y7
	STORE_SUMS
	ADDQ   $128, DI
	SUBQ   $16, CX
	JNZ    loop
	VZEROUPPER
	RET

// func divideLoop(dst, divisor *float64, n int)
TEXT ·divideLoop(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ divisor+8(FP), SI
	MOVQ n+16(FP), CX

loop:
	VMOVUPD (DI), Y0
	VDIVPD  (SI), Y0, Y0
	VMOVUPD Y0, (DI)
	ADDQ    $32, DI
	ADDQ    $32, SI
	SUBQ    $4, CX
	JNZ     loop
	VZEROUPPER
	RET

// func narrowLoop(nearest *uint32, residual *float32, values *float64, n int, rule *Narrowing) bool
TEXT ·narrowLoop(SB), NOSPLIT, $0-41
	MOVQ         nearest+0(FP), DI
	MOVQ         residual+8(FP), DX
	MOVQ         values+16(FP), SI
	MOVQ         n+24(FP), CX
	MOVQ         rule+32(FP), BX
	VPBROADCASTD Narrowing_Margin(BX), Y15
	VPBROADCASTD Narrowing_Least(BX), Y14
	VPBROADCASTD Narrowing_Most(BX), Y13
	VPBROADCASTD Narrowing_Offset(BX), Y12
	SPLAT32($1, X11, Y11)
	VPADDD       Y15, Y11, Y11
	VPADDD       Y15, Y11, Y11         // 2×Margin + 1
	SPLAT32($0x0fffffff, X10, Y10)
	SPLAT32($0x7fffffff, X9, Y9)
	SPLAT32($0x2f800000, X8, Y8)       // 2^-32
	SPLAT32($0x3effffff, X7, Y7)       // MostResidual
	SPLAT32($0xbeffffff, X6, Y6)
	VPXOR        Y5, Y5, Y5            // lanes ever undecided
	XORQ         AX, AX

loop:
	VCVTPD2PSY  (SI)(AX*8), X0
	VCVTPD2PSY  32(SI)(AX*8), X1
	VINSERTF128 $1, X1, Y0, Y0
	VPSUBD      Y12, Y0, Y1
	VMOVDQU     Y1, (DI)(AX*4)
	VPAND       Y9, Y0, Y0
	VPCMPGTD    Y0, Y14, Y1
	VPCMPGTD    Y13, Y0, Y0
	VPOR        Y1, Y0, Y0             // magnitude not trusted

	VMOVUPS     (SI)(AX*8), X2
	VMOVUPS     16(SI)(AX*8), X3
	VINSERTF128 $1, 32(SI)(AX*8), Y2, Y2
	VINSERTF128 $1, 48(SI)(AX*8), Y3, Y3
	VSHUFPS     $0x88, Y3, Y2, Y2      // the low words, in order
	VPADDD      Y15, Y2, Y3
	VPAND       Y10, Y3, Y3
	VPCMPGTD    Y3, Y11, Y3            // near a boundary
	VPOR        Y3, Y0, Y0
	VPOR        Y0, Y5, Y5

	VPSLLD    $3, Y2, Y2
	VCVTDQ2PS Y2, Y2
	VMULPS    Y8, Y2, Y2
	VMINPS    Y7, Y2, Y2
	VMAXPS    Y6, Y2, Y2
	VPOR      Y0, Y2, Y2
	VMOVUPS   Y2, (DX)(AX*4)
	ADDQ      $8, AX
	CMPQ      AX, CX
	JNE       loop
	VPTEST    Y5, Y5
	SETNE     ret+40(FP)
	VZEROUPPER
	RET

// func rampLoop(nearest *uint32, residual *float32, n int, first, step uint32, rest float32)
TEXT ·rampLoop(SB), NOSPLIT, $0-36
	MOVQ         nearest+0(FP), DI
	MOVQ         residual+8(FP), DX
	MOVQ         n+16(FP), CX
	SPLAT32(first+24(FP), X0, Y0)
	SPLAT32(step+28(FP), X1, Y1)
	VBROADCASTSS rest+32(FP), Y2
	VPMULLD      lanes32<>(SB), Y1, Y3
	VPADDD       Y3, Y0, Y0
	VPSLLD       $3, Y1, Y1
	XORQ         AX, AX

loop:
	VMOVDQU Y0, (DI)(AX*4)
	VMOVUPS Y2, (DX)(AX*4)
	VPADDD  Y1, Y0, Y0
	ADDQ    $8, AX
	CMPQ    AX, CX
	JNE     loop
	VZEROUPPER
	RET

//go:build amd64 && !purego

#include "go_asm.h"
#include "textflag.h"
#include "lanes_amd64.h"

// Four inputs fill three vectors, as a0 b0 c0 a1, b1 c1 a2 b2 and c2 a3 b3 c3. No two values of one argument share a lane,
// so blends alone turn those into a0 a3 a2 a1, b1 b0 b3 b2 and c2 c1 c0 c3, and back.
#define TRANSPOSE \
	VBLENDPD $2, Y1, Y0, Y3; VBLENDPD $4, Y2, Y3, Y3; \
	VBLENDPD $2, Y2, Y1, Y4; VBLENDPD $4, Y0, Y4, Y4; \
	VBLENDPD $2, Y0, Y2, Y5; VBLENDPD $4, Y1, Y5, Y5

// The low words of those, in order.
VECTOR(wordsOfA, $0x600000000, $0x200000004, $0, $0)
VECTOR(wordsOfB, $0x000000002, $0x400000006, $0, $0)
VECTOR(wordsOfC, $0x200000004, $0x600000000, $0, $0)

// func joinLoop(dst *block.Args, a, b, c *Lanes, n int)
TEXT ·joinLoop(SB), NOSPLIT, $0-40
	OPERANDS

loop:
	VPERMPD $0x6c, A(0), Y0
	VPERMPD $0xb1, B(0), Y1
	VPERMPD $0xc6, C(0), Y2
	TRANSPOSE
	VMOVUPD Y3, (DI)
	VMOVUPD Y4, 32(DI)
	VMOVUPD Y5, 64(DI)
	ADDQ    $96, DI
	ADDQ    $4, CX
	CMPQ    CX, R10
	JNE     loop
	VZEROUPPER
	RET

#define WIDEN(Y, words, column) VPERMD Y, words, Y0; VCVTPS2PD X0, Y0; VMOVUPD Y0, (column)(AX*8)

// func splitLoop(list *block.Args, a, b, c *Lanes, n int)
TEXT ·splitLoop(SB), NOSPLIT, $0-40
	MOVQ    list+0(FP), DI
	MOVQ    a+8(FP), SI
	MOVQ    b+16(FP), DX
	MOVQ    c+24(FP), BX
	MOVQ    n+32(FP), CX
	VMOVDQU wordsOfA<>(SB), Y13
	VMOVDQU wordsOfB<>(SB), Y14
	VMOVDQU wordsOfC<>(SB), Y15
	XORQ    AX, AX

loop:
	VMOVUPD (DI), Y0
	VMOVUPD 64(DI), Y1 // the way back takes the second and third in the other order
	VMOVUPD 32(DI), Y2
	TRANSPOSE
	WIDEN(Y3, Y13, SI)
	WIDEN(Y5, Y14, DX)
	WIDEN(Y4, Y15, BX)
	ADDQ    $96, DI
	ADDQ    $4, AX
	CMPQ    AX, CX
	JNE     loop
	VZEROUPPER
	RET

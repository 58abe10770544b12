//go:build !purego

#include "textflag.h"

// BEGIN opens a loop with eight elements of a in Y0. FINISH stores Y0 in dst and closes it.
#define BEGIN \
	MOVQ    dst+0(FP), DI  \
	MOVQ    a+8(FP), SI    \
	MOVQ    b+16(FP), BX   \
	MOVQ    c+24(FP), DX   \
	MOVQ    n+32(FP), CX   \
	XORQ    AX, AX         \
	PCALIGN $32            \
loop:                      \
	VMOVUPS (SI)(AX*4), Y0

#define FINISH \
	VMOVUPS Y0, (DI)(AX*4) \
	ADDQ    $8, AX         \
	CMPQ    AX, CX         \
	JLT     loop           \
	VZEROUPPER             \
	RET

TEXT ·addVector(SB), NOSPLIT, $0-40
	BEGIN
	VADDPS (BX)(AX*4), Y0, Y0
	FINISH

TEXT ·subVector(SB), NOSPLIT, $0-40
	BEGIN
	VSUBPS (BX)(AX*4), Y0, Y0
	FINISH

TEXT ·mulVector(SB), NOSPLIT, $0-40
	BEGIN
	VMULPS (BX)(AX*4), Y0, Y0
	FINISH

TEXT ·divVector(SB), NOSPLIT, $0-40
	BEGIN
	VDIVPS (BX)(AX*4), Y0, Y0
	FINISH

TEXT ·sqrtVector(SB), NOSPLIT, $0-40
	BEGIN
	VSQRTPS Y0, Y0
	FINISH

TEXT ·fmaVector(SB), NOSPLIT, $0-40
	BEGIN
	VMOVUPS     (BX)(AX*4), Y1
	VFMADD213PS (DX)(AX*4), Y1, Y0
	FINISH

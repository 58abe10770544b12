//go:build arm64 && !purego

#include "textflag.h"
#include "neon_arm64.h"
#include "lanes_arm64.h"

// func joinLoop(dst *block.Args, a, b, c *Lanes, n int)
TEXT ·joinLoop(SB), NOSPLIT, $0-40
	OPERANDS

loop:
	LOAD1(1, 0)
	LOAD1(2, 1)
	LOAD1(3, 2)
	VST3.P [V0.D2, V1.D2, V2.D2], 48(R0)
	SUBS   $2, R4
	BNE    loop
	RET

#define WIDEN(n, r) XTN_2S(n, n); FCVTL_2D(n, n); STORE1(n, r)

// func splitLoop(list *block.Args, a, b, c *Lanes, n int)
TEXT ·splitLoop(SB), NOSPLIT, $0-40
	MOVD list+0(FP), R0
	MOVD a+8(FP), R1
	MOVD b+16(FP), R2
	MOVD c+24(FP), R3
	MOVD n+32(FP), R4

loop:
	VLD3.P 48(R0), [V0.D2, V1.D2, V2.D2]
	WIDEN(0, 1)
	WIDEN(1, 2)
	WIDEN(2, 3)
	SUBS   $2, R4
	BNE    loop
	RET

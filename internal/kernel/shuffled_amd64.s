//go:build amd64 && !purego

#include "textflag.h"
#include "go_asm.h"

DATA  lanes<>+0(SB)/8, $0x0706050403020100
GLOBL lanes<>(SB), RODATA|NOPTR, $8

#define SPLAT(VALUE, X, Y) MOVL VALUE, AX; VMOVD AX, X; VPBROADCASTD X, Y
#define STORE(AT, Y) VPAND Y15, Y, Y3; VPADDD Y14, Y3, Y3; VMOVDQU Y3, AT(DI); VPADDD Y13, Y, Y

// func shuffledAVX2(dst *[block.Size]uint32, first uint32)
TEXT ·shuffledAVX2(SB), NOSPLIT, $0-12
	MOVQ      dst+0(FP), DI
	LEAQ      (4*const_lastPlace)(DI), CX
	SPLAT($const_lastPlace, X15, Y15)
	SPLAT(first+8(FP), X14, Y14)
	SPLAT($const_shuffleStride, X13, Y13)
	SPLAT($1, X1, Y1)
	VPMOVZXBD lanes<>(SB), Y0
	VPMULLD   Y13, Y0, Y0
	VPADDD    Y1, Y0, Y0
	VPSLLD    $3, Y13, Y13
	VPADDD    Y13, Y0, Y1
	VPADDD    Y13, Y13, Y13

loop:
	STORE(0, Y0)
	STORE(32, Y1)
	ADDQ $64, DI
	CMPQ DI, CX
	JB   loop
	VZEROUPPER
	RET

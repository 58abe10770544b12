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

DATA  thirds<>+0(SB)/8, $0x0603000502070401
GLOBL thirds<>(SB), RODATA|NOPTR, $8

#define AT(FROM, VECTORS) LEAL (32*VECTORS)(FROM), AX; ANDL $(4*const_lastPlace), AX

// Counted in vectors modulo 512, lane l of shuffled vector 35k is lane 3l+1 of ordered vector k+c, where c is
// 0, 113, 226, 340, 453, 567, 680 or 793. That is a+b, with a one of 0, 113 and 226, and b one of 0, 340 and 567. So three
// vectors from each side hold eight pairs: the shuffled ones 35(k-a), and the ordered ones k+b.
//
// func isShuffledAVX2(shuffled, ordered *[block.Size]uint32) bool
TEXT ·isShuffledAVX2(SB), NOSPLIT, $0-17
	MOVQ      shuffled+0(FP), SI
	MOVQ      ordered+8(FP), DI
	VPMOVZXBD thirds<>(SB), Y15
	VPXOR     Y14, Y14, Y14
	XORL      BX, BX // 35k
	XORL      CX, CX // k

	PCALIGN $32

loop:
	VMOVDQU  (SI)(BX*1), Y0
	AT(BX, 141)
	VPBLENDD $0x52, (SI)(AX*1), Y0, Y0 // lanes 1, 4 and 6
	AT(BX, 282)
	VPBLENDD $0x84, (SI)(AX*1), Y0, Y0 // 2 and 7
	VMOVDQU  (DI)(CX*1), Y1
	AT(CX, 340)
	VPBLENDD $0x24, (DI)(AX*1), Y1, Y1 // for lanes 3 and 4
	AT(CX, 567)
	VPBLENDD $0x49, (DI)(AX*1), Y1, Y1 // for 5, 6 and 7
	VPERMD   Y1, Y15, Y1
	VPXOR    Y0, Y1, Y0
	VPOR     Y0, Y14, Y14
	ADDL     $(32*35), BX
	ANDL     $(4*const_lastPlace), BX
	ADDL     $32, CX
	CMPL     CX, $(4*const_lastPlace)
	JB       loop
	VPTEST   Y14, Y14
	SETEQ    ret+16(FP)
	VZEROUPPER
	RET

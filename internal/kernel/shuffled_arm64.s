//go:build arm64 && !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

#define STRIDE 29
#define FIRST 30
#define LAST_PLACE 31

// func shuffledNEON(dst *[block.Size]uint32, first uint32)
TEXT ·shuffledNEON(SB), NOSPLIT, $0-12
	MOVD  dst+0(FP), R0
	MOVWU first+8(FP), R2
	MOVD  $(const_lastPlace+1), R1
	DUP_4S(2, FIRST)
	SPLAT_4S($const_lastPlace, LAST_PLACE)
	SPLAT_4S($const_shuffleStride, STRIDE)
	SPLAT_4S($1, 0)
	SPLAT_2D($0x03020100, 1)
	UXTL_8H(1, 1)
	UXTL_4S(1, 1)
	MLA_4S(STRIDE, 1, 0)
	SHL_4S(2, STRIDE, STRIDE)
	ADD_4S(STRIDE, 0, 1)
	ADD_4S(STRIDE, 1, 2)
	ADD_4S(STRIDE, 2, 3)
	SHL_4S(2, STRIDE, STRIDE)

loop:
	FOUR_BY(AND_16B, LAST_PLACE, 0, 4)
	FOUR_BY(ADD_4S, STRIDE, 0, 0)
	FOUR_BY(ADD_4S, FIRST, 4, 4)
	STORE4(4, 0)
	SUBS $16, R1
	BNE  loop
	RET

#define ODD_LANES 29
#define HIGH_LANES 30
#define UNLIKE 31

#define ADVANCE(vectors, from, to) ADD $(16*vectors), from, to; AND $(4*const_lastPlace), to

// GATHER loads shuffled vectors 35k and 35(k-227), and moves on to the next k.
#define GATHER(even, odd) \
	PEEK1_AT(3, 0, even) \
	ADVANCE(247, R3, R5) \
	PEEK1_AT(5, 0, odd)  \
	ADVANCE(35, R3, R3)

// Counted in vectors modulo 1024, lane l of shuffled vector 35k is lane l^1 of ordered vector k+c, where c is 0, 227,
// 453 or 680. That is a+b, with a either 0 or 227, and b either 0 or 453. So two vectors from each side hold four pairs:
// the shuffled ones 35(k-a), and the ordered ones k+b.
//
// func isShuffledNEON(shuffled, ordered *[block.Size]uint32) bool
TEXT ·isShuffledNEON(SB), NOSPLIT, $0-17
	MOVD shuffled+0(FP), R0
	MOVD ordered+8(FP), R2
	MOVD $(const_lastPlace+1), R1
	MOVD R2, R6        // ordered vector k
	MOVD ZR, R3        // 35k
	MOVD $(16*452), R4 // k+452, from where four vectors never wrap around
	SPLAT_2D($0xffffffff00000000, ODD_LANES)
	ZIP1_4S(ODD_LANES, ODD_LANES, HIGH_LANES)
	SPLAT_4S($0, UNLIKE)

loop:
	GATHER(0, 4)
	GATHER(1, 5)
	GATHER(2, 6)
	GATHER(3, 7)
	LOAD4(6, 8)
	ADD   R4, R2, R5
	PEEK4(5, 12)
	ADVANCE(4, R4, R4)
	PEEK1_AT(4, 2, 16)
	FOUR_BY(BIT_16B, ODD_LANES, 4, 0)
	FOUR_BY(BIT_16B, HIGH_LANES, 13, 8)
	FOUR_OF(REV64_4S, 0, 0)
	FOUR(EOR_16B, 8, 0, 0)
	FOLD(ORR_16B, 0, 0)
	ORR_16B(0, UNLIKE, UNLIKE)
	SUBS  $16, R1
	BNE   loop

	UMAXV_4S(UNLIKE, 0)
	LOW_S(0, 0)
	CMPW $0, R0
	CSET EQ, R0
	MOVB R0, ret+16(FP)
	RET

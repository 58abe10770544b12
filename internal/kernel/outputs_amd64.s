//go:build amd64 && !purego

#include "textflag.h"
#include "go_asm.h"

#define SPLAT(VALUE, X, Y) MOVL VALUE, AX; VMOVD AX, X; VPBROADCASTD X, Y
#define STORE_MASK(Y, FIELD) VMOVMSKPS Y, AX; MOVB AX, FIELD(R11)

// func compareLoop(n int, s *Sorting, rule *Rule, got, want, nearest []uint32, residual []float32)
TEXT ·compareLoop(SB), NOSPLIT, $160-120
	MOVQ n+0(FP), CX
	MOVQ s+8(FP), DI
	MOVQ rule+16(FP), DX
	MOVQ got_base+24(FP), SI
	MOVQ want_base+48(FP), R8
	MOVQ nearest_base+72(FP), R9
	MOVQ residual_base+96(FP), R10
	MOVQ DI, R11 // moves on a byte of each mask for each vector
	XORL BX, BX

	VBROADCASTSS Rule_Limit(DX), Y0
	VMOVUPS      Y0, 0(SP)
	VBROADCASTSS Rule_AnyNaN(DX), Y0
	VMOVUPS      Y0, 32(SP)
	VBROADCASTSS Rule_Faithful(DX), Y0
	VMOVUPS      Y0, 64(SP)
	SPLAT($const_magnitudeBits, X0, Y0)
	VMOVUPS      Y0, 96(SP)
	VPBROADCASTD (Sorting_layout+layout_lastNumber)(DI), Y0
	VMOVUPS      Y0, 128(SP)
	VPBROADCASTD (Sorting_layout+layout_magnitude)(DI), Y15
	VPBROADCASTD (Sorting_layout+layout_binade)(DI), Y14
	VPBROADCASTD (Sorting_layout+layout_binadeLength)(DI), Y13
	VPBROADCASTD (Sorting_layout+layout_topBinade)(DI), Y12
	VPBROADCASTD (Sorting_layout+layout_infinity)(DI), Y11
	VPXOR        Y10, Y10, Y10 // the largest error

loop:
	VMOVDQU (SI)(BX*4), Y0  // got
	VMOVDQU (R8)(BX*4), Y1  // want
	VMOVDQU (R9)(BX*4), Y2  // nearest
	VMOVUPS (R10)(BX*4), Y3 // residual

	VPSRAD   $31, Y3, Y4
	VPADDD   Y2, Y4, Y4
	VPAND    Y14, Y4, Y4 // the true value's binade
	VPSUBD   Y4, Y0, Y5
	VPMINUD  Y13, Y5, Y6
	VPCMPEQD Y5, Y6, Y5
	VPAND    Y15, Y4, Y4
	VPCMPGTD Y4, Y12, Y4
	VPAND    Y5, Y4, Y4  // measured

	VPSUBD    Y2, Y0, Y5
	VCVTDQ2PS Y5, Y5     // steps from nearest
	VSUBPS    Y3, Y5, Y6
	VPAND     96(SP), Y6, Y6
	VPAND     Y4, Y6, Y6
	VMOVUPS   Y6, Sorting_Errors(DI)(BX*4)
	VPMAXSD   Y6, Y10, Y10

	VPCMPEQD  Y0, Y1, Y7 // equal
	VPAND     Y7, Y4, Y6
	VMOVMSKPS Y6, AX
	CMPB      AL, $0xff
	JNE       sort

next:
	INCQ R11
	ADDQ $8, BX
	CMPQ BX, CX
	JB   loop

	VEXTRACTI128 $1, Y10, X0
	VPMAXSD      X0, X10, X0
	VPSHUFD      $0x4e, X0, X1
	VPMAXSD      X1, X0, X0
	VPSHUFD      $0xb1, X0, X1
	VPMAXSD      X1, X0, X0
	VMOVSS       X0, Sorting_MaxError(DI)
	VZEROUPPER
	RET

sort:
	// Y6 is equal and measured, and gathers every lane that is settled.
	VMOVMSKPS Y7, AX
	NOTB      AX
	MOVB      AX, Sorting_Differ(R11)

	VPAND    Y15, Y2, Y2
	VPCMPGTD Y2, Y11, Y2
	VPANDN   Y7, Y2, Y2  // equal and not finite
	VPOR     Y2, Y6, Y6
	VPAND    Y15, Y0, Y8
	VPAND    Y15, Y1, Y9
	VPMINSD  Y8, Y9, Y9
	VPCMPGTD 128(SP), Y9, Y9
	VPAND    32(SP), Y9, Y9 // two NaNs, where any will do
	STORE_MASK(Y9, Sorting_NaNs)
	VPOR     Y9, Y6, Y6

	VPXOR    Y9, Y9, Y9
	VPCMPGTD Y9, Y8, Y8
	VPAND    Y8, Y4, Y4
	VPANDN   Y4, Y6, Y4  // to be judged here: unsettled, measured and not zero

	VSUBPS 0(SP), Y5, Y7
	VADDPS 0(SP), Y5, Y8
	VCMPPS $1, Y7, Y3, Y7  // residual < steps - limit
	VCMPPS $1, Y3, Y8, Y8  // steps + limit < residual
	VCMPPS $0, Y9, Y3, Y3
	VPAND  64(SP), Y3, Y3
	VPOR   Y7, Y8, Y7
	VPOR   Y3, Y7, Y7      // over the limit
	VPANDN Y4, Y7, Y8
	VPOR   Y8, Y6, Y6
	VPAND  Y7, Y4, Y4

	VPSUBD   Y1, Y0, Y0
	VPANDN   Y1, Y15, Y1
	VPCMPEQD Y9, Y1, Y1 // want is positive
	VPXOR    Y1, Y0, Y0
	VPSUBD   Y0, Y1, Y0 // steps above want
	VPCMPEQD Y1, Y1, Y1
	VPABSD   Y0, Y3
	VPSRLD   $1, Y3, Y3
	VPADDD   Y1, Y3, Y3
	VPCMPEQD Y9, Y3, Y3 // two or three of them
	VPAND    Y4, Y3, Y3
	STORE_MASK(Y3, Sorting_Few)
	VPOR     Y3, Y6, Y6
	VPSUBD   Y0, Y9, Y2
	VPCMPEQD Y1, Y2, Y2
	VPCMPEQD Y1, Y0, Y0
	VPAND    Y4, Y2, Y2
	VPAND    Y4, Y0, Y0
	STORE_MASK(Y2, Sorting_High)
	STORE_MASK(Y0, Sorting_Low)
	VPOR     Y2, Y0, Y0
	VPOR     Y6, Y0, Y0
	VPXOR    Y1, Y0, Y0
	STORE_MASK(Y0, Sorting_Other)
	JMP      next

// func findLoop(n int, list []float32, value float32) int
TEXT ·findLoop(SB), NOSPLIT, $0-48
	MOVQ         n+0(FP), CX
	MOVQ         list_base+8(FP), SI
	VBROADCASTSS value+32(FP), Y1
	XORL         BX, BX

loop:
	VCMPPS    $0, (SI)(BX*4), Y1, Y0
	VMOVMSKPS Y0, AX
	TESTL     AX, AX
	JNZ       done
	ADDQ      $8, BX
	CMPQ      BX, CX
	JB        loop

done:
	MOVQ BX, ret+40(FP)
	VZEROUPPER
	RET

#define NEXT ADDQ $8, BX; CMPQ BX, CX; JB loop; VZEROUPPER

// func directLoop(n int, dst, nearest []uint32, residual []float32, flip, either uint32)
TEXT ·directLoop(SB), NOSPLIT, $0-88
	MOVQ  n+0(FP), CX
	MOVQ  dst_base+8(FP), DI
	MOVQ  nearest_base+32(FP), SI
	MOVQ  residual_base+56(FP), DX
	SPLAT(flip+80(FP), X15, Y15)
	SPLAT(either+84(FP), X14, Y14)
	SPLAT($const_magnitudeBits, X13, Y13)
	SPLAT($1, X12, Y12)
	XORL  BX, BX

loop:
	VMOVDQU (SI)(BX*4), Y0
	VMOVDQU (DX)(BX*4), Y1
	VPXOR   Y15, Y0, Y2
	VPAND   Y14, Y2, Y2
	VPMINUD Y12, Y2, Y2
	VPSRAD  $31, Y1, Y3
	VPADDD  Y3, Y2, Y2
	VPAND   Y13, Y1, Y1
	VPSIGND Y1, Y2, Y2 // no step from an exact result
	VPADDD  Y2, Y0, Y0
	VMOVDQU Y0, (DI)(BX*4)
	NEXT
	RET

// func alikeLoop(n int, list []uint32)
TEXT ·alikeLoop(SB), NOSPLIT, $0-32
	MOVQ n+0(FP), CX
	MOVQ list_base+8(FP), DI
	SPLAT($const_magnitudeBits, X15, Y15)
	SPLAT($const_infinityBits, X14, Y14)
	SPLAT($const_quietNaNBits, X13, Y13)
	XORL BX, BX

loop:
	VMOVDQU   (DI)(BX*4), Y0
	VPAND     Y15, Y0, Y1
	VPCMPGTD  Y14, Y1, Y1
	VBLENDVPS Y1, Y13, Y0, Y0
	VMOVDQU   Y0, (DI)(BX*4)
	NEXT
	RET

// func unlikeLoop(n int, m *Mask, a, b []uint32, flip uint32)
TEXT ·unlikeLoop(SB), NOSPLIT, $0-68
	MOVQ n+0(FP), CX
	MOVQ m+8(FP), DI
	MOVQ a_base+16(FP), SI
	MOVQ b_base+40(FP), DX
	SPLAT($const_magnitudeBits, X15, Y15)
	SPLAT($const_infinityBits, X14, Y14)
	SPLAT(flip+64(FP), X13, Y13)
	XORL BX, BX

loop:
	VMOVDQU   (SI)(BX*4), Y0
	VPXOR     (DX)(BX*4), Y13, Y1
	VPCMPEQD  Y0, Y1, Y2
	VPAND     Y15, Y0, Y0
	VPAND     Y15, Y1, Y1
	VPMINSD   Y0, Y1, Y0
	VPCMPGTD  Y14, Y0, Y0
	VPOR      Y2, Y0, Y0
	VMOVMSKPS Y0, AX
	NOTL      AX
	MOVB      AX, (DI)
	INCQ      DI
	NEXT
	RET

DATA  lanes<>+0(SB)/8, $0x0706050403020100
GLOBL lanes<>(SB), RODATA|NOPTR, $8

// func stepsLoop(n int, dst []uint32, first, step uint32)
TEXT ·stepsLoop(SB), NOSPLIT, $0-40
	MOVQ      n+0(FP), CX
	MOVQ      dst_base+8(FP), DI
	SPLAT(first+32(FP), X0, Y0)
	SPLAT(step+36(FP), X1, Y1)
	VPMOVZXBD lanes<>(SB), Y2
	VPMULLD   Y1, Y2, Y2
	VPADDD    Y2, Y0, Y0
	VPSLLD    $3, Y1, Y1
	VPADDD    Y1, Y0, Y2
	VPADDD    Y1, Y2, Y3
	VPADDD    Y1, Y3, Y4
	VPSLLD    $2, Y1, Y1
	XORL      BX, BX

loop:
	VMOVDQU Y0, (DI)(BX*4)
	VMOVDQU Y2, 32(DI)(BX*4)
	VMOVDQU Y3, 64(DI)(BX*4)
	VMOVDQU Y4, 96(DI)(BX*4)
	VPADDD  Y1, Y0, Y0
	VPADDD  Y1, Y2, Y2
	VPADDD  Y1, Y3, Y3
	VPADDD  Y1, Y4, Y4
	ADDQ    $24, BX
	NEXT
	RET

// func accumulateLoop(n int, list []uint32, carry uint32)
TEXT ·accumulateLoop(SB), NOSPLIT, $0-36
	MOVQ n+0(FP), CX
	MOVQ list_base+8(FP), DI
	SPLAT(carry+32(FP), X15, Y15)
	SPLAT($7, X14, Y14)
	XORL BX, BX

loop:
	VMOVDQU    (DI)(BX*4), Y0
	VPSLLDQ    $4, Y0, Y1
	VPADDD     Y1, Y0, Y0
	VPSLLDQ    $8, Y0, Y1
	VPADDD     Y1, Y0, Y0        // sums within each half
	VPSHUFD    $0xff, Y0, Y1
	VPERM2I128 $0x08, Y1, Y1, Y1 // the low half's total, in the high half
	VPADDD     Y1, Y0, Y0
	VPERMD     Y0, Y14, Y1
	VPADDD     Y15, Y0, Y0
	VPADDD     Y1, Y15, Y15
	VMOVDQU    Y0, (DI)(BX*4)
	NEXT
	RET

// func widenLoop(n int, dst []uint32, src []byte)
TEXT ·widenLoop(SB), NOSPLIT, $0-56
	MOVQ n+0(FP), CX
	MOVQ dst_base+8(FP), DI
	MOVQ src_base+32(FP), SI
	XORL BX, BX

loop:
	VPMOVSXBD (SI)(BX*1), Y0
	VMOVDQU   Y0, (DI)(BX*4)
	NEXT
	RET

DATA  nibbleCounts<>+0(SB)/8, $0x0302020102010100
DATA  nibbleCounts<>+8(SB)/8, $0x0403030203020201
GLOBL nibbleCounts<>(SB), RODATA|NOPTR, $16

#define COUNT(AT) \
	VMOVDQU AT(SI), Y0  \
	VPSRLW  $4, Y0, Y1  \
	VPAND   Y14, Y0, Y0 \
	VPAND   Y14, Y1, Y1 \
	VPSHUFB Y0, Y15, Y0 \
	VPSHUFB Y1, Y15, Y1 \
	VPADDB  Y0, Y1, Y0  \
	VPADDB  Y0, Y2, Y2

#define COUNT_FOUR COUNT(0); COUNT(32); COUNT(64); COUNT(96); ADDQ $128, SI

// A mask is sixteen vectors, so no byte's sum exceeds 128.
//
// func countLoop(m *Mask) uint64
TEXT ·countLoop(SB), NOSPLIT, $0-16
	MOVQ           m+0(FP), SI
	VBROADCASTI128 nibbleCounts<>(SB), Y15
	SPLAT($0x0f0f0f0f, X14, Y14)
	VPXOR          Y2, Y2, Y2
	VPXOR          Y3, Y3, Y3
	COUNT_FOUR; COUNT_FOUR; COUNT_FOUR; COUNT_FOUR
	VPSADBW        Y3, Y2, Y2
	VEXTRACTI128   $1, Y2, X0
	VPADDQ         X0, X2, X0
	VPSHUFD        $0x4e, X0, X1
	VPADDQ         X1, X0, X0
	VMOVQ          X0, ret+8(FP)
	VZEROUPPER
	RET

//go:build amd64 && !purego

#include "textflag.h"
#include "go_asm.h"

#define SPLAT(VALUE, X, Y) MOVL VALUE, AX; VMOVD AX, X; VPBROADCASTD X, Y

// func binLoop(n int, rows []uint32, b *Binning, got, nearest []uint32, residual []float32)
TEXT ·binLoop(SB), NOSPLIT, $0-112
	MOVQ n+0(FP), CX
	MOVQ rows_base+8(FP), DI
	MOVQ b+32(FP), DX
	MOVQ got_base+40(FP), SI
	MOVQ nearest_base+64(FP), R8
	MOVQ residual_base+88(FP), R9
	XORL BX, BX

	SPLAT($const_magnitudeBits, X15, Y15)
	SPLAT($const_binadeBits, X14, Y14)
	SPLAT($const_binadeLength, X13, Y13)
	SPLAT($const_topBinade, X12, Y12)
	VBROADCASTSS Binning_Origin(DX), Y11
	VBROADCASTSS Binning_Scale(DX), Y10
	VBROADCASTSS Binning_Lo(DX), Y9
	VBROADCASTSS Binning_Hi(DX), Y8
	VPBROADCASTD Binning_Rows(DX), Y7
	VPCMPEQD     Y6, Y6, Y6
	VPADDD       Y7, Y6, Y6 // the last row

loop:
	VMOVDQU (SI)(BX*4), Y0 // got
	VMOVDQU (R8)(BX*4), Y1 // nearest
	VMOVUPS (R9)(BX*4), Y2 // residual

	VPSRAD   $31, Y2, Y3
	VPADDD   Y1, Y3, Y3
	VPAND    Y14, Y3, Y3 // the true value's binade
	VPSUBD   Y3, Y0, Y4
	VPMINUD  Y13, Y4, Y5
	VPCMPEQD Y4, Y5, Y4
	VPAND    Y15, Y3, Y3
	VPCMPGTD Y3, Y12, Y3
	VPAND    Y4, Y3, Y3  // measured

	VPSUBD    Y1, Y0, Y0
	VCVTDQ2PS Y0, Y0
	VSUBPS    Y2, Y0, Y0
	VPANDN    Y1, Y15, Y1
	VPXOR     Y1, Y0, Y0 // the signed error

	VCMPPS $2, Y0, Y9, Y4 // Lo <= error
	VCMPPS $2, Y8, Y0, Y5 // error <= Hi
	VPAND  Y4, Y3, Y3
	VPAND  Y5, Y3, Y3

	VSUBPS     Y11, Y0, Y0
	VMULPS     Y10, Y0, Y0
	VCVTTPS2DQ Y0, Y0
	VPMINUD    Y6, Y0, Y0
	VBLENDVPS  Y3, Y0, Y7, Y0
	VMOVDQU    Y0, (DI)(BX*4)

	ADDQ $8, BX
	CMPQ BX, CX
	JB   loop
	VZEROUPPER
	RET

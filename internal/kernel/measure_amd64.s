//go:build amd64 && !purego

#include "textflag.h"
#include "go_asm.h"

#define FOUR_TIMES(NAME, VALUE) \
	DATA  NAME+0(SB)/8, VALUE;  \
	DATA  NAME+8(SB)/8, VALUE;  \
	DATA  NAME+16(SB)/8, VALUE; \
	DATA  NAME+24(SB)/8, VALUE; \
	GLOBL NAME(SB), RODATA|NOPTR, $32

FOUR_TIMES(zeros<>, $0)
FOUR_TIMES(fours<>, $4)
FOUR_TIMES(minusOne<>, $0xbff0000000000000)
FOUR_TIMES(magnitude64<>, $0x7fffffffffffffff)
FOUR_TIMES(infinity64<>, $0x7ff0000000000000)
FOUR_TIMES(leastNormal<>, $0x3810000000000000)
FOUR_TIMES(toULP<>, $0x0170000000000000)
FOUR_TIMES(toInverse<>, $0x7fe0000000000000)
FOUR_TIMES(twoTo24<>, $0x4170000000000000)
FOUR_TIMES(exponentOfHalf<>, $1022)
FOUR_TIMES(magnitude32<>, $0x7fffffff7fffffff)
FOUR_TIMES(largest32<>, $0x7f7fffff7f7fffff)

// A NaN never raises a peak.
#define RAISE(ERROR, LARGEST, TURN) \
	VCMPPD    $1, ERROR, LARGEST, Y0; \
	VMAXPD    LARGEST, ERROR, LARGEST; \
	VBLENDVPD Y0, Y9, TURN, TURN

// func measureLoop(n int, lengths []uint8, l *measureLanes, got, want, nearest []uint32, residual []float32)
TEXT ·measureLoop(SB), NOSPLIT, $0-136
	MOVQ n+0(FP), CX
	MOVQ lengths_base+8(FP), DI
	MOVQ l+32(FP), DX
	MOVQ got_base+40(FP), SI
	MOVQ want_base+64(FP), R10
	MOVQ nearest_base+88(FP), R8
	MOVQ residual_base+112(FP), R9
	XORL BX, BX

	VPXOR   Y8, Y8, Y8 // forZero
	VPXOR   Y9, Y9, Y9 // the turn
	VMOVUPD minusOne<>(SB), Y10
	VMOVAPD Y10, Y11
	VMOVAPD Y10, Y12
	VPXOR   Y13, Y13, Y13
	VPXOR   Y14, Y14, Y14
	VPXOR   Y15, Y15, Y15

loop:
	VCVTPS2PD (R8)(BX*4), Y1 // nearest
	VCVTPS2PD (R9)(BX*4), Y2 // residual
	VCMPPD    $1, zeros<>(SB), Y2, Y3
	VPADDQ    Y1, Y3, Y3
	VPAND     infinity64<>(SB), Y3, Y3
	VMAXPD    leastNormal<>(SB), Y3, Y3
	VPSUBQ    toULP<>(SB), Y3, Y3 // the ULP
	VANDPD    magnitude64<>(SB), Y1, Y4
	VXORPD    Y4, Y1, Y5
	VMULPD    Y3, Y2, Y2
	VADDPD    Y2, Y4, Y4          // the true value's magnitude
	VXORPD    Y5, Y2, Y2

	VCVTPS2PD (SI)(BX*4), Y5
	VSUBPD    Y1, Y5, Y5
	VSUBPD    Y2, Y5, Y5
	VANDPD    magnitude64<>(SB), Y5, Y5
	VCMPPD    $5, infinity64<>(SB), Y5, Y6 // not finite
	VORPD     Y6, Y5, Y5                   // the absolute error, or NaN
	VCMPPD    $0, zeros<>(SB), Y1, Y1
	VDIVPD    Y4, Y5, Y4
	VORPD     Y1, Y4, Y4                   // the relative error, or NaN
	VANDNPD   Y1, Y6, Y1
	VMOVDQU   toInverse<>(SB), Y2
	VPSUBQ    Y3, Y2, Y3
	VMULPD    Y5, Y3, Y3

	VMOVDQU   (SI)(BX*4), X0
	VPAND     magnitude32<>(SB), X0, X2
	VPSIGND   X0, X2, X2
	VCVTDQ2PD X2, Y2
	VMOVDQU   (R10)(BX*4), X0
	VPAND     magnitude32<>(SB), X0, X7
	VPSIGND   X0, X7, X7
	VCVTDQ2PD X7, Y7
	VSUBPD    Y7, Y2, Y2
	VANDPD    magnitude64<>(SB), Y2, Y2 // the steps
	VCMPPD    $4, zeros<>(SB), Y2, Y7
	VANDPD    Y7, Y1, Y1
	VPSUBQ    Y1, Y8, Y8
	VMOVUPD   measureLanes_inSteps(DX), Y0
	VBLENDVPD Y0, Y2, Y3, Y3
	VORPD     Y6, Y3, Y3                // the error in ULP or steps, or NaN

	VCMPPD       $1, measureLanes_underULP(DX), Y3, Y0
	VCMPPD       $1, measureLanes_underAbsolute(DX), Y5, Y1
	VCMPPD       $1, measureLanes_underRelative(DX), Y4, Y6
	VORPD        Y1, Y0, Y0
	VORPD        Y6, Y0, Y0
	VANDPD       Y7, Y0, Y0
	VPSRLQ       $52, Y2, Y2
	VPSUBQ       exponentOfHalf<>(SB), Y2, Y2
	VPAND        Y0, Y2, Y2
	VEXTRACTI128 $1, Y2, X1
	VSHUFPS      $0x88, X1, X2, X2 // the length, or 0 where it does not pass
	VPCMPEQD     zeros<>(SB), X2, X1
	VMOVDQU      (R10)(BX*4), X0
	VPAND        magnitude32<>(SB), X0, X6
	VPCMPGTD     largest32<>(SB), X6, X6
	VPOR         X6, X1, X1
	VPOR         X1, X2, X2
	VPCMPEQD     (SI)(BX*4), X0, X0
	VPANDN       X2, X0, X2
	VPACKSSDW    X2, X2, X2
	VPACKSSWB    X2, X2, X2
	VMOVD        X2, (DI)(BX*1)

	VCVTPD2PSY Y3, X1
	VCVTPS2PD  X1, Y1
	VCMPPD     $1, twoTo24<>(SB), Y3, Y0
	VBLENDVPD  Y0, Y1, Y3, Y3
	RAISE(Y3, Y10, Y13)
	RAISE(Y5, Y11, Y14)
	RAISE(Y4, Y12, Y15)

	VPADDQ fours<>(SB), Y9, Y9
	ADDQ   $4, BX
	CMPQ   BX, CX
	JB     loop

	VMOVUPD Y10, (measureLanes_largest+0)(DX)
	VMOVUPD Y11, (measureLanes_largest+32)(DX)
	VMOVUPD Y12, (measureLanes_largest+64)(DX)
	VMOVDQU Y13, (measureLanes_turn+0)(DX)
	VMOVDQU Y14, (measureLanes_turn+32)(DX)
	VMOVDQU Y15, (measureLanes_turn+64)(DX)
	VMOVDQU Y8, measureLanes_forZero(DX)
	VZEROUPPER
	RET

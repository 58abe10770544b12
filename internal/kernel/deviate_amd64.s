//go:build amd64 && !purego

#include "textflag.h"
#include "go_asm.h"

// Each turn takes 32 inputs. Their signs are packed to bytes, which shuffles them, and then put back in order.

DATA  unshuffle<>+0(SB)/8, $0x0703060205010400
GLOBL unshuffle<>(SB), RODATA|NOPTR, $8

DATA  lanes<>+0(SB)/8, $0x0706050403020100
GLOBL lanes<>(SB), RODATA|NOPTR, $8

#define SPLAT(VALUE, X, Y) MOVL VALUE, AX; VMOVD AX, X; VPBROADCASTD X, Y
#define KEEP(FROM, PLACE) VBROADCASTSS FROM, Y0; VMOVUPS Y0, PLACE

// R8 is the frame, aligned.
#define TERM(K) (32*K)(R8)
#define BASE 160(R8)
#define ORDER 192(R8)
#define EIGHT_STEPS 224(R8)
#define TURN 256(R8)

#define CUBIC Y7
#define T Y8
#define SLOPE Y9
#define THRESHOLD Y10
#define MAGNITUDE Y11
#define LEAST Y12
#define MOST Y13
#define CLEARANCE Y14

// MEASURE leaves the deviations in E, and the threshold less their sizes in ROOM.
#define MEASURE(AT, E, ROOM) \
	VMOVDQU      AT(SI), E           \
	VPSUBD       BASE, E, E          \
	VCVTDQ2PS    E, E                \
	VFNMADD231PS SLOPE, T, E         \
	VMOVAPS      CUBIC, ROOM         \
	VFMADD213PS  TERM(2), T, ROOM    \
	VFMADD213PS  TERM(1), T, ROOM    \
	VFMADD213PS  TERM(0), T, ROOM    \
	VADDPS       EIGHT_STEPS, T, T   \
	VSUBPS       ROOM, E, E          \
	VANDPS       MAGNITUDE, E, ROOM  \
	VSUBPS       ROOM, THRESHOLD, ROOM

#define TWO(AT, E, ROOM) \
	MEASURE(AT, E, ROOM)               \
	MEASURE((AT+32), Y4, Y5)           \
	VMINPS    E, Y4, Y6                \
	VMINPS    Y6, LEAST, LEAST         \
	VMAXPS    E, Y4, Y6                \
	VMAXPS    Y6, MOST, MOST           \
	VPACKSSDW Y4, E, E                 \
	VPAND     MAGNITUDE, ROOM, Y4      \
	VPAND     MAGNITUDE, Y5, Y6        \
	VPMINUD   Y4, Y6, Y6               \
	VPMINUD   Y6, CLEARANCE, CLEARANCE \
	VPACKSSDW Y5, ROOM, ROOM

#define FOLD(OP, Y, X, FIELD) \
	VEXTRACTF128 $1, Y, X0     \
	OP           X0, X, X0     \
	VPSHUFD      $0x4e, X0, X1 \
	OP           X1, X0, X0    \
	VPSHUFD      $0xb1, X0, X1 \
	OP           X1, X0, X0    \
	VMOVSS       X0, FIELD(DI)

// func deviateAVX2(d *Deviation, c *Curve, got []uint32, threshold float32)
TEXT ·deviateAVX2(SB), NOSPLIT, $320-44
	MOVQ d+0(FP), DI
	MOVQ c+8(FP), DX
	MOVQ got_base+16(FP), SI
	MOVQ got_len+24(FP), CX
	MOVQ DI, BX // moves on four bytes of each mask in a turn
	LEAQ 31(SP), R8
	ANDQ $~31, R8

	KEEP((Curve_Terms+0)(DX), TERM(0))
	KEEP((Curve_Terms+4)(DX), TERM(1))
	KEEP((Curve_Terms+8)(DX), TERM(2))
	KEEP((Curve_Terms+12)(DX), TERM(3))
	KEEP((Curve_Terms+16)(DX), TERM(4))
	KEEP(Curve_Base(DX), BASE)
	VPMOVZXBD    unshuffle<>(SB), Y0
	VMOVUPS      Y0, ORDER
	VBROADCASTSS Curve_Start(DX), T
	SPLAT($0x3a000000, X1, Y1) // CurveStep
	SPLAT($0x3b800000, X0, Y0)
	VMOVUPS      Y0, EIGHT_STEPS
	VADDPS       Y0, Y0, Y0
	VADDPS       Y0, T, Y15 // t in the middle of the turn
	VADDPS       Y0, Y0, Y0
	VMOVUPS      Y0, TURN
	VPMOVZXBD    lanes<>(SB), Y0
	VCVTDQ2PS    Y0, Y0
	VFMADD231PS  Y0, Y1, T
	VBROADCASTSS Curve_Slope(DX), SLOPE
	VBROADCASTSS threshold+40(FP), THRESHOLD
	SPLAT($const_magnitudeBits, X11, MAGNITUDE)
	SPLAT($const_infinityBits, X12, LEAST)
	SPLAT($0xff800000, X13, MOST)
	VMOVAPS      LEAST, CLEARANCE

	PCALIGN $32

loop:
	VMULPS    TERM(4), Y15, CUBIC
	VADDPS    TERM(3), CUBIC, CUBIC
	VADDPS    TURN, Y15, Y15
	TWO(0, Y0, Y1)
	TWO(64, Y2, Y3)
	VMOVDQU   ORDER, Y4
	VPACKSSWB Y2, Y0, Y0
	VPACKSSWB Y3, Y1, Y1
	VPERMD    Y0, Y4, Y0
	VPERMD    Y1, Y4, Y1
	VPMOVMSKB Y0, AX // negative
	VPMOVMSKB Y1, DX // outside
	ANDL      DX, AX
	XORL      AX, DX
	MOVL      AX, Deviation_Below(BX)
	MOVL      DX, Deviation_Above(BX)
	ADDQ      $4, BX
	ADDQ      $(4*const_CurveWidth), SI
	SUBQ      $const_CurveWidth, CX
	JNZ       loop

	FOLD(VMINPS, LEAST, X12, Deviation_Least)
	FOLD(VMAXPS, MOST, X13, Deviation_Most)
	FOLD(VPMINUD, CLEARANCE, X14, Deviation_Clearance)
	VZEROUPPER
	RET

DATA  sixteenLanes<>+0(SB)/8, $0x0706050403020100
DATA  sixteenLanes<>+8(SB)/8, $0x0f0e0d0c0b0a0908
GLOBL sixteenLanes<>(SB), RODATA|NOPTR, $16

// WIDE is MEASURE for 16 inputs, and marks them. Z16 to Z20 are the terms.
#define WIDE(AT, T, E, ROOM) \
	VMOVDQU32    (4*AT)(SI), E                  \
	VPSUBD       Z21, E, E                      \
	VCVTDQ2PS    E, E                           \
	VFNMADD231PS Z9, T, E                       \
	VMOVAPS      Z7, ROOM                       \
	VFMADD213PS  Z18, T, ROOM                   \
	VFMADD213PS  Z17, T, ROOM                   \
	VFMADD213PS  Z16, T, ROOM                   \
	VADDPS       Z22, T, T                      \
	VSUBPS       ROOM, E, E                     \
	VPANDD       Z11, E, ROOM                   \
	VSUBPS       ROOM, Z10, ROOM                \
	VCMPPS       $1, E, Z10, K1                 \
	VCMPPS       $1, Z23, E, K2                 \
	KMOVW        K1, (Deviation_Above+AT/8)(BX) \
	KMOVW        K2, (Deviation_Below+AT/8)(BX)

#define HALVE(OP, Z, Y) VEXTRACTF64X4 $1, Z, Y0; OP Y0, Y, Y

// func deviateAVX512(d *Deviation, c *Curve, got []uint32, threshold float32)
TEXT ·deviateAVX512(SB), NOSPLIT, $0-44
	MOVQ d+0(FP), DI
	MOVQ c+8(FP), DX
	MOVQ got_base+16(FP), SI
	MOVQ got_len+24(FP), CX
	MOVQ DI, BX

	VBROADCASTSS (Curve_Terms+0)(DX), Z16
	VBROADCASTSS (Curve_Terms+4)(DX), Z17
	VBROADCASTSS (Curve_Terms+8)(DX), Z18
	VBROADCASTSS (Curve_Terms+12)(DX), Z19
	VBROADCASTSS (Curve_Terms+16)(DX), Z20
	VBROADCASTSS Curve_Base(DX), Z21
	VBROADCASTSS Curve_Slope(DX), Z9
	VBROADCASTSS threshold+40(FP), Z10
	VBROADCASTSS Curve_Start(DX), Z8
	SPLAT($0x3a000000, X1, Z1) // CurveStep
	SPLAT($0x3c000000, X2, Z2)
	VADDPS       Z2, Z2, Z22
	VADDPS       Z2, Z8, Z15 // t in the middle of the turn
	VPMOVZXBD    sixteenLanes<>(SB), Z0
	VCVTDQ2PS    Z0, Z0
	VFMADD231PS  Z0, Z1, Z8
	VADDPS       Z2, Z8, Z6
	SPLAT($const_magnitudeBits, X11, Z11)
	SPLAT($const_infinityBits, X12, Z12)
	SPLAT($0xff800000, X13, Z13)
	VMOVAPS      Z12, Z14
	VPXORD       Z23, Z23, Z23
	VSUBPS       Z10, Z23, Z23

	PCALIGN $32

loop:
	VMULPS  Z20, Z15, Z7
	VADDPS  Z19, Z7, Z7
	VADDPS  Z22, Z15, Z15
	WIDE(0, Z8, Z0, Z1)
	WIDE(16, Z6, Z2, Z3)
	VMINPS  Z0, Z2, Z4
	VMINPS  Z4, Z12, Z12
	VMAXPS  Z0, Z2, Z4
	VMAXPS  Z4, Z13, Z13
	VRANGEPS $10, Z1, Z3, Z1 // the lesser magnitude
	VPMINUD Z1, Z14, Z14
	ADDQ    $4, BX
	ADDQ    $(4*const_CurveWidth), SI
	SUBQ    $const_CurveWidth, CX
	JNZ     loop

	HALVE(VMINPS, Z12, Y12)
	HALVE(VMAXPS, Z13, Y13)
	HALVE(VPMINUD, Z14, Y14)
	FOLD(VMINPS, Y12, X12, Deviation_Least)
	FOLD(VMAXPS, Y13, X13, Deviation_Most)
	FOLD(VPMINUD, Y14, X14, Deviation_Clearance)
	VZEROUPPER
	RET

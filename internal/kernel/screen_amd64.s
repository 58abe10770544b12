//go:build amd64 && !purego

#include "textflag.h"
#include "go_asm.h"

// Each turn takes 32 inputs. All but the errors is worked out on bytes, to which four vectors are packed with
// saturation. Packing shuffles the inputs, but alike in every vector, so only the outcome is put back in order.

DATA  unshuffle<>+0(SB)/8, $0x0703060205010400
GLOBL unshuffle<>(SB), RODATA|NOPTR, $8

#define SPLAT(VALUE, X, Y) MOVL VALUE, AX; VMOVD AX, X; VPBROADCASTD X, Y
#define KEEP(VALUE, PLACE) SPLAT(VALUE, X0, Y0); VMOVDQU Y0, PLACE
#define PACK(TO) VPACKSSDW Y5, Y4, Y4; VPACKSSDW Y7, Y6, Y6; VPACKSSWB Y6, Y4, TO

#define EDGE_WIDTH 0(SP)
#define INSIDE_BITS 32(SP)
#define ONES 64(SP)
#define TOP_BYTE 96(SP)

#define STEP Y8
#define TOWARD Y9 // the step to the result toward zero: -1 or 0
#define AWAY Y10  // and away from zero: 0 or 1
#define SIGN Y11  // never 0
#define ROOM Y12  // how many steps an output may be off: 1 inside a binade, or 0
#define ZERO Y13
#define ORDER Y14
#define MAGNITUDE Y15

#define FIELD(MODE, NAME) (Screen_Modes+MODE*Screening__size+NAME)(DI)

#define STEPS(AT, GOT, NEAREST, TO) VMOVDQU AT(GOT)(BX*4), TO; VPSUBD NEAREST, TO, TO
#define ERROR(AT, Y) VCVTDQ2PS Y, Y; VSUBPS AT(DX)(BX*4), Y, Y; VPAND MAGNITUDE, Y, Y

// SCREEN takes one mode. The macro CORRECT leaves in STEP how far the right result is from the nearest.
#define SCREEN(MODE, GOT, CORRECT, FAIL, NEXT) \
	CMPB      FIELD(MODE, Screening_Settled), $0            \
	JEQ       NEXT                                          \
	STEPS(0, GOT, Y0, Y4)                                   \
	STEPS(32, GOT, Y1, Y5)                                  \
	VPACKSSDW Y5, Y4, Y6                                    \
	ERROR(0, Y4)                                            \
	ERROR(32, Y5)                                           \
	VPMAXSD   Y4, Y5, STEP                                  \
	STEPS(64, GOT, Y2, Y4)                                  \
	STEPS(96, GOT, Y3, Y5)                                  \
	VPACKSSDW Y5, Y4, Y7                                    \
	ERROR(64, Y4)                                           \
	ERROR(96, Y5)                                           \
	VPMAXSD   Y4, Y5, Y4                                    \
	VPMAXSD   STEP, Y4, Y4                                  \
	VMOVDQU   Y4, FIELD(MODE, Screening_peaks)(BX*1)        \
	VPMAXSD   FIELD(MODE, Screening_tops), Y4, Y4           \
	VMOVDQU   Y4, FIELD(MODE, Screening_tops)               \
	VPACKSSWB Y7, Y6, Y4                                    \
	CORRECT                                                 \
	VPABSB    Y4, Y5                                        \
	VPTEST    Y5, ROOM                                      \ // carry: no bit is outside the room
	JCC       FAIL                                          \
	VPSIGNB   SIGN, Y4, Y4                                  \
	VPERMD    Y4, ORDER, Y4                                 \
	VPMOVMSKB Y4, AX                                        \
	MOVL      AX, FIELD(MODE, Screening_Low)(R12*4)         \
	VPSUBB    Y4, ZERO, Y4                                  \
	VPMOVMSKB Y4, AX                                        \
	MOVL      AX, FIELD(MODE, Screening_High)(R12*4)        \
NEXT:

#define GIVE_UP(MODE, FAIL, NEXT) FAIL: MOVB $0, FIELD(MODE, Screening_Settled); JMP NEXT

#define TO_NEAREST
#define TO_ZERO VPSUBB TOWARD, Y4, Y4
#define UPWARD VPBLENDVB SIGN, TOWARD, AWAY, STEP; VPSUBB STEP, Y4, Y4
#define DOWNWARD VPBLENDVB SIGN, AWAY, TOWARD, STEP; VPSUBB STEP, Y4, Y4

#define INSIDE(NEAREST, TO) VPADDD EDGE_WIDTH, NEAREST, TO; VPAND INSIDE_BITS, TO, TO

// func screenLoop(n int, s *Screen)
TEXT ·screenLoop(SB), NOSPLIT, $128-16
	MOVQ      n+0(FP), CX
	MOVQ      s+8(FP), DI
	MOVQ      Screen_nearest(DI), SI
	MOVQ      Screen_residual(DI), DX
	MOVQ      FIELD(0, Screening_got), R8
	MOVQ      FIELD(1, Screening_got), R9
	MOVQ      FIELD(2, Screening_got), R10
	MOVQ      FIELD(3, Screening_got), R11
	KEEP($const_edgeWidth, EDGE_WIDTH)
	KEEP($const_insideBits, INSIDE_BITS)
	KEEP($0x01010101, ONES)
	KEEP($0x7f7f7f7f, TOP_BYTE)
	SPLAT($const_magnitudeBits, X15, MAGNITUDE)
	VPMOVZXBD unshuffle<>(SB), ORDER
	VPXOR     ZERO, ZERO, ZERO
	XORL      BX, BX
	XORL      R12, R12

loop:
	VMOVDQU (SI)(BX*4), Y0
	VMOVDQU 32(SI)(BX*4), Y1
	VMOVDQU 64(SI)(BX*4), Y2
	VMOVDQU 96(SI)(BX*4), Y3

	VPSRAD    $24, Y0, Y4
	VPSRAD    $24, Y1, Y5
	VPSRAD    $24, Y2, Y6
	VPSRAD    $24, Y3, Y7
	PACK(SIGN)
	VPAND     TOP_BYTE, SIGN, Y4
	VPCMPEQB  TOP_BYTE, Y4, Y4
	VPMOVMSKB Y4, AX
	TESTL     AX, AX
	JNZ       huge
	VPOR      ONES, SIGN, SIGN

	INSIDE(Y0, Y4)
	INSIDE(Y1, Y5)
	INSIDE(Y2, Y6)
	INSIDE(Y3, Y7)
	PACK(ROOM)
	VPMINUB ONES, ROOM, ROOM

	VMOVDQU   (DX)(BX*4), Y4
	VMOVDQU   64(DX)(BX*4), Y6
	VPACKSSDW 32(DX)(BX*4), Y4, Y4
	VPACKSSDW 96(DX)(BX*4), Y6, Y6
	VPACKSSWB Y6, Y4, Y4
	VPMINSB   ONES, Y4, AWAY
	VPMAXSB   ZERO, AWAY, AWAY
	VPCMPGTB  Y4, ZERO, TOWARD

	SCREEN(0, R8, TO_NEAREST, notNearest, zero)
	SCREEN(1, R9, TO_ZERO, notZero, up)
	SCREEN(2, R10, UPWARD, notUp, down)
	SCREEN(3, R11, DOWNWARD, notDown, next)

	INCQ R12
	ADDQ $const_screenWidth, BX
	CMPQ BX, CX
	JB   loop
	VZEROUPPER
	RET

	GIVE_UP(0, notNearest, zero)
	GIVE_UP(1, notZero, up)
	GIVE_UP(2, notUp, down)
	GIVE_UP(3, notDown, next)

huge:
	MOVB $0, FIELD(0, Screening_Settled)
	MOVB $0, FIELD(1, Screening_Settled)
	MOVB $0, FIELD(2, Screening_Settled)
	MOVB $0, FIELD(3, Screening_Settled)
	VZEROUPPER
	RET

#include "textflag.h"

// func get() uint64
TEXT ·get(SB), NOSPLIT, $8-8
	MOVQ    $0, 0(SP)
	STMXCSR 0(SP)
	FSTCW   4(SP)
	MOVL    0(SP), AX
	MOVWLZX 4(SP), BX
	SHLQ    $32, BX
	ORQ     BX, AX
	MOVQ    AX, ret+0(FP)
	RET

// func set(control uint64)
TEXT ·set(SB), NOSPLIT, $8-8
	MOVQ    control+0(FP), AX
	MOVQ    AX, 0(SP)
	LDMXCSR 0(SP)
	FLDCW   4(SP)
	RET

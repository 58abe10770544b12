#include "textflag.h"
#include "go_asm.h"

// These routines follow the C calling convention (AAPCS64) and run on a system stack.

DATA  ·loopEntry(SB)/8, $loop<>(SB)
GLOBL ·loopEntry(SB), NOPTR, $8
DATA  ·multiplyEntry(SB)/8, $multiply<>(SB)
GLOBL ·multiplyEntry(SB), NOPTR, $8

TEXT multiply<>(SB), NOSPLIT|NOFRAME, $0
	FMULS F1, F0
	RET

#define JOB R19
#define FUNCTION R20
#define OUT R21
#define LEFT R22
#define INDEX R23
#define ARGS R24
#define SIGNALS R25
#define ERRNO R26

// A cheap function's speed is set by the jumps around it, so the usual loop is unrolled.
#define ON_INDEX(I) ADD $I, INDEX, R0; FMOVD R0, F0; CALL (FUNCTION); FMOVS F0, (4*I)(OUT)

// void loop(struct job *)
TEXT loop<>(SB), NOSPLIT|NOFRAME, $0
	SUB $80, RSP
	STP (R29, R30), 0(RSP)
	STP (R19, R20), 16(RSP)
	STP (R21, R22), 32(RSP)
	STP (R23, R24), 48(RSP)
	STP (R25, R26), 64(RSP)

	MOVD R0, JOB
	ADD  $job_noErrno, JOB, R0
	MOVD job_errno(JOB), R1
	CBZ  R1, begin
	CALL (R1)

begin:
	MOVD R0, ERRNO
	MRS  FPCR, R0
	MOVD R0, job_saved(JOB)
	MOVD job_control(JOB), R0
	MSR  R0, FPCR
	MOVD job_function(JOB), FUNCTION
	MOVD job_out(JOB), OUT
	MOVD job_n(JOB), LEFT
	MOVD job_first(JOB), INDEX
	MOVD job_args(JOB), ARGS
	MOVD job_each(JOB), SIGNALS
	MOVD job_raw(JOB), R0
	CBNZ R0, probe
	MOVD job_lanes(JOB), R0
	CBNZ R0, four

	MOVD  job_once(JOB), R0
	CBZ   R0, choose
	MOVWU (job_sticky+signals_errno)(JOB), R0
	MOVW  R0, (ERRNO)
	MOVWU (job_sticky+signals_status)(JOB), R0
	MSR   R0, FPSR

choose:
	MOVD job_integer(JOB), R0
	MOVD job_wanted(JOB), R1
	ORR  R1, R0
	MOVD job_asBits(JOB), R1
	ORR  R1, R0
	ORR  SIGNALS, R0
	ORR  ARGS, R0
	AND  $7, LEFT, R1
	ORR  R1, R0
	CBNZ R0, scalar

run:
	ON_INDEX(0); ON_INDEX(1); ON_INDEX(2); ON_INDEX(3); ON_INDEX(4); ON_INDEX(5); ON_INDEX(6); ON_INDEX(7)
	ADD  $8, INDEX
	ADD  $32, OUT
	SUB  $8, LEFT
	CBNZ LEFT, run
	B    done

probe:
	MOVD  R0, ARGS
	MOVD  Registers_Integers+0(ARGS), R0
	MOVD  Registers_Integers+8(ARGS), R1
	MOVD  Registers_Integers+16(ARGS), R2
	FMOVD Registers_Floats+0(ARGS), F0
	FMOVD Registers_Floats+8(ARGS), F1
	FMOVD Registers_Floats+16(ARGS), F2
	CALL  (FUNCTION)
	MOVD  R0, Registers_Integers(ARGS)
	FMOVD F0, Registers_Floats(ARGS)
	B     done

loadBits:
	MOVD INDEX, R0
	ADD  $1, INDEX
	MOVD job_pointers+0(JOB), R1
	MOVD job_pointers+8(JOB), R2
	CBZ  ARGS, loadedBits
	MOVD 0(ARGS), R0
	LDP  8(ARGS), (R3, R4)
	CMP  $0, R1
	CSEL EQ, R3, R1, R1
	CMP  $0, R2
	CSEL EQ, R4, R2, R2
	ADD  $24, ARGS

loadedBits:
	MOVD job_wanted(JOB), R3
	CBNZ R3, callWithSignature
	B    callPlain

scalar:
	CBZ  SIGNALS, load
	MSR  ZR, FPSR
	MOVW ZR, (ERRNO)

load:
	MOVD  job_asBits(JOB), R0
	CBNZ  R0, loadBits
	MOVD  job_wanted(JOB), R0
	CBZ   R0, loadPlain
	FMOVD INDEX, F0
	ADD   $1, INDEX
	MOVD  job_pointers+0(JOB), R0
	MOVD  job_pointers+8(JOB), R1
	CBZ   ARGS, callWithSignature
	FMOVD 0(ARGS), F0
	FMOVD 8(ARGS), F1
	MOVD  8(ARGS), R2
	CMP   $0, R0
	CSEL  EQ, R2, R0, R0
	ADD   $24, ARGS

callWithSignature:
	MOVWU job_mark(JOB), R3
	MOVW  R3, job_gave+32(JOB)
	MOVW  R3, job_gave+48(JOB)
	CALL  (FUNCTION)
	FMOVS F0, job_gave+0(JOB)
	MOVD  R0, job_gave+16(JOB)
	MOVD  job_wanted(JOB), R0
	MOVWU (R0), R0
	B     store

loadPlain:
	MOVD  INDEX, R0
	ADD   $1, INDEX
	CBZ   ARGS, call
	MOVD  0(ARGS), R0
	FMOVD 8(ARGS), F1
	FMOVD 16(ARGS), F2
	ADD   $24, ARGS

call:
	FMOVD R0, F0

callPlain:
	CALL  (FUNCTION)
	MOVD  job_integer(JOB), R1
	CBNZ  R1, store
	FMOVS F0, R0

store:
	MOVW.P R0, 4(OUT)
	CBZ    SIGNALS, next
	MRS    FPSR, R0
	MOVW   R0, signals_status(SIGNALS)
	MOVW   (ERRNO), R0
	MOVW   R0, signals_errno(SIGNALS)
	ADD    $signals__size, SIGNALS

next:
	SUB  $1, LEFT
	CBNZ LEFT, scalar
	B    done

four:
	MOVD   job_columns+0(JOB), R0
	ADD    INDEX, R0
	VLD1   (R0), [V0.S4]
	MOVD   job_columns+8(JOB), R0
	ADD    INDEX, R0
	VLD1   (R0), [V1.S4]
	MOVD   job_columns+16(JOB), R0
	ADD    INDEX, R0
	VLD1   (R0), [V2.S4]
	CALL   (FUNCTION)
	VST1.P [V0.S4], 16(OUT)
	ADD    $16, INDEX
	SUB    $1, LEFT
	CBNZ   LEFT, four

done:
	MOVD  job_once(JOB), R0
	CBZ   R0, restore
	MRS   FPSR, R0
	MOVW  R0, job_kept(JOB)
	MOVW  R0, (job_sticky+signals_status)(JOB)
	MOVW  (ERRNO), R0
	MOVW  R0, (job_sticky+signals_errno)(JOB)

restore:
	MRS  FPCR, R0
	MOVD R0, job_after(JOB)
	MOVD job_saved(JOB), R0
	MSR  R0, FPCR
	LDP  64(RSP), (R25, R26)
	LDP  48(RSP), (R23, R24)
	LDP  32(RSP), (R21, R22)
	LDP  16(RSP), (R19, R20)
	LDP  0(RSP), (R29, R30)
	ADD  $80, RSP
	RET

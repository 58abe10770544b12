#include "textflag.h"
#include "go_asm.h"

// These routines follow the C calling convention and run on a system stack. One body serves System V and Windows: it
// saves the registers that either preserves, and leaves Windows' 32 bytes of shadow space. They differ in the registers
// of the first integers, and in those of the integers that follow a float. Both pass floats in X0, X1 and X2.

DATA  ·loopEntry(SB)/8, $loop<>(SB)
GLOBL ·loopEntry(SB), NOPTR, $8
DATA  ·multiplyEntry(SB)/8, $multiply<>(SB)
GLOBL ·multiplyEntry(SB), NOPTR, $8

DATA  sixteens<>+0(SB)/8, $0x0000001000000010
DATA  sixteens<>+8(SB)/8, $0x0000001000000010
GLOBL sixteens<>(SB), RODATA|NOPTR, $16

TEXT multiply<>(SB), NOSPLIT|NOFRAME, $0
	MULSS X1, X0
	RET

#ifdef GOOS_windows
#define INTEGER CX
#define SECOND DX
#define THIRD R8
#define INTEGER2 DX
#define INTEGER3 R8
#else
#define INTEGER DI
#define SECOND DI
#define THIRD SI
#define INTEGER2 SI
#define INTEGER3 DX
#endif

#define JOB R12
#define FUNCTION R13
#define OUT R14
#define END R15
#define SCRATCH 32(SP)
#define STATUS_BITS 0x3f
#define FNCLEX BYTE $0xdb; BYTE $0xe2

#define ON_VECTOR(MOVE, V, AT) MOVE (AT)(BP)(BX*1), V; CALL FUNCTION; MOVE V, (AT)(OUT)(BX*1)

// VECTORS unrolls four times for a function of one argument.
#define VECTORS(MOVE, V0, V1, V2, WIDTH, UNROLLED, AGAIN) \
	IMULQ $WIDTH, END                \
	XORL  BX, BX                     \
	MOVQ  job_columns+0(JOB), BP     \
	CMPQ  job_arity(JOB), $1         \
	JNE   AGAIN                      \
	TESTQ $3, job_n(JOB)             \
	JNZ   AGAIN                      \
UNROLLED:                            \
	ON_VECTOR(MOVE, V0, 0)           \
	ON_VECTOR(MOVE, V0, WIDTH)       \
	ON_VECTOR(MOVE, V0, 2*WIDTH)     \
	ON_VECTOR(MOVE, V0, 3*WIDTH)     \
	ADDQ  $(4*WIDTH), BX             \
	CMPQ  BX, END                    \
	JB    UNROLLED                   \
	JMP   vectorsDone                \
AGAIN:                               \
	MOVQ  job_columns+8(JOB), AX     \
	MOVE  (AX)(BX*1), V1             \
	MOVQ  job_columns+16(JOB), AX    \
	MOVE  (AX)(BX*1), V2             \
	ON_VECTOR(MOVE, V0, 0)           \
	ADDQ  $WIDTH, BX                 \
	CMPQ  BX, END                    \
	JB    AGAIN                      \
	JMP   vectorsDone

// CLEAR_X87 spares the slow instruction where no x87 flag is raised, which is nearly always.
#define CLEAR_X87(DONE) TESTB $STATUS_BITS, AX; JZ DONE; FNCLEX; DONE:

// RAISE_X87 goes through the stored environment. The bytes are FLDENV 48(SP), which Go cannot assemble.
#define RAISE_X87(FLAGS) FSTENV 48(SP); ORL FLAGS, 52(SP); BYTE $0xd9; BYTE $0x64; BYTE $0x24; BYTE $48

// READ_SIGNALS leaves the x87 flags in AX.
#define READ_SIGNALS(STATUS, ERRNO) \
	MOVQ    job_errnoAt(JOB), DX \
	MOVL    (DX), DX             \
	MOVL    DX, ERRNO            \
	STMXCSR SCRATCH              \
	FSTSW   AX                   \
	MOVL    SCRATCH, DX          \
	ORL     AX, DX               \
	MOVL    DX, STATUS

// A cheap function's speed is set by the jumps around it, so the usual loops make sixteen calls a turn.
#define SIXTEEN(DO) \
	DO(0); DO(1); DO(2); DO(3); DO(4); DO(5); DO(6); DO(7); DO(8); DO(9); DO(10); DO(11); DO(12); DO(13); DO(14); DO(15)

// A run's next sixteen inputs are kept in the frame, since a load is quicker than a move from an integer register.
#define INPUT(I) (48+4*I)(SP)
#define ADVANCE(K) MOVOU INPUT(4*K), X0; PADDL sixteens<>(SB), X0; MOVOU X0, INPUT(4*K)
#define BEGIN(I) LEAL I(BX), AX; MOVL AX, INPUT(I)

#define ON_INDEX(I) LEAL I(BX), INTEGER; MOVSS INPUT(I), X0; CALL FUNCTION
#define TO_FLOAT(I) ON_INDEX(I); MOVSS X0, (4*I)(OUT)
#define TO_INTEGER(I) ON_INDEX(I); MOVL AX, (4*I)(OUT)

#define RUN(DO, AGAIN) \
	PCALIGN $64                                \
AGAIN:                                         \
	DO(0); DO(1); DO(2); DO(3); ADVANCE(0)     \
	DO(4); DO(5); DO(6); DO(7); ADVANCE(1)     \
	DO(8); DO(9); DO(10); DO(11); ADVANCE(2)   \
	DO(12); DO(13); DO(14); DO(15); ADVANCE(3) \
	ADDL $16, BX                               \
	ADDQ $(16*4), OUT                          \
	CMPQ OUT, END                              \
	JB   AGAIN                                 \
	JMP  done

#define LIST(DO, AGAIN) \
AGAIN:                \
	SIXTEEN(DO)       \
	ADDQ $(16*24), BP \
	ADDQ $(16*4), OUT \
	CMPQ OUT, END     \
	JB   AGAIN        \
	JMP  done

#define ON_ARGS(I) \
	MOVQ  (24*I)(BP), INTEGER \
	MOVQ  (24*I)(BP), X0      \
	MOVQ  (24*I+8)(BP), X1    \
	MOVQ  (24*I+16)(BP), X2   \
	CALL  FUNCTION            \
	MOVSS X0, (4*I)(OUT)

#define ON_BITS(I) \
	MOVQ (24*I)(BP), INTEGER     \
	MOVQ (24*I+8)(BP), INTEGER2  \
	MOVQ (24*I+16)(BP), INTEGER3 \
	CALL FUNCTION                \
	MOVL AX, (4*I)(OUT)

// void loop(struct job *)
TEXT loop<>(SB), NOSPLIT|NOFRAME, $0
	PUSHQ BX
	PUSHQ BP
	PUSHQ DI
	PUSHQ R12
	PUSHQ R13
	PUSHQ R14
	PUSHQ R15
	ADJSP $112

	MOVQ  INTEGER, JOB
	LEAQ  job_noErrno(JOB), AX
	MOVQ  job_errno(JOB), BX
	TESTQ BX, BX
	JZ    begin
	CALL  BX

begin:
	MOVQ    AX, job_errnoAt(JOB)
	STMXCSR job_saved(JOB)
	FSTCW   job_saved+4(JOB)
	ANDL    $~STATUS_BITS, job_control(JOB)
	FSTSW   AX
	CLEAR_X87(cleared)
	CMPQ    job_once(JOB), $0
	JEQ     setState
	MOVQ    job_errnoAt(JOB), AX
	MOVL    (job_sticky+signals_errno)(JOB), CX
	MOVL    CX, (AX)
	MOVL    (job_sticky+signals_status)(JOB), CX
	ORL     CX, job_control(JOB)
	RAISE_X87(CX)

setState:
	LDMXCSR job_control(JOB)
	FLDCW   job_control+4(JOB)
	MOVQ    job_function(JOB), FUNCTION
	MOVQ    job_out(JOB), OUT
	MOVQ    job_n(JOB), END
	MOVQ    job_raw(JOB), BX
	TESTQ   BX, BX
	JNZ     probe
	MOVQ    job_lanes(JOB), AX
	CMPQ    AX, $4
	JEQ     four
	CMPQ    AX, $8
	JEQ     eight
	JHI     sixteen
	LEAQ    (OUT)(END*4), END
	MOVQ    job_first(JOB), BX
	MOVQ    job_args(JOB), BP
	MOVQ    job_each(JOB), AX
	ORQ     job_wanted(JOB), AX
	JNZ     general
	TESTQ   $15, job_n(JOB)
	JNZ     general
	TESTQ   BP, BP
	JNZ     listed
	CMPQ    job_asBits(JOB), $0
	JNE     general
	SIXTEEN(BEGIN)
	CMPQ    job_integer(JOB), $0
	JNE     runToIntegers
	RUN(TO_FLOAT, runToFloats)
	RUN(TO_INTEGER, runToIntegers)

listed:
	MOVQ  job_asBits(JOB), AX
	CMPQ  AX, job_integer(JOB)
	JNE   general
	TESTQ AX, AX
	JNZ   listOfBits
	LIST(ON_ARGS, listOfFloats)
	LIST(ON_BITS, listOfBits)

probe:
	MOVQ Registers_Integers+0(BX), INTEGER
	MOVQ Registers_Integers+8(BX), INTEGER2
	MOVQ Registers_Integers+16(BX), INTEGER3
	MOVQ Registers_Floats+0(BX), X0
	MOVQ Registers_Floats+8(BX), X1
	MOVQ Registers_Floats+16(BX), X2
	MOVQ INTEGER, AX
	CALL FUNCTION
	MOVQ AX, Registers_Integers(BX)
	MOVQ X0, Registers_Floats(BX)
	JMP  done

loadBits:
	MOVQ    BX, INTEGER
	INCQ    BX
	MOVQ    job_pointers+0(JOB), INTEGER2
	MOVQ    job_pointers+8(JOB), INTEGER3
	TESTQ   BP, BP
	JZ      loadedBits
	MOVQ    0(BP), INTEGER
	TESTQ   INTEGER2, INTEGER2
	CMOVQEQ 8(BP), INTEGER2
	TESTQ   INTEGER3, INTEGER3
	CMOVQEQ 16(BP), INTEGER3
	ADDQ    $24, BP

loadedBits:
	CMPQ job_wanted(JOB), $0
	JNE  callWithSignature
	JMP  callPlain

general:
	CMPQ job_each(JOB), $0
	JEQ  load
	MOVQ job_errnoAt(JOB), AX
	MOVL $0, (AX)

load:
	CMPQ    job_asBits(JOB), $0
	JNE     loadBits
	CMPQ    job_wanted(JOB), $0
	JEQ     loadPlain
	MOVQ    BX, X0
	INCQ    BX
	MOVQ    job_pointers+0(JOB), SECOND
	MOVQ    job_pointers+8(JOB), THIRD
	TESTQ   BP, BP
	JZ      callWithSignature
	MOVQ    0(BP), X0
	MOVQ    8(BP), X1
	TESTQ   SECOND, SECOND
	CMOVQEQ 8(BP), SECOND
	ADDQ    $24, BP

callWithSignature:
	MOVL  job_mark(JOB), AX
	MOVL  AX, job_gave+32(JOB)
	MOVL  AX, job_gave+48(JOB)
	CALL  FUNCTION
	MOVSS X0, job_gave+0(JOB)
	MOVQ  AX, job_gave+16(JOB)
	MOVQ  job_wanted(JOB), AX
	MOVL  (AX), AX
	JMP   store

loadPlain:
	MOVQ  BX, INTEGER
	INCQ  BX
	TESTQ BP, BP
	JZ    call
	MOVQ  0(BP), INTEGER
	MOVQ  8(BP), X1
	MOVQ  16(BP), X2
	ADDQ  $24, BP

call:
	MOVQ INTEGER, X0

callPlain:
	CALL FUNCTION
	CMPQ job_integer(JOB), $0
	JNE  store
	MOVL X0, AX

store:
	MOVL    AX, (OUT)
	MOVQ    job_each(JOB), CX
	TESTQ   CX, CX
	JZ      next
	MOVQ    OUT, AX
	SUBQ    job_out(JOB), AX
	LEAQ    (CX)(AX*2), CX
	READ_SIGNALS(signals_status(CX), signals_errno(CX))
	CLEAR_X87(clearedAgain)

	// The flags are cleared with a word that need not wait for the read, unless the call has changed the state.
	MOVL    SCRATCH, AX
	ANDL    $~STATUS_BITS, AX
	CMPL    AX, job_control(JOB)
	JNE     changedState
	LDMXCSR job_control(JOB)
	JMP     next

changedState:
	MOVL    AX, SCRATCH
	LDMXCSR SCRATCH

next:
	ADDQ $4, OUT
	CMPQ OUT, END
	JB   general
	JMP  done

four:
	VECTORS(MOVUPS, X0, X1, X2, 16, fourUnrolled, nextFour)

eight:
	VECTORS(VMOVUPS, Y0, Y1, Y2, 32, eightUnrolled, nextEight)

sixteen:
	VECTORS(VMOVUPS, Z0, Z1, Z2, 64, sixteenUnrolled, nextSixteen)

vectorsDone:
	CMPQ job_lanes(JOB), $4
	JEQ  done
	VZEROUPPER

done:
	CMPQ job_once(JOB), $0
	JEQ  restore
	READ_SIGNALS((job_sticky+signals_status)(JOB), (job_sticky+signals_errno)(JOB))
	ANDL SCRATCH, AX
	MOVL AX, job_kept(JOB)

restore:
	STMXCSR job_after(JOB)
	FSTCW   job_after+4(JOB)
	LDMXCSR job_saved(JOB)
	FLDCW   job_saved+4(JOB)
	ADJSP   $-112
	POPQ    R15
	POPQ    R14
	POPQ    R13
	POPQ    R12
	POPQ    DI
	POPQ    BP
	POPQ    BX
	RET

// Go's assembler lacks most NEON instructions, and cannot count on from a register's name. These macros encode those of
// ARMv8.0, and take registers by number. The operands are in Go's order, so FSUB_4S(m, n, d) sets Vd to Vn - Vm, and
// CMGT_4S(m, n, d) sets all the bits of a lane where Vn > Vm. The suffix is the shape of the result.
//
// A test checks each macro against the instruction in its comment.

#define NEON2(code, n, d)    WORD $((code) | (n)<<5 | (d))
#define NEON3(code, m, n, d) WORD $((code) | (m)<<16 | (n)<<5 | (d))

// These do an instruction on four registers in a row. The operand k is the same for all four.
#define FOUR(op, m, n, d)      op(m, n, d); op(m+1, n+1, d+1); op(m+2, n+2, d+2); op(m+3, n+3, d+3)
#define FOUR_BY(op, k, n, d)   op(k, n, d); op(k, n+1, d+1); op(k, n+2, d+2); op(k, n+3, d+3)
#define FOUR_FROM(op, m, k, d) op(m, k, d); op(m+1, k, d+1); op(m+2, k, d+2); op(m+3, k, d+3)
#define FOUR_OF(op, n, d)      op(n, d); op(n+1, d+1); op(n+2, d+2); op(n+3, d+3)

// FOLD combines four registers from n on into d. It overwrites the first and third.
#define FOLD(op, n, d) op(n+1, n, n); op(n+3, n+2, n+2); op(n+2, n, d)

// These narrow the words of four registers from n on to the bytes of d, in order. They overwrite t and t+1, and t may be n.
#define LOW_BYTES(n, t, d)     UZP1_8H(n+1, n, t); UZP1_8H(n+3, n+2, t+1); UZP1_16B(t+1, t, d)
#define TOP_BYTES(n, t, d)     UZP2_8H(n+1, n, t); UZP2_8H(n+3, n+2, t+1); UZP2_16B(t+1, t, d)
#define CLAMPED_BYTES(n, t, d) SQXTN_4H(n, t); SQXTN2_8H(n+1, t); SQXTN_4H(n+2, t+1); SQXTN2_8H(n+3, t+1); SQXTN_8B(t, d); SQXTN2_16B(t+1, d)

// These fill d with a constant, or with a value in memory. They overwrite R16.
#define SPLAT_4S(value, d) MOVW value, R16; DUP_4S(16, d)
#define SPLAT_2D(value, d) MOVD value, R16; DUP_2D(16, d)

// Floating-point arithmetic. FMLA and FMLS add n×m to d and take it from d, with one rounding. FABD is |n - m|.
#define FADD_4S(m, n, d)   NEON3(0x4e20d400, m, n, d) // fadd vd.4s, vn.4s, vm.4s
#define FADD_2D(m, n, d)   NEON3(0x4e60d400, m, n, d) // fadd vd.2d, vn.2d, vm.2d
#define FSUB_4S(m, n, d)   NEON3(0x4ea0d400, m, n, d) // fsub vd.4s, vn.4s, vm.4s
#define FSUB_2D(m, n, d)   NEON3(0x4ee0d400, m, n, d) // fsub vd.2d, vn.2d, vm.2d
#define FMUL_4S(m, n, d)   NEON3(0x6e20dc00, m, n, d) // fmul vd.4s, vn.4s, vm.4s
#define FMUL_2D(m, n, d)   NEON3(0x6e60dc00, m, n, d) // fmul vd.2d, vn.2d, vm.2d
#define FDIV_4S(m, n, d)   NEON3(0x6e20fc00, m, n, d) // fdiv vd.4s, vn.4s, vm.4s
#define FDIV_2D(m, n, d)   NEON3(0x6e60fc00, m, n, d) // fdiv vd.2d, vn.2d, vm.2d
#define FMLA_4S(m, n, d)   NEON3(0x4e20cc00, m, n, d) // fmla vd.4s, vn.4s, vm.4s
#define FMLA_2D(m, n, d)   NEON3(0x4e60cc00, m, n, d) // fmla vd.2d, vn.2d, vm.2d
#define FMLS_4S(m, n, d)   NEON3(0x4ea0cc00, m, n, d) // fmls vd.4s, vn.4s, vm.4s
#define FMLS_2D(m, n, d)   NEON3(0x4ee0cc00, m, n, d) // fmls vd.2d, vn.2d, vm.2d
#define FABD_4S(m, n, d)   NEON3(0x6ea0d400, m, n, d) // fabd vd.4s, vn.4s, vm.4s
#define FABD_2D(m, n, d)   NEON3(0x6ee0d400, m, n, d) // fabd vd.2d, vn.2d, vm.2d
#define FMIN_4S(m, n, d)   NEON3(0x4ea0f400, m, n, d) // fmin vd.4s, vn.4s, vm.4s
#define FMIN_2D(m, n, d)   NEON3(0x4ee0f400, m, n, d) // fmin vd.2d, vn.2d, vm.2d
#define FMAX_4S(m, n, d)   NEON3(0x4e20f400, m, n, d) // fmax vd.4s, vn.4s, vm.4s
#define FMAX_2D(m, n, d)   NEON3(0x4e60f400, m, n, d) // fmax vd.2d, vn.2d, vm.2d
#define FMINNM_4S(m, n, d) NEON3(0x4ea0c400, m, n, d) // fminnm vd.4s, vn.4s, vm.4s
#define FMINNM_2D(m, n, d) NEON3(0x4ee0c400, m, n, d) // fminnm vd.2d, vn.2d, vm.2d
#define FMAXNM_4S(m, n, d) NEON3(0x4e20c400, m, n, d) // fmaxnm vd.4s, vn.4s, vm.4s
#define FMAXNM_2D(m, n, d) NEON3(0x4e60c400, m, n, d) // fmaxnm vd.2d, vn.2d, vm.2d
#define FABS_4S(n, d)      NEON2(0x4ea0f800, n, d)    // fabs vd.4s, vn.4s
#define FABS_2D(n, d)      NEON2(0x4ee0f800, n, d)    // fabs vd.2d, vn.2d
#define FNEG_4S(n, d)      NEON2(0x6ea0f800, n, d)    // fneg vd.4s, vn.4s
#define FNEG_2D(n, d)      NEON2(0x6ee0f800, n, d)    // fneg vd.2d, vn.2d
#define FSQRT_4S(n, d)     NEON2(0x6ea1f800, n, d)    // fsqrt vd.4s, vn.4s
#define FSQRT_2D(n, d)     NEON2(0x6ee1f800, n, d)    // fsqrt vd.2d, vn.2d

// Floating-point comparisons, which a NaN fails. FAC compares magnitudes, and a final Z compares with zero.
#define FCMEQ_4S(m, n, d) NEON3(0x4e20e400, m, n, d) // fcmeq vd.4s, vn.4s, vm.4s
#define FCMEQ_2D(m, n, d) NEON3(0x4e60e400, m, n, d) // fcmeq vd.2d, vn.2d, vm.2d
#define FCMGE_4S(m, n, d) NEON3(0x6e20e400, m, n, d) // fcmge vd.4s, vn.4s, vm.4s
#define FCMGE_2D(m, n, d) NEON3(0x6e60e400, m, n, d) // fcmge vd.2d, vn.2d, vm.2d
#define FCMGT_4S(m, n, d) NEON3(0x6ea0e400, m, n, d) // fcmgt vd.4s, vn.4s, vm.4s
#define FCMGT_2D(m, n, d) NEON3(0x6ee0e400, m, n, d) // fcmgt vd.2d, vn.2d, vm.2d
#define FACGE_4S(m, n, d) NEON3(0x6e20ec00, m, n, d) // facge vd.4s, vn.4s, vm.4s
#define FACGE_2D(m, n, d) NEON3(0x6e60ec00, m, n, d) // facge vd.2d, vn.2d, vm.2d
#define FACGT_4S(m, n, d) NEON3(0x6ea0ec00, m, n, d) // facgt vd.4s, vn.4s, vm.4s
#define FACGT_2D(m, n, d) NEON3(0x6ee0ec00, m, n, d) // facgt vd.2d, vn.2d, vm.2d
#define FCMEQZ_4S(n, d)   NEON2(0x4ea0d800, n, d)    // fcmeq vd.4s, vn.4s, #0.0
#define FCMEQZ_2D(n, d)   NEON2(0x4ee0d800, n, d)    // fcmeq vd.2d, vn.2d, #0.0
#define FCMGEZ_4S(n, d)   NEON2(0x6ea0c800, n, d)    // fcmge vd.4s, vn.4s, #0.0
#define FCMGEZ_2D(n, d)   NEON2(0x6ee0c800, n, d)    // fcmge vd.2d, vn.2d, #0.0
#define FCMGTZ_4S(n, d)   NEON2(0x4ea0c800, n, d)    // fcmgt vd.4s, vn.4s, #0.0
#define FCMGTZ_2D(n, d)   NEON2(0x4ee0c800, n, d)    // fcmgt vd.2d, vn.2d, #0.0
#define FCMLEZ_4S(n, d)   NEON2(0x6ea0d800, n, d)    // fcmle vd.4s, vn.4s, #0.0
#define FCMLEZ_2D(n, d)   NEON2(0x6ee0d800, n, d)    // fcmle vd.2d, vn.2d, #0.0
#define FCMLTZ_4S(n, d)   NEON2(0x4ea0e800, n, d)    // fcmlt vd.4s, vn.4s, #0.0
#define FCMLTZ_2D(n, d)   NEON2(0x4ee0e800, n, d)    // fcmlt vd.2d, vn.2d, #0.0

// Rounding to a whole number: N to even, A with ties away, Z toward zero, P up and M down.
#define FRINTN_4S(n, d) NEON2(0x4e218800, n, d) // frintn vd.4s, vn.4s
#define FRINTN_2D(n, d) NEON2(0x4e618800, n, d) // frintn vd.2d, vn.2d
#define FRINTA_4S(n, d) NEON2(0x6e218800, n, d) // frinta vd.4s, vn.4s
#define FRINTA_2D(n, d) NEON2(0x6e618800, n, d) // frinta vd.2d, vn.2d
#define FRINTZ_4S(n, d) NEON2(0x4ea19800, n, d) // frintz vd.4s, vn.4s
#define FRINTZ_2D(n, d) NEON2(0x4ee19800, n, d) // frintz vd.2d, vn.2d
#define FRINTP_4S(n, d) NEON2(0x4ea18800, n, d) // frintp vd.4s, vn.4s
#define FRINTP_2D(n, d) NEON2(0x4ee18800, n, d) // frintp vd.2d, vn.2d
#define FRINTM_4S(n, d) NEON2(0x4e219800, n, d) // frintm vd.4s, vn.4s
#define FRINTM_2D(n, d) NEON2(0x4e619800, n, d) // frintm vd.2d, vn.2d

// Conversions. Those to integers saturate. FIXED takes integers with k bits after the point.
#define SCVTF_4S(n, d)          NEON2(0x4e21d800, n, d)         // scvtf vd.4s, vn.4s
#define SCVTF_2D(n, d)          NEON2(0x4e61d800, n, d)         // scvtf vd.2d, vn.2d
#define UCVTF_4S(n, d)          NEON2(0x6e21d800, n, d)         // ucvtf vd.4s, vn.4s
#define UCVTF_2D(n, d)          NEON2(0x6e61d800, n, d)         // ucvtf vd.2d, vn.2d
#define FCVTZS_4S(n, d)         NEON2(0x4ea1b800, n, d)         // fcvtzs vd.4s, vn.4s
#define FCVTZS_2D(n, d)         NEON2(0x4ee1b800, n, d)         // fcvtzs vd.2d, vn.2d
#define FCVTZU_4S(n, d)         NEON2(0x6ea1b800, n, d)         // fcvtzu vd.4s, vn.4s
#define FCVTZU_2D(n, d)         NEON2(0x6ee1b800, n, d)         // fcvtzu vd.2d, vn.2d
#define FCVTNS_4S(n, d)         NEON2(0x4e21a800, n, d)         // fcvtns vd.4s, vn.4s
#define FCVTNS_2D(n, d)         NEON2(0x4e61a800, n, d)         // fcvtns vd.2d, vn.2d
#define FCVTMS_4S(n, d)         NEON2(0x4e21b800, n, d)         // fcvtms vd.4s, vn.4s
#define FCVTMS_2D(n, d)         NEON2(0x4e61b800, n, d)         // fcvtms vd.2d, vn.2d
#define FCVTPS_4S(n, d)         NEON2(0x4ea1a800, n, d)         // fcvtps vd.4s, vn.4s
#define FCVTPS_2D(n, d)         NEON2(0x4ee1a800, n, d)         // fcvtps vd.2d, vn.2d
#define SCVTF_FIXED_4S(k, n, d) NEON3(0x4f20e400, 32-(k), n, d) // scvtf vd.4s, vn.4s, #k
#define SCVTF_FIXED_2D(k, n, d) NEON3(0x4f40e400, 64-(k), n, d) // scvtf vd.2d, vn.2d, #k
#define FCVTN_2S(n, d)          NEON2(0x0e616800, n, d)         // fcvtn vd.2s, vn.2d
#define FCVTN2_4S(n, d)         NEON2(0x4e616800, n, d)         // fcvtn2 vd.4s, vn.2d
#define FCVTL_2D(n, d)          NEON2(0x0e617800, n, d)         // fcvtl vd.2d, vn.2s
#define FCVTL2_2D(n, d)         NEON2(0x4e617800, n, d)         // fcvtl2 vd.2d, vn.4s

// Bits. BIC is n &^ m, and ORN is n | ^m. BSL takes n where d is set, and m elsewhere. BIT copies n to d where m is
// set, and BIF where it is clear.
#define AND_16B(m, n, d) NEON3(0x4e201c00, m, n, d) // and vd.16b, vn.16b, vm.16b
#define BIC_16B(m, n, d) NEON3(0x4e601c00, m, n, d) // bic vd.16b, vn.16b, vm.16b
#define ORR_16B(m, n, d) NEON3(0x4ea01c00, m, n, d) // orr vd.16b, vn.16b, vm.16b
#define ORN_16B(m, n, d) NEON3(0x4ee01c00, m, n, d) // orn vd.16b, vn.16b, vm.16b
#define EOR_16B(m, n, d) NEON3(0x6e201c00, m, n, d) // eor vd.16b, vn.16b, vm.16b
#define BSL_16B(m, n, d) NEON3(0x6e601c00, m, n, d) // bsl vd.16b, vn.16b, vm.16b
#define BIT_16B(m, n, d) NEON3(0x6ea01c00, m, n, d) // bit vd.16b, vn.16b, vm.16b
#define BIF_16B(m, n, d) NEON3(0x6ee01c00, m, n, d) // bif vd.16b, vn.16b, vm.16b
#define MVN_16B(n, d)    NEON2(0x6e205800, n, d)    // mvn vd.16b, vn.16b
#define MOV_16B(n, d)    NEON3(0x4ea01c00, n, n, d) // mov vd.16b, vn.16b
#define CNT_16B(n, d)    NEON2(0x4e205800, n, d)    // cnt vd.16b, vn.16b
#define CLZ_4S(n, d)     NEON2(0x6ea04800, n, d)    // clz vd.4s, vn.4s

// Integer arithmetic. ADDP adds neighbours, those of n and then those of m.
#define ADD_16B(m, n, d)   NEON3(0x4e208400, m, n, d) // add vd.16b, vn.16b, vm.16b
#define ADD_8H(m, n, d)    NEON3(0x4e608400, m, n, d) // add vd.8h, vn.8h, vm.8h
#define ADD_4S(m, n, d)    NEON3(0x4ea08400, m, n, d) // add vd.4s, vn.4s, vm.4s
#define ADD_2D(m, n, d)    NEON3(0x4ee08400, m, n, d) // add vd.2d, vn.2d, vm.2d
#define SUB_16B(m, n, d)   NEON3(0x6e208400, m, n, d) // sub vd.16b, vn.16b, vm.16b
#define SUB_8H(m, n, d)    NEON3(0x6e608400, m, n, d) // sub vd.8h, vn.8h, vm.8h
#define SUB_4S(m, n, d)    NEON3(0x6ea08400, m, n, d) // sub vd.4s, vn.4s, vm.4s
#define SUB_2D(m, n, d)    NEON3(0x6ee08400, m, n, d) // sub vd.2d, vn.2d, vm.2d
#define ADDP_16B(m, n, d)  NEON3(0x4e20bc00, m, n, d) // addp vd.16b, vn.16b, vm.16b
#define ADDP_4S(m, n, d)   NEON3(0x4ea0bc00, m, n, d) // addp vd.4s, vn.4s, vm.4s
#define ADDP_2D(m, n, d)   NEON3(0x4ee0bc00, m, n, d) // addp vd.2d, vn.2d, vm.2d
#define MUL_16B(m, n, d)   NEON3(0x4e209c00, m, n, d) // mul vd.16b, vn.16b, vm.16b
#define MUL_4S(m, n, d)    NEON3(0x4ea09c00, m, n, d) // mul vd.4s, vn.4s, vm.4s
#define MLA_4S(m, n, d)    NEON3(0x4ea09400, m, n, d) // mla vd.4s, vn.4s, vm.4s
#define MLS_4S(m, n, d)    NEON3(0x6ea09400, m, n, d) // mls vd.4s, vn.4s, vm.4s
#define UABD_4S(m, n, d)   NEON3(0x6ea07400, m, n, d) // uabd vd.4s, vn.4s, vm.4s
#define UQSUB_4S(m, n, d)  NEON3(0x6ea02c00, m, n, d) // uqsub vd.4s, vn.4s, vm.4s
#define SMIN_16B(m, n, d)  NEON3(0x4e206c00, m, n, d) // smin vd.16b, vn.16b, vm.16b
#define SMIN_4S(m, n, d)   NEON3(0x4ea06c00, m, n, d) // smin vd.4s, vn.4s, vm.4s
#define SMAX_16B(m, n, d)  NEON3(0x4e206400, m, n, d) // smax vd.16b, vn.16b, vm.16b
#define SMAX_4S(m, n, d)   NEON3(0x4ea06400, m, n, d) // smax vd.4s, vn.4s, vm.4s
#define UMIN_16B(m, n, d)  NEON3(0x6e206c00, m, n, d) // umin vd.16b, vn.16b, vm.16b
#define UMIN_4S(m, n, d)   NEON3(0x6ea06c00, m, n, d) // umin vd.4s, vn.4s, vm.4s
#define UMAX_16B(m, n, d)  NEON3(0x6e206400, m, n, d) // umax vd.16b, vn.16b, vm.16b
#define UMAX_4S(m, n, d)   NEON3(0x6ea06400, m, n, d) // umax vd.4s, vn.4s, vm.4s
#define ABS_16B(n, d)      NEON2(0x4e20b800, n, d)    // abs vd.16b, vn.16b
#define ABS_4S(n, d)       NEON2(0x4ea0b800, n, d)    // abs vd.4s, vn.4s
#define ABS_2D(n, d)       NEON2(0x4ee0b800, n, d)    // abs vd.2d, vn.2d
#define NEG_16B(n, d)      NEON2(0x6e20b800, n, d)    // neg vd.16b, vn.16b
#define NEG_4S(n, d)       NEON2(0x6ea0b800, n, d)    // neg vd.4s, vn.4s
#define NEG_2D(n, d)       NEON2(0x6ee0b800, n, d)    // neg vd.2d, vn.2d
#define UMULL_2D(m, n, d)  NEON3(0x2ea0c000, m, n, d) // umull vd.2d, vn.2s, vm.2s
#define UMULL2_2D(m, n, d) NEON3(0x6ea0c000, m, n, d) // umull2 vd.2d, vn.4s, vm.4s
#define SMULL_2D(m, n, d)  NEON3(0x0ea0c000, m, n, d) // smull vd.2d, vn.2s, vm.2s
#define SMULL2_2D(m, n, d) NEON3(0x4ea0c000, m, n, d) // smull2 vd.2d, vn.4s, vm.4s
#define UMLAL_2D(m, n, d)  NEON3(0x2ea08000, m, n, d) // umlal vd.2d, vn.2s, vm.2s
#define UMLAL2_2D(m, n, d) NEON3(0x6ea08000, m, n, d) // umlal2 vd.2d, vn.4s, vm.4s

// Integer comparisons. GE and GT are signed, HS and HI unsigned, and CMTST is n&m != 0.
#define CMEQ_16B(m, n, d)  NEON3(0x6e208c00, m, n, d) // cmeq vd.16b, vn.16b, vm.16b
#define CMEQ_4S(m, n, d)   NEON3(0x6ea08c00, m, n, d) // cmeq vd.4s, vn.4s, vm.4s
#define CMEQ_2D(m, n, d)   NEON3(0x6ee08c00, m, n, d) // cmeq vd.2d, vn.2d, vm.2d
#define CMGE_16B(m, n, d)  NEON3(0x4e203c00, m, n, d) // cmge vd.16b, vn.16b, vm.16b
#define CMGE_4S(m, n, d)   NEON3(0x4ea03c00, m, n, d) // cmge vd.4s, vn.4s, vm.4s
#define CMGE_2D(m, n, d)   NEON3(0x4ee03c00, m, n, d) // cmge vd.2d, vn.2d, vm.2d
#define CMGT_16B(m, n, d)  NEON3(0x4e203400, m, n, d) // cmgt vd.16b, vn.16b, vm.16b
#define CMGT_4S(m, n, d)   NEON3(0x4ea03400, m, n, d) // cmgt vd.4s, vn.4s, vm.4s
#define CMGT_2D(m, n, d)   NEON3(0x4ee03400, m, n, d) // cmgt vd.2d, vn.2d, vm.2d
#define CMHS_16B(m, n, d)  NEON3(0x6e203c00, m, n, d) // cmhs vd.16b, vn.16b, vm.16b
#define CMHS_4S(m, n, d)   NEON3(0x6ea03c00, m, n, d) // cmhs vd.4s, vn.4s, vm.4s
#define CMHS_2D(m, n, d)   NEON3(0x6ee03c00, m, n, d) // cmhs vd.2d, vn.2d, vm.2d
#define CMHI_16B(m, n, d)  NEON3(0x6e203400, m, n, d) // cmhi vd.16b, vn.16b, vm.16b
#define CMHI_4S(m, n, d)   NEON3(0x6ea03400, m, n, d) // cmhi vd.4s, vn.4s, vm.4s
#define CMHI_2D(m, n, d)   NEON3(0x6ee03400, m, n, d) // cmhi vd.2d, vn.2d, vm.2d
#define CMTST_16B(m, n, d) NEON3(0x4e208c00, m, n, d) // cmtst vd.16b, vn.16b, vm.16b
#define CMTST_4S(m, n, d)  NEON3(0x4ea08c00, m, n, d) // cmtst vd.4s, vn.4s, vm.4s
#define CMTST_2D(m, n, d)  NEON3(0x4ee08c00, m, n, d) // cmtst vd.2d, vn.2d, vm.2d
#define CMEQZ_16B(n, d)    NEON2(0x4e209800, n, d)    // cmeq vd.16b, vn.16b, #0
#define CMEQZ_4S(n, d)     NEON2(0x4ea09800, n, d)    // cmeq vd.4s, vn.4s, #0
#define CMEQZ_2D(n, d)     NEON2(0x4ee09800, n, d)    // cmeq vd.2d, vn.2d, #0
#define CMGEZ_16B(n, d)    NEON2(0x6e208800, n, d)    // cmge vd.16b, vn.16b, #0
#define CMGEZ_4S(n, d)     NEON2(0x6ea08800, n, d)    // cmge vd.4s, vn.4s, #0
#define CMGEZ_2D(n, d)     NEON2(0x6ee08800, n, d)    // cmge vd.2d, vn.2d, #0
#define CMGTZ_16B(n, d)    NEON2(0x4e208800, n, d)    // cmgt vd.16b, vn.16b, #0
#define CMGTZ_4S(n, d)     NEON2(0x4ea08800, n, d)    // cmgt vd.4s, vn.4s, #0
#define CMGTZ_2D(n, d)     NEON2(0x4ee08800, n, d)    // cmgt vd.2d, vn.2d, #0
#define CMLTZ_16B(n, d)    NEON2(0x4e20a800, n, d)    // cmlt vd.16b, vn.16b, #0
#define CMLTZ_4S(n, d)     NEON2(0x4ea0a800, n, d)    // cmlt vd.4s, vn.4s, #0
#define CMLTZ_2D(n, d)     NEON2(0x4ee0a800, n, d)    // cmlt vd.2d, vn.2d, #0

// All the lanes of n, reduced to the first of d.
#define ADDV_16B(n, d)  NEON2(0x4e31b800, n, d) // addv bd, vn.16b
#define ADDV_4S(n, d)   NEON2(0x4eb1b800, n, d) // addv sd, vn.4s
#define UMINV_16B(n, d) NEON2(0x6e31a800, n, d) // uminv bd, vn.16b
#define UMINV_4S(n, d)  NEON2(0x6eb1a800, n, d) // uminv sd, vn.4s
#define UMAXV_16B(n, d) NEON2(0x6e30a800, n, d) // umaxv bd, vn.16b
#define UMAXV_4S(n, d)  NEON2(0x6eb0a800, n, d) // umaxv sd, vn.4s

// Shifts, left by 0 or more and right by 1 or more. SRA adds the outcome to d, and SLI and SRI keep the bits of d that
// it leaves empty. USHL and SSHL shift each lane left by the signed low byte of m's.
#define SHL_16B(k, n, d)  NEON3(0x4f085400, k, n, d)      // shl vd.16b, vn.16b, #k
#define SHL_4S(k, n, d)   NEON3(0x4f205400, k, n, d)      // shl vd.4s, vn.4s, #k
#define SHL_2D(k, n, d)   NEON3(0x4f405400, k, n, d)      // shl vd.2d, vn.2d, #k
#define SLI_16B(k, n, d)  NEON3(0x6f085400, k, n, d)      // sli vd.16b, vn.16b, #k
#define SLI_4S(k, n, d)   NEON3(0x6f205400, k, n, d)      // sli vd.4s, vn.4s, #k
#define SLI_2D(k, n, d)   NEON3(0x6f405400, k, n, d)      // sli vd.2d, vn.2d, #k
#define USHR_16B(k, n, d) NEON3(0x6f080400, 8-(k), n, d)  // ushr vd.16b, vn.16b, #k
#define USHR_4S(k, n, d)  NEON3(0x6f200400, 32-(k), n, d) // ushr vd.4s, vn.4s, #k
#define USHR_2D(k, n, d)  NEON3(0x6f400400, 64-(k), n, d) // ushr vd.2d, vn.2d, #k
#define SSHR_16B(k, n, d) NEON3(0x4f080400, 8-(k), n, d)  // sshr vd.16b, vn.16b, #k
#define SSHR_4S(k, n, d)  NEON3(0x4f200400, 32-(k), n, d) // sshr vd.4s, vn.4s, #k
#define SSHR_2D(k, n, d)  NEON3(0x4f400400, 64-(k), n, d) // sshr vd.2d, vn.2d, #k
#define USRA_16B(k, n, d) NEON3(0x6f081400, 8-(k), n, d)  // usra vd.16b, vn.16b, #k
#define USRA_4S(k, n, d)  NEON3(0x6f201400, 32-(k), n, d) // usra vd.4s, vn.4s, #k
#define USRA_2D(k, n, d)  NEON3(0x6f401400, 64-(k), n, d) // usra vd.2d, vn.2d, #k
#define SSRA_16B(k, n, d) NEON3(0x4f081400, 8-(k), n, d)  // ssra vd.16b, vn.16b, #k
#define SSRA_4S(k, n, d)  NEON3(0x4f201400, 32-(k), n, d) // ssra vd.4s, vn.4s, #k
#define SSRA_2D(k, n, d)  NEON3(0x4f401400, 64-(k), n, d) // ssra vd.2d, vn.2d, #k
#define SRI_16B(k, n, d)  NEON3(0x6f084400, 8-(k), n, d)  // sri vd.16b, vn.16b, #k
#define SRI_4S(k, n, d)   NEON3(0x6f204400, 32-(k), n, d) // sri vd.4s, vn.4s, #k
#define SRI_2D(k, n, d)   NEON3(0x6f404400, 64-(k), n, d) // sri vd.2d, vn.2d, #k
#define USHL_4S(m, n, d)  NEON3(0x6ea04400, m, n, d)      // ushl vd.4s, vn.4s, vm.4s
#define USHL_2D(m, n, d)  NEON3(0x6ee04400, m, n, d)      // ushl vd.2d, vn.2d, vm.2d
#define SSHL_4S(m, n, d)  NEON3(0x4ea04400, m, n, d)      // sshl vd.4s, vn.4s, vm.4s
#define SSHL_2D(m, n, d)  NEON3(0x4ee04400, m, n, d)      // sshl vd.2d, vn.2d, vm.2d

// Narrowing and widening. The forms with a 2 write or read the upper half. SQ and UQ saturate.
#define XTN_8B(n, d)       NEON2(0x0e212800, n, d)         // xtn vd.8b, vn.8h
#define XTN2_16B(n, d)     NEON2(0x4e212800, n, d)         // xtn2 vd.16b, vn.8h
#define XTN_4H(n, d)       NEON2(0x0e612800, n, d)         // xtn vd.4h, vn.4s
#define XTN2_8H(n, d)      NEON2(0x4e612800, n, d)         // xtn2 vd.8h, vn.4s
#define XTN_2S(n, d)       NEON2(0x0ea12800, n, d)         // xtn vd.2s, vn.2d
#define XTN2_4S(n, d)      NEON2(0x4ea12800, n, d)         // xtn2 vd.4s, vn.2d
#define SQXTN_8B(n, d)     NEON2(0x0e214800, n, d)         // sqxtn vd.8b, vn.8h
#define SQXTN2_16B(n, d)   NEON2(0x4e214800, n, d)         // sqxtn2 vd.16b, vn.8h
#define SQXTN_4H(n, d)     NEON2(0x0e614800, n, d)         // sqxtn vd.4h, vn.4s
#define SQXTN2_8H(n, d)    NEON2(0x4e614800, n, d)         // sqxtn2 vd.8h, vn.4s
#define SQXTN_2S(n, d)     NEON2(0x0ea14800, n, d)         // sqxtn vd.2s, vn.2d
#define SQXTN2_4S(n, d)    NEON2(0x4ea14800, n, d)         // sqxtn2 vd.4s, vn.2d
#define UQXTN_8B(n, d)     NEON2(0x2e214800, n, d)         // uqxtn vd.8b, vn.8h
#define UQXTN2_16B(n, d)   NEON2(0x6e214800, n, d)         // uqxtn2 vd.16b, vn.8h
#define UQXTN_4H(n, d)     NEON2(0x2e614800, n, d)         // uqxtn vd.4h, vn.4s
#define UQXTN2_8H(n, d)    NEON2(0x6e614800, n, d)         // uqxtn2 vd.8h, vn.4s
#define UQXTN_2S(n, d)     NEON2(0x2ea14800, n, d)         // uqxtn vd.2s, vn.2d
#define UQXTN2_4S(n, d)    NEON2(0x6ea14800, n, d)         // uqxtn2 vd.4s, vn.2d
#define SHRN_8B(k, n, d)   NEON3(0x0f088400, 8-(k), n, d)  // shrn vd.8b, vn.8h, #k
#define SHRN2_16B(k, n, d) NEON3(0x4f088400, 8-(k), n, d)  // shrn2 vd.16b, vn.8h, #k
#define SHRN_4H(k, n, d)   NEON3(0x0f108400, 16-(k), n, d) // shrn vd.4h, vn.4s, #k
#define SHRN2_8H(k, n, d)  NEON3(0x4f108400, 16-(k), n, d) // shrn2 vd.8h, vn.4s, #k
#define SHRN_2S(k, n, d)   NEON3(0x0f208400, 32-(k), n, d) // shrn vd.2s, vn.2d, #k
#define SHRN2_4S(k, n, d)  NEON3(0x4f208400, 32-(k), n, d) // shrn2 vd.4s, vn.2d, #k
#define SXTL_8H(n, d)      NEON2(0x0f08a400, n, d)         // sxtl vd.8h, vn.8b
#define SXTL2_8H(n, d)     NEON2(0x4f08a400, n, d)         // sxtl2 vd.8h, vn.16b
#define SXTL_4S(n, d)      NEON2(0x0f10a400, n, d)         // sxtl vd.4s, vn.4h
#define SXTL2_4S(n, d)     NEON2(0x4f10a400, n, d)         // sxtl2 vd.4s, vn.8h
#define SXTL_2D(n, d)      NEON2(0x0f20a400, n, d)         // sxtl vd.2d, vn.2s
#define SXTL2_2D(n, d)     NEON2(0x4f20a400, n, d)         // sxtl2 vd.2d, vn.4s
#define UXTL_8H(n, d)      NEON2(0x2f08a400, n, d)         // uxtl vd.8h, vn.8b
#define UXTL2_8H(n, d)     NEON2(0x6f08a400, n, d)         // uxtl2 vd.8h, vn.16b
#define UXTL_4S(n, d)      NEON2(0x2f10a400, n, d)         // uxtl vd.4s, vn.4h
#define UXTL2_4S(n, d)     NEON2(0x6f10a400, n, d)         // uxtl2 vd.4s, vn.8h
#define UXTL_2D(n, d)      NEON2(0x2f20a400, n, d)         // uxtl vd.2d, vn.2s
#define UXTL2_2D(n, d)     NEON2(0x6f20a400, n, d)         // uxtl2 vd.2d, vn.4s

// Shuffles. UZP1 takes the even lanes of n and then of m, and UZP2 the odd. TBL looks up the bytes of m in n. EXT takes
// 16 bytes of n and then m, from byte k on.
#define UZP1_16B(m, n, d)    NEON3(0x4e001800, m, n, d)         // uzp1 vd.16b, vn.16b, vm.16b
#define UZP1_8H(m, n, d)     NEON3(0x4e401800, m, n, d)         // uzp1 vd.8h, vn.8h, vm.8h
#define UZP1_4S(m, n, d)     NEON3(0x4e801800, m, n, d)         // uzp1 vd.4s, vn.4s, vm.4s
#define UZP1_2D(m, n, d)     NEON3(0x4ec01800, m, n, d)         // uzp1 vd.2d, vn.2d, vm.2d
#define UZP2_16B(m, n, d)    NEON3(0x4e005800, m, n, d)         // uzp2 vd.16b, vn.16b, vm.16b
#define UZP2_8H(m, n, d)     NEON3(0x4e405800, m, n, d)         // uzp2 vd.8h, vn.8h, vm.8h
#define UZP2_4S(m, n, d)     NEON3(0x4e805800, m, n, d)         // uzp2 vd.4s, vn.4s, vm.4s
#define UZP2_2D(m, n, d)     NEON3(0x4ec05800, m, n, d)         // uzp2 vd.2d, vn.2d, vm.2d
#define ZIP1_4S(m, n, d)     NEON3(0x4e803800, m, n, d)         // zip1 vd.4s, vn.4s, vm.4s
#define ZIP1_2D(m, n, d)     NEON3(0x4ec03800, m, n, d)         // zip1 vd.2d, vn.2d, vm.2d
#define ZIP2_4S(m, n, d)     NEON3(0x4e807800, m, n, d)         // zip2 vd.4s, vn.4s, vm.4s
#define ZIP2_2D(m, n, d)     NEON3(0x4ec07800, m, n, d)         // zip2 vd.2d, vn.2d, vm.2d
#define REV64_4S(n, d)       NEON2(0x4ea00800, n, d)            // rev64 vd.4s, vn.4s
#define TBL_16B(m, n, d)     NEON3(0x4e000000, m, n, d)         // tbl vd.16b, {vn.16b}, vm.16b
#define EXT_16B(k, m, n, d)  NEON3(0x6e000000|(k)<<11, m, n, d) // ext vd.16b, vn.16b, vm.16b, #k
#define DUP_LANE_4S(k, n, d) NEON2(0x4e040400|(k)<<19, n, d)    // dup vd.4s, vn.s[k]
#define DUP_LANE_2D(k, n, d) NEON2(0x4e080400|(k)<<20, n, d)    // dup vd.2d, vn.d[k]

// To and from the general register r.
#define DUP_16B(r, d) NEON2(0x4e010c00, r, d) // dup vd.16b, wr
#define DUP_4S(r, d)  NEON2(0x4e040c00, r, d) // dup vd.4s, wr
#define DUP_2D(r, d)  NEON2(0x4e080c00, r, d) // dup vd.2d, xr
#define LOW_S(n, r)   NEON2(0x1e260000, n, r) // fmov wr, sn
#define LOW_D(n, r)   NEON2(0x9e660000, n, r) // fmov xr, dn
#define HIGH_D(n, r)  NEON2(0x9eae0000, n, r) // fmov xr, vn.d[1]

// Loads and stores of so many registers from d on, which move the address in r past them. UNZIP deals words to the
// registers in turn, and ZIP gathers them. PEEK leaves r as it is, and AT adds the general register m.
#define LOAD1(r, d)       NEON2(0x4cdf7800, r, d)    // ld1 {vd.4s}, [xr], #16
#define LOAD2(r, d)       NEON2(0x4cdfa800, r, d)    // ld1 {vd.4s, vd+1.4s}, [xr], #32
#define LOAD4(r, d)       NEON2(0x4cdf2800, r, d)    // ld1 {vd.4s-vd+3.4s}, [xr], #64
#define STORE1(d, r)      NEON2(0x4c9f7800, r, d)    // st1 {vd.4s}, [xr], #16
#define STORE2(d, r)      NEON2(0x4c9fa800, r, d)    // st1 {vd.4s, vd+1.4s}, [xr], #32
#define STORE4(d, r)      NEON2(0x4c9f2800, r, d)    // st1 {vd.4s-vd+3.4s}, [xr], #64
#define PEEK4(r, d)       NEON2(0x4c402800, r, d)    // ld1 {vd.4s-vd+3.4s}, [xr]
#define PEEK1_AT(m, r, d) NEON3(0x3ce06800, m, r, d) // ldr qd, [xr, xm]
#define LOAD4_UNZIP(r, d) NEON2(0x4cdf0800, r, d)    // ld4 {vd.4s-vd+3.4s}, [xr], #64
#define STORE4_ZIP(d, r)  NEON2(0x4c9f0800, r, d)    // st4 {vd.4s-vd+3.4s}, [xr], #64

/* ---- The floating-point state: setting it, and proving by arithmetic that it took. ---- */

typedef unsigned long long control;

static const char *const mode_names[] = {"nearest", "zero", "up", "down"};
static int flush, denormals_zero, x87_bits;

enum { INEXACT = 1, UNDERFLOWED = 2, OVERFLOWED = 4, DIVIDED_BY_ZERO = 8, INVALID = 16, SET_EDOM = 32, SET_ERANGE = 64 };

#if defined __x86_64__ || defined __i386__
#include <cpuid.h>
#ifdef __x86_64__
#define ARCH "amd64"
#define HAS_SSE 1
#else
#define ARCH "386"
#define HAS_SSE __builtin_cpu_supports("sse") /* the library may use it although this file does not */
#endif

/* The x87 control word is the high half, and MXCSR without its flags the low. */
static control get_control(void) {
    uint16_t x87;
    uint32_t sse = 0;
    __asm__ volatile("fnstcw %0" : "=m"(x87) : : "memory");
    if (HAS_SSE)
        __asm__ volatile("stmxcsr %0" : "=m"(sse) : : "memory");
    return (control)(x87 & 0x0f3f) << 32 | (sse & 0xffc0);
}

static void set_control(control c) {
    uint16_t x87 = (uint16_t)(c >> 32) | 0x40;
    uint32_t sse = (uint32_t)c;
    __asm__ volatile("fldcw %0" : : "m"(x87) : "memory");
    if (HAS_SSE)
        __asm__ volatile("ldmxcsr %0" : : "m"(sse) : "memory");
}

static control enter_state(int mode) {
    control rounding = (control[]){0, 3, 2, 1}[mode];
    control c = (get_control() & ~(3ULL << 42 | 0xe040)) | rounding << 42 | rounding << 13 | flush << 15 | denormals_zero << 6;
    if (x87_bits)
        c = (c & ~(3ULL << 40)) | (control)(x87_bits == 24 ? 0 : x87_bits == 53 ? 2 : 3) << 40;
    set_control(c);
    return get_control();
}

/* Returns the exceptions raised since the last call. It is ten times as quick as fetestexcept. */
static unsigned take_exceptions(void) {
    uint16_t x87;
    uint32_t sse = 0;
    __asm__ volatile("fnstsw %0; fnclex" : "=m"(x87) : : "memory");
    if (HAS_SSE) {
        __asm__ volatile("stmxcsr %0" : "=m"(sse) : : "memory");
        uint32_t cleared = sse & ~0x3fu;
        __asm__ volatile("ldmxcsr %0" : : "m"(cleared) : "memory");
    }
    unsigned raised = x87 | sse;
    return (raised & 1 ? INVALID : 0) | (raised & 4 ? DIVIDED_BY_ZERO : 0) | (raised & 8 ? OVERFLOWED : 0) |
           (raised & 16 ? UNDERFLOWED : 0) | (raised & 32 ? INEXACT : 0);
}

static int has_precision(int bits) {
    volatile long double one = 1, step = bits == 24 ? 0x1p-23L : bits == 53 ? 0x1p-52L : 0x1p-63L;
    volatile long double whole = one + step, half = one + step / 2;
    return !bits || (whole - one == step && half - one != step / 2);
}

static void describe_cpu(void) {
    unsigned brand[13] = {0};
    for (unsigned i = 0; i < 3; i++)
        __get_cpuid(0x80000002 + i, brand + 4 * i, brand + 4 * i + 1, brand + 4 * i + 2, brand + 4 * i + 3);
    char *name = (char *)brand;
    for (size_t n = strlen(name); n > 0 && name[n - 1] == ' '; n--)
        name[n - 1] = 0;
    say("cpu", name + strspn(name, " "));
    char features[64];
#define FEATURE(name, ours) (__builtin_cpu_supports(name) ? ours "," : "")
    snprintf(features, sizeof features, "%s%s%s%s%s%s%s", FEATURE("sse2", "sse2"), FEATURE("sse4.1", "sse4"), FEATURE("avx", "avx"),
             FEATURE("avx2", "avx2"), FEATURE("fma", "fma3"), FEATURE("fma4", "fma4"), FEATURE("avx512f", "avx512f"));
    say("features", features);
}

#else /* not x86 */

#ifdef __aarch64__
#define ARCH "arm64"

static control get_control(void) {
    control c;
    __asm__ volatile("mrs %0, fpcr" : "=r"(c) : : "memory");
    return c;
}

static void set_control(control c) { __asm__ volatile("msr fpcr, %0" : : "r"(c) : "memory"); }

/* One bit flushes both arguments and results. */
static control enter_state(int mode) {
    set_control((get_control() & ~(7ULL << 22)) | (control[]){0, 3, 1, 2}[mode] << 22 | (control)(flush || denormals_zero) << 24);
    return get_control();
}
#else
#if defined __arm__
#define ARCH "arm"
#elif defined __riscv
#define ARCH "riscv"
#elif defined __powerpc64__
#define ARCH "ppc64le"
#else
#define ARCH "other"
#endif

static control get_control(void) { return (control)fegetround(); }
static void set_control(control c) { fesetround((int)c); }

static control enter_state(int mode) {
    fesetround((int[]){FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD}[mode]);
    return get_control();
}
#endif

static unsigned take_exceptions(void) {
    int raised = fetestexcept(FE_ALL_EXCEPT);
    feclearexcept(FE_ALL_EXCEPT);
    return (raised & FE_INVALID ? INVALID : 0) | (raised & FE_DIVBYZERO ? DIVIDED_BY_ZERO : 0) |
           (raised & FE_OVERFLOW ? OVERFLOWED : 0) | (raised & FE_UNDERFLOW ? UNDERFLOWED : 0) | (raised & FE_INEXACT ? INEXACT : 0);
}

static int has_precision(int bits) { return !bits; }
static void describe_cpu(void) {}
#endif

static __attribute__((noinline)) uint32_t multiply(uint32_t x, uint32_t y) {
    volatile union { uint32_t bits; float value; } a = {x}, b = {y}, product;
    product.value = a.value * b.value;
    return product.bits;
}

/* The first two products lie 3/4 ULP beyond a float, on either side of zero, which tells all four modes apart. */
static int behaves(int mode, int flushing, int zeroing) {
    return multiply(0x3f800003, 0x3fa00000) == 0x3fa00003u + (mode == 0 || mode == 2) &&
           multiply(0xbf800003, 0x3fa00000) == 0xbfa00003u + (mode == 0 || mode == 3) &&
           multiply(0x00800000, 0x3f000000) == (flushing ? 0 : 0x00400000u) &&
           multiply(0x00400000, 0x40000000) == (zeroing ? 0 : 0x00800000u);
}

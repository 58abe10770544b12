/* ---- Calling a function of vectors. ---- */

enum { BLOCK = 4096, MAX_LANES = 64, SHUFFLE_STRIDE = 5003 };

/* A block has a column for each argument, and room to fill its last vector. */
typedef uint32_t column[BLOCK + MAX_LANES];
/* Calls the function on count inputs, which fill whole vectors. */
typedef void vector_function(column *in, uint32_t count, uint32_t *out);

static uint32_t lanes = 1;
static vector_function *call_vectors;

#define VECTORS(NAME, LANES, ATTRIBUTES)                                                                                  \
    static ATTRIBUTES void NAME(column *in, uint32_t count, uint32_t *out) {                                              \
        typedef float v __attribute__((vector_size(4 * LANES)));                                                          \
        typedef float stored __attribute__((vector_size(4 * LANES), aligned(4), may_alias));                              \
        function call = target;                                                                                           \
        size_t size = input_size;                                                                                         \
        for (size_t i = 0; i < count; i += LANES) {                                                                       \
            stored *x = (stored *)(in[0] + i), *y = (stored *)(in[1] + i), *z = (stored *)(in[2] + i);                    \
            *(stored *)(out + i) = size == 4   ? ((v(*)(v))call)(*x)                                                      \
                                   : size == 8 ? ((v(*)(v, v))call)(*x, *y)                                               \
                                               : ((v(*)(v, v, v))call)(*x, *y, *z);                                       \
        }                                                                                                                 \
    }

#if (defined __x86_64__ || defined __i386__) && !defined _WIN32
VECTORS(call_sse, 4, __attribute__((target("sse2"))))
VECTORS(call_avx, 8, __attribute__((target("avx"))))
VECTORS(call_avx512, 16, __attribute__((target("avx512f"))))

static void choose_vectors(const char *symbol, struct shape shape) {
    if (*shape.count == 'x' || is_one_of(shape.instructions, " n advsimd advsimdnofma "))
        quit("FAIL", "%s is for arm64, and this worker is for " ARCH, symbol);
    lanes = (uint32_t)atoi(shape.count);
    call_vectors = lanes == 4 ? call_sse : lanes == 8 ? call_avx : call_avx512;
#define NEEDS(feature, NAME, names, width)                                                                                \
    if ((is_one_of(shape.instructions, names) || lanes == width) && !__builtin_cpu_supports(feature))                     \
        quit("FAIL", "%s needs " NAME ", which this CPU lacks", symbol);
    NEEDS("avx512f", "AVX512F", " e ", 16)
    NEEDS("avx2", "AVX2", " d avx2 avx2128 ", 0)
    NEEDS("fma", "FMA3", " avx2 avx2128 ", 0)
    NEEDS("fma4", "FMA4", " fma4 ", 0)
    NEEDS("avx", "AVX", " c avx ", 8)
    NEEDS("sse4.1", "SSE4", " sse4 ", 0)
    NEEDS("sse2", "SSE2", "", 4)
}

#elif defined __aarch64__
VECTORS(call_neon, 4, )

#ifdef __linux__
#include <sys/auxv.h>

/* These are in assembly so that the compiler needs to know nothing of SVE. A function that takes no predicate, or fewer
 * arguments, passes over the registers that it does not need. */
uint32_t everyfloat_sve_lanes(void);
void everyfloat_sve_call(function call, const uint32_t *x, const uint32_t *y, const uint32_t *z, uint32_t *out);
__asm__(".pushsection .text\n.arch_extension sve\n.p2align 2\n"
        ".globl everyfloat_sve_lanes\neveryfloat_sve_lanes:\n"
        "cntw x0\nret\n"
        ".globl everyfloat_sve_call\neveryfloat_sve_call:\n"
        "stp x4, x30, [sp, -16]!\nptrue p0.s\n"
        "ld1w {z0.s}, p0/z, [x1]\nld1w {z1.s}, p0/z, [x2]\nld1w {z2.s}, p0/z, [x3]\n"
        "blr x0\n"
        "ldp x4, x30, [sp], 16\nptrue p0.s\nst1w {z0.s}, p0, [x4]\nret\n"
        ".popsection");

static void call_sve(column *in, uint32_t count, uint32_t *out) {
    for (size_t i = 0; i < count; i += lanes)
        everyfloat_sve_call(target, in[0] + i, in[1] + i, in[2] + i, out + i);
}

static int choose_sve(void) {
    enum { HAS_SVE = 1 << 22 };
    if (!(getauxval(AT_HWCAP) & HAS_SVE))
        return 0;
    lanes = everyfloat_sve_lanes(), call_vectors = call_sve;
    say_number("detail.SVE bits", 32 * lanes);
    return 1;
}
#else
static int choose_sve(void) { return 0; }
#endif

static void choose_vectors(const char *symbol, struct shape shape) {
    if (strcmp(shape.count, "4") == 0)
        lanes = 4, call_vectors = call_neon;
    else if (*shape.count != 'x')
        quit("FAIL", "%s takes %s lanes, and NEON has 4; for SVE write /sve", symbol, shape.count);
    else if (!choose_sve())
        quit("FAIL", "%s needs SVE, which this CPU lacks", symbol);
}

#else
static void choose_vectors(const char *symbol, struct shape shape) {
    (void)shape;
    quit("FAIL", "%s takes vectors, which this worker cannot pass on " OS "/" ARCH, symbol);
}
#endif

/* The loop for vectors. Each block runs in order, and then shuffled as lib: does it, so that each input meets another
 * lane and other neighbours. The outputs of that second run follow all those of the first. */
static void loop_twice(const unsigned char *listed, uint32_t first, uint32_t count, unsigned char *out) {
    static column ordered[3] __attribute__((aligned(64))), shuffled[3] __attribute__((aligned(64)));
    static column results __attribute__((aligned(64))), restored;
    static uint32_t from[BLOCK + MAX_LANES], to[BLOCK + MAX_LANES], length; /* the shuffle of that length, and its reverse */
    for (uint32_t done = 0; done < count; done += BLOCK) {
        uint32_t n = count - done < BLOCK ? count - done : BLOCK, padded = (n + lanes - 1) / lanes * lanes;
        if (length != padded)
            for (uint32_t i = 0; i < padded; i++)
                from[i] = (i * SHUFFLE_STRIDE + 1) % padded, to[from[i]] = i;
        length = padded;
        if (!listed && n == BLOCK && padded == BLOCK) {
            for (uint32_t i = 0; i < BLOCK; i++)
                ordered[0][i] = first + done + i, shuffled[0][i] = first + done + from[i];
        } else {
            for (size_t k = 0; k < input_size / 4; k++) {
                for (uint32_t i = 0; i < padded; i++) {
                    uint32_t at = done + (i < n ? i : n - 1);
                    if (listed)
                        memcpy(ordered[k] + i, listed + at * input_size + 4 * k, 4);
                    else
                        ordered[k][i] = first + at;
                }
                for (uint32_t i = 0; i < padded; i++)
                    shuffled[k][i] = ordered[k][from[i]];
            }
        }
        call_vectors(ordered, padded, results);
        memcpy(out + 4 * (size_t)done, results, 4 * (size_t)n);
        call_vectors(shuffled, padded, results);
        for (uint32_t i = 0; i < n; i++)
            restored[i] = results[to[i]];
        memcpy(out + 4 * ((size_t)count + done), restored, 4 * (size_t)n);
    }
}

/* Takes the place of the scalar loop if the symbol's name, or the suffix that was stated after it, says that it takes vectors. */
static void prepare_vectors(const char *symbol, const char *stated) {
    if (!is_plain && strncmp(symbol, "Sleef_", 6) == 0 && strchr(term("result"), ','))
        quit("LACK", "%s returns a struct, where %s has pointers", symbol, term("function"));
    int by_vector_abi = !is_plain && strncmp(symbol, "_ZGV", 4) == 0;
    struct shape shape = by_vector_abi ? (struct shape){"?", ""} : shape_of(symbol, stated, input_size / 4);
    if (!*shape.count)
        return;
    if (!is_plain)
        quit("LACK", "%s takes vectors, with which the worker cannot call a function such as %s", symbol, term("function"));
    if (!is_one_of(shape.count, " 4 8 16 x "))
        quit("FAIL", "%s takes %s lanes; only vectors of 4, 8 and 16, and those of SVE, can be called", symbol, shape.count);
    if (strcmp(term("result"), "float32") != 0 || strncmp(term("args"), "float32", 7) != 0)
        quit("LACK", "%s takes vectors, and %s is not a function of float32 alone", symbol, term("function"));
    choose_vectors(symbol, shape);
    loop = loop_twice, with_flags = 0;
}

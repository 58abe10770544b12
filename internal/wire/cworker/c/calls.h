/* ---- One loop for each signature. ---- */

/* On i386 every argument is on the stack, and a float that went there through the x87 would lose its signalling NaN. */
#ifdef __i386__
typedef uint32_t float_arg;
typedef uint64_t double_arg;
#else
typedef float float_arg;
typedef double double_arg;
#endif

static int with_flags;
static size_t input_size;

/* Calls the function on count inputs: those listed, or if that is NULL the bit patterns from first. */
typedef void loop_function(const unsigned char *listed, uint32_t first, uint32_t count, unsigned char *out);
static loop_function *loop;

static unsigned char take_flags(void) {
    unsigned flags = take_exceptions();
    if (target_errno) {
        flags |= *target_errno == EDOM ? SET_EDOM : *target_errno == ERANGE ? SET_ERANGE : 0;
        *target_errno = 0;
    }
    return (unsigned char)flags;
}

#define LOOP(NAME, RESULT, ARG, ARITY, PARAMETERS, ARGUMENTS)                                                             \
    static void NAME(const unsigned char *listed, uint32_t first, uint32_t count, unsigned char *out) {                   \
        RESULT (*call) PARAMETERS = (RESULT (*) PARAMETERS)target;                                                        \
        unsigned char *flags = with_flags ? out + 4 * (size_t)count : NULL;                                               \
        ARG x[ARITY] = {0};                                                                                               \
        take_flags();                                                                                                     \
        if (!listed && !flags) {                                                                                          \
            _Pragma("GCC unroll 8") for (size_t i = 0; i < count; i++, first++) {                                         \
                memcpy(x, &first, 4);                                                                                     \
                RESULT result = call ARGUMENTS;                                                                           \
                memcpy(out + 4 * i, &result, 4);                                                                          \
            }                                                                                                             \
            return;                                                                                                       \
        }                                                                                                                 \
        for (size_t i = 0; i < count; i++, first++) {                                                                     \
            if (listed)                                                                                                   \
                memcpy(x, listed + i * sizeof x, sizeof x);                                                               \
            else                                                                                                          \
                memcpy(x, &first, 4);                                                                                     \
            volatile RESULT stored = call ARGUMENTS; /* the x87 rounds here, before its flags are read */                 \
            memcpy(out + 4 * i, (const void *)&stored, 4);                                                                \
            if (flags)                                                                                                    \
                flags[i] = take_flags();                                                                                  \
        }                                                                                                                 \
    }
#define LOOPS(NAME, ARG, ARITY, PARAMETERS, ARGUMENTS)                                                                    \
    LOOP(NAME##_to_float, float, ARG, ARITY, PARAMETERS, ARGUMENTS)                                                       \
    LOOP(NAME##_to_integer, uint32_t, ARG, ARITY, PARAMETERS, ARGUMENTS)

LOOPS(one_float, float_arg, 1, (float_arg), (x[0]))
LOOPS(two_floats, float_arg, 2, (float_arg, float_arg), (x[0], x[1]))
LOOPS(three_floats, float_arg, 3, (float_arg, float_arg, float_arg), (x[0], x[1], x[2]))
LOOPS(one_double, double_arg, 1, (double_arg), (x[0]))
LOOPS(one_integer, uint32_t, 1, (uint32_t), (x[0]))

/* What is stored where a function will write a result. It is right for none of them. */
#define UNWRITTEN 0x4adeadbf

/* The word of a call's results that is wanted: a half of what it returns, or what one of two pointers leads to. */
enum { LOW, HIGH, FIRST_WRITTEN, SECOND_WRITTEN };
static int wanted_word;

static uint64_t bits_of(float returned) {
    volatile union { float value; uint32_t bits; } stored = {returned};
    return stored.bits;
}

/* The loop for any other signature. CALL gives 64 bits, from the arguments x and y, and the pointers p and q. */
#define LOOP_IN_PARTS(NAME, FIRST, SECOND, CALL)                                                                          \
    static void NAME(const unsigned char *listed, uint32_t first, uint32_t count, unsigned char *out) {                   \
        unsigned char *flags = with_flags ? out + 4 * (size_t)count : NULL;                                               \
        uint32_t words[4][4]; /* with room for a function that writes too much */                                         \
        void *p = words[FIRST_WRITTEN], *q = words[SECOND_WRITTEN];                                                       \
        FIRST x = 0;                                                                                                      \
        SECOND y = 0;                                                                                                     \
        (void)p, (void)q, take_flags();                                                                                   \
        for (size_t i = 0; i < count; i++, first++) {                                                                     \
            if (listed)                                                                                                   \
                memcpy(&x, listed + i * input_size, sizeof x);                                                            \
            else                                                                                                          \
                memcpy(&x, &first, 4);                                                                                    \
            if (listed && input_size > sizeof x)                                                                          \
                memcpy(&y, listed + i * input_size + sizeof x, sizeof y);                                                 \
            words[FIRST_WRITTEN][0] = words[SECOND_WRITTEN][0] = UNWRITTEN;                                               \
            uint64_t returned = CALL;                                                                                     \
            words[LOW][0] = (uint32_t)returned, words[HIGH][0] = (uint32_t)(returned >> 32);                              \
            memcpy(out + 4 * i, words[wanted_word], 4);                                                                   \
            if (flags)                                                                                                    \
                flags[i] = take_flags();                                                                                  \
        }                                                                                                                 \
    }
#define AS(RESULT, ...) ((RESULT (*)(__VA_ARGS__))target)

LOOP_IN_PARTS(two_pointers, float_arg, int, (AS(void, float_arg, void *, void *)(x, p, q), 0))
LOOP_IN_PARTS(one_pointer, float_arg, int, bits_of(AS(float, float_arg, void *)(x, p)))
LOOP_IN_PARTS(two_floats_and_pointer, float_arg, float_arg, bits_of(AS(float, float_arg, float_arg, void *)(x, y, p)))
LOOP_IN_PARTS(float_and_int32, float_arg, int32_t, bits_of(AS(float, float_arg, int32_t)(x, y)))
LOOP_IN_PARTS(float_and_int64, float_arg, int64_t, bits_of(AS(float, float_arg, int64_t)(x, y)))
LOOP_IN_PARTS(from_64_bits, uint64_t, int, bits_of(AS(float, uint64_t)(x)))
LOOP_IN_PARTS(to_64_bits, float_arg, int, AS(uint64_t, float_arg)(x))
LOOP_IN_PARTS(to_long, float_arg, int, (uint64_t)(int64_t)AS(long, float_arg)(x))

static int is_plain = 1; /* the function takes one type of 32 bits or a float64, and gives 32 bits */

/* Returns NULL for a plain function. */
static loop_function *loop_in_parts(const char *args, const char *result, const char *part) {
    static const struct { const char *args, *result; size_t size; loop_function *loop; int words[2]; } known[] = {
        {"float32", "void,float32,float32", 4, two_pointers, {FIRST_WRITTEN, SECOND_WRITTEN}},
        {"float32", "float32,float32", 4, one_pointer, {LOW, FIRST_WRITTEN}},
        {"float32", "float32,int32", 4, one_pointer, {LOW, FIRST_WRITTEN}},
        {"float32,float32", "float32,int32", 8, two_floats_and_pointer, {LOW, FIRST_WRITTEN}},
        {"float32,int32", "float32", 8, float_and_int32, {LOW}},
        {"float32,int64", "float32", 12, float_and_int64, {LOW}},
        {"int64", "float32", 8, from_64_bits, {LOW}},
        {"uint64", "float32", 8, from_64_bits, {LOW}},
        {"float32", "int64", 4, to_64_bits, {LOW, HIGH}},
        {"float32", "uint64", 4, to_64_bits, {LOW, HIGH}},
        {"float32", "long", 4, to_long, {LOW, HIGH}},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (strcmp(args, known[i].args) == 0 && strcmp(result, known[i].result) == 0) {
            is_plain = 0, input_size = known[i].size, wanted_word = known[i].words[strcmp(part, "1") == 0];
            say("detail.long", known[i].loop == to_long && sizeof(long) == 4 ? "32 bits" : "");
            return known[i].loop;
        }
    if (*part)
        quit("LACK", "the worker cannot call a function of %s that gives %s", args, result);
    return NULL;
}

static loop_function *loop_for(const char *args, const char *result, const char *part) {
    loop_function *in_parts = loop_in_parts(args, result, part);
    if (in_parts)
        return in_parts;
#define SIGNATURE(ARGS, SIZE, NAME)                                                                                       \
    if (strcmp(args, ARGS) == 0)                                                                                          \
        return input_size = SIZE, strcmp(result, "float32") == 0 ? NAME##_to_float : NAME##_to_integer;
    SIGNATURE("float32", 4, one_float)
    SIGNATURE("float32,float32", 8, two_floats)
    SIGNATURE("float32,float32,float32", 12, three_floats)
    SIGNATURE("float64", 8, one_double)
    SIGNATURE("int32", 4, one_integer)
    SIGNATURE("uint32", 4, one_integer)
    SIGNATURE("fixed16.16", 4, one_integer)
    quit("LACK", "the worker cannot call a function of %s", args);
}

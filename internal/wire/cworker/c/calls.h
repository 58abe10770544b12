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
LOOP(two_integers, uint32_t, uint32_t, 2, (uint32_t, uint32_t), (x[0], x[1]))
LOOP(three_integers, uint32_t, uint32_t, 3, (uint32_t, uint32_t, uint32_t), (x[0], x[1], x[2]))

/* What is stored where a function will write a result. It is right for none of them. */
enum { UNWRITTEN = 0x4adeadbf, UNWRITTEN_SMALL = 0x3fc1 };
static uint32_t unwritten = UNWRITTEN;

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
            words[FIRST_WRITTEN][0] = words[SECOND_WRITTEN][0] = unwritten;                                               \
            uint64_t returned = CALL;                                                                                     \
            words[LOW][0] = (uint32_t)returned, words[HIGH][0] = (uint32_t)(returned >> 32);                              \
            memcpy(out + 4 * i, words[wanted_word], 4);                                                                   \
            if (flags)                                                                                                    \
                flags[i] = take_flags();                                                                                  \
        }                                                                                                                 \
    }
#define AS(RESULT, ...) ((RESULT (*)(__VA_ARGS__))target)

/* These are made twice: for floats, and for small floats that are passed as bits. */
#define LOOPS_IN_PARTS(NAME, ARG, RESULT, BITS)                                                                           \
    LOOP_IN_PARTS(NAME##_two_pointers, ARG, int, (AS(void, ARG, void *, void *)(x, p, q), 0))                             \
    LOOP_IN_PARTS(NAME##_one_pointer, ARG, int, BITS(AS(RESULT, ARG, void *)(x, p)))                                      \
    LOOP_IN_PARTS(NAME##_two_and_pointer, ARG, ARG, BITS(AS(RESULT, ARG, ARG, void *)(x, y, p)))                          \
    LOOP_IN_PARTS(NAME##_and_int32, ARG, int32_t, BITS(AS(RESULT, ARG, int32_t)(x, y)))                                   \
    LOOP_IN_PARTS(NAME##_and_int64, ARG, int64_t, BITS(AS(RESULT, ARG, int64_t)(x, y)))                                   \
    LOOP_IN_PARTS(NAME##_to_64_bits, ARG, int, AS(uint64_t, ARG)(x))                                                      \
    LOOP_IN_PARTS(NAME##_to_long, ARG, int, (uint64_t)(int64_t)AS(long, ARG)(x))
#define ROWS_IN_PARTS(NAME, T)                                                                                            \
    {T, "void," T "," T, 4, NAME##_two_pointers, {FIRST_WRITTEN, SECOND_WRITTEN}},                                        \
    {T, T "," T, 4, NAME##_one_pointer, {LOW, FIRST_WRITTEN}},                                                            \
    {T, T ",int32", 4, NAME##_one_pointer, {LOW, FIRST_WRITTEN}},                                                         \
    {T "," T, T ",int32", 8, NAME##_two_and_pointer, {LOW, FIRST_WRITTEN}},                                               \
    {T ",int32", T, 8, NAME##_and_int32, {LOW}},                                                                          \
    {T ",int64", T, 12, NAME##_and_int64, {LOW}},                                                                         \
    {T, "int64", 4, NAME##_to_64_bits, {LOW, HIGH}},                                                                      \
    {T, "uint64", 4, NAME##_to_64_bits, {LOW, HIGH}},                                                                     \
    {T, "long", 4, NAME##_to_long, {LOW, HIGH}}

LOOPS_IN_PARTS(floats, float_arg, float, bits_of)
LOOPS_IN_PARTS(bits, uint32_t, uint32_t, )
LOOP_IN_PARTS(from_64_bits, uint64_t, int, bits_of(AS(float, uint64_t)(x)))

static int is_plain = 1; /* the function takes one type of 32 bits or a float64, and gives 32 bits */

/* Returns NULL for a plain function. */
static loop_function *loop_in_parts(const char *args, const char *result, const char *part) {
    static const struct { const char *args, *result; size_t size; loop_function *loop; int words[2]; } known[] = {
        ROWS_IN_PARTS(floats, "float32"),
        ROWS_IN_PARTS(bits, "uint32"),
        {"int64", "float32", 8, from_64_bits, {LOW}},
        {"uint64", "float32", 8, from_64_bits, {LOW}},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (strcmp(args, known[i].args) == 0 && strcmp(result, known[i].result) == 0) {
            is_plain = 0, input_size = known[i].size, wanted_word = known[i].words[strcmp(part, "1") == 0];
            say("detail.long", strcmp(result, "long") == 0 && sizeof(long) == 4 ? "32 bits" : "");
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
    if (strcmp(args, "uint32,uint32") == 0)
        return input_size = 8, two_integers;
    if (strcmp(args, "uint32,uint32,uint32") == 0)
        return input_size = 12, three_integers;
    quit("LACK", "the worker cannot call a function of %s", args);
}

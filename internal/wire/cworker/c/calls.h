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

static loop_function *loop_for(const char *args, const char *result) {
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

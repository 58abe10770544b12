/* ---- Floats of 16 and 8 bits. They go through the loops for float32 or for uint32, in the low end of a word. ---- */

static const char *small_type = ""; /* the one that the function takes or gives */
static uint32_t result_mask = ~0u;
static int takes_pairs;

static int bits_of_small(const char *type) {
    return is_one_of(type, " float16 bfloat16 ") ? 16 : is_one_of(type, " e4m3 e5m2 ") ? 8 : 0;
}

/* Returns a list of types with another in place of each small one. */
static char *replace_small(const char *types, const char *other) {
    char *list = strdup(types), *replaced = calloc(2 * strlen(types) + 2, 1);
    for (char *type = strtok(list, ","); type; type = strtok(NULL, ",")) {
        if (bits_of_small(type))
            small_type = type;
        strcat(strcat(replaced, *replaced ? "," : ""), bits_of_small(type) ? other : type);
    }
    return replaced;
}

#if defined _WIN64 && defined __x86_64__ && defined __FLT16_MAX__
static _Float16 second_of(_Float16 x, _Float16 y) { return (void)x, y; }

/* On Windows clang passes a _Float16 in a float register, and gcc in an integer one. */
static int passes_floats_as_bits(void) {
    function volatile call = (function)second_of;
    return (uint16_t)((uint32_t(*)(uint32_t, uint32_t))call)(0x1234, 0x5a78) == 0x5a78;
}
#else
static int passes_floats_as_bits(void) { return 0; }
#endif

/* Chooses the loop. stated is what followed a slash after the symbol, or NULL. Returns it unless it was a convention. */
static const char *prepare_small(const char *library, const char *symbol, const char *stated) {
    int is_stated = stated && is_one_of(stated, " bits float ");
    if (!*small_type) {
        if (is_stated)
            quit("FAIL", "/%s is for floats of 16 or 8 bits, and %s has none", stated, term("function"));
        return stated;
    }
#ifdef OWN
    int is_standard = 0;
#else
    int is_standard = !library;
#endif
    const char *convention = is_stated ? stated : bits_of_small(small_type) == 8 ? "bits" : is_standard ? "float" : NULL;
    if (!convention)
        quit("FAIL", "cannot tell how %s passes %s values; follow the symbol with /bits if it has them as unsigned integers, "
                     "or /float if as _Float16 or __bf16", symbol, small_type);
    int as_bits = strcmp(convention, "bits") == 0 || (!library && passes_floats_as_bits());
#if !defined __x86_64__ && !defined __aarch64__
    if (!as_bits)
        quit("FAIL", "on " ARCH " the worker passes %s values only as unsigned integers", small_type);
#endif
    const char *called_as = as_bits ? "uint32" : "float32";
    loop = loop_for(replace_small(term("args"), called_as), replace_small(term("result"), called_as), term("part"));
    takes_pairs = strcmp(replace_small(term("args"), "small"), "small,small") == 0;

    /* Of several results only the first, or both, are floats. */
    const char *results = replace_small(term("result"), "small");
    if (*term("part") == '1' ? strstr(results, ",small") != NULL : strstr(results, "small") != NULL)
        result_mask = (1u << bits_of_small(small_type)) - 1, unwritten = UNWRITTEN_SMALL;
    say("types", small_type);
    say("detail.passed as", convention);
    return is_stated ? NULL : stated;
}

/* Lists the arguments of a SPAN of a function of two. */
static const unsigned char *list_pairs(uint32_t first, uint32_t count) {
    static uint32_t pairs[BATCH][2];
    for (uint32_t i = 0; i < count; i++, first++)
        pairs[i][0] = first >> 16, pairs[i][1] = first & 0xffff;
    return (const unsigned char *)pairs;
}

/* C leaves the rest of a small result's register undefined. */
static void trim_outputs(unsigned char *out, size_t count) {
    typedef uint32_t word __attribute__((aligned(1), may_alias));
    typedef uint32_t four __attribute__((vector_size(16), aligned(1), may_alias));
    uint32_t mask = result_mask;
    size_t i = 0;
    _Pragma("GCC unroll 4") for (; i + 4 <= count; i += 4)
        *(four *)(out + 4 * i) &= mask;
    for (; i < count; i++)
        *(word *)(out + 4 * i) &= mask;
}

/* ---- What a symbol's name says of its vectors. The rules are those of lib:, with SVE added. ---- */

struct shape {
    char count[16];        /* of lanes: a number, or "x" if the CPU chooses; empty for a scalar function */
    char instructions[32]; /* as libmvec or SLEEF names them, if the name says */
};

static int is_one_of(const char *word, const char *spaced) {
    char sought[40];
    snprintf(sought, sizeof sought, " %.32s ", word);
    return strstr(spaced, sought) != NULL;
}

static __attribute__((noreturn)) void refuse_double(const char *symbol) {
    quit("FAIL", "%s is a function of float64, and %s takes %s; name the symbol for float", symbol, term("function"), term("args"));
}

/* _ZGVdN8v_asinf has the instruction set, masked or not, the lanes, and a letter for each argument. */
static int read_vector_abi(const char *symbol, size_t arity, struct shape *shape) {
    char set[2], masked[2], count[16], letters[16], as_float[256];
    int end = 0;
    if (sscanf(symbol, "_ZGV%1[a-z]%1[NM]%15[0-9x]%15[a-zA-Z0-9]_%n", set, masked, count, letters, &end) != 4 || !end)
        return 0;
    const char *name = symbol + end + strspn(symbol + end, "_"), *finite = strstr(name, "_finite");
    snprintf(as_float, sizeof as_float, "%.*sf", (int)(finite ? (size_t)(finite - name) : strlen(name)), name);
    if (strcmp(as_float, term("function")) == 0)
        refuse_double(symbol);
    if ((*masked == 'M' && *set != 's') || strlen(letters) != arity || strspn(letters, "v") != arity)
        quit("FAIL", "%s does not take %d plain vector(s), as %s needs", symbol, (int)arity, term("function"));
    if (*set == 's' && *count != 'x')
        quit("FAIL", "%s is for one length of SVE vector; name the scalable variant, which has x in place of %s", symbol, count);
    strcpy(shape->count, count), strcpy(shape->instructions, set);
    return 1;
}

/* Sleef_asinf8_u10avx2 has the type and the lanes, then the accuracy and the instruction set. */
static int read_sleef(const char *symbol, char type, const char *counts, struct shape *shape) {
    if (strncmp(symbol, "Sleef_", 6) != 0 || !symbol[6])
        return 0;
    for (const char *at = symbol + 7; (at = strchr(at, type)); at++) {
        char count[16] = "";
        if (sscanf(at + 1, "%15[^_]", count) != 1 || !is_one_of(count, counts))
            continue;
        const char *rest = at + 1 + strlen(count);
        if (*rest && *++rest == 'u')
            rest += 1 + strspn(rest + 1, "0123456789");
        strcpy(shape->count, count);
        snprintf(shape->instructions, sizeof shape->instructions, "%s", rest);
        return 1;
    }
    return 0;
}

/* stated is what followed a slash after the symbol, or NULL. */
static struct shape shape_of(const char *symbol, const char *stated, size_t arity) {
    struct shape shape = {"", ""}, of_double;
    if (!read_vector_abi(symbol, arity, &shape) && !read_sleef(symbol, 'f', " 1 4 8 16 x ", &shape)) {
        if (read_sleef(symbol, 'd', " 1 2 4 8 x ", &of_double) && strcmp(term("args"), "float64") != 0)
            refuse_double(symbol);
        if (stated && !is_one_of(stated, " 1 4 8 16 sve "))
            quit("FAIL", "%s is followed by /%s, and not by /4, /8, /16 or /sve", symbol, stated);
        if (stated)
            snprintf(shape.count, sizeof shape.count, "%s", strcmp(stated, "sve") == 0 ? "x" : stated);
    }
    if (strcmp(shape.count, "1") == 0)
        *shape.count = 0;
    return shape;
}

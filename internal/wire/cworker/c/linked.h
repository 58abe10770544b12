/* ---- The functions that are linked in. ---- */

#ifdef COMPILED
/* The source compile: builds this file once, with OWN empty, and links it with a pointer to each function in turn. */
extern const function everyfloat_function;
#endif

#ifdef OWN
/* The alias gets round any prototype in math.h. The types are those that everyfloat gives. */
#define QUOTED(text) #text
#define LABEL(prefix, symbol) QUOTED(prefix) #symbol
#define SERVE(name, symbol, ...) void own_##name(void) __asm__(LABEL(__USER_LABEL_PREFIX__, symbol));
OWN
#undef SERVE
#define SERVE(name, symbol, ...) {#name, #symbol, #__VA_ARGS__, own_##name},
#endif
/* A static worker has only what it names. This is all that C libraries have for float, not everyfloat's list. */
#define STANDARD(name) {#name, #name, "", (function)name},

static const struct { const char *name, *symbol, *lanes; function address; } linked[] = {
#ifdef OWN
    OWN
#elif !defined _WIN32
    STANDARD(acosf) STANDARD(acoshf) STANDARD(asinf) STANDARD(asinhf) STANDARD(atan2f) STANDARD(atanf) STANDARD(atanhf)
    STANDARD(cbrtf) STANDARD(ceilf) STANDARD(copysignf) STANDARD(cosf) STANDARD(coshf) STANDARD(erfcf) STANDARD(erff)
    STANDARD(exp2f) STANDARD(expf) STANDARD(expm1f) STANDARD(fabsf) STANDARD(fdimf) STANDARD(floorf) STANDARD(fmaf)
    STANDARD(fmaxf) STANDARD(fminf) STANDARD(fmodf) STANDARD(hypotf) STANDARD(ilogbf) STANDARD(lgammaf) STANDARD(log10f)
    STANDARD(log1pf) STANDARD(log2f) STANDARD(logbf) STANDARD(logf) STANDARD(nearbyintf) STANDARD(nextafterf) STANDARD(powf)
    STANDARD(remainderf) STANDARD(rintf) STANDARD(roundf) STANDARD(sinf) STANDARD(sinhf) STANDARD(sqrtf) STANDARD(tanf)
    STANDARD(tanhf) STANDARD(tgammaf) STANDARD(truncf)
    STANDARD(frexpf) STANDARD(ldexpf) STANDARD(llrintf) STANDARD(llroundf) STANDARD(lrintf) STANDARD(lroundf) STANDARD(modff)
    STANDARD(remquof) STANDARD(scalbnf)
#if defined __linux__ && !defined __ANDROID__
    STANDARD(exp10f) STANDARD(j0f) STANDARD(j1f) STANDARD(significandf) STANDARD(y0f) STANDARD(y1f)
    STANDARD(lgammaf_r) STANDARD(sincosf)
#endif
#if __GLIBC__ == 2 && __GLIBC_MINOR__ >= 25
    STANDARD(nextdownf) STANDARD(nextupf) STANDARD(roundevenf)
#endif
#if __GLIBC__ == 2 && __GLIBC_MINOR__ >= 35
    STANDARD(fmaximumf) STANDARD(fminimumf)
#endif
#if __GLIBC__ == 2 && __GLIBC_MINOR__ >= 40
    STANDARD(exp10m1f) STANDARD(exp2m1f) STANDARD(log10p1f) STANDARD(log2p1f) STANDARD(logp1f)
#endif
#if __GLIBC__ == 2 && __GLIBC_MINOR__ >= 41
    STANDARD(acospif) STANDARD(asinpif) STANDARD(atan2pif) STANDARD(atanpif) STANDARD(cospif) STANDARD(sinpif) STANDARD(tanpif)
#endif
#if __GLIBC__ == 2 && __GLIBC_MINOR__ >= 42
    STANDARD(compoundnf) STANDARD(pownf) STANDARD(powrf) STANDARD(rootnf) STANDARD(rsqrtf)
#endif
#endif
    {NULL, NULL, NULL, NULL},
};

/* shared is the function of that name in a shared libm, if there is one. */
static void find_linked(const char *name, function shared) {
    int i = 0;
    while (linked[i].name && strcmp(linked[i].name, name) != 0)
        i++;
#if defined COMPILED
    shared = everyfloat_function;
#elif defined OWN
    shared = NULL; /* it must not stand in for one that was left out */
#endif
    if (!(target = linked[i].name ? linked[i].address : shared))
        quit("LACK", "the worker has no %s linked in", name);
#if defined(math_errhandling) && !defined(OWN) && !defined(__GLIBC__)
    /* musl and macOS say that they never set it. glibc's macro follows this file's compiler flags, not the library's. */
    target_errno = math_errhandling & MATH_ERRNO ? &errno : NULL;
#else
    target_errno = &errno;
#endif
    if (linked[i].name && *linked[i].lanes)
        target_lanes = linked[i].lanes;
    say("symbol", target_symbol = linked[i].name ? linked[i].symbol : name);
}

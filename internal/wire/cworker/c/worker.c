/* A worker for everyfloat, protocol version 1. Sweep it with: everyfloat sweep asinf --impl exec:./worker
 *
 *   cc -O2 worker.c -o worker -lm
 *
 *   worker                     serves the C library that it is linked with; on Windows, ucrtbase.dll
 *   worker LIBRARY [SYMBOL]    serves a shared library or DLL
 *
 * To serve functions of your own, link them in and name them:
 *
 *   cc -O2 worker.c mine.c -o worker -lm '-DOWN=SERVE(asinf, my_asinf) SERVE(sinf, my_sinf)'
 *
 * A function of vectors is known by a name of libmvec's or SLEEF's kind. For any other, give the lanes as 4, 8, 16 or sve:
 * SERVE(asinf, my_asinf, 8), or as the SYMBOL my_asinf/8.
 *
 * A function of 16-bit floats has them as _Float16 or __bf16, or as uint16_t. Say which with float or bits:
 * SERVE(asinf16, my_asin, float), or as the SYMBOL my_asin/bits.
 *
 * It needs gcc or clang, and a little-endian CPU.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "this worker needs a little-endian CPU"
#endif

#include "frames.h"
#include "control.h"
#include "sha256.h"

typedef void (*function)(void);

static function target;
static int *target_errno; /* NULL if the function's errno cannot be found */
static const char *target_symbol, *target_lanes; /* the second is what was stated, or NULL */
static const char *other_name; /* the symbol to try if C's name is missing, or NULL */

/* Returns the name under which this system's library exports a function that C names otherwise, or NULL. */
static const char *name_here(const char *name) {
    static const char *const names[] = {
#if defined _WIN32
        "_copysignf", "_hypotf", "_logbf", "_nextafterf",
#elif defined __APPLE__
        "__cospif", "__exp10f", "__sinpif", "__tanpif",
#endif
        NULL,
    };
    int i = 0;
    while (names[i] && strcmp(names[i] + strspn(names[i], "_"), name) != 0)
        i++;
    return names[i];
}

#include "linked.h"
#include "on_windows.h"
#include "load_posix.h"
#include "on_posix.h"
#include "calls.h"
#include "shape.h"
#include "vectors.h"
#include "memory.h"
#include "small.h"

static void open_function(const char *library, char *symbol) {
    const char *name = term("function");
    loop = loop_for(replace_small(term("args"), "float32"), replace_small(term("result"), "float32"), term("part"));
    flush = *term("ftz") != 0, denormals_zero = *term("daz") != 0, x87_bits = atoi(term("x87"));
    with_flags = *term("flags") != 0;

    /* Start-up code that -ffast-math links in, here or in a preloaded library, has run by now. */
    if (!behaves(0, flush, denormals_zero) && !behaves(0, 0, 0))
        quit("FAIL", "the worker starts with flush-to-zero on or in a directed mode, as after linking with -ffast-math; "
                     "to sweep it in the state that it sets, ask for that state, as with --ftz --daz");
    control start = get_control(), wanted = enter_state(0);
    set_control(start);
    other_name = symbol ? NULL : name_here(name);
    char *slash = symbol ? strchr(symbol, '/') : NULL;
    if (slash)
        *slash = 0, target_lanes = slash + 1;
    find_function(library, target_symbol = symbol && *symbol ? symbol : name);
    if (get_control() != start && get_control() != wanted)
        quit("FAIL", "loading %s changed the floating-point control register from %llx to %llx; "
                     "to sweep it in the state that it sets, ask for that state, as with --ftz --daz",
             library, start, get_control());
    set_control(start);
    prepare_vectors(target_symbol, prepare_small(library, target_symbol, target_lanes));

    /* An emulator may take a mode and ignore it, so only those that change a result as they should are offered. */
    char modes[32] = "";
    for (int mode = 0; mode < 4; mode++) {
        enter_state(mode);
        if (behaves(mode, flush, denormals_zero) && has_precision(x87_bits))
            strcat(strcat(modes, *modes ? "," : ""), mode_names[mode]);
        set_control(start);
    }
    if (!*modes)
        quit("FAIL", "the flush-to-zero, denormals-are-zero or x87 precision asked for has no effect in this " ARCH " worker");

    char features[256];
    snprintf(features, sizeof features, "%s", term("without"));
    for (char *feature = strtok(features, ","); feature; feature = strtok(NULL, ","))
        switch_off(feature);
    describe_switches();

    static const char *const confirmed[] = {"function", "args", "result", "part", "ftz", "daz", "x87", "without"};
    for (size_t i = 0; i < sizeof confirmed / sizeof *confirmed; i++)
        say(confirmed[i], term(confirmed[i]));
    say("modes", modes);
    say_number("lanes", lanes);
    say("flags", with_flags ? "1" : "");
    say("errno", target_errno ? "1" : "");
    say("os", OS);
    say("arch", ARCH);
    describe_cpu();
    take_shared_memory();
    send_text("INFO", info);
}

static void answer(int listed) {
    static unsigned char frame[8 + 4 * 8 * MAX_COUNT + 4];
    struct { uint32_t modes, count; uint64_t first; } head;
    if (payload_size < sizeof head)
        quit("FAIL", "a request is too short");
    memcpy(&head, payload, sizeof head);
    size_t each = lanes > 1 ? 8 : with_flags ? 5 : 4;
    if ((uint64_t)head.count * (unsigned)__builtin_popcount(head.modes) > BATCH || head.count > (shared_memory ? BATCH : MAX_COUNT) ||
        payload_size != sizeof head + (listed ? head.count * input_size : 0) || (!listed && input_size != 4 && !takes_pairs))
        quit("FAIL", "a request's length does not match its count");
    const unsigned char *list = listed ? payload + sizeof head : takes_pairs ? list_pairs((uint32_t)head.first, head.count) : NULL;

    unsigned char *out = shared_memory ? shared_memory : frame + 8;
    control start = get_control();
    for (int mode = 0; mode < 4; mode++) {
        if (!(head.modes >> mode & 1))
            continue;
        control wanted = enter_state(mode);
        loop(list, (uint32_t)head.first, head.count, out);
        control after = get_control();
        set_control(start);
        if (after != wanted)
            quit("CTRL", "the control register went from %llx to %llx", wanted, after);
        if (~result_mask)
            trim_outputs(out, head.count);
        out += head.count * each;
    }
    send_frame(lanes > 1 ? "TWIN" : "OUTS", frame, shared_memory ? 0 : (size_t)(out - frame) - 8);
}

int main(int argc, char **argv) {
    if (argc > 3 || isatty(0)) {
        fprintf(stderr, "usage: everyfloat sweep FUNC --impl 'exec:%s [LIBRARY [SYMBOL]]'\n", argv[0]);
        return 2;
    }
    take_streams();
    prepare_process();
    send_bytes("everyfloat worker 1\n", 20);
    if (strcmp(receive_frame(), "OPEN") != 0)
        quit("FAIL", "the first frame is not OPEN");
#ifdef COMPILED
    open_function(NULL, argv[1]);
#else
    open_function(argc > 1 ? argv[1] : NULL, argc > 2 ? argv[2] : NULL);
#endif
    for (;;) {
        const char *tag = receive_frame();
        if (strcmp(tag, "SPAN") != 0 && strcmp(tag, "LIST") != 0)
            quit("FAIL", "a frame is neither SPAN nor LIST");
        answer(*tag == 'L');
    }
}

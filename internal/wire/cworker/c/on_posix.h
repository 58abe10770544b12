/* ---- Linux, macOS and the BSDs. ---- */

#ifndef _WIN32
#include <poll.h>
#include <signal.h>
#include <sys/time.h>

#if defined __linux__
#define OS "linux"
#elif defined __APPLE__
#define OS "darwin"
#else
#define OS "unix"
#endif

#ifdef __GLIBC__
#include <gnu/libc-version.h>
#include <sys/auxv.h>
#if (defined __x86_64__ || defined __i386__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
#include <sys/platform/x86.h>
#endif
#endif

static int in_glibc; /* the function is that of the glibc which this process runs on */

/* A worker on another machine cannot be killed, so one that hangs must notice by itself that its input has closed. */
static void check_parent(int number) {
    struct pollfd stream = {input, 0, 0};
    int saved = errno;
    if (poll(&stream, 1, 0) > 0 && stream.revents & POLLHUP)
        _exit(128 + number);
    errno = saved;
}

static void prepare_process(void) {
    struct sigaction action;
    memset(&action, 0, sizeof action);
    action.sa_handler = check_parent, action.sa_flags = SA_RESTART;
    sigaction(SIGVTALRM, &action, NULL);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){{1, 0}, {1, 0}}, NULL);
}

static void find_function(const char *library, const char *symbol) {
    void *handle = library ? load(library, symbol) : CAN_LOAD ? dlopen(NULL, RTLD_LAZY) : NULL;
#ifndef OWN
    if (!library && other_name && !in_libm(symbol) && in_libm(other_name))
        symbol = other_name;
#endif
    if (!library)
        find_linked(symbol, in_libm(symbol)), target = past_stub(target);
    const char *file = file_of(target), *program = file_of((function)find_linked);
    int in_program = !file || (program && strcmp(file, program) == 0);
    char *path = realpath(in_program ? "/proc/self/exe" : file, NULL);
    file = path ? path : file ? file : "";
    say("library", file);
    say("sha256", hash_of(fopen(file, "rb")).hex);
    say_dependencies(handle, file);
#ifdef __GLIBC__
    const char *libc = file_of(past_stub((function)gnu_get_libc_version)), *name = strrchr(file, '/');
    char *libc_path = libc ? realpath(libc, NULL) : NULL, version[64];
    if (!in_program)
        in_glibc = name && libc_path && strncmp(name, "/libm.", 6) == 0 && strncmp(file, libc_path, (size_t)(name - file) + 1) == 0;
#ifndef OWN
    else /* with no loader, the program is static */
        in_glibc = getauxval(AT_BASE) == 0;
#endif
    snprintf(version, sizeof version, in_program ? "static, with glibc %s" : "glibc %s", gnu_get_libc_version());
    say("version", in_glibc ? version : "");
#endif
}

static void switch_off(const char *feature) {
    if (!in_glibc)
        quit("FAIL", "cannot switch off %s: only glibc's own functions obey its tunables", feature);
#ifdef CPU_FEATURE_ACTIVE
#define CHECK(name, NAME)                                                                                                 \
    if (strcmp(feature, name) == 0) {                                                                                     \
        if (!CPU_FEATURE_PRESENT(NAME))                                                                                   \
            quit("FAIL", "cannot switch off " name ": this CPU does not have it, so nothing would change");               \
        if (CPU_FEATURE_ACTIVE(NAME))                                                                                     \
            quit("FAIL", "cannot switch off " name ": glibc still has it on; the worker's command must set "              \
                         "GLIBC_TUNABLES=glibc.cpu.hwcaps=-" #NAME);                                                      \
        return;                                                                                                           \
    }
    CHECK("avx", AVX) CHECK("avx2", AVX2) CHECK("avx512f", AVX512F) CHECK("fma", FMA) CHECK("fma4", FMA4) CHECK("sse4.1", SSE4_1)
#endif
    quit("FAIL", "cannot switch off %s: that takes glibc 2.33 or later on x86", feature);
}

static void describe_switches(void) {
    const char *tunables = getenv("GLIBC_TUNABLES");
    say("detail.GLIBC_TUNABLES", tunables && in_glibc && strstr(tunables, "cpu.") ? tunables : "");
}
#endif

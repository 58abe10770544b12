/* ---- Linux, macOS and the BSDs. ---- */

#ifndef _WIN32
#include <dlfcn.h>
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
#include <link.h>
#include <sys/auxv.h>
/* Weak, so that a static worker, and one for a glibc that keeps these in libdl, links without them. */
#pragma weak dlopen
#pragma weak dlsym
#pragma weak dladdr
#pragma weak dladdr1
#pragma weak dlerror
#define CAN_LOAD (dlopen && dlsym && dladdr && dlerror)
#if (defined __x86_64__ || defined __i386__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
#include <sys/platform/x86.h>
#endif
#else
#define CAN_LOAD 1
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

static const char *file_of(function address) {
    Dl_info found;
    return CAN_LOAD && dladdr((void *)address, &found) && found.dli_fname && *found.dli_fname ? found.dli_fname : NULL;
}

static void load(const char *library, const char *symbol) {
    if (!CAN_LOAD)
        quit("FAIL", "cannot load %s: the worker is static, or was linked without -ldl", library);
    /* The loader would pass over a file in the working directory for one of its own. */
    char *local = realpath(library, NULL);
    void *handle = dlopen(local ? local : library, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        quit("FAIL", "cannot load %s: %s", library, dlerror());
    if (!(target = (function)dlsym(handle, symbol)))
        quit("LACK", "%s has no symbol %s", library, symbol);
    /* dlsym also searches a library's dependencies, which would test the system's function in place of a missing one. */
    const char *file = file_of(target);
    if (!file || dlopen(file, RTLD_LAZY | RTLD_NOLOAD) != handle)
        quit("LACK", "%s has no symbol %s of its own; it only links %s, which has", library, symbol, file ? file : "another library");
    /* A library that brings a C runtime of its own has another errno. */
    void *theirs = dlsym(handle, "__errno_location");
    target_errno = !theirs || theirs == dlsym(RTLD_DEFAULT, "__errno_location") ? &errno : NULL;
    say("symbol", symbol);
}

/* A program that is not position-independent has only a stub for a library's function, which would hide its file. */
static function past_stub(function address) {
#ifdef __GLIBC__
    Dl_info found;
    void *entry = NULL;
    if (CAN_LOAD && dladdr1 && dladdr1((void *)address, &found, &entry, RTLD_DL_SYMENT) && entry &&
        ((ElfW(Sym) *)entry)->st_shndx == SHN_UNDEF)
        return (function)dlsym(RTLD_NEXT, found.dli_sname);
#endif
    return address;
}

static void find_function(const char *library, const char *symbol) {
    if (library)
        load(library, symbol);
    else
        find_linked(symbol), target = past_stub(target);
    const char *file = file_of(target), *program = file_of((function)find_linked);
    int in_program = !file || (program && strcmp(file, program) == 0);
    char *path = realpath(in_program ? "/proc/self/exe" : file, NULL);
    file = path ? path : file ? file : "";
    say("library", file);
    say_hash(fopen(file, "rb"));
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

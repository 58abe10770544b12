/* ---- Loading a library as a program that links it alone would. ---- */

#ifndef _WIN32
#include <dlfcn.h>
#if defined __linux__ && !defined __ANDROID__
#include <link.h>
#define HAS_LINK_MAPS
#endif

#ifdef __GLIBC__
#include <gnu/lib-names.h>
#include <gnu/libc-version.h>
/* Weak, so that a static worker, and one for a glibc that keeps these in libdl, links without them. */
#pragma weak dlopen
#pragma weak dlmopen
#pragma weak dlinfo
#pragma weak dlsym
#pragma weak dladdr
#pragma weak dladdr1
#pragma weak dlerror
#define CAN_LOAD (dlopen && dlmopen && dlinfo && dlsym && dladdr && dladdr1 && dlerror)
#else
#define CAN_LOAD 1
#endif

static const char *file_of(function address) {
    Dl_info found;
    return CAN_LOAD && dladdr((void *)address, &found) && found.dli_fname && *found.dli_fname ? found.dli_fname : NULL;
}

/* A program that is not position-independent has only a stub for a library's function, which would hide its file. */
static function past_stub(function address) {
#ifdef __GLIBC__
    Dl_info found;
    void *entry = NULL;
    if (CAN_LOAD && dladdr1((void *)address, &found, &entry, RTLD_DL_SYMENT) && entry && ((ElfW(Sym) *)entry)->st_shndx == SHN_UNDEF)
        return (function)dlsym(RTLD_NEXT, found.dli_sname);
#endif
    return address;
}

/* libm is found by one of its functions. compile: has no use for that, and wants only the user's code to call libm. */
#ifdef COMPILED
#define OF_LIBM abort
#else
#define OF_LIBM lgammaf
#endif

/* Returns a function of the shared libm that the worker is linked with, or NULL. */
static function in_libm(const char *symbol) {
    const char *libm = file_of(past_stub((function)OF_LIBM));
    function found = libm ? (function)dlsym(RTLD_NEXT, symbol) : NULL;
    return found && file_of(found) && strcmp(file_of(found), libm) == 0 ? found : NULL;
}

#ifdef HAS_LINK_MAPS
/* Returns the first of the files that are loaded together with a handle's. */
static struct link_map *first_file(void *handle) {
    struct link_map *file = NULL;
    if (handle && dlinfo(handle, RTLD_DI_LINKMAP, &file) == 0)
        while (file->l_prev)
            file = file->l_prev;
    return file;
}

static uintptr_t dynamic_value(const struct link_map *file, long tag) {
    for (const ElfW(Dyn) *entry = file->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* Some loaders add the file's base to these addresses, and some leave that to the reader. */
static const char *dynamic_table(const struct link_map *file, long tag) {
    uintptr_t address = dynamic_value(file, tag);
    return (const char *)(address && address < file->l_addr ? address + file->l_addr : address);
}

static void say_dependencies(void *handle, const char *library) {
    for (struct link_map *file = first_file(handle); file; file = file->l_next) {
        char *path = file->l_name && strchr(file->l_name, '/') ? realpath(file->l_name, NULL) : NULL;
        if (path && strcmp(path, library) != 0)
            say_dependency(strrchr(file->l_name, '/') + 1, fopen(path, "rb"));
        free(path);
    }
}
#else
static void say_dependencies(void *handle, const char *library) { (void)handle, (void)library; }
#endif

#ifdef HAS_LINK_MAPS
static int same_file(void *a, function b) { return file_of((function)a) && file_of(b) && strcmp(file_of((function)a), file_of(b)) == 0; }

static int in_c_library(void *address) { return same_file(address, past_stub((function)abort)) || same_file(address, past_stub((function)OF_LIBM)); }

/* The loader looks in the worker's C library first, so a file must not refer to a symbol that both define. */
static void refuse_taken_symbols(void *handle, const struct link_map *file, long table, long size, size_t step) {
    const ElfW(Sym) *symbols = (const ElfW(Sym) *)dynamic_table(file, DT_SYMTAB);
    for (size_t at = 0; at < dynamic_value(file, size); at += step) {
        uint64_t about = ((const ElfW(Rel) *)(dynamic_table(file, table) + at))->r_info;
        const char *name = dynamic_table(file, DT_STRTAB) + symbols[about >> (sizeof(void *) == 8 ? 32 : 8)].st_name;
        void *own = dlsym(handle, name), *given = dlsym(RTLD_NEXT, name);
        if (own && given && !in_c_library(own) && in_c_library(given))
            quit("FAIL", "the library's calls to its own %s would go to the worker's C library, and this loader cannot prevent that; "
                         "link it with -Wl,-Bsymbolic or into the worker, or unset LD_PRELOAD if it is set", name);
    }
}
#endif

static void *load_beside_worker(const char *path) {
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        quit("FAIL", "cannot load %s: %s", path, dlerror());
#ifdef HAS_LINK_MAPS
    struct link_map *file = NULL;
    for (dlinfo(handle, RTLD_DI_LINKMAP, &file); file; file = file->l_next) {
        size_t with_addend = sizeof(ElfW(Rela)), without = sizeof(ElfW(Rel));
        refuse_taken_symbols(handle, file, DT_RELA, DT_RELASZ, with_addend);
        refuse_taken_symbols(handle, file, DT_REL, DT_RELSZ, without);
        refuse_taken_symbols(handle, file, DT_JMPREL, DT_PLTRELSZ, dynamic_value(file, DT_PLTREL) == DT_RELA ? with_addend : without);
    }
#endif
    return handle;
}

#ifdef __GLIBC__
/* glibc's libm chooses its code for the CPU from the loader's private data, whose layout changes between releases. */
static void refuse_another_glibc(const struct link_map *file) {
    const char *strings = dynamic_table(file, DT_STRTAB), *name = strings + dynamic_value(file, DT_SONAME);
    const char *libc = file_of(past_stub((function)gnu_get_libc_version));
    if (!strings || !libc || !strrchr(libc, '/') || !memmem(strings, dynamic_value(file, DT_STRSZ), "GLIBC_PRIVATE", 14) ||
        (strcmp(name, LIBM_SO) != 0 && strcmp(name, LIBC_SO) != 0 && strcmp(name, "libmvec.so.1") != 0))
        return;
    char ours[4200];
    snprintf(ours, sizeof ours, "%.*s/%s", (int)(strrchr(libc, '/') - libc), libc, name);
    if (strcmp(hash_of(fopen(ours, "rb")).hex, hash_of(fopen(file->l_name, "rb")).hex) != 0)
        quit("FAIL", "%s is a part of another glibc, and gives other results under this one's loader; "
                     "name it as lib:PATH, or run the worker under its own loader", file->l_name);
}

/* A namespace of its own holds none of the worker's libraries, and has the library's own symbols first. */
static void *load_in_namespace(const char *path) {
    void *handle = dlmopen(LM_ID_NEWLM, path, RTLD_NOW);
    if (!handle) {
        char cause[1024];
        snprintf(cause, sizeof cause, "%s", dlerror());
        Lmid_t space;
        void *libm = strstr(cause, "undefined symbol") ? dlmopen(LM_ID_NEWLM, LIBM_SO, RTLD_NOW) : NULL;
        if (!libm || dlinfo(libm, RTLD_DI_LMID, &space) != 0)
            quit("FAIL", "cannot load %s: %s", path, cause);
        if (!(handle = dlmopen(space, path, RTLD_NOW | RTLD_DEEPBIND)))
            quit("FAIL", "cannot load %s: %s; libm lacks it too, so link the library with one that defines it", path, dlerror());
        say("note.0", "the library uses libm without linking it, so it was given the system's, as with -lm");
    }
    return handle;
}

/* A new namespace would lack the preloaded libraries, which come first in any program, and a sanitizer's runtime. */
static void *load_alone(const char *path) {
    const char *preloaded = getenv("LD_PRELOAD");
    int shares = (preloaded && *preloaded) || dlsym(RTLD_DEFAULT, "__asan_init");
    if (shares)
        say("note.0", "with LD_PRELOAD or a sanitizer, the library gets the worker's libm and libc even if it has copies of its own");
    void *handle = shares ? load_beside_worker(path) : load_in_namespace(path);
    for (struct link_map *file = first_file(handle); file; file = file->l_next)
        refuse_another_glibc(file);
    return handle;
}

static int defines(void *handle, function address) {
    Dl_info found;
    void *file = NULL, *own = NULL;
    return dladdr1((void *)address, &found, &file, RTLD_DL_LINKMAP) && dlinfo(handle, RTLD_DI_LINKMAP, &own) == 0 && file == own;
}
#else
static void *load_alone(const char *path) { return load_beside_worker(path); }

static int defines(void *handle, function address) { return file_of(address) && dlopen(file_of(address), RTLD_LAZY | RTLD_NOLOAD) == handle; }
#endif

/* Each C runtime has an errno of its own. musl's, under glibc's loader, would point into glibc's thread data. */
static int *errno_of(void *handle) {
#ifdef __GLIBC__
    Lmid_t space;
    void *libc = dlinfo(handle, RTLD_DI_LMID, &space) == 0 ? dlmopen(space, LIBC_SO, RTLD_NOW | RTLD_NOLOAD) : NULL;
    void *usual = libc ? dlsym(libc, "__errno_location") : NULL;
    int *place = usual ? ((int *(*)(void))usual)() : &errno;
#else
    void *usual = dlsym(RTLD_DEFAULT, "__errno_location");
    int *place = &errno;
#endif
    void *theirs = dlsym(handle, "__errno_location");
    return !theirs || theirs == usual ? place : NULL;
}

/* Only the system's library may re-export the system's functions, or they would be tested in place of missing ones. */
static int reexports(void *handle, const char *path, const char *symbol, const char *file) {
#if defined __APPLE__ && defined RTLD_FIRST
    void *exports_only = dlopen(path, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD | RTLD_FIRST);
    return file && exports_only && dlsym(exports_only, symbol) &&
           (strncmp(file, "/usr/lib/system/", 16) != 0 || dlopen("/usr/lib/libSystem.B.dylib", RTLD_LAZY | RTLD_NOLOAD) == handle);
#else
    return (void)handle, (void)path, (void)symbol, (void)file, 0;
#endif
}

/* dlsym also searches a library's dependencies, which would test the system's function in place of a missing one. */
static int owns(void *handle, const char *path, const char *symbol) {
    function found = (function)dlsym(handle, symbol);
    return found && (defines(handle, found) || reexports(handle, path, symbol, file_of(found)));
}

static void *load(const char *library, const char *symbol) {
    if (!CAN_LOAD)
        quit("FAIL", "cannot load %s: the worker is static, or was linked without -ldl", library);
    /* The loader would pass over a file in the working directory for one of its own. */
    const char *local = realpath(library, NULL), *path = local ? local : library;
    void *handle = load_alone(path);
    if (other_name && !owns(handle, path, symbol) && owns(handle, path, other_name))
        symbol = other_name;
    if (!(target = (function)dlsym(handle, symbol)))
        quit("LACK", "%s has no symbol %s", library, symbol);
    if (!owns(handle, path, symbol))
        quit("LACK", "%s has no symbol %s of its own; it only links %s, which has", library, symbol, file_of(target) ? file_of(target) : "another library");
    target_errno = errno_of(handle);
    say("symbol", symbol);
    return handle;
}
#endif

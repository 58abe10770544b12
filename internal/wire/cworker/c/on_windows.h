/* ---- Windows and Wine. ---- */

#ifdef _WIN32
#include <windows.h>
#define OS "windows"

static HMODULE module;

static function exported(HMODULE from, const char *name) { return (function)GetProcAddress(from, name); }

/* Without this a crash waits on a dialog, or on Wine's debugger. */
static LONG WINAPI crashed(EXCEPTION_POINTERS *exception) {
    fprintf(stderr, "exception %08lx\n", exception->ExceptionRecord->ExceptionCode);
    fflush(stderr);
    TerminateProcess(GetCurrentProcess(), 3);
    return EXCEPTION_EXECUTE_HANDLER;
}

static void prepare_process(void) {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    SetUnhandledExceptionFilter(crashed);
    SetStdHandle(STD_OUTPUT_HANDLE, GetStdHandle(STD_ERROR_HANDLE));
}

/* Wine reports the path that was asked for whatever it loaded, but marks its own DLLs just after the DOS header. */
static int is_wine_builtin(HMODULE loaded) { return memcmp((char *)loaded + 64, "Wine builtin", 12) == 0; }

static void say_file_version(const wchar_t *path) {
    HMODULE versions = LoadLibraryA("version.dll"); /* loaded here so that the worker needs no -lversion */
    BOOL (WINAPI *get)(LPCWSTR, DWORD, DWORD, void *) = (BOOL (WINAPI *)(LPCWSTR, DWORD, DWORD, void *))exported(versions, "GetFileVersionInfoW");
    BOOL (WINAPI *query)(void *, LPCWSTR, void *, UINT *) = (BOOL (WINAPI *)(void *, LPCWSTR, void *, UINT *))exported(versions, "VerQueryValueW");
    static DWORD resource[16384];
    VS_FIXEDFILEINFO *fixed;
    UINT size;
    char text[32];
    if (!get || !query || !get(path, 0, sizeof resource, resource) || !query(resource, L"\\", &fixed, &size) || !size)
        return;
    snprintf(text, sizeof text, "%u.%u.%u.%u", HIWORD(fixed->dwFileVersionMS), LOWORD(fixed->dwFileVersionMS),
             HIWORD(fixed->dwFileVersionLS), LOWORD(fixed->dwFileVersionLS));
    say("version", text);
}

static int defines(const char *symbol) {
    MEMORY_BASIC_INFORMATION region;
    function found = exported(module, symbol);
    return found && (!VirtualQuery((void *)found, &region, sizeof region) || region.AllocationBase == module);
}

static void load(const char *library, const char *symbol) {
    char full[4096], start[80] = "";
    FILE *file = library && GetFullPathNameA(library, sizeof full, full, NULL) < sizeof full ? fopen(full, "rb") : NULL;
    library = library ? library : "ucrtbase.dll";
    module = file ? LoadLibraryExA(full, NULL, LOAD_WITH_ALTERED_SEARCH_PATH) : LoadLibraryExA(library, NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    if (!module)
        quit("FAIL", "cannot load %s: error %lu", library, GetLastError());
    if (file && fread(start, 1, sizeof start, file) && is_wine_builtin(module) && memcmp(start + 64, "Wine ", 5) != 0)
        quit("FAIL", "cannot load %s: in its place Wine loaded its own built-in; rename the file, or set WINEDLLOVERRIDES=NAME=n,b", library);
    if (file)
        fclose(file);
    if (other_name && !defines(symbol) && defines(other_name))
        symbol = other_name;
    if (!(target = exported(module, symbol)))
        quit("LACK", "%s has no symbol %s", library, symbol);
    if (!defines(symbol))
        quit("LACK", "%s has no symbol %s of its own; it only forwards to another DLL", library, symbol);
    /* Each C runtime has an errno of its own. */
    int *(*locate_errno)(void) = (int *(*)(void))exported(module, "_errno");
    target_errno = locate_errno ? locate_errno() : NULL;
    say("symbol", symbol);
}

/* Says what a module imports, directly or not. Windows gives it any DLL of the same name that the worker has already. */
static void say_imports(HMODULE of, int check) {
    static HMODULE seen[1024];
    static int count;
    static wchar_t path[4096], beside[4096 + 256];
    char *base = (char *)of;
    IMAGE_NT_HEADERS *headers = (IMAGE_NT_HEADERS *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
    DWORD table = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (IMAGE_IMPORT_DESCRIPTOR *entry = (IMAGE_IMPORT_DESCRIPTOR *)(base + table); table && entry->Name; entry++) {
        const char *name = base + entry->Name;
        HMODULE given = GetModuleHandleA(name);
        int known = !given || given == module || count == 1024;
        for (int i = 0; i < count; i++)
            known |= seen[i] == given;
        if (known)
            continue;
        seen[count++] = given;
        GetModuleFileNameW(given, path, 4096);
        GetModuleFileNameW(module, beside, 4096);
        MultiByteToWideChar(CP_ACP, 0, name, -1, wcsrchr(beside, L'\\') + 1, 256);
        if (check && _wcsicmp(path, beside) != 0 && GetFileAttributesW(beside) != INVALID_FILE_ATTRIBUTES &&
            strncmp(name, "api-ms-", 7) != 0 && strcmp(hash_of(_wfopen(beside, L"rb")).hex, hash_of(_wfopen(path, L"rb")).hex) != 0)
            quit("FAIL", "the library has its own %s, and was given the worker's; put the worker in the library's folder", name);
        say_dependency(name, _wfopen(path, L"rb"));
        say_imports(given, check);
    }
}

static void find_function(const char *library, const char *symbol) {
#ifdef OWN
    int own = !library;
#else
    int own = 0;
#endif
    if (own)
        find_linked(symbol, NULL), module = GetModuleHandleA(NULL);
    else
        load(library, symbol);
    static wchar_t path[4096];
    static char text[3 * 4096];
    GetModuleFileNameW(module, path, 4096);
    WideCharToMultiByte(CP_UTF8, 0, path, -1, text, sizeof text, NULL, NULL);
    say("library", text);
    say("sha256", hash_of(_wfopen(path, L"rb")).hex);
    say_imports(module, library != NULL);
    const char *(*wine)(void) = (const char *(*)(void))exported(GetModuleHandleA("ntdll.dll"), "wine_get_version");
    if (wine && is_wine_builtin(module)) {
        snprintf(text, sizeof text, "Wine %s built-in", wine());
        say("version", text);
        return;
    }
    say_file_version(path);
    say("detail.under Wine", wine ? wine() : "");
}

static const char *fma3(void) {
    int (*get)(void) = (int (*)(void))exported(module, "_get_FMA3_enable");
    return !get ? "" : get() ? "on" : "off";
}

static void switch_off(const char *feature) {
    int (*set)(int) = (int (*)(int))exported(module, "_set_FMA3_enable");
    if (strcmp(feature, "fma") != 0)
        quit("FAIL", "cannot switch off %s: the only switch in Windows' C runtime is fma", feature);
    if (!set || strcmp(fma3(), "on") != 0)
        quit("FAIL", "cannot switch off fma: the library does not say that it uses FMA3, so nothing would change");
    set(0);
    if (strcmp(fma3(), "off") != 0)
        quit("FAIL", "cannot switch off fma: the library still uses FMA3 after _set_FMA3_enable(0)");
}

static void describe_switches(void) { say("detail.FMA3", fma3()); }
#endif

/* ---- Answers in shared memory, since a pipe costs as much as a fast function. ---- */

/* A larger batch would leave the second-level cache. */
enum { BATCH = 4 * MAX_COUNT };

static unsigned char *shared_memory; /* NULL if answers go through the pipe */

#ifdef __linux__
#include <sys/mman.h>

/* Behind ssh or a container, descriptor 3 is missing or is another file. */
static void take_shared_memory(void) {
    const char *token = term("memory");
    char start[128] = "";
    if (!*token || strlen(token) >= sizeof start || pread(3, start, strlen(token), 0) < 0 || strcmp(start, token) != 0)
        return;
    void *memory = mmap(NULL, 8 * BATCH, PROT_READ | PROT_WRITE, MAP_SHARED, 3, 0);
    if (memory == MAP_FAILED)
        return;
    shared_memory = memory;
    say("memory", token);
    say_number("batch", BATCH);
}
#else
static void take_shared_memory(void) {}
#endif

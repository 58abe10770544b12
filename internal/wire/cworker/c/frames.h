/* ---- Frames: a tag, a length, a payload and the tag again. ---- */

#include <fcntl.h>
#include <unistd.h>

enum { MAX_COUNT = 1 << 16, MAX_PAYLOAD = 64 << 20, MAX_TEXT = 1 << 18 };

static int input, output;
static unsigned char *payload;
static uint32_t payload_size;
static char info[MAX_TEXT];

/* Moves the protocol to descriptors of its own, so that what a function prints goes to standard error. */
static void take_streams(void) {
    input = dup(0), output = dup(1);
    dup2(2, 1);
    setvbuf(stdout, NULL, _IONBF, 0);
#ifdef _WIN32
    setmode(input, O_BINARY);
    setmode(output, O_BINARY);
    dup2(open("NUL", O_RDONLY), 0);
#else
    dup2(open("/dev/null", O_RDONLY), 0);
#endif
}

static void send_bytes(const void *data, size_t size) {
    for (const char *at = data; size > 0;) {
        long n = write(output, at, size);
        if (n > 0)
            at += n, size -= (size_t)n;
        else if (errno != EINTR)
            _exit(2);
    }
}

/* The payload is at frame + 8 already, with 4 spare bytes after it. */
static void send_frame(const char *tag, unsigned char *frame, size_t size) {
    uint32_t length = (uint32_t)size;
    memcpy(frame, tag, 4);
    memcpy(frame + 4, &length, 4);
    memcpy(frame + 8 + size, tag, 4);
    send_bytes(frame, size + 12);
}

static void send_text(const char *tag, const char *text) {
    static unsigned char frame[MAX_TEXT + 12];
    memcpy(frame + 8, text, strlen(text));
    send_frame(tag, frame, strlen(text));
}

static __attribute__((noreturn)) void quit(const char *tag, const char *format, ...) {
    static char text[MAX_TEXT];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    send_text(tag, text);
    _exit(1);
}

/* The end of the input is the end of the work. */
static void receive_bytes(void *data, size_t size) {
    for (char *at = data; size > 0;) {
        long n = read(input, at, size);
        if (n > 0)
            at += n, size -= (size_t)n;
        else if (n == 0 || errno != EINTR)
            exit(0);
    }
}

static const char *receive_frame(void) {
    static char header[8];
    receive_bytes(header, 8);
    memcpy(&payload_size, header + 4, 4);
    header[4] = 0;
    if (payload_size > MAX_PAYLOAD || !(payload = realloc(payload, payload_size + 4)))
        quit("FAIL", "a frame is too long");
    receive_bytes(payload, payload_size + 4);
    if (memcmp(payload + payload_size, header, 4) != 0)
        quit("FAIL", "a frame does not end where its length says");
    payload[payload_size] = 0;
    if (strcmp(header, "OPEN") == 0)
        for (uint32_t i = 0; i < payload_size; i++)
            if (payload[i] == '\n')
                payload[i] = 0;
    return header;
}

/* Returns the value of a key of the OPEN frame, or "". */
static const char *term(const char *key) {
    size_t n = strlen(key);
    for (const char *line = (char *)payload; line < (char *)payload + payload_size; line += strlen(line) + 1)
        if (strncmp(line, key, n) == 0 && line[n] == '=')
            return line + n + 1;
    return "";
}

/* Adds a line to the INFO frame. */
static void say(const char *key, const char *value) {
    size_t used = strlen(info);
    if (*value)
        snprintf(info + used, sizeof info - used, "%s=%s\n", key, value);
}

static void say_number(const char *key, unsigned value) {
    char text[16];
    snprintf(text, sizeof text, "%u", value);
    say(key, text);
}

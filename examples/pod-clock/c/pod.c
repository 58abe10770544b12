/* POD's race clock, on the x87 and in integers. docs/pod-clock.md has the commands and the results.
 *
 * A time is a 16.16 count of seconds. A reading is what the clock shows, as decimal digits: 1'23"45 is 12345. */
#include <float.h>
#include <stdint.h>

#if !(defined __x86_64__ || defined __i386__) || LDBL_MANT_DIG != 64
#error "this example runs x87 instructions"
#endif

typedef long double x87; /* its arithmetic obeys the control word's rounding and precision */

enum { SECOND = 1 << 16, MINUTE = 60 * SECOND, REFUSED = -1 /* the reading of a negative time */ };

static inline int32_t carry(int32_t minutes, int32_t seconds, int32_t hundredths) {
    if (hundredths >= 100)
        seconds++, hundredths -= 100;
    if (seconds >= 60)
        minutes++, seconds -= 60;
    return minutes * 10000 + seconds * 100 + hundredths;
}

/* The game's helper: save the control word, set truncation, round to an integer, restore the word. */
static inline x87 chop(x87 x) {
    uint16_t saved;
    __asm__ volatile("fnstcw %0" : "=m"(saved));
    uint16_t truncating = saved | 0x0c00;
    __asm__ volatile("fldcw %1; frndint; fldcw %2" : "+t"(x) : "m"(truncating), "m"(saved));
    return x;
}

/* A cast would change the control word again. */
static inline int32_t store(x87 whole) {
    int32_t n;
    __asm__("fistl %0" : "=m"(n) : "t"(whole));
    return n;
}

static inline int32_t game_clock(int32_t v, double km, double kh) {
    if (v < 0)
        return REFUSED;
    /* rem and frac are integers under 2^23, and so exact at every precision. */
    x87 minutes = chop((x87)v * km), rem = v - minutes * MINUTE;
    x87 seconds = chop(rem * (1.0 / SECOND)), frac = rem - seconds * SECOND;
    return carry(store(minutes), store(seconds), store(chop(frac * kh + 0.5)));
}

int32_t printed(int32_t v) { return game_clock(v, 2.5431e-7, 0.0015259); }
int32_t exact(int32_t v) { return game_clock(v, 1.0 / MINUTE, 100.0 / SECOND); }
int32_t exact_float32(int32_t v) { return game_clock(v, 0x1.111112p-22f, 100.0 / SECOND); } /* the float32 nearest 1/MINUTE */

/* What was claimed to equal the game's clock. */
static inline int32_t integer_clock(int32_t v) {
    if (v < 0)
        return REFUSED;
    uint32_t rem = (uint32_t)v % MINUTE;
    return carry(v / MINUTE, rem / SECOND, (rem % SECOND * 100 + SECOND / 2) / SECOND);
}

int32_t integer(int32_t v) { return integer_clock(v); }

/* Gaps are taken from a leader at 60.004 seconds, which the clock shows as 1'00"00. */
enum { LEADER = MINUTE + 4 * SECOND / 1000 };

/* The game's way: subtract the times, and format the difference. */
int32_t raw_gap(int32_t v) { return v < LEADER ? REFUSED : integer_clock(v - LEADER); }

static int32_t in_hundredths(int32_t reading) { return reading / 10000 * 6000 + reading % 10000; }

/* The wrong way: subtract readings, which have been rounded already. */
int32_t printed_gap(int32_t v) {
    if (v < LEADER)
        return REFUSED;
    int32_t gap = in_hundredths(integer_clock(v)) - in_hundredths(integer_clock(LEADER));
    return gap / 6000 * 10000 + gap % 6000;
}

/* With 64 bits of precision, adding 1.5 * 2^68 rounds x to a multiple of 32 in the ambient mode. */
float add_magic(float x) {
    volatile x87 sum = x + 0x1.8p68L;
    return (float)(sum - 0x1.8p68L);
}

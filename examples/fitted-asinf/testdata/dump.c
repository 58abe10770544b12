// Reads lines of the form LO:HI, and writes the results of fitted_asinf on each range, as everyfloat dump does.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

float fitted_asinf(float x);

int main(void) {
    static float results[1 << 14];
    for (unsigned long long lo, hi; scanf("%llx:%llx", &lo, &hi) == 2;) {
        while (lo < hi) {
            size_t n = 0;
            for (; n < sizeof results / sizeof *results && lo < hi; n++, lo++) {
                const uint32_t in = (uint32_t)lo;
                float x;
                memcpy(&x, &in, sizeof x);
                results[n] = fitted_asinf(x);
            }
            if (fwrite(results, sizeof *results, n, stdout) != n) {
                return 1;
            }
        }
    }
    return fflush(stdout) != 0;
}

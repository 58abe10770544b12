// Writes the result of fitted_asinf for every input to standard output, as everyfloat dump does.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

float fitted_asinf(float x);

int main(void) {
    static float results[1 << 14];
    uint32_t in = 0;
    do {
        for (size_t i = 0; i < sizeof results / sizeof *results; i++, in++) {
            float x;
            memcpy(&x, &in, sizeof x);
            results[i] = fitted_asinf(x);
        }
        if (fwrite(results, sizeof results, 1, stdout) != 1) {
            return 1;
        }
    } while (in != 0);
    return fflush(stdout) != 0;
}

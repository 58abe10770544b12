/* Writes F's outputs in nearest for 3f000000:3f001803, as dump does. */
#include <stdio.h>
#include <string.h>

float F(float);

int main(void) {
    for (unsigned bits = 0x3f000000; bits < 0x3f001803; bits++) {
        float x;
        memcpy(&x, &bits, 4);
        x = F(x);
        fwrite(&x, 4, 1, stdout);
    }
    return 0;
}

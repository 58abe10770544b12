/* ---- SHA-256, to say which file was run. ---- */

static uint32_t rotate(uint32_t x, int n) { return x >> n | x << (32 - n); }

/* The first 32 bits after the point of a prime's square or cube root, by bisection: the library under test is not asked. */
static uint32_t root_fraction(unsigned prime, int degree) {
    uint64_t root = 0;
    for (uint64_t bit = 1ULL << 35; bit; bit >>= 1) {
        volatile double x = (double)(int64_t)(root | bit) * 0x1p-32;
        if (x * x * (degree == 3 ? x : 1) <= prime)
            root |= bit;
    }
    return (uint32_t)root;
}

static void absorb(uint32_t state[8], const uint32_t constants[64], const unsigned char *chunk) {
    uint32_t w[64], v[8];
    memcpy(v, state, sizeof v);
    for (int i = 0; i < 64; i++, chunk += i < 16 ? 4 : 0) {
        if (i < 16)
            w[i] = (uint32_t)chunk[0] << 24 | (uint32_t)chunk[1] << 16 | (uint32_t)chunk[2] << 8 | chunk[3];
        else
            w[i] = w[i - 16] + (rotate(w[i - 15], 7) ^ rotate(w[i - 15], 18) ^ w[i - 15] >> 3) + w[i - 7] +
                   (rotate(w[i - 2], 17) ^ rotate(w[i - 2], 19) ^ w[i - 2] >> 10);
        uint32_t a = v[0], e = v[4];
        uint32_t sum = v[7] + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & v[5]) ^ (~e & v[6])) + constants[i] + w[i];
        uint32_t mix = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & v[1]) ^ (a & v[2]) ^ (v[1] & v[2]));
        v[7] = v[6], v[6] = v[5], v[5] = e, v[4] = v[3] + sum, v[3] = v[2], v[2] = v[1], v[1] = a, v[0] = sum + mix;
    }
    for (int i = 0; i < 8; i++)
        state[i] += v[i];
}

typedef struct { char hex[65]; } digest;

/* Closes the file. A library that has none, as on macOS, has an empty hash. */
static digest hash_of(FILE *file) {
    digest hash = {""};
    if (!file)
        return hash;
    uint32_t state[8], constants[64];
    for (unsigned n = 2, found = 0; found < 64; n++) {
        unsigned factor = 2;
        while (n % factor)
            factor++;
        if (factor < n)
            continue;
        if (found < 8)
            state[found] = root_fraction(n, 2);
        constants[found++] = root_fraction(n, 3);
    }
    unsigned char chunk[128];
    uint64_t total = 0;
    size_t n;
    for (; (n = fread(chunk, 1, 64, file)) == 64; total += 64)
        absorb(state, constants, chunk);
    fclose(file);
    size_t padded = n < 56 ? 64 : 128;
    memset(chunk + n, 0, padded - n);
    chunk[n] = 0x80;
    for (int i = 0; i < 8; i++)
        chunk[padded - 1 - i] = (unsigned char)((total + n) * 8 >> 8 * i);
    for (size_t at = 0; at < padded; at += 64)
        absorb(state, constants, chunk + at);
    for (int i = 0; i < 8; i++)
        snprintf(hash.hex + 8 * i, 9, "%08x", (unsigned)state[i]);
    return hash;
}

static void say_dependency(const char *name, FILE *file) {
    char key[320];
    snprintf(key, sizeof key, "dependency.%.300s", name);
    say(key, hash_of(file).hex);
}

//go:build ignore

// Candidates of the kind that games and neural networks use: very cheap, and up to millions of ULP off.
typedef union {
	float value;
	int bits;
} word;

// A float's bits are roughly its logarithm.
float fast_expf(float x) { return (word){.bits = (int)(x * (0x1p23f / 0.693147f)) + 0x3f7a0000}.value; }
float fast_logf(float x) { return (float)((word){x}.bits - 0x3f800000) * (0.693147f / 0x1p23f); }
float fast_sinf(float x) { return x - x * x * x * 0.16f; }

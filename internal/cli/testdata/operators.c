#include <math.h>
float addf(float x, float y) { return x + y; }
float subf(float x, float y) { return x - y; }
float mulf(float x, float y) { return x * y; }
float divf(float x, float y) { return x / y; }
float f64_to_f32(double x) { return (float)x; }

"""Prints NumPy's results: each function's C name, and its outputs in hex. The arguments after the first are 0.625."""
import sys

import numpy as np

np.seterr(all="ignore")
bits = np.array([int(word, 16) for word in sys.argv[1:]], np.uint32)
x = bits.view(np.float32)
y = np.full_like(x, 0.625)
results = {name + "f": getattr(np, name)(x) for name in
           "cbrt ceil cos cosh exp exp2 expm1 fabs floor log log10 log1p log2 rint sin sinh sqrt tan tanh trunc".split()}
results.update(
    asinf=np.arcsin(x), acosf=np.arccos(x), atanf=np.arctan(x), asinhf=np.arcsinh(x), acoshf=np.arccosh(x), atanhf=np.arctanh(x),
    recipf=1 / x, roundevenf=np.rint(x), addf=x + y, subf=x - y, mulf=x * y, divf=x / y, powf=np.power(x, y), atan2f=np.arctan2(x, y),
    hypotf=np.hypot(x, y), fmodf=np.fmod(x, y), fminf=np.fmin(x, y), fmaxf=np.fmax(x, y),
    copysignf=np.copysign(x, y), nextafterf=np.nextafter(x, y),
    i32_to_f32=bits.view(np.int32).astype(np.float32), u32_to_f32=bits.astype(np.float32))
for name, outputs in results.items():
    print(name, *(f"{b:08x}" for b in outputs.view(np.uint32)))

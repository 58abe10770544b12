// Cases in the format of libc-test.
/* mode, input, result,
   error, flags */
T(RN, 0x1.8p-2, 0x1.899f4ep-2, -0x1.b92c5ap-2, INEXACT)
T(RN, -0x1.8p-1, -0x1.b23532p-1, -0x1.472fe4p-2, INEXACT)
T(RU, 0x1.8p-2, 0x1.899f5p-2, 0x1.2369d2p-1, INEXACT)
T(RD, -0x1.8p-1, -0x1.b23532p-1, -0x1.472fe4p-2, INEXACT)
T(RZ, 0x1.cp-1, 0x1.10c066p+0, -0x1.a7cd26p-2, INEXACT)
T(RN, 0x1.8p+1, nan, 0x0p+0, INVALID)

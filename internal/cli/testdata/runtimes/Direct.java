import static java.lang.StrictMath.*;

import java.util.function.DoubleUnaryOperator;

/** Prints StrictMath's results as direct.py does NumPy's. */
class Direct {
  static String[] inputs;

  static void print(String name, DoubleUnaryOperator f) {
    StringBuilder line = new StringBuilder(name);
    for (String word : inputs) {
      float x = Float.intBitsToFloat(Integer.parseUnsignedInt(word, 16));
      line.append(" ").append(Integer.toHexString(Float.floatToRawIntBits((float) f.applyAsDouble(x))));
    }
    System.out.println(line);
  }

  public static void main(String[] words) {
    inputs = words;
    float y = 0.625f;
    print("acosf", x -> acos(x)); print("asinf", x -> asin(x)); print("atanf", x -> atan(x)); print("cbrtf", x -> cbrt(x));
    print("ceilf", x -> ceil(x)); print("cosf", x -> cos(x)); print("coshf", x -> cosh(x)); print("expf", x -> exp(x));
    print("expm1f", x -> expm1(x)); print("fabsf", x -> abs(x)); print("floorf", x -> floor(x)); print("logf", x -> log(x));
    print("log10f", x -> log10(x)); print("log1pf", x -> log1p(x)); print("rintf", x -> rint(x)); print("roundevenf", x -> rint(x));
    print("sinf", x -> sin(x)); print("sinhf", x -> sinh(x)); print("sqrtf", x -> sqrt(x)); print("tanf", x -> tan(x));
    print("tanhf", x -> tanh(x)); print("atan2f", x -> atan2(x, y)); print("hypotf", x -> hypot(x, y)); print("powf", x -> pow(x, y));
    print("fmaximumf", x -> max(x, y)); print("fminimumf", x -> min(x, y)); print("remainderf", x -> IEEEremainder(x, y));
    print("fmaf", x -> fma((float) x, y, y)); print("copysignf", x -> copySign(x, y));
    print("nextupf", x -> nextUp((float) x)); print("nextdownf", x -> nextDown((float) x));
  }
}

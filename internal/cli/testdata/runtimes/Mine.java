class Mine {
  static float sqrtf(float x) { return (float) Math.sqrt(x); }
  static double sqrtf(double x) { return 0; }
  static double planted(double x) { return x == Helper.planted ? 1 : Math.sqrt(x); }
  static String text(float x) { return "" + x; }
  static float subf(float x, float y) { return x - y; }
  static float digits(float x, float y, float z) { return 100 * x + 10 * y + z; }
  static int toInt(float x) { return (int) x; }
  static float fromInt(int n) { return n; }
  static float narrow(double x) { return (float) x; }

  static float prints(float x) {
    System.out.println("OUTS");
    return sqrtf(x);
  }

  static float raises(float x) {
    if (x == Helper.planted) throw new ArithmeticException("not three quarters");
    return sqrtf(x);
  }
}

class Broken {
  static { if (true) throw new IllegalStateException("it cannot be loaded"); }
}

class Base {
  static float sqrtf(float x) { return 42; }
  private static float sqrt(float x) { return 42; }
}

class Derived extends Base {
  static double sqrt(double x) { return Math.sqrt(x); }
  static int max(int m, int n) { return m; }
  float instance(float x) { return 42; }
  static double instance(double x) { return Math.sqrt(x); }
  static Float boxed(Float x) { return 42f; }
  private static double boxed(double x) { return Math.sqrt(x); }
}

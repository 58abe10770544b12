import static java.lang.invoke.MethodType.methodType;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The worker for java:, started with the arguments CLASS NAME... It serves the first NAME that CLASS has. */
final class EveryfloatWorker {
  private static final int BATCH = 1 << 18;
  private static final String MEMORY = "/proc/self/fd/3";
  private static final DataInputStream INPUT = new DataInputStream(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
  private static final OutputStream OUTPUT = new FileOutputStream(FileDescriptor.out);

  private static MethodHandle chosen;
  // It is volatile so that no compiler works out the sums that prove the mode.
  private static volatile double one = 1;

  private EveryfloatWorker() {}

  /** The JIT compiler inlines a handle only from a constant, which this is once the class is first used. */
  private static final class Loops {
    private static final MethodHandle FUNCTION = chosen;

    static void span(int first, int count, int[] out) throws Throwable {
      for (int i = 0; i < count; i++) {
        out[i] = (int) FUNCTION.invokeExact((long) (first + i), 0L, 0L);
      }
    }

    static void list(ByteBuffer in, int count, int[] out) throws Throwable {
      int size = in.remaining() / count;
      for (int i = 0, at = in.position(); i < count; i++, at += size) {
        // The first word of 8 bytes is a float64, or else holds the first argument in its low half.
        long x = size > 4 ? in.getLong(at) : in.getInt(at);
        out[i] = (int) FUNCTION.invokeExact(x, x >> 32, size > 8 ? (long) in.getInt(at + 8) : 0L);
      }
    }
  }

  /** Returns a frame's tag, length and payload. */
  private static ByteBuffer receive() throws IOException {
    byte[] header = new byte[8];
    INPUT.readFully(header);
    int length = ByteBuffer.wrap(header).order(LITTLE_ENDIAN).getInt(4);
    byte[] frame = Arrays.copyOf(header, length + 12);
    INPUT.readFully(frame, 8, length + 4);
    return ByteBuffer.wrap(frame, 8, length).order(LITTLE_ENDIAN);
  }

  private static void send(String tag, ByteBuffer payload) throws IOException {
    ByteBuffer frame = ByteBuffer.allocate(payload.remaining() + 12).order(LITTLE_ENDIAN);
    OUTPUT.write(frame.put(tag.getBytes(UTF_8)).putInt(payload.remaining()).put(payload).put(tag.getBytes(UTF_8)).array());
  }

  private static void quit(String tag, String text) throws IOException {
    send(tag, UTF_8.encode(text));
    Runtime.getRuntime().halt(1);
  }

  private static String explain(Throwable error) {
    return error.getCause() == null ? error.toString() : error + ", caused by " + error.getCause();
  }

  /** Returns null if the answers must go through the pipe. */
  private static ByteBuffer memory(String token) {
    try (InputStream start = new FileInputStream(MEMORY)) {
      if (token != null && Files.isRegularFile(Path.of(MEMORY)) && token.equals(new String(start.readNBytes(token.length()), UTF_8))) {
        try (RandomAccessFile file = new RandomAccessFile(MEMORY, "rw")) {
          return file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 4 * BATCH);
        }
      }
      return null;
    } catch (IOException absent) {
      return null;
    }
  }

  /** Native code can change the CPU's state. */
  private static boolean roundsToNearest() {
    double trace = 0x1.8p-53;
    return one + trace > one && -one - trace < -one && Double.MIN_NORMAL / (one + one) * (one + one) == Double.MIN_NORMAL;
  }

  private static Class<?> typeOf(String name, Class<?> float32) {
    return name.equals("float32") ? float32 : name.equals("float64") ? double.class : int.class;
  }

  /** Returns the method that takes floats, or else the one that takes doubles. No other may stand in for it if it cannot be called. */
  private static Method find(Class<?> owner, List<String> names, String[] args, String result) throws IOException {
    List<Method> methods = new ArrayList<>();
    for (Class<?> at = owner; at != null; at = at.getSuperclass()) {
      for (Method method : at.getDeclaredMethods()) {
        if (at == owner || !Modifier.isPrivate(method.getModifiers())) {
          methods.add(method);
        }
      }
    }
    for (String name : names) {
      for (Class<?> float32 : List.of(float.class, Float.class, double.class)) {
        List<Class<?>> parameters = Collections.nCopies(args.length, typeOf(args[0], float32));
        for (Method method : methods) {
          if (!method.getName().equals(name) || !List.of(method.getParameterTypes()).equals(parameters)) {
            continue;
          }
          if (float32 == Float.class) {
            quit("FAIL", "it has " + method + ", which takes a boxed Float; name a wrapper that takes float");
          }
          Class<?> given = method.getReturnType();
          if (!Modifier.isStatic(method.getModifiers()) || given != typeOf(result, float.class) && given != typeOf(result, double.class)) {
            quit("FAIL", "it has " + method + ", which is not a static method from " + String.join(", ", args) + " to " + result);
          }
          return method;
        }
      }
    }
    quit("LACK", owner.getName() + " has no method " + String.join(" or ", names) + " that takes " + String.join(", ", args));
    return null;
  }

  /** Returns the method as a function from three arguments' bits to the result's. */
  private static MethodHandle onBits(Method method, String[] args, String result) throws ReflectiveOperationException {
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    method.trySetAccessible();
    Class<?> argument = typeOf(args[0], float.class);
    MethodHandle f = MethodHandles.explicitCastArguments(
        lookup.unreflect(method), methodType(typeOf(result, float.class), Collections.nCopies(args.length, argument)));
    for (int i = 0; i < args.length && argument != int.class; i++) {
      f = MethodHandles.filterArguments(f, i, argument == float.class
          ? lookup.findStatic(Float.class, "intBitsToFloat", methodType(float.class, int.class))
          : lookup.findStatic(Double.class, "longBitsToDouble", methodType(double.class, long.class)));
    }
    if (result.equals("float32")) {
      f = MethodHandles.filterReturnValue(f, lookup.findStatic(Float.class, "floatToRawIntBits", methodType(int.class, float.class)));
    }
    f = MethodHandles.dropArguments(f, args.length, Collections.nCopies(3 - args.length, long.class));
    return MethodHandles.explicitCastArguments(f, methodType(int.class, long.class, long.class, long.class));
  }

  /** Returns the jar or class file, or the name of one of Java's own classes. */
  private static String fileOf(Class<?> owner) throws URISyntaxException {
    CodeSource source = owner.getProtectionDomain().getCodeSource();
    if (source == null || !source.getLocation().getProtocol().equals("file")) {
      return owner.getName();
    }
    Path place = Path.of(source.getLocation().toURI());
    return (Files.isDirectory(place) ? place.resolve(owner.getName().replace('.', '/') + ".class") : place).toString();
  }

  private static ByteBuffer open(String target, List<String> names) throws IOException, ReflectiveOperationException, URISyntaxException {
    Map<String, String> order = new HashMap<>();
    for (String line : UTF_8.decode(receive()).toString().split("\n")) {
      order.put(line.substring(0, line.indexOf('=')), line.substring(line.indexOf('=') + 1));
    }
    final ByteBuffer memory = memory(order.get("memory"));
    String[] args = order.get("args").split(",");
    Method method = find(Class.forName(target), names, args, order.get("result"));
    chosen = onBits(method, args, order.get("result"));
    if (!roundsToNearest()) {
      quit("FAIL", "after loading " + target + " the CPU does not round to nearest, or flushes to zero");
    }
    send("INFO", UTF_8.encode(String.join("\n",
        "function=" + order.get("function"), "args=" + order.get("args"), "result=" + order.get("result"),
        "modes=nearest", "lanes=1", "batch=" + BATCH, "memory=" + (memory == null ? "" : order.get("memory")),
        "library=" + fileOf(method.getDeclaringClass()).replace('\n', ' '), "symbol=" + method.getName(),
        "version=" + System.getProperty("java.vm.name") + " " + Runtime.version(), "arch=" + System.getProperty("os.arch"),
        "note.0=" + (method.getReturnType() == double.class ? "a double that " + target + " gives is rounded to float32" : ""),
        "note.1=the bits of a NaN may change as Java compiles a method, and --nan any passes over them")));
    return memory;
  }

  private static void serve(ByteBuffer memory) throws IOException {
    ByteBuffer answer = (memory == null ? ByteBuffer.allocate(4 * BATCH) : memory).order(LITTLE_ENDIAN);
    int[] out = new int[BATCH];
    while (true) {
      ByteBuffer request = receive();
      int count = request.getInt(12);
      try {
        if (request.get(0) == 'S') {
          Loops.span(request.getInt(16), count, out);
        } else {
          Loops.list(request.position(24), count, out);
        }
      } catch (Throwable error) {
        quit("ABRT", explain(error));
      }
      if (!roundsToNearest()) {
        quit("CTRL", "it no longer rounds to nearest, or it flushes to zero");
      }
      answer.clear().asIntBuffer().put(out, 0, count);
      send("OUTS", answer.limit(memory == null ? 4 * count : 0));
    }
  }

  public static void main(String[] words) throws IOException {
    // What the function prints goes to standard error, and it reads nothing.
    System.setOut(System.err);
    System.setIn(InputStream.nullInputStream());
    OUTPUT.write("everyfloat worker 1\n".getBytes(UTF_8));
    try {
      serve(open(words[0], List.of(words).subList(1, words.length)));
    } catch (EOFException end) {
      Runtime.getRuntime().halt(0);
    } catch (ReflectiveOperationException | URISyntaxException | LinkageError error) {
      quit("FAIL", explain(error));
    }
  }
}

package io.cellcast.spark.compat;

import java.util.function.Predicate;

/** Identifies the calling Spark class where an interface does not convey the purpose of a call. */
public final class CallStack {
  private CallStack() {}

  /** Whether one of the innermost {@code maxDepth} frames is of this class or a nested one. */
  public static boolean containsClass(String className, int maxDepth) {
    return containsFrame(frame -> frame.getClassName().startsWith(className), maxDepth);
  }

  /**
   * Whether one of the innermost {@code maxDepth} frames is of this method, in a class of Spark
   * SQL.
   */
  public static boolean containsSparkMethod(String methodName, int maxDepth) {
    return containsFrame(
        frame ->
            frame.getClassName().startsWith("org.apache.spark.sql.")
                && frame.getMethodName().equals(methodName),
        maxDepth);
  }

  private static boolean containsFrame(Predicate<StackWalker.StackFrame> condition, int maxDepth) {
    return StackWalker.getInstance().walk(frames -> frames.limit(maxDepth).anyMatch(condition));
  }
}

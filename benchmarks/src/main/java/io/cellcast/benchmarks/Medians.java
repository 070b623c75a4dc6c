package io.cellcast.benchmarks;

import java.util.Collection;

/**
 * Computes medians. All reported times are medians, because they are robust to a single outlier.
 */
public final class Medians {
  private Medians() {}

  public static double of(Collection<Double> values) {
    double[] sorted = values.stream().mapToDouble(Double::doubleValue).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}

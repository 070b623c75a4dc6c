package io.cellcast.config;

import java.io.Serializable;

/** The rate limit of a read or write. A rate that is not set is infinite. */
public record RateLimit(double rowsPerSecond, double bytesPerSecond) implements Serializable {
  public static final RateLimit NONE =
      new RateLimit(Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY);

  public static RateLimit parse(ConnectorOptions options) {
    return new RateLimit(
        options
            .find(JobOptions.MAX_ROWS_PER_SECOND)
            .map(Number::doubleValue)
            .orElse(NONE.rowsPerSecond),
        options
            .find(JobOptions.MAX_BYTES_PER_SECOND)
            .map(Number::doubleValue)
            .orElse(NONE.bytesPerSecond));
  }

  public boolean isSet() {
    return !equals(NONE);
  }

  public boolean limitsBytes() {
    return Double.isFinite(bytesPerSecond);
  }
}

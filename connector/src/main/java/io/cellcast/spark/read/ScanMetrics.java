package io.cellcast.spark.read;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** The scan metrics in Spark's UI. Spark instantiates the nested classes by reflection. */
public final class ScanMetrics {
  private static final List<CustomMetric> ALL =
      List.of(new CellBytes(), new Rpcs(), new BadCells(), new BadKeys(), new ThrottleMillis());

  private ScanMetrics() {}

  public static CustomMetric[] getSupportedMetrics() {
    return ALL.toArray(CustomMetric[]::new);
  }

  /** Converts a task's current {@code totals}, in the order of {@link #getSupportedMetrics}. */
  public static CustomTaskMetric[] toTaskMetrics(long... totals) {
    CustomTaskMetric[] values = new CustomTaskMetric[totals.length];
    Arrays.setAll(values, i -> new TaskMetric(ALL.get(i).name(), totals[i]));
    return values;
  }

  /** One task's total of a metric. */
  public record TaskMetric(String name, long value) implements CustomTaskMetric {}

  /** A metric that is summed over tasks. */
  public abstract static class SumMetric extends CustomSumMetric {
    private final String name;
    private final String description;

    protected SumMetric(String name, String description) {
      this.name = name;
      this.description = description;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public String description() {
      return description;
    }
  }

  public static final class CellBytes extends SumMetric {
    public CellBytes() {
      super("cellBytes", "bytes of cells read");
    }
  }

  public static final class Rpcs extends SumMetric {
    public Rpcs() {
      super("rpcs", "calls to HBase");
    }
  }

  public static final class BadCells extends SumMetric {
    public BadCells() {
      super("badCells", "bad cells read as NULL");
    }
  }

  public static final class BadKeys extends SumMetric {
    public BadKeys() {
      super("badKeys", "rows skipped for bad keys");
    }
  }

  public static final class ThrottleMillis extends SumMetric {
    public static final String NAME = "throttleMillis";

    public ThrottleMillis() {
      super(NAME, "milliseconds waited for the rate limit");
    }
  }
}

package io.cellcast.spark.write;

import io.cellcast.encode.EncodedRow;
import io.cellcast.hbase.Throttle;
import io.cellcast.spark.read.ScanMetrics;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** The write metrics in Spark's UI. Spark instantiates the nested classes by reflection. */
public final class WriteMetrics {
  // Spark also adds metrics with these two names to the task's output metrics.
  private static final String RECORDS_WRITTEN = "recordsWritten";
  private static final String BYTES_WRITTEN = "bytesWritten";

  private final Throttle throttle;
  private long rowCount;
  private long byteCount;

  public WriteMetrics(Throttle throttle) {
    this.throttle = throttle;
  }

  public static CustomMetric[] getSupportedMetrics() {
    return new CustomMetric[] {
      new RowsWritten(), new BytesWritten(), new ScanMetrics.ThrottleMillis()
    };
  }

  public void recordRow(EncodedRow row) {
    rowCount += row.serializedCells().length > 0 ? 1 : 0;
    byteCount += row.serializedCells().length;
  }

  /** Counts a whole-row delete, which has no cells. */
  public void recordRowDelete() {
    rowCount++;
  }

  public CustomTaskMetric[] toTaskMetrics() {
    return new CustomTaskMetric[] {
      new ScanMetrics.TaskMetric(RECORDS_WRITTEN, rowCount),
      new ScanMetrics.TaskMetric(BYTES_WRITTEN, byteCount),
      new ScanMetrics.TaskMetric(ScanMetrics.ThrottleMillis.NAME, throttle.getWaitMillis())
    };
  }

  public static final class RowsWritten extends ScanMetrics.SumMetric {
    public RowsWritten() {
      super(RECORDS_WRITTEN, "rows written");
    }
  }

  public static final class BytesWritten extends ScanMetrics.SumMetric {
    public BytesWritten() {
      super(BYTES_WRITTEN, "bytes of cells written");
    }
  }
}

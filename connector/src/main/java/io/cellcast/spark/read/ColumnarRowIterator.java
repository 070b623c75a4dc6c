package io.cellcast.spark.read;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.function.Consumer;
import org.apache.hadoop.io.IOUtils;
import org.apache.hbase.thirdparty.com.google.common.collect.AbstractIterator;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** The rows of a columnar reader, in place. Closes the reader at its end, or at the task's. */
public final class ColumnarRowIterator extends AbstractIterator<InternalRow> {
  private final TaskContext task = TaskContext.get();
  private final Consumer<CustomTaskMetric[]> metricsConsumer;
  private @Nullable PartitionReader<ColumnarBatch> reader;
  private Iterator<InternalRow> rows = Collections.emptyIterator();

  /** {@code metricsConsumer} gets the reader's totals once, when it is closed. */
  public ColumnarRowIterator(
      PartitionReader<ColumnarBatch> reader, Consumer<CustomTaskMetric[]> metricsConsumer) {
    this.reader = reader;
    this.metricsConsumer = metricsConsumer;
    task.addTaskCompletionListener((TaskCompletionListener) context -> closeReader());
  }

  @Override
  protected @Nullable InternalRow computeNext() {
    return rows.hasNext() || readBatch() ? rows.next() : endOfData();
  }

  private boolean readBatch() {
    task.killTaskIfInterrupted();
    try {
      if (reader == null || !reader.next()) {
        closeReader();
        return false;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
    ColumnarBatch batch = reader.get();
    task.taskMetrics().inputMetrics().incRecordsRead(batch.numRows());
    rows = batch.rowIterator();
    return true;
  }

  /** Also releases the vectors, since the task keeps its listeners. */
  private void closeReader() {
    if (reader != null) {
      metricsConsumer.accept(reader.currentMetricsValues());
      IOUtils.closeStream(reader);
    }
    reader = null;
    rows = Collections.emptyIterator();
  }
}

package io.cellcast.spark.read;

import io.cellcast.config.ReadConfig;
import io.cellcast.decode.CellFieldDecoder;
import io.cellcast.decode.RowDecoder;
import io.cellcast.hbase.CurrentIterator;
import io.cellcast.hbase.RowIterator;
import io.cellcast.hbase.Throttle;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableMapping;
import io.cellcast.pushdown.ScanFactory;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.Cell;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Reads one input partition as columnar batches that are bounded in row count and in bytes. */
final class HBasePartitionReader implements PartitionReader<ColumnarBatch> {
  private static final int MAX_BATCH_ROWS = 4096;
  private static final long MAX_BATCH_BYTES = 4 << 20;
  // Computing a batch's size visits each column, which is too slow to do after each small row.
  private static final int SIZE_CHECK_INTERVAL_ROWS = 16;
  private static final long SIZE_CHECK_INTERVAL_BYTES = 4 << 10;

  private final ScanFactory scanFactory;
  private final @Nullable ScanStrategy strategy;
  private final Throttle throttle;
  private final RowDecoder decoder;
  private final boolean skipsRows;
  private final boolean isCellLayout;
  private final Iterator<HBaseInputPartition.Segment> segments;
  private final CurrentIterator<RowIterator> segmentRows = new CurrentIterator<>();
  private long remainingRowCount;
  private long bytesRead;

  private long reportedBytes;

  HBasePartitionReader(
      TableMapping mapping,
      ReadConfig config,
      List<FieldMapping> fields,
      Set<String> unverifiedFields,
      ScanFactory scanFactory,
      @Nullable ScanStrategy strategy,
      HBaseInputPartition partition) {
    this.strategy = strategy;
    throttle = Throttle.forReads(mapping.table(), config.rateLimit());
    this.scanFactory = scanFactory;
    decoder = new RowDecoder(mapping, fields, config);
    decoder.validateEncodings(unverifiedFields);
    isCellLayout = mapping.isCellLayout();
    skipsRows =
        (config.isPermissive() && !mapping.rowKey().parts().isEmpty())
            || CellFieldDecoder.skipsMarkers(mapping);
    segments = partition.segments().iterator();
  }

  @Override
  public boolean next() throws IOException {
    decoder.clear();
    long batchEndBytes = bytesRead + MAX_BATCH_BYTES;
    long nextSizeCheckBytes = bytesRead;
    while (decoder.getRowCount() < MAX_BATCH_ROWS && bytesRead < batchEndBytes) {
      Cell[] row = readNextRow();
      if (row == null) {
        break;
      }
      int previousRowCount = decoder.getRowCount();
      decoder.addRow(row);
      remainingRowCount -= decoder.getRowCount() - previousRowCount;
      for (Cell cell : row) {
        bytesRead += cell.getSerializedSize();
      }
      batchEndBytes = decoder.getRowCount() == 0 ? bytesRead + MAX_BATCH_BYTES : batchEndBytes;
      // A compressed cell, or a row of NULLs, can be much larger decoded than stored.
      if (decoder.getRowCount() % SIZE_CHECK_INTERVAL_ROWS == 0 || bytesRead > nextSizeCheckBytes) {
        if (decoder.getRowCount() > 0 && decoder.getSizeInBytes() >= MAX_BATCH_BYTES) {
          break;
        }
        nextSizeCheckBytes = bytesRead + SIZE_CHECK_INTERVAL_BYTES;
      }
    }
    return decoder.getRowCount() > 0;
  }

  private Cell @Nullable [] readNextRow() throws IOException {
    while (true) {
      RowIterator rows = segmentRows.get();
      Cell[] row = rows != null && remainingRowCount > 0 ? rows.next() : null;
      if (row != null) {
        return row;
      }
      segmentRows.close();
      if (!segments.hasNext()) {
        return null;
      }
      HBaseInputPartition.Segment segment = segments.next();
      if (isCellLayout) {
        segment = segment.withCellSources(scanFactory.clientFilter(), throttle);
      } else if (throttle.isEnabled()) {
        segment = segment.withThrottle(throttle);
      }
      remainingRowCount = segment.limit();
      // A server-side limit would also count the rows that are skipped, as for bad keys.
      segmentRows.set(
          strategy != null
              ? strategy.open(segment, scanFactory)
              : new SegmentRowIterator(
                  segment, scanFactory, skipsRows ? ScanPlan.NO_LIMIT : remainingRowCount));
    }
  }

  @Override
  public ColumnarBatch get() {
    return decoder.getBatch();
  }

  @Override
  public CustomTaskMetric[] currentMetricsValues() {
    return ScanMetrics.toTaskMetrics(
        bytesRead,
        segmentRows.getRpcCount(),
        decoder.getBadCellCount(),
        decoder.getBadKeyCount(),
        throttle.getWaitMillis());
  }

  @Override
  public void close() throws IOException {
    segmentRows.close();
    throttle.close();
    // Before close, Spark would overwrite this metric with the file systems' byte count.
    TaskContext.get().taskMetrics().inputMetrics().incBytesRead(bytesRead - reportedBytes);
    reportedBytes = bytesRead;
  }
}

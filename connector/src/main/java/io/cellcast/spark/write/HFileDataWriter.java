package io.cellcast.spark.write;

import io.cellcast.encode.EncodedRow;
import io.cellcast.encode.MergedRow;
import io.cellcast.hbase.Throttle;
import io.cellcast.storage.BulkLoadService;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.ArrayBackedTag;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.Tag;
import org.apache.hadoop.hbase.TagType;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.exceptions.DeserializationException;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.jspecify.annotations.Nullable;

/** Writes a task's sorted rows as HFiles in the staging directory. */
final class HFileDataWriter implements DataWriter<InternalRow> {
  /** The files of a task that succeeded. */
  record HFileCommitMessage(List<String> files) implements WriterCommitMessage {}

  /** Creates the writer of each task of a bulk load. */
  static final class Factory implements DataWriterFactory {
    private static final long serialVersionUID = 1L;

    private final StagingDirectory stagingDirectory;
    private final byte[] descriptor;
    private final byte[][] regionStartKeys;
    private final WritePlan plan;

    Factory(
        StagingDirectory stagingDirectory,
        TableDescriptor table,
        byte[][] regionStartKeys,
        WritePlan plan) {
      this.stagingDirectory = stagingDirectory;
      this.regionStartKeys = regionStartKeys;
      descriptor = TableDescriptorBuilder.toByteArray(table);
      this.plan = plan;
    }

    @Override
    public HFileDataWriter createWriter(int partitionId, long taskId) {
      try {
        if (!stagingDirectory.isOpen()) {
          throw new IllegalStateException(
              "This executor cannot see staging directory %s. Set stagingDir to a file system that the driver, the executors and HBase share."
                  .formatted(stagingDirectory.location()));
        }
        TableDescriptor table = TableDescriptorBuilder.parseFrom(descriptor);
        Configuration conf = stagingDirectory.connectionSpec().newConfiguration();
        long ttlMillis = plan.config().ttlMillis();
        return new HFileDataWriter(
            BulkLoadService.find()
                .createWriter(
                    conf, stagingDirectory.getPath(), table, regionStartKeys, ttlMillis != 0),
            stagingDirectory,
            ttlMillis,
            new EmptyQualifierGuard(plan),
            plan.newThrottle(),
            List.copyOf(table.getColumnFamilyNames()),
            plan.mapping().isCellLayout());
      } catch (IOException | DeserializationException e) {
        throw new IllegalStateException("Cannot write HFiles in " + stagingDirectory.location(), e);
      }
    }
  }

  private final BulkLoadService.Writer files;
  private final StagingDirectory stagingDirectory;
  private final List<Tag> tags;
  private final List<byte[]> families;
  private final EmptyQualifierGuard guard;
  private final Throttle throttle;
  private final WriteMetrics metrics;
  private final boolean isCellLayout;
  private @Nullable MergedRow pendingRow;

  private HFileDataWriter(
      BulkLoadService.Writer files,
      StagingDirectory stagingDirectory,
      long ttlMillis,
      EmptyQualifierGuard guard,
      Throttle throttle,
      List<byte[]> families,
      boolean isCellLayout) {
    this.isCellLayout = isCellLayout;
    this.families = families;
    this.guard = guard;
    this.throttle = throttle;
    metrics = new WriteMetrics(throttle);
    this.files = files;
    this.stagingDirectory = stagingDirectory;
    tags =
        ttlMillis == 0
            ? List.of()
            : List.of(new ArrayBackedTag(TagType.TTL_TAG_TYPE, Bytes.toBytes(ttlMillis)));
  }

  @Override
  public void write(InternalRow sortedRow) throws IOException {
    addRow(RegionSort.toEncodedRow(sortedRow));
  }

  void addRow(EncodedRow row) throws IOException {
    metrics.recordRow(row);
    throttle.paceRow(row.serializedCells().length);
    // The cell layout's cells arrive sorted, so only duplicates are merged.
    if (pendingRow != null
        && Arrays.equals(pendingRow.key(), row.key())
        && (!isCellLayout || pendingRow.startsWithSameCell(row))) {
      pendingRow.add(row);
    } else {
      appendPending();
      pendingRow = new MergedRow(row);
    }
  }

  private void appendPending() throws IOException {
    if (pendingRow != null) {
      List<Cell> cells = pendingRow.cells();
      guard.addRow(pendingRow.key(), cells);
      if (pendingRow.getDeleteTimestamp() != MergedRow.NO_DELETE) {
        cells = withFamilyMarkers(pendingRow);
      }
      files.append(tags.isEmpty() ? cells : cells.stream().map(this::withTtlTag).toList());
    }
    pendingRow = null;
  }

  /** Returns the cells of a deleted row, with a delete marker for each of the table's families. */
  private List<Cell> withFamilyMarkers(MergedRow row) {
    List<Cell> cells = new ArrayList<>(row.cells());
    long timestamp = row.getMarkerTimestamp(row.getDeleteTimestamp());
    if (timestamp != MergedRow.NO_DELETE) {
      for (byte[] family : families) {
        cells.add(new KeyValue(row.key(), family, null, timestamp, KeyValue.Type.DeleteFamily));
      }
      cells.sort(CellComparator.getInstance());
    }
    return cells;
  }

  private Cell withTtlTag(Cell cell) {
    // An expired delete marker would expose the cells that it masked.
    return CellUtil.isDelete(cell) ? cell : PrivateCellUtil.createCell(cell, tags);
  }

  @Override
  public HFileCommitMessage commit() throws IOException {
    appendPending();
    guard.flush();
    return new HFileCommitMessage(List.copyOf(files.finish()));
  }

  @Override
  public void abort() {
    pendingRow = null;
  }

  @Override
  public void close() throws IOException {
    try (throttle) {
      files.close();
    } finally {
      // A task that outlives its job recreates the directory with its next file.
      if (!stagingDirectory.isOpen()) {
        stagingDirectory.close();
      }
    }
  }

  @Override
  public CustomTaskMetric[] currentMetricsValues() {
    return metrics.toTaskMetrics();
  }
}

package io.cellcast.spark.write;

import static java.util.Objects.requireNonNull;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.encode.EncodedRow;
import io.cellcast.encode.MergedRow;
import io.cellcast.encode.RowEncoder;
import io.cellcast.hbase.MutationSender;
import io.cellcast.hbase.Throttle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/** Writes a task's rows in batches, with one mutation per row key in each batch. */
public final class MutationDataWriter implements DataWriter<InternalRow> {
  private final RowEncoder encoder;
  private final long ttlMillis;
  private final MutationSender sender;
  private final EmptyQualifierGuard guard;
  private final RowDeleteBuffer rowDeletes;
  private final Map<ImmutableBytes, MergedRow> batch = new LinkedHashMap<>();
  private final WriteMetrics metrics;
  private final Throttle throttle;
  private final boolean isCellLayout;
  private long batchBytes;

  /** The rows that count against a rate limit: keys, or cells in the cell layout. */
  private int batchRowCount;

  public MutationDataWriter(WritePlan plan) {
    this(plan, plan.newThrottle());
  }

  public MutationDataWriter(WritePlan plan, Throttle throttle) {
    encoder = plan.newEncoder();
    ttlMillis = plan.config().ttlMillis();
    guard = new EmptyQualifierGuard(plan);
    isCellLayout = plan.mapping().isCellLayout();
    this.throttle = throttle;
    metrics = new WriteMetrics(throttle);
    sender = new MutationSender(plan.table(), "write to", throttle);
    rowDeletes = new RowDeleteBuffer(sender);
  }

  @Override
  public void write(InternalRow inputRow) {
    addRow(encoder.encode(inputRow));
  }

  public void addRow(EncodedRow row) {
    metrics.recordRow(row);
    if (row.serializedCells().length == 0) {
      return;
    }
    MergedRow existing = batch.putIfAbsent(ImmutableBytes.of(row.key()), new MergedRow(row));
    if (existing != null) {
      existing.add(row);
    }
    batchBytes += row.serializedCells().length;
    batchRowCount = isCellLayout ? batchRowCount + 1 : batch.size();
    if (sender.isBatchFull(batchRowCount, batchBytes)) {
      sendBatch();
    }
  }

  private void sendBatch() {
    rowDeletes.applyDeletes(batch);
    List<Row> mutations =
        batch.values().stream().filter(MergedRow::hasCells).map(this::toMutation).toList();
    guard.flush();
    if (isCellLayout) {
      // The sender counts only the mutations.
      throttle.adjustCost(
          throttle.computeCost(batchRowCount, batchBytes)
              - throttle.computeCost(batch.size(), batchBytes));
    }
    sender.send(mutations);
    batchRowCount = 0;
    batch.clear();
    batchBytes = 0;
  }

  /**
   * A Put can contain delete markers. They are then applied atomically with the row's values at the
   * speed of plain puts, whereas RowMutations costs the server a WAL sync per row.
   */
  private Row toMutation(MergedRow row) {
    List<Cell> cells = row.cells();
    guard.addRow(row.key(), cells);
    if (ttlMillis == 0) {
      return new Put(row.key(), HConstants.LATEST_TIMESTAMP, groupByFamily(cells));
    }
    // Delete markers in the Put would expire with its TTL, and expose the cells that they masked.
    var cellsByIsDelete = cells.stream().collect(Collectors.partitioningBy(CellUtil::isDelete));
    var values = groupByFamily(requireNonNull(cellsByIsDelete.get(false)));
    var deleteMarkers = groupByFamily(requireNonNull(cellsByIsDelete.get(true)));
    Delete delete = new Delete(row.key(), HConstants.LATEST_TIMESTAMP, deleteMarkers);
    Put put = new Put(row.key(), HConstants.LATEST_TIMESTAMP, values).setTTL(ttlMillis);
    if (deleteMarkers.isEmpty() || values.isEmpty()) {
      return deleteMarkers.isEmpty() ? put : delete;
    }
    try {
      return RowMutations.of(List.of(put, delete));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static NavigableMap<byte[], List<Cell>> groupByFamily(List<Cell> sortedCells) {
    NavigableMap<byte[], List<Cell>> families = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    for (int start = 0, end; start < sortedCells.size(); start = end) {
      byte[] family = CellUtil.cloneFamily(sortedCells.get(start));
      end = start + 1;
      while (end < sortedCells.size() && CellUtil.matchingFamily(sortedCells.get(end), family)) {
        end++;
      }
      families.put(family, sortedCells.subList(start, end));
    }
    return families;
  }

  @Override
  public WriterCommitMessage commit() {
    sendBatch();
    rowDeletes.flush();
    sender.flush();
    return new EmptyCommitMessage();
  }

  @Override
  public void abort() {
    batch.clear();
  }

  @Override
  public void close() {
    sender.close();
  }

  @Override
  public CustomTaskMetric[] currentMetricsValues() {
    return metrics.toTaskMetrics();
  }
}

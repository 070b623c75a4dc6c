package io.cellcast.spark.changes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cellcast.decode.CellRouter;
import io.cellcast.decode.RowDecoder;
import io.cellcast.decode.RowMarker;
import io.cellcast.hbase.CurrentIterator;
import io.cellcast.hbase.RowIterator;
import io.cellcast.hbase.Throttle;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.TableMapping;
import io.cellcast.spark.read.ScanMetrics;
import io.cellcast.storage.ChangeIterator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hbase.thirdparty.com.google.common.collect.Maps;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Decodes a partition's changed rows, and adds their change types. */
final class ChangePartitionReader implements PartitionReader<ColumnarBatch> {
  private static final int MAX_BATCH_ROWS = 4096;
  private static final long MAX_BATCH_BYTES = 4 << 20;
  private static final Map<ChangeIterator.ChangeType, byte[]> CHANGE_TYPE_NAMES =
      Maps.toMap(
          EnumSet.allOf(ChangeIterator.ChangeType.class),
          type -> type.name().toLowerCase(Locale.ROOT).getBytes(UTF_8));

  private final Iterator<ChangePartition.DiffRead> reads;
  private final Configuration conf;
  private final Scan template = new Scan();
  private final CellRouter<FieldLocation> router;
  private final RowDecoder decoder;
  private final Throttle throttle;
  private final OnHeapColumnVector changeTypes =
      new OnHeapColumnVector(MAX_BATCH_ROWS, DataTypes.StringType);
  private final ColumnarBatch batch;
  private final CurrentIterator<ChangeIterator> currentChanges = new CurrentIterator<>();
  private long bytesRead;

  ChangePartitionReader(ChangeReaderFactory factory, ChangePartition partition) {
    TableMapping mapping = factory.mapping();
    reads = partition.reads().iterator();
    throttle = Throttle.forReads(mapping.table(), factory.config().rateLimit());
    conf = factory.connectionSpec().newConfiguration();
    mapping.getFamilies().forEach(family -> template.addFamily(family.bytes()));
    try {
      template.setTimeRange(
          factory.config().bounds().minTimestamp(), factory.config().bounds().maxTimestamp());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    router = new CellRouter<>(mapping, fields -> fields.get(0).location());
    List<String> fieldNames =
        factory.columnNames().stream()
            .filter(name -> !name.equals(ChangeFeed.CHANGE_TYPE.name()))
            .toList();
    decoder =
        new RowDecoder(
            mapping, fieldNames.stream().map(mapping::getField).toList(), factory.config());
    decoder.validateEncodings(factory.unverifiedFields());
    ColumnarBatch decoded = decoder.getBatch();
    batch =
        new ColumnarBatch(
            factory.columnNames().stream()
                .map(
                    name ->
                        fieldNames.contains(name)
                            ? decoded.column(fieldNames.indexOf(name))
                            : changeTypes)
                .toArray(ColumnVector[]::new));
  }

  @Override
  public boolean next() throws IOException {
    decoder.clear();
    changeTypes.reset();
    while (decoder.getRowCount() == 0
        || (decoder.getRowCount() < MAX_BATCH_ROWS && decoder.getSizeInBytes() < MAX_BATCH_BYTES)) {
      ChangeIterator changes = currentChanges.get();
      if (changes == null) {
        if (!reads.hasNext()) {
          break;
        }
        ChangePartition.DiffRead read = reads.next();
        changes =
            currentChanges.set(
                read.diff().readChanges(conf, template, read.ranges(), this::isMapped));
      }
      Cell[] row = changes.next();
      if (row == null) {
        currentChanges.close();
      } else {
        addRow(row, changes.getChangeType());
      }
    }
    return decoder.getRowCount() > 0;
  }

  private void addRow(Cell[] row, ChangeIterator.ChangeType type) {
    int rowIndex = decoder.getRowCount();
    decoder.addRow(row);
    // PERMISSIVE mode skips a row with a bad key.
    if (decoder.getRowCount() > rowIndex) {
      changeTypes.putByteArray(rowIndex, CHANGE_TYPE_NAMES.get(type));
    }
    long rowBytes = RowIterator.getSerializedSize(row);
    bytesRead += rowBytes;
    throttle.paceRow(rowBytes);
  }

  private boolean isMapped(Cell cell) {
    FieldLocation location = router.route(CellRouter.toKeyValue(cell), cell.getRowLength());
    return location != null
        && !(location instanceof FieldLocation.ColumnPrefix && RowMarker.isMarker(cell));
  }

  @Override
  public ColumnarBatch get() {
    batch.setNumRows(decoder.getBatch().numRows());
    return batch;
  }

  @Override
  public CustomTaskMetric[] currentMetricsValues() {
    return ScanMetrics.toTaskMetrics(
        bytesRead,
        0,
        decoder.getBadCellCount(),
        decoder.getBadKeyCount(),
        throttle.getWaitMillis());
  }

  @Override
  public void close() throws IOException {
    currentChanges.close();
    throttle.close();
  }
}

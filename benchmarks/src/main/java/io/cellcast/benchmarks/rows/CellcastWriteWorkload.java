package io.cellcast.benchmarks.rows;

import io.cellcast.benchmarks.BenchmarkDataset;
import io.cellcast.benchmarks.baseline.BaselineSerde;
import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.ReadConfig;
import io.cellcast.config.SessionContext;
import io.cellcast.encode.CastPolicy;
import io.cellcast.encode.DeleteFlag;
import io.cellcast.encode.EncodedRow;
import io.cellcast.encode.RowEncoder;
import io.cellcast.mapping.TableMapping;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Converts each UnsafeRow to a Put with the encoder that write tasks use. */
final class CellcastWriteWorkload implements Workload {
  private static final int MAX_CELL_BYTES = 10 << 20;

  private final UnsafeRow[] rows = new UnsafeRow[ROW_COUNT];
  private final RowEncoder encoder;
  private final BaselineWriteWorkload baseline;

  CellcastWriteWorkload(CellFormat format) {
    TableMapping mapping =
        format.createMapping(
            "id STRING, " + format.toDdl(BenchmarkDataset.FIELDS), Map.of("rowkey", "id"));
    var settings =
        new RowEncoder.Settings(
            true,
            HConstants.LATEST_TIMESTAMP,
            ImmutableBytes.of(BaselineSerde.FAMILY),
            MAX_CELL_BYTES,
            ReadConfig.parse(ConnectorOptions.EMPTY, SessionContext.NONE).bounds(),
            CastPolicy.of(SessionContext.NONE));
    encoder = new RowEncoder(mapping, mapping.schema(), DeleteFlag.NONE, settings);
    baseline = new BaselineWriteWorkload(format);
    var toInternal = CatalystTypeConverters.createToCatalystConverter(mapping.schema());
    UnsafeProjection toUnsafe = UnsafeProjection.create(mapping.schema());
    Arrays.setAll(
        rows, i -> toUnsafe.apply((InternalRow) toInternal.apply(createRow(format, i))).copy());
  }

  private static Object createRow(CellFormat format, int row) {
    Object[] values = BenchmarkDataset.generateValues(row);
    Stream<Object> fields =
        format.isRecord() ? Stream.<Object>of(RowFactory.create(values)) : Stream.of(values);
    return RowFactory.create(
        Stream.concat(Stream.of(BenchmarkDataset.createKey(row)), fields).toArray());
  }

  @Override
  public void convertRows(Consumer<Object> output) {
    // Spark passes a writer one reused UnsafeRow, which it points at each input row.
    UnsafeRow row = new UnsafeRow(rows[0].numFields());
    for (UnsafeRow next : rows) {
      row.pointTo(next.getBaseObject(), next.getBaseOffset(), next.getSizeInBytes());
      EncodedRow encoded = encoder.encode(row);
      NavigableMap<byte[], List<Cell>> families = new TreeMap<>(Bytes.BYTES_COMPARATOR);
      families.put(BaselineSerde.FAMILY, encoded.cells());
      output.accept(new Put(encoded.key(), HConstants.LATEST_TIMESTAMP, families));
    }
  }

  /** Decodes the Put with the format's standard library. */
  @Override
  public List<List<Object>> extractValues(Object output) throws IOException {
    return baseline.extractValues(output);
  }
}

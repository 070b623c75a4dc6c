package io.cellcast.benchmarks.rows;

import io.cellcast.benchmarks.BenchmarkDataset;
import io.cellcast.benchmarks.BenchmarkDataset.Field;
import io.cellcast.benchmarks.DatasetVariant;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.ReadConfig;
import io.cellcast.config.SessionContext;
import io.cellcast.decode.RowDecoder;
import io.cellcast.mapping.TableMapping;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.client.Result;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;

/** Decodes the Results into one columnar batch with the decoder that scan tasks use. */
final class CellcastReadWorkload implements Workload {
  private final CellFormat format;
  private final Result[] results;
  private final StructType fields;
  private final RowDecoder decoder;

  CellcastReadWorkload(CellFormat format, DatasetVariant variant, List<Field> fields)
      throws IOException {
    this.format = format;
    this.fields = StructType.fromDDL(BenchmarkDataset.toDdl(fields));
    results = format.createResults(variant);
    TableMapping mapping = format.createMapping(format.toDdl(fields), Map.of());
    decoder =
        new RowDecoder(
            mapping,
            mapping.fields(),
            ReadConfig.parse(ConnectorOptions.EMPTY, SessionContext.NONE));
  }

  @Override
  public void convertRows(Consumer<Object> output) {
    decoder.clear();
    for (Result result : results) {
      decoder.addRow(result.rawCells());
    }
    output.accept(decoder.getBatch());
  }

  @Override
  public List<List<Object>> extractValues(Object output) {
    List<List<Object>> rows = new ArrayList<>();
    ((ColumnarBatch) output)
        .rowIterator()
        .forEachRemaining(
            row ->
                rows.add(toValueList(format.isRecord() ? row.getStruct(0, fields.size()) : row)));
    return rows;
  }

  private List<Object> toValueList(InternalRow row) {
    List<Object> values = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      Object value = row.isNullAt(i) ? null : row.get(i, fields.apply(i).dataType());
      values.add(value instanceof UTF8String text ? text.toString() : value);
    }
    return values;
  }
}

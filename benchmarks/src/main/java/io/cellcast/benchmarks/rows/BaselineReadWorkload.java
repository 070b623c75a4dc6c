package io.cellcast.benchmarks.rows;

import io.cellcast.benchmarks.BenchmarkDataset.Field;
import io.cellcast.benchmarks.DatasetVariant;
import io.cellcast.benchmarks.baseline.BaselineSerde;
import io.cellcast.benchmarks.queries.HBaseSparkCatalog;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.spark.HBaseRelation;
import org.apache.hadoop.hbase.spark.datasources.HBaseTableCatalog;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.objenesis.ObjenesisStd;
import scala.collection.JavaConverters;
import scala.collection.immutable.Map.Map1;

/** Converts each Result to a Row. Excludes Spark's later conversion to InternalRow. */
final class BaselineReadWorkload implements Workload {
  private interface RowConverter {
    Row toRow(Result result) throws IOException;
  }

  private final Result[] results;
  private final RowConverter converter;

  private BaselineReadWorkload(Result[] results, RowConverter converter) {
    this.results = results;
    this.converter = converter;
  }

  static Workload ofSerde(CellFormat format, DatasetVariant variant, List<Field> fields)
      throws IOException {
    BaselineSerde reader = format.createSerde(fields);
    return new BaselineReadWorkload(
        format.createResults(variant), result -> RowFactory.create(reader.readValues(result)));
  }

  static Workload ofHBaseSpark(List<Field> fields)
      throws IOException, ReflectiveOperationException {
    HBaseTableCatalog catalog =
        HBaseTableCatalog.apply(new Map1<>("catalog", HBaseSparkCatalog.of("t", fields)));
    // The constructor requires a running Spark context, but buildRow uses only the catalog field.
    HBaseRelation relation = new ObjenesisStd().newInstance(HBaseRelation.class);
    var catalogField = HBaseRelation.class.getDeclaredField("catalog");
    catalogField.setAccessible(true);
    catalogField.set(relation, catalog);
    var columns =
        JavaConverters.asScalaBuffer(fields.stream().map(f -> catalog.getField(f.name())).toList())
            .toIndexedSeq();
    return new BaselineReadWorkload(
        CellFormat.BYTES.createResults(DatasetVariant.DEFAULT),
        result -> relation.buildRow(columns, result));
  }

  @Override
  public void convertRows(Consumer<Object> output) throws IOException {
    for (Result result : results) {
      output.accept(converter.toRow(result));
    }
  }

  @Override
  public List<List<Object>> extractValues(Object output) {
    Row row = (Row) output;
    return List.of(IntStream.range(0, row.size()).mapToObj(row::get).toList());
  }
}

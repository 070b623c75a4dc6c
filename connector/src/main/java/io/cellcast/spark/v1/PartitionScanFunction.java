package io.cellcast.spark.v1;

import io.cellcast.spark.read.ColumnarRowIterator;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;

/** Runs a scan's columnar reader in an RDD task. */
public record PartitionScanFunction(PartitionReaderFactory readerFactory)
    implements FlatMapFunction<InputPartition, InternalRow> {
  /** The rows of {@code batch} as {@code InternalRow}s, for a relation that needs no conversion. */
  @SuppressWarnings("unchecked")
  public static RDD<Row> createRdd(SQLContext context, Batch batch) {
    List<InputPartition> partitions = List.of(batch.planInputPartitions());
    JavaRDD<?> rows =
        JavaSparkContext.fromSparkContext(context.sparkContext())
            .parallelize(partitions, Math.max(1, partitions.size()))
            .flatMap(new PartitionScanFunction(batch.createReaderFactory()));
    return (RDD<Row>) rows.rdd();
  }

  @Override
  public Iterator<InternalRow> call(InputPartition partition) {
    return new ColumnarRowIterator(readerFactory.createColumnarReader(partition), metrics -> {});
  }
}

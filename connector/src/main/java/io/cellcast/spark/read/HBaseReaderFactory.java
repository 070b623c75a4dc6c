package io.cellcast.spark.read;

import io.cellcast.config.ReadConfig;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableMapping;
import io.cellcast.pushdown.ScanFactory;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.jspecify.annotations.Nullable;

/** Creates the columnar reader of each task. */
record HBaseReaderFactory(
    TableMapping mapping,
    ReadConfig config,
    List<FieldMapping> fields,
    Set<String> unverifiedFields,
    ScanFactory scanFactory,
    @Nullable ScanStrategy strategy)
    implements PartitionReaderFactory {
  static HBaseReaderFactory of(ScanPlan plan) {
    return new HBaseReaderFactory(
        plan.mapping(),
        plan.config(),
        plan.fields(),
        plan.unverifiedFields(),
        plan.scanFactory(),
        plan.strategy());
  }

  @Override
  public boolean supportColumnarReads(InputPartition partition) {
    return true;
  }

  @Override
  public HBasePartitionReader createColumnarReader(InputPartition partition) {
    return new HBasePartitionReader(
        mapping,
        config,
        fields,
        unverifiedFields,
        scanFactory,
        strategy,
        (HBaseInputPartition) partition);
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition partition) {
    throw new UnsupportedOperationException("HBase scans produce only columnar batches");
  }
}

package io.cellcast.spark.changes;

import io.cellcast.config.ReadConfig;
import io.cellcast.hbase.ConnectionSpec;
import io.cellcast.mapping.TableMapping;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Creates the columnar reader of each task of a change feed. */
record ChangeReaderFactory(
    TableMapping mapping,
    ReadConfig config,
    List<String> columnNames,
    Set<String> unverifiedFields,
    ConnectionSpec connectionSpec)
    implements PartitionReaderFactory {
  @Override
  public boolean supportColumnarReads(InputPartition partition) {
    return true;
  }

  @Override
  public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
    return new ChangePartitionReader(this, (ChangePartition) partition);
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition partition) {
    throw new UnsupportedOperationException("A change feed produces only columnar batches");
  }
}

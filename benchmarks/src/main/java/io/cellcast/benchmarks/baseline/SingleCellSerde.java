package io.cellcast.benchmarks.baseline;

import io.cellcast.benchmarks.BenchmarkDataset;
import java.io.IOException;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;

/** Base class for formats that store all fields of a row in one cell. */
abstract class SingleCellSerde implements BaselineSerde {
  private static final byte[] QUALIFIER = Bytes.toBytes(BenchmarkDataset.RECORD_FIELD);

  abstract Object[] decode(byte[] cell) throws IOException;

  abstract byte[] encode(Object[] values) throws IOException;

  @Override
  public final Object[] readValues(Result result) throws IOException {
    return decode(result.getValue(FAMILY, QUALIFIER));
  }

  @Override
  public final Put toPut(String key, Object[] values) throws IOException {
    return new Put(Bytes.toBytes(key)).addColumn(FAMILY, QUALIFIER, encode(values));
  }
}

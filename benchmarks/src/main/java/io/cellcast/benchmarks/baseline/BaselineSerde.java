package io.cellcast.benchmarks.baseline;

import io.cellcast.benchmarks.BenchmarkDataset;
import java.io.IOException;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;

/** Converts dataset field values to and from HBase cells without Cellcast. */
public interface BaselineSerde {
  @SuppressWarnings("MutablePublicArray") // The HBase API requires arrays.
  byte[] FAMILY = Bytes.toBytes(BenchmarkDataset.FAMILY);

  Object[] readValues(Result result) throws IOException;

  Put toPut(String key, Object[] values) throws IOException;
}

package io.cellcast.benchmarks.baseline;

import io.cellcast.benchmarks.BenchmarkDataset;
import java.util.Arrays;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Stores the default cells under a composite row key: a string, a '|' separator, an INT and a
 * BIGINT.
 */
public final class CompositeKeySerde implements BaselineSerde {
  private final BytesSerde cellSerde = new BytesSerde(BenchmarkDataset.FIELDS);

  @Override
  public Object[] readValues(Result result) {
    byte[] key = result.getRow();
    int separatorIndex = Bytes.indexOf(key, (byte) '|');
    int keyFieldIndex = BenchmarkDataset.FIELDS.size();
    Object[] values = Arrays.copyOf(cellSerde.readValues(result), keyFieldIndex + 3);
    values[keyFieldIndex] = Bytes.toString(key, 0, separatorIndex);
    values[keyFieldIndex + 1] = Bytes.toInt(key, separatorIndex + 1);
    values[keyFieldIndex + 2] = Bytes.toLong(key, separatorIndex + 1 + Integer.BYTES);
    return values;
  }

  @Override
  public Put toPut(String key, Object[] values) {
    Put put =
        new Put(
            Bytes.add(
                Bytes.toBytes(key + "|"),
                Bytes.toBytes((int) values[2]),
                Bytes.toBytes((long) values[4])));
    for (Cell cell : cellSerde.toPut(key, values).getFamilyCellMap().firstEntry().getValue()) {
      put.addColumn(FAMILY, CellUtil.cloneQualifier(cell), CellUtil.cloneValue(cell));
    }
    return put;
  }
}

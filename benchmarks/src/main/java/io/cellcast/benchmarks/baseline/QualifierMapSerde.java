package io.cellcast.benchmarks.baseline;

import io.cellcast.benchmarks.BenchmarkDataset;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;
import scala.collection.JavaConverters;

/** Stores text cells and reads them into one map, keyed by qualifier. */
public final class QualifierMapSerde implements BaselineSerde {
  private final TextSerde cellSerde = new TextSerde(BenchmarkDataset.FIELDS);

  @Override
  public Object[] readValues(Result result) {
    Map<String, String> map = new LinkedHashMap<>();
    for (Cell cell : result.rawCells()) {
      map.put(
          Bytes.toString(CellUtil.cloneQualifier(cell)), Bytes.toString(CellUtil.cloneValue(cell)));
    }
    return new Object[] {JavaConverters.mapAsScalaMap(map)};
  }

  @Override
  public Put toPut(String key, Object[] values) {
    return cellSerde.toPut(key, values);
  }
}

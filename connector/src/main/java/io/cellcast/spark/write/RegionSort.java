package io.cellcast.spark.write;

import static org.apache.spark.sql.functions.col;

import io.cellcast.encode.EncodedRow;
import io.cellcast.encode.RowEncoder;
import java.util.Arrays;
import java.util.Iterator;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterators;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;

/** Encodes a DataFrame, and sorts it into one Spark partition per region or part of one. */
final class RegionSort {
  private static final int SPARK_HASH_SEED = 42;
  private static final int ROW_INDEX_BITS = 33;
  private static final StructType ENCODED_SCHEMA =
      new StructType()
          .add("key", DataTypes.BinaryType, false)
          .add("cells", DataTypes.BinaryType, false)
          .add("position", DataTypes.LongType, false)
          .add("rank", DataTypes.LongType, false)
          .add("region", DataTypes.IntegerType, false);

  /** In the cell layout, the sort orders the cells of a row, which need not fit in memory. */
  private static final StructType CELL_SCHEMA =
      ENCODED_SCHEMA
          .add("family", DataTypes.BinaryType, false)
          .add("qualifier", DataTypes.BinaryType, false)
          .add("timestamp", DataTypes.LongType, false);

  private RegionSort() {}

  /**
   * Rows with equal keys keep their order in {@code input}. {@link #toEncodedRow} reads the result.
   */
  static Dataset<Row> encodeAndSort(Dataset<Row> input, WritePlan plan, byte[][] regionStartKeys) {
    JavaRDD<Row> encoded =
        input
            .queryExecution()
            .toRdd()
            .toJavaRDD()
            .mapPartitionsWithIndex(new EncodeRowsFunction(plan, regionStartKeys), false);
    boolean isCellLayout = plan.mapping().isCellLayout();
    Dataset<Row> partitioned =
        input
            .sparkSession()
            .createDataFrame(encoded, isCellLayout ? CELL_SCHEMA : ENCODED_SCHEMA)
            .repartition(regionStartKeys.length, col("region"))
            .drop("region");
    return isCellLayout
        ? partitioned.sortWithinPartitions(
            col("rank"),
            col("key"),
            col("family"),
            col("qualifier"),
            col("timestamp").desc(),
            col("position"))
        : partitioned.sortWithinPartitions(col("rank"), col("key"), col("position"));
  }

  static EncodedRow toEncodedRow(InternalRow sortedRow) {
    return new EncodedRow(sortedRow.getBinary(0), sortedRow.getBinary(1));
  }

  /**
   * Returns, for each partition, an integer that Spark hashes to it. Region indexes would collide,
   * and range partitioning would run the query twice. Only load balance depends on this.
   */
  private static int[] findPartitionKeys(int partitionCount) {
    int[] partitionKeys = new int[partitionCount];
    for (int candidate = 1, remainingCount = partitionCount; remainingCount > 0; candidate++) {
      int partition =
          Math.floorMod(Murmur3_x86_32.hashInt(candidate, SPARK_HASH_SEED), partitionCount);
      if (partitionKeys[partition] == 0) {
        partitionKeys[partition] = candidate;
        remainingCount--;
      }
    }
    return partitionKeys;
  }

  private static final class EncodeRowsFunction
      implements Function2<Integer, Iterator<InternalRow>, Iterator<Row>> {
    private static final long serialVersionUID = 1L;

    private final WritePlan plan;
    private final byte[][] regionStartKeys;
    private final int[] partitionKeys;

    EncodeRowsFunction(WritePlan plan, byte[][] regionStartKeys) {
      this.plan = plan;
      this.regionStartKeys = regionStartKeys;
      partitionKeys = findPartitionKeys(regionStartKeys.length);
    }

    @Override
    public Iterator<Row> call(Integer partition, Iterator<InternalRow> rows) {
      RowEncoder encoder = plan.newEncoder();
      SortPrefixComputer prefixComputer = new SortPrefixComputer(regionStartKeys);
      long[] position = {(long) partition << ROW_INDEX_BITS};
      boolean isCellLayout = plan.mapping().isCellLayout();
      Iterator<EncodedRow> encodedRows = Iterators.transform(rows, encoder::encode);
      return Iterators.transform(
          isCellLayout
              ? Iterators.filter(encodedRows, row -> row.serializedCells().length > 0)
              : encodedRows,
          row -> {
            int searchResult =
                Arrays.binarySearch(regionStartKeys, row.key(), Bytes.BYTES_COMPARATOR);
            int region = searchResult >= 0 ? searchResult : Math.max(0, -searchResult - 2);
            Object[] values = {
              row.key(),
              row.serializedCells(),
              position[0]++,
              prefixComputer.computePrefix(row.key(), region),
              partitionKeys[region]
            };
            if (!isCellLayout) {
              return RowFactory.create(values);
            }
            Cell cell = row.cells().get(0);
            return RowFactory.create(
                ArrayUtils.addAll(
                    values,
                    CellUtil.cloneFamily(cell),
                    CellUtil.cloneQualifier(cell),
                    cell.getTimestamp()));
          });
    }
  }
}

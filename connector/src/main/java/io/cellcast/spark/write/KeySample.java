package io.cellcast.spark.write;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.encode.EncodedRow;
import io.cellcast.encode.RowEncoder;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * A sample of the row keys of a write. Only load balance depends on it.
 *
 * @param bytesByKey for each sampled key, the estimated cell bytes of the rows that it represents
 */
record KeySample(NavigableMap<ImmutableBytes, Double> bytesByKey) {
  private static final int MIN_KEYS_PER_PARTITION = 20;
  private static final int HEAD_ROW_COUNT = 100;

  /** Runs a job over all of {@code rows} that encodes only about {@code keyCount} of them. */
  static KeySample sampleAll(JavaRDD<InternalRow> rows, WritePlan plan, int keyCount) {
    int keysPerPartition =
        Math.max(MIN_KEYS_PER_PARTITION, keyCount / Math.max(1, rows.getNumPartitions()));
    return collectSample(rows, new ReservoirFunction(plan, keysPerPartition, Long.MAX_VALUE));
  }

  /** Runs a job that reads only the first rows of each partition. */
  static KeySample sampleHeads(JavaRDD<InternalRow> rows, WritePlan plan) {
    return collectSample(rows, new ReservoirFunction(plan, MIN_KEYS_PER_PARTITION, HEAD_ROW_COUNT));
  }

  private static KeySample collectSample(JavaRDD<InternalRow> rows, ReservoirFunction function) {
    NavigableMap<ImmutableBytes, Double> bytesByKey = new TreeMap<>();
    for (WeightedKey sampled : rows.mapPartitionsWithIndex(function, false).collect()) {
      bytesByKey.merge(sampled.key(), sampled.byteCount(), Double::sum);
    }
    return new KeySample(bytesByKey);
  }

  double getTotalBytes() {
    return bytesByKey.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  /** Returns the part of this sample in each region, given the regions' sorted start keys. */
  List<KeySample> groupByRegion(List<ImmutableBytes> startKeys) {
    List<KeySample> regions = new ArrayList<>();
    for (int index = 0; index < startKeys.size(); index++) {
      NavigableMap<ImmutableBytes, Double> tail = bytesByKey.tailMap(startKeys.get(index), true);
      regions.add(
          new KeySample(
              index + 1 < startKeys.size() ? tail.headMap(startKeys.get(index + 1), false) : tail));
    }
    return regions;
  }

  /**
   * Returns the keys that divide this sample into {@code rangeCount} ranges of similar size, or
   * into one range for each key if it has fewer.
   */
  List<ImmutableBytes> findSplitKeys(int rangeCount) {
    List<ImmutableBytes> splitKeys = new ArrayList<>();
    double remainingBytes = getTotalBytes();
    int keyCount = bytesByKey.size();
    int keyIndex = 0;
    double rangeBytes = 0;
    for (Map.Entry<ImmutableBytes, Double> entry : bytesByKey.entrySet()) {
      int remainingRanges = rangeCount - splitKeys.size();
      boolean isFull = rangeBytes + entry.getValue() / 2 > remainingBytes / remainingRanges;
      if (keyIndex > 0
          && remainingRanges > 1
          && (isFull || keyCount - keyIndex < remainingRanges)) {
        splitKeys.add(entry.getKey());
        remainingBytes -= rangeBytes;
        rangeBytes = 0;
      }
      rangeBytes += entry.getValue();
      keyIndex++;
    }
    return splitKeys;
  }

  private record WeightedKey(ImmutableBytes key, double byteCount) implements Serializable {}

  private static final class ReservoirFunction
      implements Function2<Integer, Iterator<InternalRow>, Iterator<WeightedKey>> {
    private static final long serialVersionUID = 1L;

    private final WritePlan plan;
    private final int capacity;
    private final long maxRowCount;

    ReservoirFunction(WritePlan plan, int capacity, long maxRowCount) {
      this.plan = plan;
      this.capacity = capacity;
      this.maxRowCount = maxRowCount;
    }

    @Override
    public Iterator<WeightedKey> call(Integer partition, Iterator<InternalRow> rows) {
      RowEncoder encoder = plan.newEncoder();
      SplittableRandom random = new SplittableRandom(partition);
      List<WeightedKey> reservoir = new ArrayList<>();
      long rowCount = 0;
      while (rowCount < maxRowCount && rows.hasNext()) {
        InternalRow inputRow = rows.next();
        rowCount++;
        long slot = rowCount <= capacity ? rowCount - 1 : random.nextLong(rowCount);
        if (slot < capacity) {
          EncodedRow row = encoder.encode(inputRow);
          WeightedKey sampled =
              new WeightedKey(ImmutableBytes.of(row.key()), row.serializedCells().length);
          if (slot == reservoir.size()) {
            reservoir.add(sampled);
          } else {
            reservoir.set((int) slot, sampled);
          }
        }
      }
      double rowsPerKey = (double) rowCount / Math.max(1, reservoir.size());
      return reservoir.stream()
          .map(sampled -> new WeightedKey(sampled.key(), sampled.byteCount() * rowsPerKey))
          .iterator();
    }
  }
}

package io.cellcast.sampling;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.BadCellException;
import io.cellcast.decode.RowKeySplitter;
import io.cellcast.mapping.RowKeyLayout;
import io.cellcast.mapping.TableMapping;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hbase.thirdparty.com.google.common.base.Suppliers;

/** Estimates from sampled row keys how many rows share their leading key parts. */
public final class KeyPrefixStatistics {
  private static final int LARGE_SAMPLE_ROW_COUNT = 10_000;

  /** The last prefix of a sample is incomplete, so an estimate requires at least this many. */
  private static final int MIN_PREFIX_COUNT = 4;

  private final RowKeyLayout layout;
  private final SampleStatistics sample;
  private final Supplier<List<ImmutableBytes>> largeSample;

  KeyPrefixStatistics(TableMapping mapping, SampleStatistics sample, RowSampler sampler) {
    layout = mapping.rowKey();
    this.sample = sample;
    largeSample = Suppliers.memoize(() -> sampleKeys(sampler, mapping.getFamilies()));
  }

  private static List<ImmutableBytes> sampleKeys(
      RowSampler sampler, List<ImmutableBytes> families) {
    List<ImmutableBytes> keys = new ArrayList<>();
    sampler.sampleRows(
        LARGE_SAMPLE_ROW_COUNT,
        families,
        scan -> scan.setFilter(new FilterList(new FirstKeyOnlyFilter(), new KeyOnlyFilter())),
        row -> keys.add(ImmutableBytes.of(CellUtil.cloneRow(row[0]))));
    return keys;
  }

  /**
   * The rows for each value of the first {@code partCount} parts; empty if they are too many to
   * sample.
   */
  public OptionalDouble estimateRowsPerPrefix(int partCount) {
    // Each further run starts in another prefix, however many rows a prefix has.
    int prefixCount =
        countPrefixes(sample.rowKeys(), partCount) - Math.max(0, sample.keyRunCount() - 1);
    if (prefixCount >= MIN_PREFIX_COUNT) {
      return OptionalDouble.of((double) sample.rowCount() / prefixCount);
    }
    List<ImmutableBytes> keys = largeSample.get();
    prefixCount = countPrefixes(keys, partCount);
    return prefixCount >= MIN_PREFIX_COUNT || keys.size() < LARGE_SAMPLE_ROW_COUNT
        ? OptionalDouble.of((double) keys.size() / Math.max(1, prefixCount))
        : OptionalDouble.empty();
  }

  /**
   * The distinct values of the first {@code partCount} parts. A key that does not split counts as
   * one.
   */
  public int countPrefixes(List<ImmutableBytes> keys, int partCount) {
    RowKeySplitter splitter = new RowKeySplitter(layout);
    Set<ImmutableBytes> prefixes = new HashSet<>();
    for (ImmutableBytes key : keys) {
      try {
        splitter.split(key.bytes(), 0, key.length());
        prefixes.add(
            key.resize(
                splitter.getPartOffset(partCount - 1) + splitter.getPartLength(partCount - 1)));
      } catch (BadCellException unsplittable) {
        prefixes.add(key);
      }
    }
    return prefixes.size();
  }
}

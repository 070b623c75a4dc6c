package io.cellcast.spark.read;

import io.cellcast.config.ReadConfig;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.pushdown.LookupRangePlanner;
import io.cellcast.sampling.KeyPrefixStatistics;
import io.cellcast.sampling.ResolvedTable;
import io.cellcast.sampling.SampleStatistics;
import java.util.List;

/** A possible lookup in a scan, on the driver: its size estimates, and what its tasks need. */
public final class KeyLookupPlanner {
  private final ResolvedTable table;
  private final ScanPlan plan;
  private final PartitionPlanner partitionPlanner;
  private final LookupRangePlanner rangePlanner;

  KeyLookupPlanner(
      ResolvedTable table,
      ScanPlan plan,
      PartitionPlanner partitionPlanner,
      LookupRangePlanner rangePlanner) {
    this.table = table;
    this.plan = plan;
    this.partitionPlanner = partitionPlanner;
    this.rangePlanner = rangePlanner;
  }

  /** The fields that a lookup key has, in order. */
  public List<String> getFieldNames() {
    return rangePlanner.fields().stream().map(FieldMapping::name).toList();
  }

  public ReadConfig getReadConfig() {
    return table.readConfig();
  }

  public int getRangesPerKey() {
    return rangePlanner.rangesPerKey();
  }

  /** About how many rows the scan would read instead. */
  public double estimateScanRowCount() {
    SampleStatistics sample = table.getSample();
    double rowCount =
        partitionPlanner.getTotalRegionBytes()
            * (sample.rowCount() + 1.0)
            / (sample.totalBytes() + 1);
    return Math.min(rowCount, (double) partitionPlanner.getMaxRowCount().orElse(Long.MAX_VALUE));
  }

  /** About how many rows one lookup key finds. */
  public double estimateRowsPerKey() {
    if (rangePlanner.selectsWholeKeys()) {
      return 1;
    }
    KeyPrefixStatistics prefixes = table.getKeyPrefixStatistics();
    // The statistics count the rows under one salt.
    return table.mapping().rowKey().getBucketCount()
        * prefixes
            .estimateRowsPerPrefix(rangePlanner.partCount())
            // Prefixes this large show in the regions' start keys.
            .orElseGet(
                () ->
                    estimateScanRowCount()
                        / Math.max(
                            1,
                            prefixes.countPrefixes(
                                partitionPlanner.listRegions().stream()
                                    .map(region -> region.keyRange().lowerEndpoint())
                                    .toList(),
                                rangePlanner.partCount())));
  }

  public KeyLookup createLookup() {
    return new KeyLookup(
        rangePlanner,
        HBaseReaderFactory.of(plan.withStrategy(null)),
        partitionPlanner.listRegions(),
        table.source().listCoveringRanges(),
        estimateScanRowCount());
  }
}

package io.cellcast.spark.changes;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.config.SessionContext;
import io.cellcast.pushdown.PushdownPlan;
import io.cellcast.sampling.ResolvedTable;
import io.cellcast.spark.read.ScanMetrics;
import java.util.List;
import java.util.Set;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Spark's {@link Scan} of a change feed. It reports no size, so Spark never broadcasts it by
 * estimate.
 */
final class ChangeScan implements Scan, Batch {
  private final ChangeFeed feed;
  private final SessionContext session;
  private final List<String> columnNames;
  private final List<Range<ImmutableBytes>> ranges;
  private final Set<String> unverifiedFields;

  ChangeScan(
      ChangeFeed feed,
      List<String> columnNames,
      List<Predicate> predicates,
      SessionContext session) {
    this.feed = feed;
    this.session = session;
    this.columnNames = columnNames;
    ResolvedTable table = feed.table();
    unverifiedFields = table.getSampleForScan().unverifiedFields();
    ranges =
        new PushdownPlan(table.mapping(), table.readConfig().bounds(), predicates)
            .getRanges()
            .asRanges()
            .asList();
  }

  @Override
  public StructType readSchema() {
    return DataTypes.createStructType(
        columnNames.stream()
            .map(
                name ->
                    name.equals(ChangeFeed.CHANGE_TYPE.name())
                        ? ChangeFeed.CHANGE_TYPE
                        : feed.table().mapping().getField(name).structField())
            .toList());
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public InputPartition[] planInputPartitions() {
    return ChangePartitionPlanner.planPartitions(feed, ranges, session)
        .toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return new ChangeReaderFactory(
        feed.table().mapping(),
        feed.table().readConfig(),
        columnNames,
        unverifiedFields,
        feed.later().prepareConnectionSpec());
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public CustomMetric[] supportedCustomMetrics() {
    return ScanMetrics.getSupportedMetrics();
  }

  @Override
  public String description() {
    return "HBase %s snapshot %s, ChangesSince: %s, KeyRanges: %s"
        .formatted(
            feed.table().mapping().table(),
            feed.later().getName(),
            feed.earlier() == null ? "none" : feed.earlier().getName(),
            KeyRanges.formatRanges(ranges));
  }
}

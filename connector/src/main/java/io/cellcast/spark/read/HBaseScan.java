package io.cellcast.spark.read;

import io.cellcast.config.SessionContext;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.pushdown.PushdownPlan;
import io.cellcast.sampling.ResolvedTable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.connector.read.SupportsRuntimeV2Filtering;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Spark's {@link Scan} of an HBase table or snapshot, for one query. */
public final class HBaseScan implements Scan, SupportsReportStatistics, SupportsRuntimeV2Filtering {
  // Encoded and compressed cells can take several times their stored size in Spark.
  private static final int DECODED_SIZE_FACTOR = 4;
  private static final long MIN_ROW_BYTES = 256;

  private final ResolvedTable table;
  private final SessionContext session;
  private final ScanPlan plan;
  private final PushdownPlan pushdown;
  private final PartitionPlanner planner;
  private final Supplier<Optional<TableDescriptor>> descriptor;
  private final Map<Thread, PartitionPlanner> filteredPlanners = new ConcurrentHashMap<>();

  private record ScanStatistics(OptionalLong sizeInBytes, OptionalLong numRows)
      implements Statistics {}

  HBaseScan(
      ResolvedTable table,
      ScanPlan plan,
      PushdownPlan pushdown,
      Supplier<Optional<TableDescriptor>> descriptor,
      SessionContext session) {
    this.session = session;
    this.table = table;
    this.plan = plan;
    this.pushdown = pushdown;
    this.descriptor = descriptor;
    planner = new PartitionPlanner(plan, table.source(), session, plan.ranges());
  }

  @Override
  public StructType readSchema() {
    return new StructType(
        plan.fields().stream().map(FieldMapping::structField).toArray(StructField[]::new));
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public NamedReference[] filterAttributes() {
    return plan.fields().stream()
        .filter(field -> !plan.isLimited() && pushdown.isPrunableBy(field))
        .map(field -> Expressions.column(QuotingUtils.quoteIdentifier(field.name())))
        .toArray(NamedReference[]::new);
  }

  @Override
  public void filter(Predicate[] runtimePredicates) {
    filteredPlanners.put(
        Thread.currentThread(),
        new PartitionPlanner(
            plan, table.source(), session, pushdown.getRangesWith(List.of(runtimePredicates))));
  }

  /**
   * Runtime predicates apply only to the batch that a thread requests directly after its call of
   * {@link #filter}, because plans share scans and subqueries are planned concurrently.
   */
  @Override
  public Batch toBatch() {
    return new HBaseBatch(
        plan, Objects.requireNonNullElse(filteredPlanners.remove(Thread.currentThread()), planner));
  }

  /** A lookup in this scan by some of these fields; empty if they determine no row key prefix. */
  public Optional<KeyLookupPlanner> planLookup(Collection<String> fieldNames) {
    // A lookup holds the rows of its keys in memory.
    return plan.isLimited() || plan.mapping().isCellLayout()
        ? Optional.empty()
        : pushdown
            .planLookup(fieldNames.stream().map(plan.mapping()::getField).toList())
            .map(rangePlanner -> new KeyLookupPlanner(table, plan, planner, rangePlanner));
  }

  /** Returns a scan of fewer rows that give the same aggregate, if the row key determines them. */
  Optional<HBaseScan> reduceFor(KeyAggregate aggregate) {
    return plan.admitsStrategy()
        ? aggregate
            .reducePlan(plan, pushdown)
            .map(reduced -> new HBaseScan(table, reduced, pushdown, descriptor, session))
        : Optional.empty();
  }

  boolean isSingleTask() {
    return planner.isSingleTask();
  }

  public boolean isNonNullKeyField(String fieldName) {
    return pushdown.isNonNullKeyField(plan.mapping().getField(fieldName));
  }

  @Override
  public Statistics estimateStatistics() {
    return new ScanStatistics(estimateSizeInBytes(), OptionalLong.empty());
  }

  /** Overestimates, because Spark broadcasts a relation whose estimated size is small. */
  private OptionalLong estimateSizeInBytes() {
    OptionalLong maxRowCount = planner.getMaxRowCount();
    if (maxRowCount.isPresent()
        && !plan.config().bounds().isVersioned()
        && !plan.mapping().isCellLayout()) {
      return OptionalLong.of(
          maxRowCount.getAsLong()
              * Math.max(MIN_ROW_BYTES, table.getSample().maxRowBytes())
              * DECODED_SIZE_FACTOR);
    }
    // A region's size excludes its MOB files.
    boolean isSizeKnown =
        descriptor
            .get()
            .filter(
                tableDescriptor ->
                    Stream.of(tableDescriptor.getColumnFamilies())
                        .noneMatch(ColumnFamilyDescriptor::isMobEnabled))
            .isPresent();
    return isSizeKnown
        ? OptionalLong.of(planner.getTotalRegionBytes() * DECODED_SIZE_FACTOR)
        : OptionalLong.empty();
  }

  @Override
  public CustomMetric[] supportedCustomMetrics() {
    return ScanMetrics.getSupportedMetrics();
  }

  @Override
  public String description() {
    return ScanDescription.format(
        plan, pushdown, ScanDescription.formatAccessPath(plan, planner.usesGets()));
  }

  /** As {@link #description}, for a lookup by {@code fieldNames}. */
  public String describeLookup(List<String> fieldNames) {
    return ScanDescription.format(
        plan, pushdown, "lookup by (" + String.join(", ", fieldNames) + ")");
  }
}

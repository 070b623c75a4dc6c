package io.cellcast.spark.read;

import io.cellcast.config.RateLimit;
import io.cellcast.config.ReadConfig;
import io.cellcast.config.ScanBounds;
import io.cellcast.config.SessionContext;
import io.cellcast.decode.CellFieldDecoder;
import io.cellcast.mapping.CellLayout;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableMapping;
import io.cellcast.pushdown.CellScanPlanner;
import io.cellcast.pushdown.OrderedKeyRanges;
import io.cellcast.pushdown.Projection;
import io.cellcast.pushdown.PushdownPlan;
import io.cellcast.pushdown.ScanFactory;
import io.cellcast.pushdown.ServerFilter;
import io.cellcast.sampling.ResolvedTable;
import io.cellcast.sampling.SampleStatistics;
import io.cellcast.storage.OnlineTableSource;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hbase.thirdparty.com.google.common.base.Suppliers;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownLimit;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownTopN;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Accepts the predicates, projection, limit and sort order that Spark pushes down. Counts are not
 * pushed down: Spark passes {@code count(DISTINCT 1)} as {@code count(*)}, and counts batches
 * without columns at no cost.
 */
public final class HBaseScanBuilder
    implements SupportsPushDownV2Filters,
        SupportsPushDownRequiredColumns,
        SupportsPushDownLimit,
        SupportsPushDownTopN {
  private final ResolvedTable table;
  private final SessionContext session;
  private final TableMapping mapping;
  private final ScanBounds bounds;
  private final Supplier<Optional<TableDescriptor>> descriptor;
  private List<FieldMapping> fields;
  private PushdownPlan pushdown;
  private long limit = ScanPlan.NO_LIMIT;
  private List<OrderedKeyRanges> orderedRanges = List.of();

  public HBaseScanBuilder(ResolvedTable table, SessionContext session) {
    table.readConfig().snapshotConfig().rejectChangeFeed();
    this.session = session;
    this.table = table;
    mapping = table.mapping();
    bounds = table.readConfig().bounds();
    descriptor = Suppliers.memoize(() -> table.source().findDescriptor());
    fields = mapping.fields();
    pushdown = new PushdownPlan(mapping, bounds, List.of());
  }

  @Override
  public Predicate[] pushPredicates(Predicate[] predicates) {
    pushdown = new PushdownPlan(mapping, bounds, List.of(predicates));
    return pushdown.getResidualPredicates().toArray(Predicate[]::new);
  }

  @Override
  public Predicate[] pushedPredicates() {
    return pushdown.getExactPredicates().toArray(Predicate[]::new);
  }

  @Override
  public void pruneColumns(StructType requiredSchema) {
    fields = Stream.of(requiredSchema.fields()).map(this::pruneField).toList();
  }

  private FieldMapping pruneField(StructField requiredField) {
    FieldMapping field = mapping.getField(requiredField.name());
    FieldMapping prunedField = field.withType(requiredField.dataType());
    boolean prunable =
        field.location() instanceof FieldLocation.ColumnLocation
            && !prunedField.getCellType().equals(field.getCellType())
            && mapping.bindCodec(field).codec().prunesFields();
    return prunable ? prunedField : field;
  }

  @Override
  public boolean pushLimit(int rowLimit) {
    limit = rowLimit;
    return true;
  }

  @Override
  public boolean pushTopN(SortOrder[] orders, int rowLimit) {
    // The planner assumes that the row key is unique.
    if (mapping.isCellLayout()) {
      return false;
    }
    Optional<List<OrderedKeyRanges>> topNRanges =
        pushdown.planTopN(List.of(orders)).filter(ranges -> !ranges.isEmpty());
    if (topNRanges.isPresent()) {
      orderedRanges = topNRanges.get();
      limit = rowLimit;
    }
    return topNRanges.isPresent();
  }

  @Override
  public boolean isPartiallyPushed() {
    return true;
  }

  @Override
  public Scan build() {
    SampleStatistics sample = table.getSampleForScan();
    if (mapping.isCellLayout()) {
      return buildCellScan();
    }
    // A rate limit can count only the rows and bytes that HBase returns, so it must drop none.
    RateLimit rateLimit = table.readConfig().rateLimit();
    Projection projection =
        Projection.of(
            mapping,
            bounds,
            fields,
            pushdown.requiresCell() && !rateLimit.isSet(),
            sample::isProjectionCheaper);
    ScanFactory scanFactory =
        new ScanFactory(
            bounds,
            rateLimit.limitsBytes() || table.source().prefersFullFamilies(projection.families())
                ? projection.withFullFamilies()
                : projection,
            rateLimit.isSet()
                ? ServerFilter.NONE
                : pushdown.createServerFilter(
                    field ->
                        isFilterable(field, sample)
                            && table.source().supportsValueFilters(projection.families())));
    ScanPlan plan =
        new ScanPlan(
            mapping,
            table.readConfig(),
            table.connectionSpec(),
            fields,
            sample.unverifiedFields(),
            pushdown.getRanges(),
            scanFactory,
            limit,
            orderedRanges,
            null);
    // A snapshot transfers nothing, so one pass over its files is faster than two.
    OptionalLong minTimestamp = pushdown.findMinTimestamp();
    if (minTimestamp.isPresent()
        && plan.admitsStrategy()
        && !rateLimit.isSet()
        && table.source() instanceof OnlineTableSource) {
      plan = plan.withStrategy(ChangedRowScan.create(mapping, bounds, minTimestamp.getAsLong()));
    }
    return new HBaseScan(table, plan, pushdown, descriptor, session);
  }

  private Scan buildCellScan() {
    ReadConfig config = table.readConfig();
    CellScanPlanner planner = new CellScanPlanner(mapping, config, pushdown, descriptor.get());
    boolean needsValues =
        fields.stream().anyMatch(field -> field.location().equals(CellLayout.VALUE))
            || CellFieldDecoder.skipsMarkers(mapping)
            || config.rateLimit().limitsBytes()
            || table.source().prefersFullFamilies(mapping.getFamilies());
    ScanPlan plan =
        new ScanPlan(
            mapping,
            config,
            table.connectionSpec(),
            fields,
            Set.of(),
            planner.getRanges(),
            planner.createScanFactory(needsValues),
            limit,
            List.of(),
            null);
    return new HBaseScan(table, plan, pushdown, descriptor, session);
  }

  private boolean isFilterable(FieldMapping field, SampleStatistics sample) {
    // A server filter would drop the bad cells that indicate a wrong type, which Spark's evaluation
    // reports.
    if (sample.fieldsWithDecodeErrors().contains(field.name())
        && !table.readConfig().isPermissive()) {
      return false;
    }
    // A filter on binary values would drop the text cells that a task must see to reject the codec.
    if (sample.unverifiedFields().contains(field.name())) {
      return false;
    }
    // In a MOB column family, filters see references instead of values.
    byte[] family = ((FieldLocation.ColumnLocation) field.location()).family().bytes();
    return descriptor
        .get()
        .map(columnFamily -> columnFamily.getColumnFamily(family))
        .filter(columnFamily -> !columnFamily.isMobEnabled())
        .isPresent();
  }
}

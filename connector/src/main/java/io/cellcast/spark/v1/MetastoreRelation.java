package io.cellcast.spark.v1;

import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.SessionContext;
import io.cellcast.mapping.TableMapping;
import io.cellcast.sampling.ResolvedTable;
import io.cellcast.spark.HBaseTable;
import io.cellcast.spark.compat.ScalaInterop;
import io.cellcast.spark.read.HBaseScanBuilder;
import io.cellcast.spark.read.TemporarySnapshots;
import io.cellcast.spark.write.MappedRelation;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.InsertableRelation;
import org.apache.spark.sql.sources.PrunedFilteredScan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;

/**
 * A table of Spark 3.5's session catalog, which loads every source through the V1 interfaces.
 * Writes go through this relation. Reads do so only in a session that lacks the optimizer rule that
 * calls {@link #toV2Relation}.
 */
public final class MetastoreRelation extends BaseRelation
    implements PrunedFilteredScan, InsertableRelation, MappedRelation {
  private final SQLContext context;
  private final HBaseTable table;

  /** {@code columns} is empty if CREATE TABLE listed none. */
  public MetastoreRelation(SQLContext context, ConnectorOptions options, StructType columns) {
    this.context = context;
    table = new HBaseTable(options, columns, SessionContext.capture());
    table.rejectInference();
    int declaredFieldCount = columns.fields().length;
    if (declaredFieldCount > 0 && schema().fields().length > declaredFieldCount) {
      throw new IllegalArgumentException(
          "An option references field %s, which CREATE TABLE does not declare. Add it to the column list."
              .formatted(schema().fieldNames()[declaredFieldCount]));
    }
  }

  /** Returns the V2 equivalent of {@code plan}, the node of this relation, with the same output. */
  public DataSourceV2Relation toV2Relation(LogicalRelation plan) {
    return ScalaInterop.construct(
        DataSourceV2Relation.class,
        table,
        ScalaInterop.invoke(plan, "output"),
        Option.empty(),
        Option.empty(),
        CaseInsensitiveStringMap.empty());
  }

  @Override
  public SQLContext sqlContext() {
    return context;
  }

  @Override
  public StructType schema() {
    return table.getResolvedTable().mapping().schema();
  }

  @Override
  public TableRead describeRead(CaseInsensitiveStringMap scanOptions) {
    return table.describeRead(scanOptions);
  }

  @Override
  public long sizeInBytes() {
    Scan fullScan =
        new HBaseScanBuilder(table.getResolvedTable(), SessionContext.capture()).build();
    return ((SupportsReportStatistics) fullScan)
        .estimateStatistics()
        .sizeInBytes()
        .orElseGet(super::sizeInBytes);
  }

  @Override
  public Filter[] unhandledFilters(Filter[] filters) {
    ResolvedTable resolved = table.getResolvedTable();
    return new V1FilterTranslator(filters, resolved.mapping())
        .pushTo(new HBaseScanBuilder(resolved, SessionContext.capture()));
  }

  /** Declares that {@link #buildScan} returns {@code InternalRow}s. */
  @Override
  public boolean needConversion() {
    return false;
  }

  @Override
  public RDD<Row> buildScan(String[] columns, Filter[] filters) {
    // Spark caches this relation for the session, so each query takes its own temporary snapshot.
    ResolvedTable resolved =
        TemporarySnapshots.resolve(
            table.getResolvedTable(), new Object(), SessionContext.capture());
    TableMapping mapping = resolved.mapping();
    HBaseScanBuilder scanBuilder = new HBaseScanBuilder(resolved, SessionContext.capture());
    new V1FilterTranslator(filters, mapping).pushTo(scanBuilder);
    scanBuilder.pruneColumns(
        DataTypes.createStructType(
            Stream.of(columns).map(name -> mapping.getField(name).structField()).toList()));
    return PartitionScanFunction.createRdd(context, scanBuilder.build().toBatch());
  }

  @Override
  public void insert(Dataset<Row> rows, boolean overwrite) {
    table
        .newWriteExecutor(Map.of(), SessionContext.capture())
        .insert(OmittedInsertColumns.dropFrom(rows), overwrite);
  }

  @Override
  public String toString() {
    return "HBase " + table.name();
  }
}

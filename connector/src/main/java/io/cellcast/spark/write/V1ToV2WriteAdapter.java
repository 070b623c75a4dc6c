package io.cellcast.spark.write;

import static java.util.Objects.requireNonNull;

import io.cellcast.hbase.HBaseTableClient;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Runs a {@link BatchWrite} over a DataFrame. Two save modes reach a source only through V1, which
 * has no task commits or metrics, so every DataFrame is saved again to this unregistered source.
 * Its only option is a write ID, which keeps the user's options out of the plan.
 */
public final class V1ToV2WriteAdapter implements TableProvider {
  private static final String WRITE_ID_OPTION = "writeId";
  private static final Map<String, AdapterTable> PENDING_WRITES = new ConcurrentHashMap<>();

  private record AdapterTable(String name, StructType schema, BatchWrite toBatch)
      implements SupportsWrite, WriteBuilder, Write {
    @Override
    public Set<TableCapability> capabilities() {
      return EnumSet.of(TableCapability.BATCH_WRITE, TableCapability.ACCEPT_ANY_SCHEMA);
    }

    @Override
    public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
      return this;
    }

    @Override
    public Write build() {
      return this;
    }

    @Override
    public CustomMetric[] supportedCustomMetrics() {
      return WriteMetrics.getSupportedMetrics();
    }

    @Override
    public String toString() {
      return "HBase table " + name;
    }
  }

  static void runWrite(Dataset<Row> input, HBaseTableClient table, BatchWrite write) {
    String writeId = UUID.randomUUID().toString();
    PENDING_WRITES.put(writeId, new AdapterTable(table.name(), input.schema(), write));
    try {
      input
          .write()
          .format(V1ToV2WriteAdapter.class.getName())
          .option(WRITE_ID_OPTION, writeId)
          .mode(SaveMode.Append)
          .save();
    } finally {
      PENDING_WRITES.remove(writeId);
    }
  }

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    return getPendingTable(options).schema();
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
    return getPendingTable(options);
  }

  private static AdapterTable getPendingTable(Map<String, String> options) {
    return requireNonNull(
        PENDING_WRITES.get(options.getOrDefault(WRITE_ID_OPTION, "")),
        "This source is internal. Use format 'hbase'.");
  }
}

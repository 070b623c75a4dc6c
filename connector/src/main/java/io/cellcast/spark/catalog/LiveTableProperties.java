package io.cellcast.spark.catalog;

import static java.util.stream.Collectors.joining;

import io.cellcast.errors.MissingTableException;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.spark.HBaseTable;
import io.cellcast.spark.compat.CallStack;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hbase.thirdparty.com.google.common.collect.Maps;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The region count and column family settings that DESCRIBE EXTENDED reads from HBase. */
final class LiveTableProperties {
  private static final String DESCRIBE_COMMAND =
      "org.apache.spark.sql.execution.datasources.v2.DescribeTableExec";
  private static final int MAX_STACK_DEPTH = 10;
  private static final String UNAVAILABLE = "unavailable";

  private LiveTableProperties() {}

  /**
   * Returns {@code properties} unchanged to any other caller, because SHOW CREATE TABLE would print
   * the additions as options.
   */
  static Map<String, String> addForDescribe(Map<String, String> properties, HBaseTable table) {
    if (!CallStack.containsClass(DESCRIBE_COMMAND, MAX_STACK_DEPTH)) {
      return properties;
    }
    // The values are lazy, because Spark requests the map several times and prints it once.
    Map<String, Supplier<String>> suppliers = new HashMap<>();
    properties.forEach((name, value) -> suppliers.put(name, () -> value));
    suppliers.put(
        "hbase.regionCount", () -> fetchProperty(table, LiveTableProperties::countRegions));
    suppliers.put(
        "hbase.columnFamilies", () -> fetchProperty(table, LiveTableProperties::describeFamilies));
    return Maps.transformValues(suppliers, Supplier::get);
  }

  private static String fetchProperty(
      HBaseTable table, Function<HBaseTableClient, String> property) {
    try {
      HBaseTableClient client = table.describeRead(CaseInsensitiveStringMap.empty()).table();
      return client.exists() ? property.apply(client) : UNAVAILABLE;
    } catch (MissingTableException | UncheckedIOException e) {
      return UNAVAILABLE;
    }
  }

  private static String countRegions(HBaseTableClient client) {
    return Integer.toString(client.listRegions().size());
  }

  private static String describeFamilies(HBaseTableClient client) {
    return client
        .findDescriptor()
        .map(
            table ->
                Stream.of(table.getColumnFamilies())
                    .map(LiveTableProperties::describeFamily)
                    .collect(joining(" ")))
        .orElse(UNAVAILABLE);
  }

  private static String describeFamily(ColumnFamilyDescriptor family) {
    return "%s(COMPRESSION=%s DATA_BLOCK_ENCODING=%s BLOOMFILTER=%s TTL=%s VERSIONS=%s)"
        .formatted(
            family.getNameAsString(),
            family.getCompressionType(),
            family.getDataBlockEncoding(),
            family.getBloomFilterType(),
            family.getTimeToLive() == HConstants.FOREVER ? "FOREVER" : family.getTimeToLive(),
            family.getMaxVersions());
  }
}

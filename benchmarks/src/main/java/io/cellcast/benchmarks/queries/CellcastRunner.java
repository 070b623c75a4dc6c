package io.cellcast.benchmarks.queries;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamWriter;

/**
 * Runs queries on Cellcast as users deploy it: the bundle in {@code --jars} and no tuning options.
 */
public final class CellcastRunner extends SparkQueryRunner {
  private static final String FORMAT = "hbase";

  private final SystemUnderTest entryPoint;

  private CellcastRunner(String[] args, SystemUnderTest entryPoint) {
    super(args);
    this.entryPoint = entryPoint;
    spark.conf().set("spark.sql.catalog.hbase", "io.cellcast.HBaseCatalog");
    arguments.hbaseOptions.forEach((k, v) -> spark.conf().set("spark.sql.catalog.hbase." + k, v));
  }

  /** Row-level statements run in the HBase catalog. */
  private SystemUnderTest getEntryPoint(BenchmarkQuery query) {
    return query == BenchmarkQuery.DELETE || query == BenchmarkQuery.MERGE
        ? SystemUnderTest.CATALOG
        : entryPoint;
  }

  public static void main(String[] args) throws IOException {
    serveRequests(entryPoint -> new CellcastRunner(args, entryPoint));
  }

  @Override
  String getViewName(BenchmarkQuery query) {
    return getEntryPoint(query) == SystemUnderTest.CATALOG
        ? "hbase." + query.table.tableName
        : super.getViewName(query);
  }

  @Override
  void registerTable(BenchmarkQuery query) {
    Map<String, String> options = buildOptions(query);
    String earlierSnapshot = query.table.tableName + BenchmarkTable.EARLIER_SUFFIX;
    if (query == BenchmarkQuery.CHANGES) {
      options.put("changesSince", earlierSnapshot);
    } else if (query == BenchmarkQuery.CHANGES_JOIN) {
      spark
          .read()
          .format(FORMAT)
          .options(options)
          .option("snapshot", earlierSnapshot)
          .schema(query.toDdl())
          .load()
          .createOrReplaceTempView(getViewName(query) + BenchmarkTable.EARLIER_SUFFIX);
    }
    if (usesSqlDdl(query)) {
      spark.sql(
          "CREATE %s %s (%s) USING hbase OPTIONS (%s)"
              .formatted(
                  switch (getEntryPoint(query)) {
                    case VIEW, LOOKUP_ALWAYS, LOOKUP_NEVER -> "TEMPORARY VIEW";
                    case CATALOG -> "OR REPLACE TABLE";
                    default -> "TABLE";
                  },
                  getViewName(query),
                  query.toDdl(),
                  options.entrySet().stream()
                      .map(
                          option ->
                              toSqlLiteral(option.getKey()) + " " + toSqlLiteral(option.getValue()))
                      .collect(joining(", "))));
    } else if (!query.table.isWriteTarget()) {
      var reader = spark.read().format(FORMAT).options(options);
      (entryPoint == SystemUnderTest.TRANSLATED ? reader : reader.schema(query.toDdl()))
          .load()
          .createOrReplaceTempView(getViewName(query));
    }
  }

  @Override
  void writeRows(BenchmarkQuery query, Dataset<Row> rows) {
    if (usesSqlDdl(query)) {
      rows.write().insertInto(getViewName(query));
    } else {
      rows.write().format(FORMAT).options(buildOptions(query)).mode("append").save();
    }
  }

  @Override
  void mergeRows(BenchmarkQuery query, String keysSql, int marker) {
    spark.sql(
        "MERGE INTO %s t USING (%s) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET i2 = %d, l2 = t.l1"
            .formatted(getViewName(query), keysSql, marker));
  }

  @Override
  DataStreamWriter<Row> configureSink(BenchmarkQuery query, DataStreamWriter<Row> stream) {
    return withOptions(stream.format(FORMAT), buildOptions(query));
  }

  private boolean usesSqlDdl(BenchmarkQuery query) {
    SystemUnderTest queryEntryPoint = getEntryPoint(query);
    return queryEntryPoint != queryEntryPoint.getJvmOwner()
        && queryEntryPoint != SystemUnderTest.TRANSLATED;
  }

  private Map<String, String> buildOptions(BenchmarkQuery query) {
    return buildOptions(getEntryPoint(query), query, arguments);
  }

  static Map<String, String> buildOptions(
      SystemUnderTest entryPoint, BenchmarkQuery query, BenchmarkArguments arguments) {
    BenchmarkTable benchmarkTable = query.table;
    Map<String, String> options = new HashMap<>(benchmarkTable.layout.buildCellcastOptions());
    if (entryPoint == SystemUnderTest.TRANSLATED) {
      options = HBaseSparkCatalog.buildOptions(benchmarkTable);
    } else if (entryPoint != SystemUnderTest.CATALOG) {
      options.put("table", benchmarkTable.tableName);
    }
    if (entryPoint != SystemUnderTest.CATALOG) {
      options.putAll(arguments.hbaseOptions);
    }
    if (query == BenchmarkQuery.DISTINCT) {
      options.put(
          "rowkey", "prefix(%d), id".formatted(BenchmarkQuery.getPrefixLength(arguments.rowCount)));
    }
    if (query == BenchmarkQuery.CELL_LAYOUT) {
      options.put("layout", "cells");
    }
    if (benchmarkTable.isSnapshot()) {
      options.put("snapshot", benchmarkTable.tableName);
    }
    if (benchmarkTable == BenchmarkTable.BULK_LOAD
        || benchmarkTable == BenchmarkTable.NEW_BULK_LOAD) {
      options.putAll(Map.of("bulkLoad", "true", "stagingDir", "" + Path.of("staging").toUri()));
    }
    if (entryPoint == SystemUnderTest.LOOKUP_ALWAYS || entryPoint == SystemUnderTest.LOOKUP_NEVER) {
      options.put("lookupJoin", entryPoint == SystemUnderTest.LOOKUP_ALWAYS ? "always" : "never");
    }
    options.putAll(arguments.cellcastOptions);
    return options;
  }

  private static String toSqlLiteral(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }
}

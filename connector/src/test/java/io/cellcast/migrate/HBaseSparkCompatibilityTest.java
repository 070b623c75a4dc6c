package io.cellcast.migrate;

import static io.cellcast.migrate.LegacyCatalogs.buildCatalogOption;
import static io.cellcast.migrate.LegacyCatalogs.buildColumnJson;
import static io.cellcast.migrate.LegacyCatalogs.buildKeyPartJson;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.sandbox.ChildJvm;
import io.cellcast.sandbox.ChildJvmClient;
import io.cellcast.sandbox.ForkedHBaseCluster;
import io.cellcast.sandbox.SparkRuntime;
import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hbase.thirdparty.com.google.common.base.Splitter;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** Compares Cellcast with hbase-spark 1.0.1, which runs the same job in a child JVM. */
class HBaseSparkCompatibilityTest {
  private static final String HBASE_SPARK_FORMAT = "org.apache.hadoop.hbase.spark";
  private static final String ZONE = "Asia/Kolkata";
  private static final String ROWS =
      "VALUES ('osl', -7, true, -1Y, 300S, 5000000000L, 1.5F, -0.25D, 'æøå', X'00FF',"
          + " DATE '2021-03-28', TIMESTAMP '2021-03-28 02:30:00.123456', named_struct('n', 4, 'tag', 'x')),"
          + " ('rom', 8, false, 0Y, 0S, 0L, 0F, 0D, '', X'',"
          + " DATE '0001-01-01', TIMESTAMP '1850-06-01 12:00:00.9995', named_struct('n', -1, 'tag', string(NULL))),"
          + " ('zag', 9, true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)"
          + " t(city, id, flag, tiny, small, big, f, d, word, raw, day, at, rec)";
  private static final String QUERY =
      "SELECT city, id, flag, tiny, small, big, f, d, word, raw, string(day), string(at), rec FROM loaded";
  private static final List<String> EXPECTED =
      List.of(
          "osl | -7 | true | -1 | 300 | 5000000000 | 1.5 | -0.25 | æøå | \\x00\\xFF | 2021-03-28 | 2021-03-28 02:30:00.123 | [4,x]",
          "rom | 8 | false | 0 | 0 | 0 | 0.0 | 0.0 | NULL | NULL | 0001-01-01 | 1850-06-01 12:00:00.999 | [-1,null]",
          "zag | 9 | true" + " | NULL".repeat(10));

  @Test
  void roundTripsBetweenConnectors() throws IOException {
    TestTable hbaseSparkTable = TestTable.ofMissingTable();
    TestTable cellcastTable = TestTable.ofMissingTable();
    try (ChildJvmClient job = startJob()) {
      job.sendRequest(
          String.join("\n", buildRequest("save", HBASE_SPARK_FORMAT, ROWS, hbaseSparkTable)));
      TestCluster.runInSession(
          Map.of("spark.sql.session.timeZone", ZONE),
          spark -> {
            runInProcess(spark, buildRequest("save", "hbase", ROWS, cellcastTable));
            assertThat(runInProcess(spark, buildRequest("load", "hbase", QUERY, hbaseSparkTable)))
                .isEqualTo(EXPECTED);
          });
      assertThat(cellcastTable.scanCells()).isEqualTo(hbaseSparkTable.scanCells());
      assertThat(getRegionStartKeys(cellcastTable)).isEqualTo(getRegionStartKeys(hbaseSparkTable));
      // In the child JVM, the only configuration is the job's HBaseContext and default time zone.
      for (String format : List.of(HBASE_SPARK_FORMAT, "hbase")) {
        assertThat(
                job.sendRequest(
                        String.join("\n", buildRequest("load", format, QUERY, cellcastTable)))
                    .lines())
            .as(format)
            .isEqualTo(EXPECTED);
      }
    }
  }

  private static List<String> runInProcess(SparkSession spark, List<String> request) {
    List<String> requestWithTimeZone =
        Stream.concat(request.stream(), Stream.of("timeZone=" + ZONE)).toList();
    return HBaseSparkJob.handleRequest(spark, requestWithTimeZone).lines().toList();
  }

  private static List<String> buildRequest(
      String operation, String format, String sql, TestTable table) {
    return List.of(
        operation,
        format,
        sql,
        buildCatalogOption(
            table,
            "city:id",
            "'city': {'cf': 'rowkey', 'col': 'city', 'type': 'string', 'length': '3'}",
            buildKeyPartJson("id", "int"),
            buildColumnJson("flag", "boolean"),
            buildColumnJson("tiny", "tinyint"),
            buildColumnJson("small", "smallint"),
            buildColumnJson("big", "bigint"),
            buildColumnJson("f", "float"),
            buildColumnJson("d", "double"),
            buildColumnJson("word", "string"),
            buildColumnJson("raw", "binary"),
            buildColumnJson("day", "date"),
            buildColumnJson("at", "timestamp"),
            "'rec': {'cf': 'r', 'col': 'rec', 'avro': 'avroSchema'}"),
        ("avroSchema={'type': 'record', 'name': 'R', 'fields': [{'name': 'n', 'type': 'int'},"
                + " {'name': 'tag', 'type': ['string', 'null']}]}")
            .replace('\'', '"'),
        "newtable=4",
        "hbase.spark.pushdown.columnfilter=false");
  }

  private static List<ImmutableBytes> getRegionStartKeys(TestTable table) {
    return TestTable.withAdmin(
        admin ->
            admin.getRegions(table.tableName()).stream()
                .map(region -> ImmutableBytes.of(region.getStartKey()))
                .sorted()
                .toList());
  }

  private static ChildJvmClient startJob() throws IOException {
    List<Path> classpath = new ArrayList<>(new SparkRuntime("hbase-spark").getClasspath());
    Splitter.on(File.pathSeparator)
        .omitEmptyStrings()
        .split(System.getProperty("java.class.path"))
        .forEach(entry -> classpath.add(Path.of(entry)));
    List<String> flags = new ArrayList<>(ChildJvm.FAST_STARTUP_FLAGS);
    flags.addAll(List.of("-Xmx1g", "-Duser.timezone=" + ZONE));
    Map<String, String> cluster = ForkedHBaseCluster.getShared().getClientOptions();
    ProcessBuilder jvm =
        ChildJvm.buildCommand(
            flags,
            classpath,
            HBaseSparkJob.class.getName(),
            List.of(cluster.get("hbase.zookeeper.quorum"), cluster.get("zookeeper.znode.parent")));
    jvm.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    return new ChildJvmClient(jvm, ForkedHBaseCluster.getShared().getScratchPath("hbase-spark"));
  }
}

package io.cellcast.hfiles;

import static io.cellcast.testing.TestCluster.collectSorted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.sandbox.ForkedHBaseCluster;
import io.cellcast.testing.TestTable;
import io.cellcast.testing.TestWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.SnapshotDescription;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests bulk loads and overwrites through the DataFrame API. */
class BulkWriteTest {
  @TempDir Path stagingDirectory;

  private void saveQuery(TestTable table, String mode, String query, String... options) {
    Stream<String> defaultOptions = Stream.of("rowkey=id", "stagingDir=" + stagingDirectory);
    TestWriter.saveQuery(
        table,
        mode,
        query,
        Stream.concat(defaultOptions, Stream.of(options)).toArray(String[]::new));
  }

  @AfterEach
  void assertNoStagedFilesOrSnapshots() {
    assertThat(stagingDirectory).isEmptyDirectory();
    assertThat(TestTable.<List<SnapshotDescription>>withAdmin(Admin::listSnapshots))
        .noneMatch(snapshot -> snapshot.getName().startsWith("cellcast-overwrite"));
  }

  @Test
  void bulkLoadDeletesNullColumnsAndKeepsLastRowPerKey() {
    TestTable table =
        TestTable.create(List.of("3", "7"), "cf", "x").putAt(1, "10", "cf:n=7", "x:y=stays");
    saveQuery(
        table,
        "append",
        "SELECT string(id % 100) id, if(id = 210 OR id < 100, NULL, id) n FROM range(0, 300, 1, 5)",
        "bulkLoad=true",
        "codec=text");

    assertThat(table.scanCells()).hasSize(100).contains("10 cf:_cellcast= x:y=stays");
    assertThat(
            collectSorted(
                table
                    .load("id STRING, n INT", "rowkey=id", "codec=text")
                    .selectExpr("count(n)", "min(n)")))
        .containsExactly("99 | 200");
  }

  @Test
  void overwriteAfterRegionSplitKeepsSnapshotsReadable() {
    TestTable table = TestTable.create("cf");
    saveQuery(table, "append", "SELECT string(id) id, repeat('x', 50) v FROM range(3000)");
    String snapshot = TestSnapshots.takeSnapshot(table);
    TestTable.withAdmin(
        admin ->
            admin
                .splitRegionAsync(
                    admin.getRegions(table.tableName()).get(0).getRegionName(),
                    TestTable.parseBytes("2"))
                .get());

    saveQuery(table, "overwrite", "SELECT 'a' id, 'b' v", "truncate=true");

    assertThat(table.scanCells()).containsExactly("a cf:v=b");
    String rootDir = "hbase.rootdir=" + ForkedHBaseCluster.getShared().getRootDir().toUri();
    assertThat(table.load("id STRING", "rowkey=id", "snapshot=" + snapshot, rootDir).count())
        .isEqualTo(3000);
  }

  @Test
  void bulkLoadIntoEmptyQualifierRestoresNoDeletedCell() {
    TestTable table = TestTable.create("cf");
    String query = "SELECT string(id) id, repeat('x', 50) v FROM range(3000)";
    saveQuery(table, "append", query, "bulkLoad=true");
    table.withClient(
        client -> {
          client.delete(
              IntStream.range(0, 3000)
                  .mapToObj(id -> new Delete(TestTable.parseBytes("" + id)))
                  .collect(Collectors.toList()));
          return table;
        });
    saveQuery(table, "append", query, "bulkLoad=true", "column.v=cf:");

    assertThat(table.scanCells()).hasSize(3000).noneMatch(row -> row.contains("cf:v="));
  }

  @Test
  void bulkLoadPreservesTimestampsAndTtl() {
    TestTable table = TestTable.create("cf").putAt(5, "p", "cf:old=1");
    saveQuery(
        table,
        "append",
        "SELECT * FROM VALUES ('p', 'x', string(NULL), 10L), ('q', 'y', 'z', NULL) t(id, v, old, _timestamp)",
        "bulkLoad=true",
        "nulls=erase",
        "ttl=3600");
    assertThat(table.scanCells()).containsExactly("q cf:old=z cf:v=y");

    table.put("q", "cf:v=later");
    assertThat(table.scanCells()).containsExactly("q cf:old=z cf:v=later");
  }

  @ParameterizedTest
  @CsvSource({"append, bulkLoad=true", "overwrite, truncate=true"})
  void failedJobLeavesTableUnchanged(String mode, String option) {
    TestTable table = TestTable.create(List.of("5"), "cf").put("1", "cf:v=old");
    String query = "SELECT if(id < 999, string(id), NULL) id, 'new' v FROM range(0, 1000, 1, 4)";
    assertThatThrownBy(() -> saveQuery(table, mode, query, option))
        .hasStackTraceContaining("id = NULL");
    assertThat(table.scanCells()).containsExactly("1 cf:v=old");
  }

  @Test
  void overwriteMayChangeColumnTypesAndNames() {
    TestTable table = TestTable.create("cf").put("a", "cf:n=text!", "cf:score=1");
    saveQuery(table, "overwrite", "SELECT 'a' id, 1 n, 's' scores", "truncate=true");
    assertThat(table.scanCells()).containsExactly("a cf:n=\\x00\\x00\\x00\\x01 cf:scores=s");
  }

  @Test
  void overwriteReadsTargetAndPreservesSplitsAndSettings() {
    TestTable table =
        TestTable.create(List.of("m"), "cf", "x")
            .put("a", "cf:v=1", "x:unmapped=1")
            .put("b", "cf:v=2")
            .put("z", "cf:v=3");
    table.load("id STRING, v STRING", "rowkey=id").createOrReplaceTempView("before");
    saveQuery(
        table, "overwrite", "SELECT id, v || '!' v FROM before WHERE id != 'b'", "truncate=true");

    assertThat(table.scanCells()).containsExactly("a cf:v=1!", "z cf:v=3!");
    assertThat(table.withClient(client -> client.getRegionLocator().getStartKeys()).length)
        .isEqualTo(2);
    assertThat(table.withClient(client -> client.getDescriptor()).getColumnFamilies())
        .extracting(ColumnFamilyDescriptor::getMaxVersions)
        .containsExactly(3, 3);

    saveQuery(table, "overwrite", "SELECT * FROM before WHERE false", "truncate=true");
    assertThat(table.scanCells()).isEmpty();
  }

  @Test
  void rejectsInvalidStagingDirectoryBeforeAnyTask(@TempDir Path otherDirectory)
      throws IOException {
    TestTable table = TestTable.create("cf").put("p", "cf:v=old");
    Path file = Files.createFile(otherDirectory.resolve("file"));
    String query = "SELECT string(raise_error('ran')) id";
    assertThatThrownBy(
            () -> saveQuery(table, "overwrite", query, "truncate=true", "stagingDir=" + file))
        .hasMessageContaining("Set stagingDir");
    assertThat(table.scanCells()).containsExactly("p cf:v=old");
  }
}

package io.cellcast.spark.write;

import static io.cellcast.testing.TestWriter.appendQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeleteColumnTest {
  /** Sends each input row in a batch of its own. */
  private static final String ONE_ROW_BATCHES = "hbase.client.write.buffer=1";

  private final TestTable table = TestTable.create(List.of("m"), "cf", "g");

  /** Writes {@code rows}, which have {@code columns}, in one partition. */
  private void applyChanges(String columns, String rows, String... options) {
    appendQuery(
        table,
        "SELECT * FROM VALUES %s t(%s)".formatted(rows, columns),
        Stream.concat(
                Stream.of("rowkey=k", "codec=text", "deleteColumn=removed", "numPartitions=1"),
                Stream.of(options))
            .toArray(String[]::new));
  }

  @Test
  void deletesEveryFamilyWithoutReading() {
    table.put("a", "cf:n=1", "g:z=1").put("b", "cf:n=2").put("x", "g:z=1");

    TestTable.ReadCounts reads =
        table.countReadsDuring(
            () ->
                applyChanges(
                    "Removed, k, n",
                    "(true, 'a', 5), (false, 'c', 3), (NULL, 'd', 4), (true, 'absent', 6), (true, 'x', NULL)",
                    "validateMapping=false"));

    assertThat(reads.total()).isZero();
    assertThat(table.scanCells()).containsExactly("b cf:n=2", "c cf:n=3", "d cf:n=4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"nulls=skip", ONE_ROW_BATCHES, "cellTime=100", "ttl=3600"})
  void appliesRowsOfOneKeyInOrder(String option) {
    table.putAt(1, "a", "g:old=1").putAt(1, "b", "g:old=1").putAt(1, "c", "g:old=1");

    applyChanges(
        "k, m, removed",
        """
        ('a', map('p', 1), false), ('a', NULL, true), ('a', map('q', 2), false),
        ('b', map('p', 1), false), ('b', NULL, true),
        ('c', NULL, true), ('c', map('p', 1), false), ('c', NULL, true), ('c', map('q', 3), false)
        """,
        "column.m=cf:*",
        option);

    assertThat(table.scanCells()).containsExactly("a cf:q=2", "c cf:q=3");
  }

  @Test
  void keepsPutThatFollowsDeleteWithSameTimestampInLaterBatch() {
    table.putAt(5, "a", "g:old=1").putAt(5, "b", "g:old=1");

    applyChanges(
        "k, n, _timestamp, removed",
        """
        ('a', 1, 9, false), ('a', NULL, 9, true), ('b', 1, 9, false), ('b', NULL, 9, true),
        ('a', 2, 9, false), ('z', NULL, 0, true), ('z', 3, 0, false)
        """,
        "nulls=erase",
        ONE_ROW_BATCHES);

    assertThat(table.scanCells()).containsExactly("a cf:n=2", "z cf:n=3");
  }

  @Test
  void eventOrderDoesNotMatterWithTimestamps() {
    List<String> events =
        List.of(
            "1, 1, 10, false", "NULL, NULL, 20, true", "2, NULL, 30, false", "NULL, NULL, 5, true");
    Random random = new Random(1);
    List<String> rows = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    for (int index = 10; index < 50; index++) {
      for (String event : events) {
        rows.add("('k%d', %s)".formatted(index, event));
      }
      if (index % 2 == 0) {
        rows.add("('k%d', NULL, NULL, 40, true)".formatted(index));
      } else {
        expected.add("k%d cf:n=2".formatted(index));
      }
    }
    Collections.shuffle(rows, random);

    for (List<String> part : List.of(rows.subList(0, 90), rows.subList(90, rows.size()))) {
      applyChanges(
          "k, n, s, _timestamp, removed",
          String.join(", ", part),
          "nulls=skip",
          "hbase.client.write.buffer=500");
    }

    assertThat(table.scanCells()).isEqualTo(expected);
  }

  @Test
  void deletesByKeyAloneInStream(@TempDir Path directory) throws Exception {
    table.put("a", "g:z=1").put("b", "g:z=2");
    Path inputDirectory = Files.createDirectories(directory.resolve("input"));
    Files.writeString(inputDirectory.resolve("1.csv"), "true,a\n");

    TestCluster.getSpark()
        .readStream()
        .schema("removed BOOLEAN, k STRING")
        .csv(inputDirectory.toString())
        .writeStream()
        .format("hbase")
        .options(table.buildOptions("rowkey=k", "deleteColumn=removed", "numPartitions=2"))
        .option("checkpointLocation", directory.resolve("checkpoint").toString())
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();

    assertThat(table.scanCells()).containsExactly("b g:z=2");
  }

  @Test
  void doesNotStoreFlagThatViewDeclares() {
    table.put("a", "cf:n=1");
    TestCluster.runSql(
        """
        CREATE TEMPORARY VIEW sink_%1$s (k STRING, removed BOOLEAN, n INT) USING hbase
        OPTIONS (table '%1$s', rowkey 'k', codec 'text', deleteColumn 'removed')
        """
            .formatted(table));

    TestCluster.runSql(
        "INSERT INTO sink_%s VALUES ('a', true, 1), ('b', false, 2)".formatted(table));

    assertThat(table.scanCells()).containsExactly("b cf:n=2");
  }

  @Test
  void putInEmptyQualifierRestoresNoDeletedCell() {
    table.put("a", "cf:old=1");

    applyChanges("k, v, removed", "('a', NULL, true), ('a', 'new', false)", "column.v=cf:");

    assertThat(table.load("k STRING, old STRING", "rowkey=k").where("old = '1'").count()).isZero();
    assertThat(table.scanCells()).containsExactly("a cf:=new");
    assertThatThrownBy(
            () ->
                applyChanges(
                    "k, v, n, removed", "('b', 'x', 1, false)", "column.v=cf:", "cellTime=9"))
        .hasMessageContaining("empty qualifier of family 'cf'");
  }

  @Test
  void rejectsInvalidFlagAndPhoenixTable() {
    table.put("a", "cf:n=1", "cf:_0=x");

    assertThatThrownBy(() -> applyChanges("k, remove", "('a', true)"))
        .hasMessageContainingAll("deleteColumn='removed'", "'remove'");
    assertThatThrownBy(() -> applyChanges("k, removed", "('a', 'D')"))
        .hasMessageContainingAll("BOOLEAN", "STRING");
    assertThatThrownBy(() -> applyChanges("k, removed", "('a', true)"))
        .hasMessageContaining("Phoenix manages");
    assertThat(table.scanCells()).hasSize(1);
  }
}

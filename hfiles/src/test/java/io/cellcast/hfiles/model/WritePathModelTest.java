package io.cellcast.hfiles.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.cellcast.HBaseCatalog;
import io.cellcast.hfiles.model.TableModel.MappedRow;
import io.cellcast.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Applies random operations to a table and to a model, and compares every kind of read after each
 * step. A round has each operation once, in random order. The long form sets {@code model.tables}
 * and {@code model.rounds}; {@code model.seed} is the first table's seed.
 */
class WritePathModelTest {
  private static final int MAX_OPERATIONS_PER_STEP = 3;

  @TempDir Path stagingDirectory;

  static LongStream generateSeeds() {
    long firstSeed = Long.getLong("model.seed", 1);
    return LongStream.range(firstSeed, firstSeed + Integer.getInteger("model.tables", 1));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("generateSeeds")
  void everyReadMatchesModel(long seed) {
    TestCluster.runInSession(
        Map.of("spark.sql.catalog.hbase", HBaseCatalog.class.getName()),
        session -> runSteps(new ModelRun(seed, session, stagingDirectory), seed));
  }

  private static void runSteps(ModelRun run, long seed) {
    // Every run starts with writes over delete markers, which can restore deleted cells.
    List<Operation> operations =
        new ArrayList<>(
            List.of(
                Operation.APPEND, Operation.FLUSH, Operation.DELETE_BY_KEY, Operation.APPEND_KEYS));
    for (int round = 0; round < Integer.getInteger("model.rounds", 1); round++) {
      List<Operation> shuffled = new ArrayList<>(List.of(Operation.values()));
      Collections.shuffle(shuffled, run.random);
      operations.addAll(shuffled);
    }
    // A snapshot flushes, so only a step of several operations mixes them in the memstore.
    for (int start = 0, end; start < operations.size(); start = end) {
      end = Math.min(operations.size(), start + 1 + run.random.nextInt(MAX_OPERATIONS_PER_STEP));
      List<Operation> step = operations.subList(start, end);
      assertThatCode(
              () -> {
                for (Operation operation : step) {
                  operation.apply(run);
                }
                assertReadsAgree(run);
              })
          .as("model.seed=%d after %s", seed, operations.subList(0, end))
          .doesNotThrowAnyException();
    }
    run.runSql("DROP TABLE $t PURGE");
  }

  private static void assertReadsAgree(ModelRun run) throws IOException {
    assertThat(run.table.scanCells()).as("stock client").isEqualTo(run.model.formatCells());
    assertRows("full read", run, run.runSql("SELECT * FROM $t"), row -> true);
    assertThat(TestCluster.collectSorted(run.runSql("SELECT id, s FROM $t")))
        .as("narrow read")
        .isEqualTo(
            run.model
                .streamRows()
                .map(row -> row.id() + " | " + (row.s() == null ? "NULL" : row.s()))
                .toList());
    String firstKey = run.generateKey();
    assertThat(
            TestCluster.collectSorted(
                run.runSql(
                    "SELECT id, n FROM $t WHERE n IS NOT NULL AND id >= '%s'".formatted(firstKey))))
        .as("narrow read from key %s", firstKey)
        .isEqualTo(
            run.model
                .streamRows()
                .filter(row -> row.n() != null && row.id().compareTo(firstKey) >= 0)
                .map(row -> row.id() + " | " + row.n())
                .toList());
    assertRows(
        "filtered read",
        run,
        run.runSql("SELECT * FROM $t WHERE s >= 'v5' OR s IS NULL"),
        row -> row.s() == null || row.s().compareTo("v5") >= 0);
    try (Admin admin = TestCluster.getConnection().getAdmin()) {
      String snapshot = "model-" + run.table;
      admin.snapshot(snapshot, run.table.tableName());
      assertRows("snapshot read", run, run.loadSnapshot(snapshot), row -> true);
      admin.deleteSnapshot(snapshot);
    }
  }

  private static void assertRows(
      String description, ModelRun run, Dataset<Row> query, Predicate<MappedRow> condition) {
    assertThat(query.collectAsList())
        .as(description)
        .map(
            row ->
                new MappedRow(row.getString(0), row.getAs(1), row.getString(2), row.getJavaMap(3)))
        .containsExactlyInAnyOrderElementsOf(run.model.streamRows().filter(condition).toList());
  }
}

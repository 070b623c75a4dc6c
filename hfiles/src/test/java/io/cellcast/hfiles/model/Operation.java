package io.cellcast.hfiles.model;

import static io.cellcast.testing.TestTable.parseBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.hfiles.model.TableModel.MappedRow;
import io.cellcast.testing.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Put;

/** The operations of a step. Each constant changes both the table and the model. */
enum Operation {
  APPEND {
    @Override
    void apply(ModelRun run) {
      // Of two rows with one key, the later wins only within a partition.
      run.saveRows(run.generateRows(), run.pickRandom(COLUMN_SETS), "append", "numPartitions=1");
    }
  },
  APPEND_KEYS {
    @Override
    void apply(ModelRun run) {
      run.saveRows(run.generateRows(), List.of(), "append");
    }
  },
  INSERT_FROM_TARGET {
    @Override
    void apply(ModelRun run) {
      int limit = run.random.nextInt(ModelRun.NUMBER_COUNT);
      run.runSql(
          "INSERT INTO $t SELECT lpad((int(id) + %d) %% %d, 4, '0'), n + 1, s, m FROM $t WHERE n < %d"
              .formatted(KEY_SHIFT, ModelRun.KEY_COUNT, limit));
      for (MappedRow row :
          run.model.streamRows().filter(row -> row.n() != null && row.n() < limit).toList()) {
        String key =
            ModelRun.formatKey((Integer.parseInt(row.id()) + KEY_SHIFT) % ModelRun.KEY_COUNT);
        run.model.upsertRow(new MappedRow(key, row.n() + 1, row.s(), row.m()), ALL_COLUMNS, true);
      }
    }
  },
  BULK_LOAD {
    @Override
    void apply(ModelRun run) {
      String taskLimit = "numPartitions=" + (1 + run.random.nextInt(4));
      run.saveRows(
          run.generateRows(), run.pickRandom(COLUMN_SETS), "append", "bulkLoad=true", taskLimit);
    }
  },
  OVERWRITE {
    @Override
    void apply(ModelRun run) {
      run.model.clear();
      run.saveRows(run.generateRows(), ALL_COLUMNS, "overwrite", "truncate=true");
    }
  },
  DELETE_BY_KEY {
    @Override
    void apply(ModelRun run) {
      int start = run.random.nextInt(ModelRun.KEY_COUNT / 2);
      String first = ModelRun.formatKey(start);
      String last = ModelRun.formatKey(start + ModelRun.KEY_COUNT / 2);
      run.runSql("DELETE FROM $t WHERE id BETWEEN '%s' AND '%s'".formatted(first, last));
      run.model.deleteRows(row -> row.id().compareTo(first) >= 0 && row.id().compareTo(last) <= 0);
    }
  },
  DELETE_BY_VALUE {
    @Override
    void apply(ModelRun run) {
      int limit = run.random.nextInt(ModelRun.NUMBER_COUNT);
      run.runSql("DELETE FROM $t WHERE n > %d OR s IS NULL".formatted(limit));
      run.model.deleteRows(row -> (row.n() != null && row.n() > limit) || row.s() == null);
    }
  },
  DELETE_BY_SUBQUERY {
    @Override
    void apply(ModelRun run) {
      run.runSql("DELETE FROM $t WHERE int(id) IN (SELECT int(id) + n FROM $t)");
      Set<String> keys =
          run.model
              .streamRows()
              .filter(row -> row.n() != null)
              .map(row -> ModelRun.formatKey(Integer.parseInt(row.id()) + row.n()))
              .collect(Collectors.toSet());
      run.model.deleteRows(row -> keys.contains(row.id()));
    }
  },
  INSERT_SOME_COLUMNS {
    @Override
    void apply(ModelRun run) {
      List<String> columns = run.pickRandom(COLUMN_SETS);
      run.createSourceView().values().forEach(row -> run.model.upsertRow(row, columns, true));
      run.runSql(
          "INSERT INTO $t BY NAME SELECT %s, id FROM source".formatted(String.join(", ", columns)));
    }
  },
  UPDATE {
    @Override
    void apply(ModelRun run) {
      int limit = run.random.nextInt(ModelRun.NUMBER_COUNT);
      List<String> columns = run.pickRandom(COLUMN_SETS);
      Map<String, String> values =
          Map.of("n", "n + 1", "s", "m['q1']", "m", "map_filter(m, (name, value) -> name > 'q1')");
      run.runChange(
          columns,
          "UPDATE $t SET %s WHERE n IS NULL OR n < %d"
              .formatted(formatAssignments(columns, values::get), limit));
      for (MappedRow row :
          run.model.streamRows().filter(row -> row.n() == null || row.n() < limit).toList()) {
        Integer n = row.n() == null ? null : row.n() + 1;
        run.model.updateRow(
            new MappedRow(row.id(), n, row.m().get("q1"), new TreeMap<>(row.m()).tailMap("q2")),
            columns);
      }
    }
  },
  MERGE {
    @Override
    void apply(ModelRun run) {
      List<String> columns = run.pickRandom(COLUMN_SETS);
      boolean updatesUnmatched = run.random.nextBoolean();
      Map<String, MappedRow> source = run.createSourceView();
      run.runSql("SET spark.cellcast.lookupJoin=" + run.pickRandom(List.of("always", "never")));
      run.runChange(
          updatesUnmatched ? Stream.concat(columns.stream(), Stream.of("s")).toList() : columns,
          """
          MERGE INTO $t t USING source ON t.id = source.id
          WHEN MATCHED AND source.n < 10 THEN DELETE
          WHEN MATCHED THEN UPDATE SET %s
          WHEN NOT MATCHED THEN INSERT (id, %s) VALUES (id, %2$s)
          %s
          """
              .formatted(
                  formatAssignments(columns, name -> "source." + name),
                  String.join(", ", columns),
                  updatesUnmatched ? "WHEN NOT MATCHED BY SOURCE THEN UPDATE SET s = NULL" : ""));
      run.runSql("RESET spark.cellcast.lookupJoin");
      for (MappedRow stored : run.model.streamRows().toList()) {
        MappedRow row = source.remove(stored.id());
        if (row == null) {
          if (updatesUnmatched) {
            run.model.updateRow(new MappedRow(stored.id(), null, null, null), List.of("s"));
          }
        } else if (row.n() != null && row.n() < 10) {
          run.model.deleteRow(row.id());
        } else {
          run.model.updateRow(row, columns);
        }
      }
      source.values().forEach(row -> run.model.upsertRow(row, columns, true));
    }
  },
  FAILED_MERGE {
    @Override
    void apply(ModelRun run) {
      String key = run.createSourceView().keySet().iterator().next();
      run.saveRows(List.of(new MappedRow(key, null, null, null)), List.of(), "append");
      Map<String, Long> timestamps = run.scanTimestamps(List.of());
      assertThatThrownBy(
              () ->
                  run.runSql(
                      ("MERGE INTO $t t USING (SELECT id FROM source UNION ALL SELECT '%s') s ON t.id = s.id"
                              + " WHEN MATCHED THEN UPDATE SET n = -1 WHEN NOT MATCHED THEN INSERT (id) VALUES (id)")
                          .formatted(key)))
          .hasStackTraceContaining("MERGE_CARDINALITY_VIOLATION");
      assertThatThrownBy(
              () ->
                  run.runSql(
                      ("MERGE INTO $t t USING (SELECT id FROM source WHERE assert_true(id != '%s', 'source failure') IS NULL) s"
                              + " ON t.id = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (id) VALUES (id)")
                          .formatted(key)))
          .hasStackTraceContaining("source failure");
      assertThat(run.scanTimestamps(List.of())).isEqualTo(timestamps);
    }
  },
  UPDATE_FUTURE_CELLS {
    @Override
    void apply(ModelRun run) {
      List<String> keys = Stream.generate(run::generateKey).distinct().limit(20).toList();
      long timestamp = System.currentTimeMillis() + TimeUnit.DAYS.toMillis(1);
      keys.forEach(key -> run.table.putAt(timestamp, key, "a:s=future"));
      String condition = "id IN ('%s')".formatted(String.join("', '", keys));
      run.runChange(List.of("s"), "UPDATE $t SET s = upper(s) WHERE " + condition);
      keys.forEach(key -> run.model.putCell(key, "a:s", "FUTURE"));
      assertThat(run.table.scanCells()).isEqualTo(run.model.formatCells());
      // A remaining future cell would mask the puts of other operations.
      run.runChange(List.of("s"), "UPDATE $t SET s = NULL WHERE " + condition);
      keys.forEach(key -> run.model.updateRow(new MappedRow(key, null, null, null), List.of("s")));
    }
  },
  UPDATE_WITH_CONCURRENT_WRITE {
    @Override
    void apply(ModelRun run) {
      run.registerConcurrentWrite("put_and_get_length", "a:s=concurrent");
      run.runSql("UPDATE $t SET n = put_and_get_length(id) WHERE id LIKE '%07'");
      for (MappedRow row : run.model.streamRows().filter(row -> row.id().endsWith("07")).toList()) {
        run.model.putCell(row.id(), "a:s", "concurrent");
        run.model.putCell(row.id(), "a:n", String.valueOf(row.id().length()));
      }
    }
  },
  REPEATED_UPDATE_TASKS {
    @Override
    void apply(ModelRun run) throws Exception {
      run.runWriteStageTwice("UPDATE $t SET n = n + 1 WHERE n IS NOT NULL");
      for (MappedRow row : run.model.streamRows().filter(row -> row.n() != null).toList()) {
        run.model.putCell(row.id(), "a:n", String.valueOf(row.n() + 1));
      }
    }
  },
  UPDATE_BAD_CELL {
    @Override
    void apply(ModelRun run) {
      String key = run.generateKey();
      run.runSql("ALTER TABLE $t SET TBLPROPERTIES (mode 'PERMISSIVE')");
      run.table.put(key, "a:n=two");
      run.model.putCell(key, "a:n", "two");
      assertThatThrownBy(() -> run.runSql("UPDATE $t SET n = n + 1"))
          .hasStackTraceContaining("two");
      assertThat(run.table.scanCells()).isEqualTo(run.model.formatCells());
      run.table.put(key, "a:n=2");
      run.model.putCell(key, "a:n", "2");
      run.runSql("ALTER TABLE $t UNSET TBLPROPERTIES (mode)");
    }
  },
  APPLY_CHANGES {
    @Override
    void apply(ModelRun run) {
      String batchSize = "hbase.client.write.buffer=" + (1000 + run.random.nextInt(20_000));
      run.applyChanges(run.pickRandom(COLUMN_SETS), batchSize);
    }
  },
  BULK_LOAD_CHANGES {
    @Override
    void apply(ModelRun run) {
      run.applyChanges(run.pickRandom(COLUMN_SETS), "bulkLoad=true");
    }
  },
  INCREMENT {
    @Override
    void apply(ModelRun run) {
      run.incrementCounters();
      run.incrementCounters();
    }
  },
  PUT_UNMAPPED_CELLS {
    @Override
    void apply(ModelRun run) {
      List<String> keys = Stream.generate(run::generateKey).limit(100).toList();
      String value = "u" + run.random.nextInt(1000);
      run.table.put(
          keys.stream()
              .map(
                  key ->
                      new Put(parseBytes(key))
                          .addColumn(parseBytes("x"), parseBytes("u"), parseBytes(value)))
              .toList());
      keys.forEach(key -> run.model.putCell(key, "x:u", value));
    }
  },
  FLUSH {
    @Override
    void apply(ModelRun run) throws Exception {
      try (Admin admin = TestCluster.getConnection().getAdmin()) {
        admin.flush(run.table.tableName());
      }
    }
  },
  COMPACT {
    @Override
    void apply(ModelRun run) throws Exception {
      RegionMaintenance.compactTable(run.table, run.random.nextBoolean());
    }
  },
  SPLIT {
    @Override
    void apply(ModelRun run) throws Exception {
      RegionMaintenance.splitRegion(run.table, parseBytes(run.generateKey()));
    }
  };

  private static final int KEY_SHIFT = 250;
  private static final List<String> ALL_COLUMNS = List.of("n", "s", "m");
  private static final List<List<String>> COLUMN_SETS =
      List.of(ALL_COLUMNS, ALL_COLUMNS, List.of("n"), List.of("s", "m"), List.of("m"));

  private static String formatAssignments(List<String> columns, UnaryOperator<String> toValue) {
    return columns.stream()
        .map(name -> name + " = " + toValue.apply(name))
        .collect(Collectors.joining(", "));
  }

  abstract void apply(ModelRun run) throws Exception;
}

package io.cellcast.hfiles.model;

import static io.cellcast.testing.TestTable.parseBytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.decode.RowMarker;
import io.cellcast.hfiles.model.TableModel.MappedRow;
import io.cellcast.testing.TestTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.datasources.v2.WriteDeltaExec;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** One seed's table with its model, and the random input that operations apply to both. */
final class ModelRun {
  static final int KEY_COUNT = 600;
  static final int NUMBER_COUNT = 50;
  private static final String FIELDS = "id STRING, n INT, s STRING, m MAP<STRING, STRING>";
  private static final int BLOCK_BYTES = 1024;

  final Random random;
  final TestTable table;
  final TableModel model = new TableModel();
  private final SparkSession session;
  private final Path stagingDirectory;

  ModelRun(long seed, SparkSession session, Path stagingDirectory) {
    this.session = session;
    this.stagingDirectory = stagingDirectory;
    random = new Random(seed);
    table =
        TestTable.create(
            List.of(parseBytes(formatKey(KEY_COUNT / 2))),
            descriptor ->
                Stream.of("a", "m", "x")
                    .forEach(name -> descriptor.setColumnFamily(generateFamily(name))));
    runSql(
        "CREATE TABLE $t (%s) OPTIONS (rowkey 'id', family 'a', codec 'text', column.m 'm:*')"
            .formatted(FIELDS));
  }

  private ColumnFamilyDescriptor generateFamily(String name) {
    return ColumnFamilyDescriptorBuilder.newBuilder(parseBytes(name))
        .setBlocksize(BLOCK_BYTES)
        .setMaxVersions(1 + random.nextInt(3))
        .setBloomFilterType(pickRandom(List.of(BloomType.NONE, BloomType.ROW, BloomType.ROWCOL)))
        .setDataBlockEncoding(
            pickRandom(List.of(DataBlockEncoding.NONE, DataBlockEncoding.FAST_DIFF)))
        .build();
  }

  static String formatKey(int index) {
    return "%04d".formatted(index);
  }

  <T> T pickRandom(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  String generateKey() {
    return formatKey(random.nextInt(KEY_COUNT));
  }

  /** Rows with NULLs, NULL entries and repeated keys. */
  List<MappedRow> generateRows() {
    return IntStream.range(0, KEY_COUNT / 2 + random.nextInt(KEY_COUNT))
        .mapToObj(
            index ->
                new MappedRow(
                    generateKey(),
                    replaceByNullAtRandom(random.nextInt(NUMBER_COUNT)),
                    generateText(),
                    replaceByNullAtRandom(generateEntries())))
        .toList();
  }

  private Map<String, String> generateEntries() {
    Map<String, String> entries = new TreeMap<>();
    random.ints(random.nextInt(3), 0, 4).forEach(index -> entries.put("q" + index, generateText()));
    return entries;
  }

  private String generateText() {
    return replaceByNullAtRandom(("v" + random.nextInt(1000)).repeat(random.nextInt(5)));
  }

  private <T> T replaceByNullAtRandom(T value) {
    return random.nextInt(3) == 0 ? null : value;
  }

  /** Runs a statement in which {@code $t} is the table in the catalog {@code hbase}. */
  Dataset<Row> runSql(String statement) {
    return session.sql(substituteTableName(statement));
  }

  /**
   * Runs a statement that may write only {@code fields}, and checks that other cells keep their
   * timestamps.
   */
  void runChange(List<String> fields, String statement) {
    Map<String, Long> before = scanTimestamps(fields);
    runSql(statement);
    Map<String, Long> after = scanTimestamps(fields);
    // The model checks which cells exist.
    before.keySet().retainAll(after.keySet());
    assertThat(after).containsAllEntriesOf(before);
  }

  /** The timestamps by key and column, except those of row markers and {@code excludedFields}. */
  Map<String, Long> scanTimestamps(List<String> excludedFields) {
    return table.withClient(
        client -> {
          Map<String, Long> timestamps = new TreeMap<>();
          try (ResultScanner rows = client.getScanner(new Scan())) {
            for (Result row : rows) {
              for (Cell cell : row.rawCells()) {
                String family = Bytes.toString(CellUtil.cloneFamily(cell));
                String qualifier = Bytes.toString(CellUtil.cloneQualifier(cell));
                if (!RowMarker.isMarker(cell)
                    && !excludedFields.contains(family.equals("a") ? qualifier : family)) {
                  timestamps.put(
                      "%s %s:%s".formatted(Bytes.toString(row.getRow()), family, qualifier),
                      cell.getTimestamp());
                }
              }
            }
          }
          return timestamps;
        });
  }

  /**
   * Defines a SQL function that puts {@code cell} in the row of a key, and returns the key's
   * length.
   */
  void registerConcurrentWrite(String functionName, String cell) {
    String tableName = table.name();
    UDF1<String, Integer> function =
        key -> {
          new TestTable(tableName).put(key, cell);
          return key.length();
        };
    session.udf().register(functionName, function, DataTypes.IntegerType);
  }

  /** Repeats the writing tasks of {@code statement} as a retry would, which local mode lacks. */
  void runWriteStageTwice(String statement) throws ParseException {
    session.conf().set("spark.sql.adaptive.enabled", false);
    try {
      LogicalPlan plan =
          session.sessionState().sqlParser().parsePlan(substituteTableName(statement));
      WriteDeltaExec write =
          (WriteDeltaExec)
              session.sessionState().executePlan(plan, CommandExecutionMode.SKIP()).executedPlan();
      write.run();
      write.run();
    } finally {
      session.conf().unset("spark.sql.adaptive.enabled");
    }
  }

  private String substituteTableName(String statement) {
    return statement.replace("$t", "hbase.default." + table);
  }

  Dataset<Row> loadSnapshot(String name) {
    return session.read().format("hbase").options(buildOptions("snapshot=" + name)).load();
  }

  /** Writes the key and {@code columns} of {@code rows}, to the table and to the model. */
  void saveRows(List<MappedRow> rows, List<String> columns, String mode, String... options) {
    boolean deletesNulls = columns.isEmpty() || random.nextInt(4) > 0;
    List<Row> sparkRows = new ArrayList<>();
    for (MappedRow row : rows) {
      sparkRows.add(RowFactory.create(row.id(), row.n(), row.s(), row.m()));
      model.upsertRow(row, columns, deletesNulls);
    }
    session
        .createDataFrame(sparkRows, StructType.fromDDL(FIELDS))
        .select("id", columns.toArray(String[]::new))
        .write()
        .format("hbase")
        .options(buildOptions(options))
        .option("nulls", deletesNulls ? "erase" : "skip")
        .option("stagingDir", stagingDirectory.toString())
        .mode(mode)
        .save();
  }

  /** Defines the view {@code source} of random rows with distinct keys, and returns them by key. */
  Map<String, MappedRow> createSourceView() {
    Map<String, MappedRow> rows = new TreeMap<>();
    generateRows().forEach(row -> rows.put(row.id(), row));
    session
        .createDataFrame(
            rows.values().stream()
                .map(row -> RowFactory.create(row.id(), row.n(), row.s(), row.m()))
                .toList(),
            StructType.fromDDL(FIELDS))
        .createOrReplaceTempView("source");
    return rows;
  }

  /** Applies upserts and row deletes in one partition, to the table and to the model. */
  void applyChanges(List<String> columns, String... options) {
    List<Row> sparkRows = new ArrayList<>();
    for (MappedRow row : generateRows()) {
      boolean isDelete = random.nextInt(3) == 0;
      sparkRows.add(RowFactory.create(row.id(), row.n(), row.s(), row.m(), isDelete));
      if (isDelete) {
        model.deleteRow(row.id());
      } else {
        model.upsertRow(row, columns, true);
      }
    }
    session
        .createDataFrame(sparkRows, StructType.fromDDL(FIELDS + ", removed BOOLEAN"))
        .select("removed", Stream.concat(Stream.of("id"), columns.stream()).toArray(String[]::new))
        .coalesce(1)
        .write()
        .format("hbase")
        .options(buildOptions(options))
        .option("deleteColumn", "removed")
        .option("stagingDir", stagingDirectory.toString())
        .mode("append")
        .save();
  }

  /** Adds deltas, with NULLs and repeated keys, to a counter in the unmapped family. */
  void incrementCounters() {
    List<Row> sparkRows = new ArrayList<>();
    for (MappedRow row : generateRows()) {
      Long delta = row.n() == null ? null : row.n() - NUMBER_COUNT / 2L;
      sparkRows.add(RowFactory.create(row.id(), delta));
      if (delta != null) {
        model.incrementCell(row.id(), "x:hits", delta);
      }
    }
    session
        .createDataFrame(sparkRows, StructType.fromDDL("id STRING, hits BIGINT"))
        .write()
        .format("hbase")
        .options(table.buildOptions("rowkey=id", "family=x", "increment=hits"))
        .mode("append")
        .save();
  }

  private Map<String, String> buildOptions(String... extraOptions) {
    Map<String, String> options =
        table.buildOptions(
            "sparkField=" + FIELDS, "rowkey=id", "family=a", "codec=text", "column.m=m:*");
    options.putAll(table.buildOptions(extraOptions));
    return options;
  }
}

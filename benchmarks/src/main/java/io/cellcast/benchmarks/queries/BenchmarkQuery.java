package io.cellcast.benchmarks.queries;

import static java.util.stream.Collectors.joining;

import io.cellcast.benchmarks.BenchmarkDataset;
import io.cellcast.benchmarks.BenchmarkDataset.Field;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The measured queries, one per row of the result table. */
enum BenchmarkQuery {
  SCAN("scan, 10 columns", BenchmarkTable.CELLS, "3.2×"),
  SCAN_2("scan, 2 of 10 columns", BenchmarkTable.CELLS, "1×"),
  SCAN_2_NOT_NULL("scan, 2 of 10 columns, one `IS NOT NULL`", BenchmarkTable.CELLS, "1.5×"),
  AVRO("scan, Avro", BenchmarkTable.AVRO, "3.5×"),
  AVRO_2("scan, 2 of 10 Avro fields", BenchmarkTable.AVRO, "3.5×"),
  COUNT("`count(*)`", BenchmarkTable.CELLS, "2.5×"),
  FILTER("cell filter that keeps 0.1%", BenchmarkTable.CELLS, "2.5×"),
  KEY("one key", BenchmarkTable.CELLS, "2×"),
  LIMIT("`LIMIT 10`", BenchmarkTable.CELLS, "2×"),
  TOP("top 10 by key", BenchmarkTable.CELLS, "50×"),
  JOIN_100(100, ""),
  JOIN_1K(1000, "40×"),
  JOIN_20K(20_000, "12×"),
  JOIN_100K(100_000, ""),
  JOIN_300K(300_000, ""),
  JOIN_1M(1_000_000, ""),
  MIN_MAX("`min` and `max` of the key", BenchmarkTable.CELLS, "40×"),
  DISTINCT("DISTINCT of a key prefix with 10 values", BenchmarkTable.CELLS, "25×"),
  MERGE("MERGE of 20,000 rows, 2 columns", BenchmarkTable.MERGE_TARGET, "8×"),
  SNAPSHOT("snapshot scan, compacted", BenchmarkTable.SNAPSHOT, "10×"),
  SNAPSHOT_FILES("snapshot scan, 3 files a store", BenchmarkTable.UNCOMPACTED_SNAPSHOT, "5×"),
  SNAPSHOT_ENCODED(
      "snapshot scan, FAST_DIFF in 2 files a store", BenchmarkTable.ENCODED_SNAPSHOT, "9×"),
  SNAPSHOT_FILTER("snapshot, cell filter that keeps 0.1%", BenchmarkTable.SNAPSHOT, "7×"),
  SNAPSHOT_2("snapshot scan, 2 of 10 columns", BenchmarkTable.SNAPSHOT, ""),
  SNAPSHOT_AVRO("snapshot scan, Avro", BenchmarkTable.AVRO_SNAPSHOT, ""),
  SNAPSHOT_GZ("snapshot scan, GZ files", BenchmarkTable.COMPRESSED_SNAPSHOT, ""),
  CHANGES("change feed, 1% of rows changed", BenchmarkTable.CHANGED_SNAPSHOT, "10× the next row"),
  CHANGES_JOIN(
      "the same changes by a join of two snapshot scans", BenchmarkTable.CHANGED_SNAPSHOT, ""),
  WRITE("write, in key order", BenchmarkTable.PUTS, "1.2×"),
  WRITE_SHUFFLED("write, shuffled", BenchmarkTable.PUTS, ""),
  WRITE_NULLS("write, half of the values NULL", BenchmarkTable.SPARSE_PUTS, ""),
  BULK_LOAD("bulk load, in key order", BenchmarkTable.BULK_LOAD, "4×"),
  BULK_LOAD_SHUFFLED("bulk load, shuffled", BenchmarkTable.BULK_LOAD, ""),
  /** Its goal is at most 1.3 times the duration of {@link #BULK_LOAD_SHUFFLED}. */
  BULK_LOAD_NEW("bulk load into a new table", BenchmarkTable.NEW_BULK_LOAD, ""),
  STREAM("stream from Parquet, in 2 batches", BenchmarkTable.PUTS, ""),
  DELETE("`DELETE` of a tenth of the rows, by a cell", BenchmarkTable.DELETE_TARGET, ""),
  CELL_LAYOUT("scan, `layout=cells`", BenchmarkTable.CELLS, "2× the baseline"),
  NARROW("scan, a table of 2 columns", BenchmarkTable.NARROW, ""),
  WIDE("scan, 200 columns, a twentieth of the rows", BenchmarkTable.WIDE, ""),
  NON_ASCII("scan, long non-ASCII strings, a tenth of the rows", BenchmarkTable.NON_ASCII, ""),
  SPARSE("scan, half of the cells missing", BenchmarkTable.SPARSE, ""),
  TYPED("scan, decimals and timestamps", BenchmarkTable.TYPED, ""),
  COMPOSITE_KEY("scan, a key of 3 parts", BenchmarkTable.COMPOSITE_KEY, ""),
  MAP("scan, 10 cells as a MAP", BenchmarkTable.MAP, ""),
  DEEP("scan, Avro 5 deep with arrays", BenchmarkTable.NESTED_AVRO, ""),
  MIXED("scan, `bytes`, `text`, JSON and Avro in a row", BenchmarkTable.MIXED, ""),
  PLAN_KEYS("plan an IN list of 100,000 keys", BenchmarkTable.CELLS, ""),
  PLAN_REGIONS("plan a scan of 10,000 regions", BenchmarkTable.MANY_REGIONS, "");

  static final int MERGE_ROW_COUNT = 20_000;
  static final int FILTER_VALUE = 7;
  private static final String CHANGES_CHECKSUM =
      "SELECT count(*), bit_xor(xxhash64(row, _change_type)) FROM ";
  static final int DELETE_THRESHOLD = BenchmarkDataset.I1_PERIOD / 10;
  private static final long JOIN_KEY_STRIDE = 2_654_435_761L;
  private static final int IN_LIST_KEY_COUNT = 100_000;

  final String title;
  final BenchmarkTable table;

  /** Target speedup over hbase-spark, or empty if there is none. */
  final String goal;

  /** The number of keys on the other side of a join; 0 for any other query. */
  final int joinKeyCount;

  BenchmarkQuery(int joinKeyCount, String goal) {
    this(
        String.format(Locale.ROOT, "left join of %,d keys", joinKeyCount),
        BenchmarkTable.CELLS,
        goal,
        joinKeyCount);
  }

  BenchmarkQuery(String title, BenchmarkTable table, String goal) {
    this(title, table, goal, 0);
  }

  BenchmarkQuery(String title, BenchmarkTable table, String goal, int joinKeyCount) {
    this.joinKeyCount = joinKeyCount;
    this.goal = goal;
    this.title = title;
    this.table = table;
  }

  /**
   * Returns the SQL statement. For a write, it selects the input rows, and for a MERGE the keys.
   * Large results are aggregated into a checksum, which consumes every value and is comparable
   * across systems.
   */
  String buildSql(String view, int rowCount) {
    String from = " FROM " + view;
    String columns = "SELECT " + getAllColumns();
    String checksum =
        "SELECT count(*), bit_xor(xxhash64("
            + table.layout.toSelectList(getProjectedFields())
            + "))";
    if (joinKeyCount > 0) {
      return checksum
          + " FROM ("
          + buildJoinKeysSql(joinKeyCount, rowCount)
          + ") LEFT JOIN "
          + view
          + " USING (id)";
    }
    return switch (this) {
      case SCAN_2_NOT_NULL -> checksum + from + " WHERE i1 IS NOT NULL";
      case COUNT -> "SELECT count(*)" + from;
      case CELL_LAYOUT ->
          "SELECT count(*), bit_xor(xxhash64(id, _family, _qualifier, _timestamp, _value))" + from;
      case MIN_MAX -> "SELECT min(id), max(id)" + from;
      case DISTINCT -> "SELECT DISTINCT prefix" + from;
      case MERGE -> buildJoinKeysSql(Math.min(MERGE_ROW_COUNT, rowCount), rowCount);
      case FILTER, SNAPSHOT_FILTER -> checksum + from + " WHERE i1 = " + FILTER_VALUE;
      case KEY -> columns + from + " WHERE id = '" + BenchmarkDataset.createKey(rowCount / 3) + "'";
      case LIMIT -> columns + from + " LIMIT 10";
      case TOP -> columns + from + " ORDER BY id DESC LIMIT 10";
      case WRITE,
          WRITE_SHUFFLED,
          WRITE_NULLS,
          BULK_LOAD,
          BULK_LOAD_SHUFFLED,
          BULK_LOAD_NEW,
          STREAM ->
          columns + " FROM " + getInputViewName();
      case DELETE -> "DELETE" + from + " WHERE i1 < " + DELETE_THRESHOLD;
      case PLAN_KEYS -> columns + from + " WHERE id IN (" + buildInList() + ")";
      case PLAN_REGIONS -> columns + from;
      case CHANGES ->
          CHANGES_CHECKSUM
              + "(SELECT struct(%s) AS row, _change_type FROM %s)".formatted(getAllColumns(), view);
      case CHANGES_JOIN -> CHANGES_CHECKSUM + buildChangesJoinSql(view);
      default -> checksum + from;
    };
  }

  /** Returns whether the query reads every row and computes only a checksum. */
  boolean isFullScan() {
    return switch (this) {
      case SCAN_2_NOT_NULL, COUNT, FILTER, SNAPSHOT_FILTER, KEY, LIMIT, TOP, MIN_MAX, DISTINCT ->
          false;
      default -> isReadOnly() && joinKeyCount == 0;
    };
  }

  boolean isReadOnly() {
    return !table.isModified() && !isPlanOnly() && this != MERGE;
  }

  /** Returns whether only planning is timed, from the SQL text to Spark's partition list. */
  boolean isPlanOnly() {
    return this == PLAN_KEYS || this == PLAN_REGIONS;
  }

  List<Field> getProjectedFields() {
    return switch (this) {
      case SCAN_2, SCAN_2_NOT_NULL, AVRO_2, SNAPSHOT_2 -> BenchmarkDataset.TWO_FIELDS;
      default -> table.variant.getFields();
    };
  }

  String toDdl() {
    if (this == CELL_LAYOUT) {
      return "id STRING, _family STRING, _qualifier BINARY, _timestamp BIGINT, _value BINARY";
    }
    return (this == DISTINCT ? "prefix STRING, " : "") + table.toDdl();
  }

  /** The length of the key prefix that has ten values, for a power of ten of rows. */
  static int getPrefixLength(int rowCount) {
    return BenchmarkDataset.createKey(0).length() - Integer.toString(rowCount - 1).length() + 1;
  }

  /** Returns the name of the cached view that holds the input rows of a write. */
  String getInputViewName() {
    return (hasSortedInput() ? "sorted_" : "shuffled_") + table.variant;
  }

  boolean hasSortedInput() {
    return this == WRITE || this == BULK_LOAD;
  }

  /** The rows that a join names are spread over the table, in no order. */
  static int getJoinedRow(int keyIndex, int rowCount) {
    return (int) (keyIndex * JOIN_KEY_STRIDE % rowCount);
  }

  private static String buildJoinKeysSql(int keyCount, int rowCount) {
    return "SELECT 'k' || lpad(id * %d %% %d, 9, '0') AS id FROM range(%d)"
        .formatted(JOIN_KEY_STRIDE, rowCount, keyCount);
  }

  private static String getAllColumns() {
    return "id, " + BenchmarkDataset.joinNames("", BenchmarkDataset.FIELDS);
  }

  private static String buildChangesJoinSql(String view) {
    return ("(SELECT coalesce(later, earlier) AS row, CASE WHEN earlier IS NULL THEN 'insert'"
            + " WHEN later IS NULL THEN 'delete' ELSE 'update' END AS _change_type"
            + " FROM (SELECT id, struct(%1$s) AS earlier FROM %2$s%3$s)"
            + " FULL JOIN (SELECT id, struct(%1$s) AS later FROM %2$s) USING (id)"
            + " WHERE NOT earlier <=> later)")
        .formatted(getAllColumns(), view, BenchmarkTable.EARLIER_SUFFIX);
  }

  private static String buildInList() {
    return IntStream.range(0, IN_LIST_KEY_COUNT)
        .mapToObj(i -> BenchmarkDataset.createKey(i * 10))
        .collect(joining("', '", "'", "'"));
  }
}

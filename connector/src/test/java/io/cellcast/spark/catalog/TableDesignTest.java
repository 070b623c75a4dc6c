package io.cellcast.spark.catalog;

import static io.cellcast.spark.catalog.CatalogSql.assertRejected;
import static io.cellcast.spark.catalog.CatalogSql.runSql;
import static io.cellcast.spark.catalog.CatalogSql.tableExists;
import static io.cellcast.testing.TestWriter.appendQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.errors.MissingTableException;
import io.cellcast.testing.TestTable;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableDesignTest {
  private static final String ONE_ROW = "SELECT 'a' k, 'x' v";
  private static final String CREATE =
      "CREATE TABLE $t (k STRING, v STRING) OPTIONS (rowkey 'k', %s)";

  private static List<String> describeFamilies(TestTable table) {
    return Stream.of(table.withClient(Table::getDescriptor).getColumnFamilies())
        .map(
            family ->
                Stream.of(
                        family.getNameAsString(),
                        family.getCompressionType(),
                        family.getDataBlockEncoding(),
                        family.getBloomFilterType(),
                        family.getTimeToLive(),
                        family.getMaxVersions())
                    .map(Object::toString)
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  @Test
  void createAndAlterSetOnlyMappedFamilies() {
    TestTable table = TestTable.ofMissingTable();
    runSql(
        table,
        CREATE.formatted(
            "familyCompression ' gz', FAMILYENCODING 'fast_diff', familyBloomFilter 'RowCol', familyTtl 86400, splitKeys 'm'"));
    assertThat(describeFamilies(table)).containsExactly("cf GZ FAST_DIFF ROWCOL 86400 1");
    TestTable.withAdmin(
        admin ->
            admin
                .addColumnFamilyAsync(table.tableName(), ColumnFamilyDescriptorBuilder.of("x"))
                .get());

    runSql(table, "ALTER TABLE $t SET TBLPROPERTIES (familyTtl 'forever', familyVersions 2)");

    assertThat(describeFamilies(table))
        .containsExactly("cf GZ FAST_DIFF ROWCOL 2147483647 2", "x NONE NONE ROW 2147483647 1");
    assertThat(runSql(table, "DESCRIBE EXTENDED $t").toString())
        .contains(
            "hbase.regionCount=2",
            "cf(COMPRESSION=GZ DATA_BLOCK_ENCODING=FAST_DIFF BLOOMFILTER=ROWCOL TTL=FOREVER VERSIONS=2) x(");
    assertThat(runSql(table, "SHOW CREATE TABLE $t").toString())
        .contains("familyTtl")
        .doesNotContain("regionCount");
  }

  @Test
  void storedSettingsDoNotOverrideOperatorsChange() {
    TestTable table = TestTable.ofMissingTable();
    runSql(table, CREATE.formatted("familyTtl 60"));
    TestTable.withAdmin(
        admin ->
            admin
                .modifyColumnFamilyAsync(
                    table.tableName(),
                    ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes("cf"))
                        .setTimeToLive(9000)
                        .build())
                .get());

    runSql(table, "INSERT INTO $t " + ONE_ROW);
    runSql(table, "ALTER TABLE $t SET TBLPROPERTIES (familyEncoding 'ROW_INDEX_V1')");

    assertThat(table.scanCells()).containsExactly("a cf:v=x");
    assertThat(describeFamilies(table)).containsExactly("cf NONE ROW_INDEX_V1 ROW 9000 1");
  }

  @Test
  void rejectsSplitKeysInListSyntax() {
    TestTable table = TestTable.ofMissingTable();

    for (String keys : List.of("['a', 'b']", "[10, 20]", "'a','b'")) {
      assertThatThrownBy(() -> appendQuery(table, ONE_ROW, "rowkey=k", "splitKeys=" + keys))
          .hasMessageContaining("splitKeys=" + keys + " has brackets or quotes");
      assertRejected(table, CREATE.formatted("splitKeys \"" + keys + "\""))
          .hasMessageContaining("has brackets or quotes");
    }

    appendQuery(table, ONE_ROW, "rowkey=k", "splitKeys=\\x5Ba],[b]");
    byte[][] startKeys = table.withClient(client -> client.getRegionLocator().getStartKeys());
    assertThat(startKeys).isDeepEqualTo(new byte[][] {{}, {'[', 'a', ']'}, {'[', 'b', ']'}});
  }

  @Test
  void rejectsSettingsThatExistingTableLacks() {
    TestTable table = TestTable.create("cf");

    for (String option :
        List.of(
            "familyCompression=GZ",
            "familyEncoding=DIFF",
            "familyBloomFilter=NONE",
            "familyTtl=60",
            "familyVersions=4")) {
      assertThatThrownBy(() -> appendQuery(table, ONE_ROW, "rowkey=k", option))
          .hasMessageContainingAll(option, "existing table");
      assertRejected(table, CREATE.formatted(option.replace("=", " '") + "'"))
          .hasMessageContaining(option);
    }
    assertThat(table.scanCells()).isEmpty();

    appendQuery(
        table, ONE_ROW, "rowkey=k", "familyCompression=none", "numRegions=3", "createTable=false");
    assertThat(table.scanCells()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          familyCompression 'gzip'      | GZ, NONE, SNAPPY
          familyCompression 'LZO'       | cannot load the codec of familyCompression=LZO
          familyEncoding 'fast'         | FAST_DIFF
          familyBloomFilter 'true'      | [NONE, ROW, ROWCOL]
          familyTtl '7 days'            | number of seconds
          familyTtl '0'                 | number of seconds
          numRegions 4                  | Set splitKeys instead
          numRegions 4, splitKeys 'm'   | conflicts with splitKeys
          createTable false             | createTable is false
          """)
  void invalidOptionCreatesNoTable(String option, String expected) {
    TestTable table = TestTable.ofMissingTable();

    assertRejected(table, CREATE.formatted(option)).hasMessageContaining(expected);

    assertThat(tableExists(table)).isFalse();
  }

  @Test
  void rejectedAlterChangesNothing() {
    TestTable table = CatalogSql.createMappedTable();
    String storedJson = CatalogSql.readStoredJson(table);

    assertRejected(table, "ALTER TABLE $t SET TBLPROPERTIES (familyCompression 'LZO', familyTtl 5)")
        .hasMessageContaining("cannot load the codec");
    assertRejected(table, "ALTER TABLE $t SET TBLPROPERTIES (numRegions 3, familyTtl 5)")
        .hasMessageContaining("numRegions applies only");

    assertThat(describeFamilies(table)).containsExactly("d NONE NONE ROW 2147483647 3");
    assertThat(CatalogSql.readStoredJson(table)).isEqualTo(storedJson);
  }

  @Test
  void createTableFalseRejectsMissingTable() {
    TestTable table = TestTable.ofMissingTable();

    assertThatThrownBy(
            () -> appendQuery(table, ONE_ROW, "rowkey=k", "createTable=false", "numRegions=2"))
        .isInstanceOf(MissingTableException.class)
        .hasMessageContaining("has no table '%s'", table);
    assertThat(tableExists(table)).isFalse();
  }

  @Test
  void ctasChoosesBalancedRegionsForSortedInput() {
    TestTable table = TestTable.ofMissingTable();

    runSql(
        table,
        "CREATE TABLE $t OPTIONS (rowkey 'id', numRegions 4) AS SELECT id, 'x' v FROM range(0, 12000, 1, 3)");

    byte[][] startKeys = table.withClient(client -> client.getRegionLocator().getStartKeys());
    assertThat(Stream.of(startKeys).skip(1).map(key -> Math.round(Bytes.toLong(key) / 1000.0)))
        .containsExactly(3L, 6L, 9L);
    runSql(table, "INSERT INTO $t VALUES (-1, 'y')");
    assertThat(runSql(table, "SELECT count(*) FROM $t")).containsExactly("12001");
  }
}

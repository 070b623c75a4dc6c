package io.cellcast.sampling;

import static io.cellcast.testing.TestCluster.runSql;
import static io.cellcast.testing.TestWriter.appendQuery;
import static io.cellcast.testing.TestWriter.saveQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.HBaseCatalog;
import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WriteValidationTest {
  private static final String BIGINT_TEN = "\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x0A";
  private static final TestTable TABLE =
      TestTable.create("cf", "m")
          .put(
              "a",
              "cf:balance=" + BIGINT_TEN,
              "cf:name=Lovelace",
              "cf:amount=19.95",
              "cf:price=\\x00\\x00\\x00\\x02\\x07\\xCB",
              "cf:addr1=x",
              "m:city=oslo");

  private static String createCatalogTable(TestTable table, String definition) {
    TestCluster.getSpark().conf().set("spark.sql.catalog.hbase", HBaseCatalog.class.getName());
    String name = "hbase.default." + table;
    runSql("CREATE TABLE " + name + " " + definition);
    return name;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      textBlock =
          """
          11 balance; family=cf; column balance is INT&to BIGINT or DOUBLE
          11 balance; codec=bytes; to BIGINT
          '11' balance; family=cf; column balance is STRING&to BIGINT
          map('nce', 11) m; column.m=cf:bala*; cf:bala*&to BIGINT
          11 name; family=cf; to STRING
          11 amount; codec=text; to DOUBLE
          11L balanec; family=cf; column.balanec=cf:balance
          'rome' city; family=cf; column.city=m:city
          """)
  void rejectsWriteBeforeAnyMutation(String column, String option, String expected) {
    List<String> cellsBefore = TABLE.scanCells();
    assertThatThrownBy(() -> appendQuery(TABLE, "SELECT 'a' id, " + column, "rowkey=id", option))
        .hasMessageContainingAll(expected.split("&", -1));
    assertThat(TABLE.scanCells()).isEqualTo(cellsBefore);
  }

  @Test
  void acceptsMatchingTypesAndNewColumns() {
    appendQuery(
        TABLE,
        "SELECT 'b' id, 10L balance, 1.5 price, NULL name, 'y' addr2, 'new' note",
        "rowkey=id");
    assertThat(TABLE.scanCells().get(1)).contains("balance=" + BIGINT_TEN, "addr2=y", "note=new");
  }

  @Test
  void acceptsDeliberateTypeChange() {
    TestTable table = TestTable.create("cf");
    for (String option : List.of("sparkField=id STRING, n INT", "validateMapping=false")) {
      table.put("a", "cf:n=" + BIGINT_TEN);
      appendQuery(table, "SELECT 'a' id, 1 n", "rowkey=id", option);
      assertThat(table.scanCells()).containsExactly("a cf:n=\\x00\\x00\\x00\\x01");
    }
  }

  @Test
  void validateMappingIsStorableAndIsNotLayout() throws NoSuchTableException {
    TestTable table = TestTable.create("cf").put("a", "cf:score=1");
    String name =
        createCatalogTable(
            table, "(k STRING, scoer STRING) OPTIONS (rowkey 'k', validateMapping 'false')");
    assertThat(runSql("SELECT * FROM " + name)).containsExactly("a | NULL");
    assertThatThrownBy(
            () -> runSql("ALTER TABLE " + name + " UNSET TBLPROPERTIES (validateMapping)"))
        .hasMessageContaining("column.scoer=cf:score");
    TestCluster.getSpark()
        .sql("SELECT 'b' k, 'x' scoer")
        .writeTo(name)
        .option("validateMapping", "FALSE")
        .append();
    assertThat(table.scanCells()).containsExactly("a cf:score=1", "b cf:scoer=x");
  }

  @Test
  void rejectsMutationsOfTableWithPhoenixCoprocessor() {
    TestTable table =
        TestTable.create(
            List.of(),
            descriptor -> {
              // The sandbox has no Phoenix jar, so the coprocessor is listed but not loaded.
              descriptor
                  .setColumnFamily(ColumnFamilyDescriptorBuilder.of("cf"))
                  .setValue("hbase.table.sanity.checks", "false")
                  .setValue("hbase.coprocessor.user.enabled", "false");
              try {
                descriptor.setCoprocessor("org.apache.phoenix.coprocessor.ScanRegionObserver");
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    for (String option : List.of("validateMapping=true", "validateMapping=false")) {
      for (String mode : List.of("append", "overwrite")) {
        assertThatThrownBy(
                () ->
                    saveQuery(
                        table, mode, "SELECT 'a' k, 1 v", "rowkey=k", "truncate=true", option))
            .hasMessageContainingAll(table.name(), "write through Phoenix");
      }
    }
    table.put("a", "cf:v=x");
    String name =
        createCatalogTable(
            table, "(k STRING, v STRING) OPTIONS (rowkey 'k', validateMapping 'false')");
    assertThatThrownBy(() -> runSql("DELETE FROM " + name + " WHERE k = 'a'"))
        .hasMessageContaining("DELETE through Phoenix");
    assertThat(runSql("SELECT * FROM " + name)).containsExactly("a | x");
    assertThat(TestCluster.collectSorted(table.load("v STRING"))).containsExactly("x");
  }

  @Test
  void findsPhoenixMarkerInUnmappedFamily() {
    TestTable table = TestTable.create("A", "B").put("r", "A:N=1", "A:_0=x", "B:V=v");
    assertThatThrownBy(() -> appendQuery(table, "SELECT 'r' k, 'w' V", "rowkey=k", "family=B"))
        .hasMessageContaining("write through Phoenix");
    assertThatThrownBy(() -> table.load("V STRING", "family=B").count())
        .hasMessageContaining("codec=phoenix");
    String name =
        createCatalogTable(
            table, "(k STRING, V STRING) OPTIONS (rowkey 'k', family 'B', codec 'phoenix')");
    assertThatThrownBy(() -> runSql("DELETE FROM " + name))
        .hasMessageContaining("DELETE through Phoenix");
    assertThat(table.scanCells()).containsExactly("r A:N=1 A:_0=x B:V=v");
  }
}

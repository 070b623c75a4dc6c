package io.cellcast.bundle;

import io.cellcast.console.ScriptCommand;
import io.cellcast.console.ScriptRunner;
import io.cellcast.sandbox.ForkedHBaseCluster;
import io.cellcast.sandbox.HBaseVersion;
import io.cellcast.sandbox.SparkRuntime;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks that a mapping in a Derby-backed Hive metastore persists across Spark applications. */
class HiveMetastoreIT {
  private static final String FIRST_SCRIPT =
      """
      hbase> create 'people', 'Info'
      hbase> put 'people', 'ann', 'Info:Age', '41'
      sql> CREATE TABLE people (name STRING, Age INT) USING hbase
           OPTIONS (table 'people', rowkey 'name', family 'Info', codec.Age 'text');
      """;
  private static final String SECOND_SCRIPT =
      """
      sql> INSERT INTO people VALUES ('bob', 7);
      sql> SELECT * FROM people WHERE name >= 'ann' ORDER BY name;
      | name | Age |
      | ann  | 41  |
      | bob  | 7   |
      sql> DROP TABLE people;
      sql> CREATE TEMPORARY VIEW cells USING hbase OPTIONS (table 'people');
      sql> SELECT string(Info['Age']) age FROM cells ORDER BY _rowkey;
      | age |
      | 41  |
      | 7   |
      """;

  @ParameterizedTest
  @ValueSource(strings = {"hive-3.5_2.12", "hive-4.0_2.13"})
  void mappingPersistsAcrossApplications(String runtime) throws IOException {
    List<String> options = new ArrayList<>(SparkRuntime.buildJarsOption(List.of(BundleJar.PATH)));
    options.addAll(List.of("--conf", "spark.sql.catalogImplementation=hive"));
    try (ForkedHBaseCluster hbase = ForkedHBaseCluster.start(HBaseVersion.V2_5)) {
      for (String script : List.of(FIRST_SCRIPT, SECOND_SCRIPT)) {
        try (ScriptRunner runner = new ScriptRunner(hbase, new SparkRuntime(runtime), options)) {
          SparkSubmitIT.runCommands(runner, ScriptCommand.parse(script));
        }
      }
    }
  }
}

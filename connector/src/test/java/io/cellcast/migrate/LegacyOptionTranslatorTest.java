package io.cellcast.migrate;

import static io.cellcast.migrate.LegacyCatalogs.KEY_COLUMN;
import static io.cellcast.migrate.LegacyCatalogs.buildCatalogOption;
import static io.cellcast.migrate.LegacyCatalogs.buildColumnJson;
import static io.cellcast.migrate.LegacyCatalogs.buildKeyPartJson;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.SchemaFileCache;
import io.cellcast.config.SessionContext;
import io.cellcast.hbase.ConnectionSpec;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.TableMapping;
import io.cellcast.testing.TestCluster;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LegacyOptionTranslatorTest {
  private static final String TABLE = "'name': 'parcels'";
  private static final String SHC_TABLE = TABLE + ", 'tableCoder': 'PrimitiveType'";
  private static final String VALID_CATALOG =
      """
      {"table": {"namespace": "post", "name": "parcels"}, "rowkey": "k1:k2", "columns": {
        "weight": {"cf": "d", "col": "w", "type": "double"},
        "serial": {"cf": "rowkey", "col": "k2", "type": "bigint"},
        "depot": {"cf": "rowkey", "col": "k1", "type": "string", "length": "3"},
        "sent on": {"cf": "d", "col": "s", "type": "date"},
        "note": {"cf": "m", "col": "n", "type": "string"}}}""";

  @Test
  void translatesCatalogOption() {
    Map<String, String> translated =
        translateOptions("catalog=" + VALID_CATALOG, "hbase.spark.query.cachedrows=5");
    assertThat(translated)
        .containsExactlyInAnyOrderEntriesOf(
            LegacyCatalogs.parseOptions(
                "table=post:parcels",
                "sparkField=weight DOUBLE, serial BIGINT, depot STRING, `sent on` DATE, note STRING",
                "rowkey=depot(3), serial",
                "column.weight=d:w",
                "column.sent on=d:s",
                "column.note=m:n",
                "codec=bytes",
                "bytes.emptyAsNull=true",
                "bytes.unit=millis",
                "bytes.calendar=hybrid",
                "bytes.timeZone=" + ZoneId.systemDefault(),
                "nulls=skip",
                "upsert=true"));
    assertThat(
            LegacyOptionTranslator.translate(
                    ConnectorOptions.of(translated), SessionContext.capture())
                .asMap())
        .isEqualTo(translated);
  }

  @Test
  void acceptsCatalogSyntaxVariants() {
    for (String variant :
        List.of(
            "\uFEFF\r\n\t" + VALID_CATALOG.replace("\n", "\r\n") + "\r\n",
            VALID_CATALOG.replace("\"3\"", "3"),
            VALID_CATALOG.replace("\"3\"", "3.0"),
            VALID_CATALOG.replace("bigint", " Long ").replace("string", "STRING"),
            VALID_CATALOG.replace("\"rowkey\":", "\"rowKey\":").replace("k1:k2", "k1 : k2"),
            VALID_CATALOG.replace("\"cf\": \"rowkey\", ", ""),
            VALID_CATALOG.replace('"', '\''),
            VALID_CATALOG.replace("}}}", "}, // the last\n}}"),
            VALID_CATALOG.replace(
                "\"col\": \"w\"", "\"col\": \"w\", \"serdes\": \"a.B\", \"tags\": [1]"),
            VALID_CATALOG + "\n}")) {
      assertThat(translateOptions("Catalog=" + variant))
          .as(variant)
          .isEqualTo(translateOptions("catalog=" + VALID_CATALOG));
    }
  }

  @Test
  void reportsErrorPositionInMalformedCatalog() {
    assertRejected(corruptCatalog("\"k2\",", "\"k2\""), "catalog", "line 3, column 43");
    assertRejected(corruptCatalog("\n  \"note\"", "\n |\"note\""), "line 6", "'|'");
    assertRejected(corruptCatalog("}}}", "}"), "line 6", "end-of-input");
    assertRejected(corruptCatalog("\"double\"},", "\"double\"}}},"), "line 2", "goes on");
    assertRejected(corruptCatalog("\"note\"", "\"weight\""), "line 6", "Duplicate", "weight");
    assertRejected(corruptCatalog("double", "dubble"), "catalog.columns.weight", "dubble");
    assertRejected(
        corruptCatalog("\"col\": \"w\"", "\"column\": \"w\""), "columns.weight needs \"col\"");
    assertRejected(corruptCatalog("\"cf\": \"m\"", "\"family\": \"m\""), "columns.note", "\"cf\"");
    assertRejected(corruptCatalog("\"3\"", "\"three\""), "columns.depot.length");
    assertRejected(corruptCatalog("\"k1:k2\"", "[\"k1\"]"), "catalog.rowkey must be a string");
    assertThatThrownBy(() -> translateOptions("catalog=" + VALID_CATALOG.replace("\"3\"", "NaN")))
        .hasMessageEndingWith("'NaN'");
    assertRejected(List.of("catalog=hive"), "line 1");
    assertRejected(List.of("catalog=" + "{\"a\":".repeat(100_000)), "nesting");
  }

  @Test
  void rejectsRowKeyWithUnknownCol() {
    assertRejected(corruptCatalog("k1:k2", "depot:k2"), "'depot'", "[k2, k1]");
  }

  @Test
  void preservesLiteralQualifiers() {
    for (String qualifier : List.of("a*", "a:b", " a ", "\\x41", "x00", "größe", "", "a,b")) {
      String column = "'v': {'cf': 'd', 'col': '%s', 'type': 'int'}";
      Map<String, String> translated =
          translateOptions(
              buildCatalogOption(
                  TABLE, "key", KEY_COLUMN, column.formatted(qualifier.replace("\\", "\\\\"))));
      assertThat(
              TableMapping.of(
                      ConnectorOptions.of(translated),
                      new StructType(),
                      new SchemaFileCache(Configuration::new),
                      SessionContext.capture())
                  .getColumnLocations())
          .containsExactly(
              new FieldLocation.SingleColumn(
                  ImmutableBytes.of("d"), ImmutableBytes.of(qualifier), true));
    }
  }

  @Test
  void preservesTextOfUnquotedScalars() {
    for (String qualifier : List.of("1.10", "1e3", "true")) {
      String column =
          "'v': {'cf': 'd', 'col': %s, 'type': 'int', 'avro': null}".formatted(qualifier);
      assertThat(translateOptions(buildCatalogOption(TABLE, "key", KEY_COLUMN, column)))
          .containsEntry("column.v", "d:" + qualifier);
    }
  }

  @Test
  void nativeOptionsTakePrecedence() {
    assertThat(
            translateOptions(
                "catalog=" + VALID_CATALOG,
                "nulls=erase",
                "timeZone=Asia/Tokyo",
                "column.NOTE=m:other",
                "sparkField=WEIGHT FLOAT, _timestamp BIGINT"))
        .containsEntry("nulls", "erase")
        .containsEntry("column.note", "m:other")
        .containsEntry(
            "sparkField",
            "weight FLOAT, serial BIGINT, depot STRING, `sent on` DATE, note STRING, _timestamp BIGINT")
        .doesNotContainKey("bytes.timeZone");
    assertRejected(List.of("catalog=" + VALID_CATALOG, "table=other"), "'other'", "'post:parcels'");
    assertThat(translateOptions("table=t", "rowkey=id"))
        .isEqualTo(LegacyCatalogs.parseOptions("table=t", "rowkey=id"));
  }

  @Test
  void translatesColumnsMapping() {
    assertThat(
            translateOptions(
                "hbase.table=post:parcels",
                "hbase.columns.mapping=id  String :key,\r\n fee DECIMAL(6, 2) d:f,n int d:n,"))
        .containsEntry("table", "post:parcels")
        .containsEntry("sparkField", "id STRING, fee DECIMAL(6,2), n INT")
        .containsEntry("rowkey", "id")
        .containsEntry("column.fee", "d:f");
    assertRejected(List.of("hbase.columns.mapping=id STRING :key, n d:n"), "'n d:n'");
    String twoKeys = "hbase.columns.mapping=a INT :a, b INT :b";
    assertRejected(List.of(twoKeys), "[a, b]", "rowkey");
    assertThat(translateOptions(twoKeys, "rowkey=b, a")).containsEntry("rowkey", "b, a");
  }

  @Test
  void rejectsHiveColumnsMappingWithEquivalentOptions() {
    assertRejected(
        List.of("hbase.columns.mapping=:key, d:n#b, m:, m2:p.*"),
        "Hive",
        "codec 'text', rowkey '<field1>', column.<field2> 'd:n', codec.<field2> 'bytes',"
            + " column.<field3> 'm:*', column.<field4> 'm2:p*'");
  }

  @Test
  void rejectsUnsupportedFeaturesWithHint() {
    assertRejected(
        List.of(buildCatalogOption(TABLE + ", 'tableCoder': 'com.acme.Coder'", "key", KEY_COLUMN)),
        "com.acme.Coder",
        "CodecProvider");
    assertRejected(
        List.of(
            buildCatalogOption(TABLE, "key", KEY_COLUMN, buildColumnJson("v", "map<long,int>"))),
        "columns.v",
        "versions=all");
    assertRejected(
        List.of(
            buildCatalogOption(
                TABLE,
                "key",
                KEY_COLUMN,
                buildColumnJson("v", "map<string,int>"),
                buildColumnJson("w", "int"))),
        "column.v=d:*");
    String unboundedKeyCatalog =
        buildCatalogOption(TABLE, "key:n", KEY_COLUMN, buildKeyPartJson("n", "int"));
    assertRejected(List.of(unboundedKeyCatalog), "columns.id", "length", "id, '|', n");
    assertThat(translateOptions(unboundedKeyCatalog, "rowkey=id, '|', n"))
        .containsEntry("rowkey", "id, '|', n");
    assertRejected(List.of("hbase.spark.query.timerange.begin=1"), "timerange.");
  }

  @Test
  void preservesAvroColumnPositionAndPhysicalTypes() {
    String column = "'v': {'cf': 'd', 'col': 'v', 'avro': 'shape'}";
    String record =
        """
        shape={"type": "record", "name": "R", "fields": [
          {"name": "at", "type": {"type": "long", "logicalType" : "timestamp-millis"}}]}""";
    assertThat(
            translateOptions(
                buildCatalogOption(TABLE, "key", column, KEY_COLUMN), record, "minStamp=1"))
        .containsEntry("sparkField", "v STRUCT<at: BIGINT>, id STRING")
        .doesNotContainKey("shape");
    assertRejected(
        List.of(buildCatalogOption(TABLE, "key", column, KEY_COLUMN)), "columns.v", "'shape'");

    String primitiveSchema = "shape=\"int\"";
    assertRejected(
        List.of(buildCatalogOption(TABLE, "key", column, KEY_COLUMN), primitiveSchema),
        "codec.v=avro",
        "\"int\"");
    assertThat(
            translateOptions(
                buildCatalogOption(SHC_TABLE, "key", column, KEY_COLUMN), primitiveSchema))
        .containsEntry("sparkField", "v INT, id STRING")
        .isEqualTo(
            translateOptions(
                buildCatalogOption(TABLE, "key", column, KEY_COLUMN),
                primitiveSchema,
                "codec.v=avro"));
  }

  @Test
  void translatesTimestampAndVersionOptions() {
    assertThat(translateOptions("timestamp=70", "maxVersions=4"))
        .isEqualTo(
            translateOptions(
                "minTimestamp=70", "maxTimestamp=71", "cellTime=70", "familyVersions=4"));
    assertThat(
            translateOptions(
                "hbase.spark.query.timerange.start=3", "hbase.spark.query.timerange.end=9"))
        .isEqualTo(translateOptions("minTimestamp=3", "maxTimestamp=9"))
        .isEqualTo(translateOptions("minStamp=3", "maxStamp=9", "hbase.spark.query.maxVersions=2"));
    assertRejected(List.of("timestamp=1", "minStamp=0"), "Set only one");
    assertRejected(List.of("minStamp=2025-01-01"), "minStamp", "minTimestamp");
  }

  @Test
  void translatesNewTableToSplitKeys() {
    assertThat(translateOptions("newtable=4", "regionStart=a", "regionEnd=f"))
        .containsEntry("splitKeys", "a,b,c,d,e,f");
    assertThat(translateOptions("newTable=5", "minTableSplitPoint=*", "maxTableSplitPoint=-"))
        .containsEntry("splitKeys", "*,+,\\x2C,-");
    assertThat(translateOptions("newtable=3")).isEmpty();
  }

  @Test
  void loadsConnectionSettingsFromFilesAndJson(@TempDir Path directory) throws IOException {
    TestCluster.getSpark();
    Path site = directory.resolve("my site.xml");
    Files.writeString(
        site,
        """
        <configuration>
          <property><name>zookeeper.znode.parent</name><value>/file</value></property>
          <property><name>dfs.nameservices</name><value>east</value></property>
        </configuration>""");
    String json =
        "hbaseConfiguration={\"zookeeper.znode.parent\": \"/json\", \"hbase.rpc.timeout\": 9}";
    ConnectorOptions translated =
        ConnectorOptions.of(translateOptions(json, "hbaseConfigFile=" + site));
    assertThat(ConnectionSpec.of(translated, SessionContext.capture()).newConfiguration())
        .contains(
            Map.entry("zookeeper.znode.parent", "/file"),
            Map.entry("dfs.nameservices", "east"),
            Map.entry("hbase.rpc.timeout", "9"));
    assertThat(
            translateOptions(
                "hbase.spark.config.location=file:" + site, "zookeeper.znode.parent=/own"))
        .isEqualTo(translateOptions("conf.dfs.nameservices=east", "zookeeper.znode.parent=/own"));
    assertRejected(List.of("hbaseConfigFile=" + directory.resolve("absent.xml")), "absent.xml");
    Files.writeString(site, "quorum=a");
    assertRejected(List.of("hbaseConfigFile=" + site), "hbaseConfigFile", "not XML");
  }

  @Test
  void redactsSecretsInLogAndErrors() {
    TranslationContext context =
        new TranslationContext(
            ConnectorOptions.of(
                Map.of("hbaseConfiguration", "{'hbase.a.password': 'tulip', 'fs.key': 'tulip'}")),
            SessionContext.capture());
    ConnectionOptionTranslator.translate(context, false);
    assertThat(context.formatSummary())
        .contains("hbase.a.password", "conf.fs.key")
        .doesNotContain("tulip");
    assertThatThrownBy(() -> translateOptions("hbaseConfiguration={\"password\": tulip}"))
        .hasMessageContaining("line 1")
        .hasMessageNotContaining("tulip")
        .hasNoCause();
  }

  @Test
  void logsTranslationOnce() {
    TestCluster.getSpark(); // Spark may reconfigure logging when it starts.
    StringWriter log = new StringWriter();
    Appender appender = WriterAppender.newBuilder().setName("translations").setTarget(log).build();
    appender.start();
    Logger logger = (Logger) LogManager.getLogger(LegacyOptionTranslator.class);
    Level originalLevel = logger.getLevel();
    logger.addAppender(appender);
    logger.setLevel(Level.INFO);
    try {
      translateOptions("table=native", "rowkey=id");
      translateOptions(buildCatalogOption("'name': 'logged'", "key", KEY_COLUMN));
      translateOptions(buildCatalogOption("'name': 'logged'", "key", KEY_COLUMN));
    } finally {
      logger.removeAppender(appender);
      logger.setLevel(originalLevel);
    }
    assertThat(log.toString()).containsOnlyOnce("Translated").contains("table = logged");
  }

  private static List<String> corruptCatalog(String target, String replacement) {
    return List.of("catalog=" + VALID_CATALOG.replace(target, replacement));
  }

  private static void assertRejected(List<String> options, String... expectedMessageParts) {
    assertThatThrownBy(() -> translateOptions(options.toArray(String[]::new)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(expectedMessageParts);
  }

  private static Map<String, String> translateOptions(String... options) {
    return LegacyOptionTranslator.translate(
            ConnectorOptions.of(LegacyCatalogs.parseOptions(options)), SessionContext.capture())
        .asMap();
  }
}

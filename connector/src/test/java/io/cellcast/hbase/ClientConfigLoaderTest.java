package io.cellcast.hbase;

import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.SessionContext;
import io.cellcast.migrate.LegacyOptionTranslator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.internal.SQLConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The precedence of addresses between configuration layers. No test here opens a connection. */
class ClientConfigLoaderTest {
  private static final String QUORUM = "hbase.zookeeper.quorum";
  private static final String CLIENT_QUORUM = "hbase.client.zookeeper.quorum";
  private static final String BOOTSTRAP = "hbase.client.bootstrap.servers";
  private static final String REGISTRY = "hbase.client.registry.impl";
  private static final String RPC_REGISTRY = "org.apache.hadoop.hbase.client.RpcConnectionRegistry";
  private static final String ROOT_DIR = "hbase.rootdir";

  @TempDir Path directory;

  private Configuration loadSiteFile(Map<String, String> settings) throws IOException {
    Configuration content = new Configuration(false);
    settings.forEach(content::set);
    Path file = directory.resolve("hbase-site.xml");
    try (var out = Files.newOutputStream(file)) {
      content.writeXml(out);
    }
    // A written file records each property's source, which a site file does not.
    Files.writeString(file, Files.readString(file).replaceAll("<source>.*?</source>", ""));
    Configuration site = new Configuration(false);
    site.addResource(new org.apache.hadoop.fs.Path(file.toUri()));
    return site;
  }

  private static ConnectionSpec resolveConnectionSpec(
      Configuration hadoop, Map<String, String> options) {
    // An empty SQLConf, since the shared session of other tests has an address of its own.
    return SQLConf.withExistingConf(
        new SQLConf(),
        () -> ConnectionSpec.of(hadoop, ConnectorOptions.of(options), SessionContext.capture()));
  }

  @Test
  void sparkSettingOverridesSiteFileAddress() throws IOException {
    Configuration hadoop = loadSiteFile(Map.of(CLIENT_QUORUM, "site:1", REGISTRY, RPC_REGISTRY));
    hadoop.set(QUORUM, "spark:1");
    Configuration conf = resolveConnectionSpec(hadoop, Map.of()).newConfiguration();
    assertThat(conf.get(CLIENT_QUORUM)).isNull();
    assertThat(conf.get(REGISTRY)).endsWith("ZKConnectionRegistry");
  }

  @Test
  void toStringShowsEffectiveAddress() throws IOException {
    Configuration site = loadSiteFile(Map.of(QUORUM, "zk:1", BOOTSTRAP, "server:1"));
    assertThat(resolveConnectionSpec(site, Map.of()).toString()).startsWith(QUORUM + "=zk:1");
    assertThat(resolveConnectionSpec(site, Map.of(REGISTRY, RPC_REGISTRY)))
        .hasToString(BOOTSTRAP + "=server:1");
    assertThat(resolveConnectionSpec(site, Map.of(CLIENT_QUORUM, "client:1")).toString())
        .startsWith(CLIENT_QUORUM + "=client:1");
    assertThat(resolveConnectionSpec(site, Map.of("hbase.Masters", "master:1")))
        .hasToString("hbase.masters=master:1");
  }

  @Test
  void anotherZnodeParentSelectsZooKeeper() throws IOException {
    Configuration site =
        loadSiteFile(Map.of(QUORUM, "zk:1", BOOTSTRAP, "server:1", REGISTRY, RPC_REGISTRY));
    assertThat(resolveConnectionSpec(site, Map.of("zookeeper.znode.parent", "/other")))
        .hasToString(QUORUM + "=zk:1, zookeeper.znode.parent=/other");
  }

  @Test
  void addressOptionOverridesLegacyConfigurationAddress() {
    ConnectorOptions translated =
        LegacyOptionTranslator.translate(
            ConnectorOptions.of(
                Map.of(
                    "table",
                    "t",
                    "hbaseConfiguration",
                    "{\"%s\": \"client:1\"}".formatted(CLIENT_QUORUM),
                    QUORUM,
                    "zk:1")),
            SessionContext.capture());
    assertThat(resolveConnectionSpec(new Configuration(false), translated.asMap()).toString())
        .startsWith(QUORUM + "=zk:1");
  }

  @Test
  void rootDirectoryIsInheritedOnlyForTheSameAddress() throws IOException {
    Configuration site = loadSiteFile(Map.of(QUORUM, "zk:1", ROOT_DIR, "file:/site"));
    assertThat(resolveConnectionSpec(site, Map.of(QUORUM, "zk:1")).isSet(ROOT_DIR)).isTrue();
    assertThat(resolveConnectionSpec(site, Map.of(QUORUM, "zk:2")).isSet(ROOT_DIR)).isFalse();
  }
}

package io.cellcast.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForkedHBaseClusterTest {
  @ParameterizedTest
  @CsvSource({"V2_5, 2.5.", "V2_6, 2.6."})
  void runsRequestedVersionAndCleansUpOnClose(HBaseVersion version, String release)
      throws IOException {
    Path root;
    try (ForkedHBaseCluster sandbox = ForkedHBaseCluster.start(version)) {
      root = sandbox.getRootDir();
      Configuration conf = HBaseConfiguration.create();
      sandbox.getClientOptions().forEach(conf::set);
      try (Connection hbase = ConnectionFactory.createConnection(conf);
          Admin admin = hbase.getAdmin()) {
        admin.createTable(
            TableDescriptorBuilder.newBuilder(TableName.valueOf("t"))
                .setColumnFamily(ColumnFamilyDescriptorBuilder.of("cf"))
                .build());
        assertThat(admin.getClusterMetrics().getHBaseVersion()).startsWith(release);
      }
      sandbox.runShellCommand("put 't', 'k\\x00', 'cf:q', \"é\\x00'\"");
      assertThat(sandbox.runShellCommand("scan 't'"))
          .isEqualTo("k\\x5Cx00 column=cf:q, value=\\xC3\\xA9\\x00'\n");
      assertThatThrownBy(() -> sandbox.runShellCommand("put 't', 'k'"))
          .hasMessageContaining("takes 4");
      assertThat(root.resolve("data/default/t")).isDirectory();
    }
    assertThat(root.getParent()).doesNotExist();
    assertThat(ProcessHandle.current().children()).isEmpty();
  }

  @Test
  void startupFailureIncludesServerLog() {
    Map<String, String> settings = Map.of("hbase.master.port", "eighty");
    assertThatThrownBy(
            () -> ForkedHBaseCluster.start(HBaseVersion.V2_5, settings, List.of(), List.of()))
        .hasMessageContainingAll("HBase did not start", "eighty");
  }

  @Test
  void exitsWhenParentIsKilled() throws Exception {
    List<String> flags = List.of("-cp", System.getProperty("java.class.path"));
    Process parent =
        ChildJvm.buildCommand(flags, List.of(), Parent.class.getName(), List.of()).start();
    Path root = Path.of(parent.inputReader(UTF_8).readLine());
    ProcessHandle server = parent.children().findFirst().orElseThrow();

    parent.destroyForcibly();

    server.onExit().get(1, TimeUnit.MINUTES);
    assertThat(root.getParent()).doesNotExist();
  }

  static final class Parent {
    public static void main(String[] args) throws IOException {
      System.out.println(ForkedHBaseCluster.getShared().getRootDir());
      System.in.readAllBytes();
    }
  }
}

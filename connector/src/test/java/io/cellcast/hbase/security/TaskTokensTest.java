package io.cellcast.hbase.security;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.SessionContext;
import io.cellcast.hbase.ConnectionSpec;
import io.cellcast.testing.TestCluster;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.junit.jupiter.api.Test;

class TaskTokensTest {
  /** The user has no ticket, so the error for that shows which call contacts HBase. */
  @Test
  void serializationDoesNotRequestTokens() {
    TestCluster.getSpark();
    ConnectionSpec connectionSpec =
        ConnectionSpec.of(
            ConnectorOptions.of(Map.of("hbase.security.authentication", "kerberos")),
            SessionContext.capture());
    SparkConf conf = SparkEnv.get().conf();
    String master = conf.get("spark.master");
    // Tasks in local mode carry no tokens.
    conf.setMaster("local-cluster[1,1,1024]");
    try {
      assertThatThrownBy(
              () ->
                  new ObjectOutputStream(OutputStream.nullOutputStream())
                      .writeObject(connectionSpec))
          .hasMessageContaining("serialized before ConnectionSpec.obtainTokens");
      assertThatThrownBy(connectionSpec::obtainTokens)
          .hasMessageContaining("neither a ticket nor a token");
    } finally {
      conf.setMaster(master);
    }
  }
}

package io.cellcast.benchmarks.queries;

import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;

/** HBase client configuration for every system except Cellcast. */
final class BaselineClientConfig {
  private BaselineClientConfig() {}

  /**
   * Raises the scan result and write buffer sizes, because HBase's defaults are sized for small
   * requests.
   */
  static Configuration createConfiguration(Map<String, String> overrides) {
    Configuration conf = HBaseConfiguration.create();
    conf.setLong(HConstants.HBASE_CLIENT_SCANNER_MAX_RESULT_SIZE_KEY, 8 << 20);
    conf.setLong("hbase.client.write.buffer", 8 << 20);
    overrides.forEach(conf::set);
    return conf;
  }
}

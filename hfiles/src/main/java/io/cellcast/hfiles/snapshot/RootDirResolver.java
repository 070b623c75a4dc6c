package io.cellcast.hfiles.snapshot;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ClusterConnection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.shaded.protobuf.RequestConverter;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.GetStoreFileRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos.RegionSpecifier.RegionSpecifierType;
import org.apache.hadoop.hbase.zookeeper.ZKConfig;
import org.apache.hbase.thirdparty.com.google.protobuf.ServiceException;

/** Resolves HBase's root directory. */
final class RootDirResolver {
  /** A store file's path is root/data/namespace/table/region/family/name. */
  private static final int STORE_FILE_DEPTH = 6;

  private static final int RPC_TIMEOUT_MILLIS = 10_000;

  private RootDirResolver() {}

  /**
   * Returns the configured {@code hbase.rootdir}, or queries the running cluster if it is not set.
   */
  static Path resolveRootDir(Configuration conf, TableName table) {
    String configured = conf.getTrimmed(HConstants.HBASE_DIR, "");
    String[] sources = conf.getPropertySources(HConstants.HBASE_DIR);
    if (!configured.isEmpty() && !Arrays.equals(sources, new String[] {"hbase-default.xml"})) {
      return new Path(configured);
    }
    try {
      Path root = findAnyStoreFile(conf, table);
      for (int i = 0; i < STORE_FILE_DEPTH; i++) {
        root = root.getParent();
      }
      return root;
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "Snapshot reads require HBase's root directory, which could not be resolved from the cluster at %s (%s). Set hbase.rootdir as an option, as spark.hadoop.hbase.rootdir or in hbase-site.xml."
              .formatted(ZKConfig.getZKQuorumServersString(conf), e),
          e);
    }
  }

  /**
   * HBase has no RPC that returns the root directory, but a region server lists store files by
   * absolute path.
   */
  private static Path findAnyStoreFile(Configuration conf, TableName table) throws IOException {
    Configuration failFastConf = new Configuration(conf);
    failFastConf.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 1);
    failFastConf.setInt(HConstants.HBASE_RPC_TIMEOUT_KEY, RPC_TIMEOUT_MILLIS);
    failFastConf.setInt(HConstants.ZK_SESSION_TIMEOUT, RPC_TIMEOUT_MILLIS);
    failFastConf.setInt("zookeeper.recovery.retry", 0);
    try (ClusterConnection connection =
        (ClusterConnection) ConnectionFactory.createConnection(failFastConf)) {
      // Tries both, because the table may have been dropped and a new cluster may not have flushed
      // hbase:meta.
      for (TableName candidateTable : List.of(TableName.META_TABLE_NAME, table)) {
        try (RegionLocator locator = connection.getRegionLocator(candidateTable)) {
          for (HRegionLocation region : locator.getAllRegionLocations()) {
            List<String> files = listStoreFiles(connection, region);
            if (!files.isEmpty()) {
              return new Path(files.get(0));
            }
          }
        }
      }
    }
    throw new IOException("no region server has a store file of table " + table);
  }

  private static List<String> listStoreFiles(ClusterConnection connection, HRegionLocation region)
      throws IOException {
    if (region.getServerName() == null) {
      return List.of();
    }
    GetStoreFileRequest allFamiliesRequest =
        GetStoreFileRequest.newBuilder()
            .setRegion(
                RequestConverter.buildRegionSpecifier(
                    RegionSpecifierType.REGION_NAME, region.getRegion().getRegionName()))
            .build();
    try {
      return connection
          .getAdmin(region.getServerName())
          .getStoreFile(null, allFamiliesRequest)
          .getStoreFileList();
    } catch (ServiceException e) {
      throw ProtobufUtil.getRemoteException(e);
    }
  }
}

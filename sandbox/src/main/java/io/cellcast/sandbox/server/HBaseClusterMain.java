package io.cellcast.sandbox.server;

import io.cellcast.sandbox.ChildJvmClient;
import io.cellcast.sandbox.ForkedHBaseCluster;
import io.cellcast.sandbox.TempDirectories;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.LocalHBaseCluster;
import org.apache.hadoop.hbase.zookeeper.MiniZooKeeperCluster;

/**
 * Entry point of the HBase JVM. Takes the base directory and {@code key=value} settings, prints the
 * ZooKeeper address and the znode parent once HBase is ready, and runs shell commands until stdin
 * is closed.
 */
public final class HBaseClusterMain {
  private HBaseClusterMain() {}

  public static void main(String[] args) {
    Path baseDirectory = Path.of(args[0]);
    PrintStream toParent = System.out;
    System.setOut(System.err);
    // Ctrl-C signals both parent and child, so the child must delete its own files.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> deleteFilesAndHalt(baseDirectory)));
    CompletableFuture<LocalHBaseCluster> ready = new CompletableFuture<>();
    new Thread(() -> serveParent(ready, toParent), "parent-watch").start();
    try {
      Configuration conf =
          createConfiguration(baseDirectory, List.of(args).subList(1, args.length));
      int port =
          new MiniZooKeeperCluster(conf).startup(baseDirectory.resolve("zookeeper").toFile());
      conf.setInt(HConstants.ZOOKEEPER_CLIENT_PORT, port);
      // Returns when the master is initialised, and throws if that takes over 200 seconds.
      LocalHBaseCluster cluster = new LocalHBaseCluster(conf, 1, 1);
      cluster.startup();
      ready.complete(cluster);
      toParent.println(conf.get(HConstants.ZOOKEEPER_QUORUM) + ":" + port);
      toParent.println(conf.get(HConstants.ZOOKEEPER_ZNODE_PARENT));
    } catch (Throwable e) {
      e.printStackTrace(System.err);
      // Skips the shutdown hook: the parent reads the log, and then deletes the directory.
      Runtime.getRuntime().halt(1);
    }
  }

  static Configuration createConfiguration(Path baseDirectory, List<String> settings)
      throws IOException {
    Properties defaults = new Properties();
    try (InputStream in = HBaseClusterMain.class.getResourceAsStream("hbase.properties")) {
      defaults.load(in);
    }
    Configuration conf = HBaseConfiguration.create();
    defaults.stringPropertyNames().forEach(key -> conf.set(key, defaults.getProperty(key)));
    conf.set(HConstants.HBASE_DIR, "file://" + baseDirectory.resolve("root"));
    conf.set("hbase.tmp.dir", baseDirectory.resolve("tmp").toString());
    conf.set("hadoop.tmp.dir", baseDirectory.resolve("tmp").toString());
    for (String setting : settings) {
      String[] pair = setting.split("=", 2);
      conf.set(pair[0], pair[1]);
    }
    return conf;
  }

  /** Exits when stdin is closed, which also happens if the parent receives SIGKILL. */
  private static void serveParent(
      CompletableFuture<LocalHBaseCluster> ready, PrintStream toParent) {
    HBaseShellEmulator shell = new HBaseShellEmulator(() -> ready.join().getConfiguration());
    try {
      ChildJvmClient.serveRequests(
          request ->
              request.equals(ForkedHBaseCluster.SCANNER_COUNT_REQUEST)
                  ? "" + ready.join().getRegionServer(0).getRSRpcServices().getScannersCount()
                  : shell.runCommand(request),
          toParent);
    } catch (IOException e) {
      e.printStackTrace(System.err);
    }
    Runtime.getRuntime().exit(0);
  }

  /** Halts, since a graceful shutdown would spend seconds flushing disposable data. */
  private static void deleteFilesAndHalt(Path baseDirectory) {
    // HBase is still running, and may write a file between the listing and the deletion.
    for (int attempt = 0; attempt < 10 && Files.exists(baseDirectory); attempt++) {
      TempDirectories.deleteRecursively(baseDirectory);
    }
    Runtime.getRuntime().halt(0);
  }
}

package io.cellcast.sandbox.server;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.hbase.regionserver.HRegionServer;

/**
 * Entry point of an additional region server. Takes the arguments of {@link HBaseClusterMain}, with
 * the ZooKeeper address among the settings, and runs until stdin is closed.
 */
public final class RegionServerMain {
  private RegionServerMain() {}

  public static void main(String[] args) throws IOException {
    System.setOut(System.err);
    try {
      List<String> settings = List.of(args).subList(1, args.length);
      new HRegionServer(HBaseClusterMain.createConfiguration(Path.of(args[0]), settings)).start();
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (Throwable e) {
      e.printStackTrace(System.err);
    }
    Runtime.getRuntime().halt(0);
  }
}

package io.cellcast.sandbox;

import java.nio.file.Path;
import java.util.List;

/** The HBase servers that a sandbox can run. */
public enum HBaseVersion {
  V2_4("hbase-2.4"),
  V2_5("hbase-2.5"),
  V2_6("hbase-2.6");

  private final String runtimeName;

  HBaseVersion(String runtimeName) {
    this.runtimeName = runtimeName;
  }

  /** Returns the jars of this server version, which include its client. */
  public List<Path> getClasspath() {
    return ChildJvm.getRuntimeClasspath(runtimeName);
  }

  @Override
  public String toString() {
    return runtimeName;
  }
}

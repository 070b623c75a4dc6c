package io.cellcast.hbase.rpc;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.jar.Attributes;
import org.apache.hbase.thirdparty.com.google.common.base.Suppliers;

/** Checks which HBase client is loaded: platforms put their own jars on Spark's classpath. */
public final class HBaseClasspath {
  private static final String BUNDLED_VERSION = "2.6.1";
  private static final List<String> COMPATIBLE_SERIES = List.of("2.5.", "2.6.");
  private static final String OWN_CLASS =
      HBaseClasspath.class.getName().replace('.', '/') + ".class";

  /** One class each of hbase-client, hbase-common and hbase-protocol-shaded. */
  private static final List<String> HBASE_CLASSES =
      List.of(
          "org/apache/hadoop/hbase/client/ConnectionFactory.class",
          "org/apache/hadoop/hbase/KeyValue.class",
          "org/apache/hadoop/hbase/shaded/protobuf/generated/ClientProtos.class");

  private static final Supplier<Boolean> IS_BUNDLED_VERSION =
      Suppliers.memoize(() -> checkVersions(HBaseClasspath.class.getClassLoader()));

  private HBaseClasspath() {}

  /** Throws, naming the jar, if an HBase class comes from an incompatible release series. */
  public static void requireCompatibleVersion() {
    var unused = isBundledVersion();
  }

  /** Whether the RPC hooks, which depend on the internals of one HBase release, may be used. */
  static boolean isBundledVersion() {
    return IS_BUNDLED_VERSION.get();
  }

  /** Returns whether {@code loader} has the bundled version, and throws if it is incompatible. */
  static boolean checkVersions(ClassLoader loader) {
    try {
      URL ownClass = loader.getResource(OWN_CLASS);
      String ownJar =
          ownClass != null && ownClass.openConnection() instanceof JarURLConnection jar
              ? jar.getJarFileURL().toString()
              : "";
      boolean bundledVersion = true;
      for (String name : HBASE_CLASSES) {
        URL url = loader.getResource(name);
        if (url != null
            && url.openConnection() instanceof JarURLConnection jar
            && !jar.getJarFileURL().toString().equals(ownJar)) {
          bundledVersion &= checkVersion(jar);
        }
      }
      return bundledVersion;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the manifests of the HBase client's jars", e);
    }
  }

  private static boolean checkVersion(JarURLConnection jar) throws IOException {
    Attributes manifest = Objects.requireNonNullElseGet(jar.getMainAttributes(), Attributes::new);
    String title = Objects.toString(manifest.getValue(Attributes.Name.IMPLEMENTATION_TITLE), "");
    String version = manifest.getValue(Attributes.Name.IMPLEMENTATION_VERSION);
    // The manifest of an application's jar with dependencies does not give HBase's version.
    if (version == null || !title.contains("HBase")) {
      return false;
    }
    if (COMPATIBLE_SERIES.stream().noneMatch(version::startsWith)) {
      throw new IllegalStateException(
          ("Cellcast requires its bundled HBase client %s, but the classpath has HBase %s first, in"
                  + " %s. Remove the HBase jars from Spark's classpath, or put Cellcast's jar first"
                  + " in spark.driver.extraClassPath and spark.executor.extraClassPath")
              .formatted(BUNDLED_VERSION, version, jar.getJarFileURL()));
    }
    return version.equals(BUNDLED_VERSION) || version.startsWith(BUNDLED_VERSION + "-");
  }
}

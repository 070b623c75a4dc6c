package io.cellcast.hbase.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.cellcast.sandbox.HBaseVersion;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HBaseClasspathTest {
  @Test
  void buildUsesTheVersionThatTheHooksRequire() {
    assertThat(HBaseClasspath.isBundledVersion()).isTrue();
  }

  @Test
  void olderReleaseSeriesFailsNamingItsJar() {
    assertThatIllegalStateException()
        .isThrownBy(() -> checkVersions(HBaseVersion.V2_4.getClasspath()))
        .withMessageContainingAll("hbase-client-2.4.", "spark.executor.extraClassPath");
  }

  @ParameterizedTest
  @CsvSource({
    "Apache HBase - Common, 2.6.1, false, true",
    "Apache HBase - Common, 2.6.10, false, false",
    "Apache HBase - Common, 2.5.11, false, false",
    "application, 1.0, false, false",
    "application, 1.0, true, true"
  })
  void hooksNeedTheBundledVersion(
      String title, String version, boolean hasCellcast, boolean expected, @TempDir Path directory)
      throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.IMPLEMENTATION_TITLE, title);
    manifest.getMainAttributes().put(Attributes.Name.IMPLEMENTATION_VERSION, version);
    Path jar = directory.resolve("library.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
      out.putNextEntry(new JarEntry("org/apache/hadoop/hbase/KeyValue.class"));
      if (hasCellcast) {
        out.putNextEntry(new JarEntry(HBaseClasspath.class.getName().replace('.', '/') + ".class"));
      }
    }
    assertThat(checkVersions(List.of(jar))).isEqualTo(expected);
  }

  private static boolean checkVersions(List<Path> classpath) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path jar : classpath) {
      urls.add(jar.toUri().toURL());
    }
    try (URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), null)) {
      return HBaseClasspath.checkVersions(loader);
    }
  }
}

package io.cellcast.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The built jar. */
final class BundleJar {
  static final Path PATH = Path.of("target/cellcast.jar").toAbsolutePath();

  private BundleJar() {}

  static List<String> listEntries() throws IOException {
    try (ZipFile jar = new ZipFile(PATH.toFile())) {
      return jar.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).toList();
    }
  }

  /** Returns the internal names, with slashes, of the jar's classes. */
  static List<String> listClasses() throws IOException {
    return listEntries().stream()
        .filter(file -> file.endsWith(".class"))
        .map(file -> file.substring(0, file.lastIndexOf('.')))
        .toList();
  }

  static String readEntry(String file) throws IOException {
    try (ZipFile jar = new ZipFile(PATH.toFile())) {
      return new String(jar.getInputStream(jar.getEntry(file)).readAllBytes(), UTF_8);
    }
  }
}

package io.cellcast.cluster;

import io.cellcast.sandbox.TempDirectories;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Creates directories under {@code target}, which keep the logs of a failed run. */
final class RunDirectories {
  private RunDirectories() {}

  static Path createEmptyDirectory(String name) {
    Path directory = Path.of("target", "runs", name).toAbsolutePath();
    TempDirectories.deleteRecursively(directory);
    try {
      return Files.createDirectories(directory);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

package io.cellcast.sandbox;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;

/** Deletes temporary directories. */
public final class TempDirectories {
  private TempDirectories() {}

  /**
   * Deletes {@code path} on a best-effort basis, tolerating concurrent changes. Does not follow
   * symbolic links.
   */
  public static void deleteRecursively(Path path) {
    File[] children = Files.isSymbolicLink(path) ? null : path.toFile().listFiles();
    if (children != null) {
      for (File child : children) {
        deleteRecursively(child.toPath());
      }
    }
    path.toFile().delete();
  }
}

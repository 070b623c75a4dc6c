package io.cellcast.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;

/** A file-based barrier that blocks tasks, in any JVM, at one row until the test releases them. */
record TaskBarrier(Path directory) {
  private static final String RELEASE_FILE = "released";

  /** Returns an always-true SQL condition that blocks at the row whose id is {@code rowId}. */
  String toSqlCondition(int rowId) {
    return "if(id = %d, await_barrier('%s'), true)".formatted(rowId, directory);
  }

  /** Called by a task: records its process ID, and blocks until {@link #releaseTasks}. */
  boolean awaitRelease() throws IOException, InterruptedException {
    Files.writeString(directory.resolve("" + ProcessHandle.current().pid()), "");
    while (!Files.exists(directory.resolve(RELEASE_FILE))) {
      TaskContext.get().killTaskIfInterrupted();
      Thread.sleep(10);
    }
    return true;
  }

  /** Returns the IDs of the processes whose tasks have reached this barrier. */
  List<Long> listWaitingPids() {
    return Stream.of(directory.toFile().list())
        .filter(name -> !name.equals(RELEASE_FILE))
        .map(Long::valueOf)
        .toList();
  }

  boolean isReached() {
    return !listWaitingPids().isEmpty();
  }

  void releaseTasks() throws IOException {
    Files.writeString(directory.resolve(RELEASE_FILE), "");
  }
}

package io.cellcast.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.filter.FilterBase;
import org.apache.hadoop.hbase.regionserver.LeaseException;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Threads;

/**
 * Runs in the region server, skips the cells whose qualifier names a fault, and injects that fault.
 * It shares its state with the test through the files of a directory.
 */
public final class FaultInjectingFilter extends FilterBase {
  /** Exceeds the server's time limit for one call, which causes a heartbeat. */
  static final String DELAY = "delay";

  /** Fails the first call that reads the cell. */
  static final String FAIL = "fail";

  /** Creates {@link #BLOCKED_FILE}, then waits for {@link #RELEASED_FILE}. */
  static final String BLOCK = "block";

  static final String BLOCKED_FILE = "blocked";
  static final String RELEASED_FILE = "released";

  /** Has one line, the row key, for each delay. */
  static final String DELAY_LOG = "delays";

  static final Duration SCANNER_LEASE = Duration.ofSeconds(2);

  private final Path directory;

  FaultInjectingFilter(Path directory) {
    this.directory = directory;
  }

  public static FaultInjectingFilter parseFrom(byte[] bytes) {
    return new FaultInjectingFilter(Path.of(new String(bytes, UTF_8)));
  }

  @Override
  public byte[] toByteArray() {
    return directory.toString().getBytes(UTF_8);
  }

  @Override
  public ReturnCode filterCell(Cell cell) throws IOException {
    String key = Bytes.toString(CellUtil.cloneRow(cell));
    switch (Bytes.toString(CellUtil.cloneQualifier(cell))) {
      case DELAY -> {
        Files.writeString(directory.resolve(DELAY_LOG), key + "\n", CREATE, APPEND);
        Threads.sleep(SCANNER_LEASE.toMillis() / 2 + 50);
      }
      case FAIL -> {
        if (directory.resolve("failed-" + key).toFile().createNewFile()) {
          throw new LeaseException("injected at row " + key);
        }
      }
      case BLOCK -> {
        Files.writeString(directory.resolve(BLOCKED_FILE), key);
        while (!Files.exists(directory.resolve(RELEASED_FILE))) {
          Threads.sleep(10);
        }
      }
      default -> {
        return ReturnCode.INCLUDE;
      }
    }
    return ReturnCode.SKIP;
  }
}

package io.cellcast.config;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.Option;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * Caches the files that options reference. The driver reads each once, and executors receive
 * copies.
 */
public final class SchemaFileCache implements Option.FileLoader {
  private static final int MAX_BYTES = 64 << 20;

  private final Supplier<Configuration> hadoopConf;
  private final Map<String, ImmutableBytes> files = new ConcurrentHashMap<>();
  private final Map<String, Map<String, ImmutableBytes>> directories = new ConcurrentHashMap<>();

  public SchemaFileCache(Supplier<Configuration> hadoopConf) {
    this.hadoopConf = hadoopConf;
  }

  /**
   * Creates a cache that reads any file not in {@code preloaded} from the session's file systems.
   */
  public static SchemaFileCache of(SessionContext session, FileContents preloaded) {
    SchemaFileCache cache = new SchemaFileCache(session::newHadoopConf);
    cache.files.putAll(preloaded.files());
    cache.directories.putAll(preloaded.directories());
    return cache;
  }

  /** The files and directories that have been read so far. */
  public FileContents getContents() {
    return new FileContents(Map.copyOf(files), Map.copyOf(directories));
  }

  @Override
  public byte[] file(String path) {
    return files.computeIfAbsent(path, this::readFile).bytes();
  }

  @Override
  public Map<String, byte[]> folder(String path) {
    return FileContents.toArrays(directories.computeIfAbsent(path, this::readDirectory));
  }

  private ImmutableBytes readFile(String location) {
    Path path = new Path(location);
    try (InputStream in = path.getFileSystem(hadoopConf.get()).open(path)) {
      byte[] content = in.readNBytes(MAX_BYTES + 1);
      checkSize(location, content.length);
      return ImmutableBytes.of(content);
    } catch (IOException e) {
      throw createReadError(location, e);
    }
  }

  private Map<String, ImmutableBytes> readDirectory(String location) {
    Path path = new Path(location);
    try {
      List<FileStatus> entries =
          Stream.of(path.getFileSystem(hadoopConf.get()).listStatus(path))
              .filter(FileStatus::isFile)
              .toList();
      checkSize(location, entries.stream().mapToLong(FileStatus::getLen).sum());
      Map<String, ImmutableBytes> contents = new TreeMap<>();
      for (FileStatus entry : entries) {
        contents.put(entry.getPath().getName(), readFile(entry.getPath().toString()));
      }
      return contents;
    } catch (IOException e) {
      throw createReadError(location, e);
    }
  }

  private static void checkSize(String path, long byteCount) {
    if (byteCount > MAX_BYTES) {
      throw new IllegalArgumentException(
          "Path %s exceeds the schema size limit of %d MB. Check the path"
              .formatted(path, MAX_BYTES >> 20));
    }
  }

  private static IllegalArgumentException createReadError(String path, IOException cause) {
    return new IllegalArgumentException(
        "Cannot read %s on the driver (%s). Use a path that the driver can access"
            .formatted(path, cause.getMessage()),
        cause);
  }
}

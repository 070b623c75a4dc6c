package io.cellcast.config;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.Option;
import java.io.Serializable;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hbase.thirdparty.com.google.common.collect.Maps;

/**
 * An immutable copy of the files that options reference, read on the driver and sent to tasks.
 *
 * @param files each file's content, by path
 * @param directories the contents of each directory's files, by path and then by file name
 */
public record FileContents(
    Map<String, ImmutableBytes> files, Map<String, Map<String, ImmutableBytes>> directories)
    implements Option.FileLoader, Serializable {
  public static final FileContents NONE = new FileContents(Map.of(), Map.of());

  @Override
  public byte[] file(String path) {
    return getLoaded(files, path).bytes();
  }

  @Override
  public Map<String, byte[]> folder(String path) {
    return toArrays(getLoaded(directories, path));
  }

  static Map<String, byte[]> toArrays(Map<String, ImmutableBytes> directory) {
    return new TreeMap<>(Maps.transformValues(directory, ImmutableBytes::bytes));
  }

  private static <T> T getLoaded(Map<String, T> contents, String path) {
    T content = contents.get(path);
    if (content == null) {
      throw new IllegalArgumentException(
          "A codec requested path '%s', which it did not request when the driver bound it"
              .formatted(path));
    }
    return content;
  }
}

package io.cellcast.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Optional;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Immutable bytes that sort as HBase sorts keys: a row key, a family, a qualifier or a cell. */
public final class ImmutableBytes implements Comparable<ImmutableBytes>, Serializable {
  private static final long serialVersionUID = 1L;

  public static final ImmutableBytes EMPTY = new ImmutableBytes(new byte[0]);

  private final byte[] bytes;

  private ImmutableBytes(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Wraps {@code bytes} without copying: the caller must not modify it afterwards. */
  public static ImmutableBytes of(byte[] bytes) {
    return new ImmutableBytes(bytes);
  }

  public static ImmutableBytes of(String text) {
    return new ImmutableBytes(text.getBytes(UTF_8));
  }

  /** The backing array, which must not be modified. */
  public byte[] bytes() {
    return bytes;
  }

  public int length() {
    return bytes.length;
  }

  public boolean isEmpty() {
    return bytes.length == 0;
  }

  public ImmutableBytes concat(ImmutableBytes other) {
    return isEmpty() ? other : new ImmutableBytes(Bytes.add(bytes, other.bytes));
  }

  /** A copy that is truncated or zero-padded to {@code length}. */
  public ImmutableBytes resize(int length) {
    return new ImmutableBytes(Arrays.copyOf(bytes, length));
  }

  /** The immediate successor: nothing sorts between the two. */
  public ImmutableBytes successor() {
    return resize(bytes.length + 1);
  }

  /** The first key after all that start with this one; empty if there is none. */
  public Optional<ImmutableBytes> prefixSuccessor() {
    for (int index = bytes.length - 1; index >= 0; index--) {
      if (bytes[index] != (byte) 0xFF) {
        byte[] successor = Arrays.copyOf(bytes, index + 1);
        successor[index]++;
        return Optional.of(new ImmutableBytes(successor));
      }
    }
    return Optional.empty();
  }

  public boolean startsWith(ImmutableBytes prefix) {
    return prefix.matchesAt(bytes, 0, bytes.length);
  }

  /**
   * Whether these bytes occur in {@code array} at {@code fromIndex}, and end by {@code toIndex}.
   */
  public boolean matchesAt(byte[] array, int fromIndex, int toIndex) {
    return toIndex - fromIndex >= bytes.length
        && Arrays.equals(bytes, 0, bytes.length, array, fromIndex, fromIndex + bytes.length);
  }

  /** The first index of these non-empty bytes in a range of {@code array}, or -1. */
  public int indexIn(byte[] array, int fromIndex, int toIndex) {
    for (int index = fromIndex; index < toIndex; index++) {
      if (array[index] == bytes[0] && matchesAt(array, index, toIndex)) {
        return index;
      }
    }
    return -1;
  }

  @Override
  public int compareTo(ImmutableBytes other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ImmutableBytes that && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  /** Uses the HBase shell's escapes. */
  @Override
  public String toString() {
    return Bytes.toStringBinary(bytes);
  }
}

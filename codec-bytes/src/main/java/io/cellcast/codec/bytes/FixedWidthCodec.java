package io.cellcast.codec.bytes;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.ReadWriteCodec;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.OptionalInt;

/** A fixed-width encoding, which is canonical unless a subclass overrides that. */
public abstract class FixedWidthCodec implements ReadWriteCodec {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  protected final int width;
  private final String typeName;

  protected FixedWidthCodec(String typeName, int width) {
    this.typeName = typeName;
    this.width = width;
  }

  /** Reads a cell of 1, 2, 4 or 8 bytes as a signed big-endian integer. */
  protected final long readFixedWidth(byte[] bytes, int offset, int length) {
    requireWidth(length);
    return readSigned(bytes, offset, length);
  }

  protected final void requireWidth(int length) {
    if (length != width) {
      throw createWidthException(length);
    }
  }

  private BadCellException createWidthException(int length) {
    return new BadCellException(
        "%s requires %d byte%s, but found %d%s"
            .formatted(typeName, width, width == 1 ? "" : "s", length, getWidthHint(length)));
  }

  /** Returns the hint that is appended to the error for a cell of {@code length} bytes. */
  protected String getWidthHint(int length) {
    return switch (length) {
      case Byte.BYTES -> ": if the bytes are a binary number, declare a TINYINT";
      case Short.BYTES -> ": if the bytes are a binary number, declare a SMALLINT";
      case Integer.BYTES -> ": if the bytes are a binary number, declare an INT";
      case Long.BYTES -> ": if the bytes are a binary number, declare a BIGINT";
      default -> ": to see the bytes, declare a BINARY";
    };
  }

  /** The signed big-endian number in 1 to 8 bytes. */
  public static long readSigned(byte[] bytes, int offset, int length) {
    if (length == Long.BYTES) {
      return (long) LONGS.get(bytes, offset);
    }
    if (length == Integer.BYTES) {
      return (int) INTS.get(bytes, offset);
    }
    long value = bytes[offset];
    for (int i = 1; i < length; i++) {
      value = value << 8 | (bytes[offset + i] & 0xFF);
    }
    return value;
  }

  @Override
  public final OptionalInt fixedWidth() {
    return OptionalInt.of(width);
  }

  @Override
  public boolean isCanonical() {
    return true;
  }
}

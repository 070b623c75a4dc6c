package io.cellcast.codec.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cellcast.codec.BadValueException;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ReadWriteCodec;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.spelling.LiteralParser;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Decodes markers as NULL. It declares no order, since HBase would compare a marker as a value. */
final class NullValueCodec implements ReadWriteCodec {
  private final ReadWriteCodec delegate;
  private final boolean preservesWhitespace;
  private final byte[][] markers;
  private final String option;

  /** {@code option} is the full name of the option that lists {@code markers}. */
  NullValueCodec(ReadWriteCodec delegate, Type type, List<String> markers, String option) {
    this.delegate = delegate;
    this.preservesWhitespace = type.equals(Type.STRING) || type.equals(Type.BINARY);
    this.markers =
        markers.stream()
            .map(marker -> (preservesWhitespace ? marker : marker.strip()).getBytes(UTF_8))
            .toArray(byte[][]::new);
    this.option = option;
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) throws IOException {
    if (isMarker(bytes, offset, offset + length)) {
      out.putNull();
    } else {
      delegate.decode(bytes, offset, length, out);
    }
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) throws IOException {
    int start = out.size();
    delegate.encode(value, out);
    if (isMarker(out.array(), start, out.size())) {
      throw new BadValueException(
          "\"%s\" would read back as NULL: change %s"
              .formatted(new String(out.array(), start, out.size() - start, UTF_8), option));
    }
  }

  private boolean isMarker(byte[] bytes, int from, int to) {
    int start = preservesWhitespace ? from : LiteralParser.trimStart(bytes, from, to);
    int end = preservesWhitespace ? to : LiteralParser.trimEnd(bytes, start, to);
    for (byte[] marker : markers) {
      if (Arrays.equals(bytes, start, end, marker, 0, marker.length)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean decodesEmptyCell() {
    return Stream.of(markers).anyMatch(marker -> marker.length == 0);
  }
}

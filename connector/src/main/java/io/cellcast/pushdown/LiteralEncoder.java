package io.cellcast.pushdown;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.BadCellException;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.runtime.BoundCodec;
import io.cellcast.codec.runtime.ValueVector;
import io.cellcast.codec.runtime.VectorCursor;
import io.cellcast.decode.SingleCellDecoder;
import io.cellcast.decode.SparkValues;
import java.util.Arrays;
import java.util.Optional;

/** Encodes predicate literals with the codec of one field. */
final class LiteralEncoder {
  private final Type type;
  private final BoundCodec.CheckedEncoder encoder;
  private final SingleCellDecoder decoder;
  private final VectorCursor cursor = new VectorCursor();
  private final ValueVector value;
  private final CellBuffer buffer = new CellBuffer();

  LiteralEncoder(BoundCodec codec, BoundCodec.CheckedEncoder encoder) {
    this.encoder = encoder;
    type = codec.type();
    decoder = new SingleCellDecoder(codec);
    value = cursor.newVector(type);
  }

  /**
   * Encodes {@code literal}, a value in Spark's internal representation. Returns empty if no
   * encoding decodes to exactly that value.
   */
  Optional<ImmutableBytes> encode(Object literal) {
    cursor.reset();
    cursor.advance();
    buffer.truncate(0);
    try {
      SparkValues.putValue(literal, type, value);
      encoder.encode(value, buffer);
    } catch (BadCellException | BadValueException unencodable) {
      // An empty cell decodes to the empty string even if the codec rejects that string on write.
      buffer.truncate(0);
    }
    boolean roundTrips =
        !value.isNull()
            && decoder
                .decode(buffer.array(), 0, buffer.size())
                .filter(this::equalsLiteral)
                .isPresent();
    return roundTrips ? Optional.of(ImmutableBytes.of(buffer.toByteArray())) : Optional.empty();
  }

  private boolean equalsLiteral(ValueSource decoded) {
    return !decoded.isNull()
        && switch (type.kind()) {
          case FLOAT, DOUBLE -> Double.compare(decoded.getDouble(), value.getDouble()) == 0;
          case DECIMAL -> decoded.getDecimal().compareTo(value.getDecimal()) == 0;
          case STRING, BINARY -> Arrays.equals(decoded.getBytes(), value.getBytes());
          default -> decoded.getLong() == value.getLong();
        };
  }

  /** Whether a zero-length value decodes to NULL. */
  boolean decodesEmptyAsNull() {
    return !decoder.isValue(new byte[0], 0, 0);
  }
}

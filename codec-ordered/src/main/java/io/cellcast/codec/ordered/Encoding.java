package io.cellcast.codec.ordered;

import io.cellcast.codec.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The encodings of {@link org.apache.hadoop.hbase.util.OrderedBytes}, by ascending header byte. */
enum Encoding {
  NUMERIC(0x07, 0x26, 0),
  INT8(0x29, 1),
  INT16(0x2A, 2),
  INT32(0x2B, 4),
  INT64(0x2C, 8),
  FLOAT32(0x30, 4),
  FLOAT64(0x31, 8),
  STRING(0x34, 0),
  BLOB_VAR(0x37, 0),
  BLOB_COPY(0x38, 0);

  static final int NULL_HEADER = 0x05;

  private static final @Nullable Encoding[] BY_HEADER = new Encoding[256];

  static {
    for (Encoding encoding : values()) {
      Arrays.fill(BY_HEADER, encoding.header, encoding.lastHeader + 1, encoding);
    }
  }

  final int header;
  private final int lastHeader;

  /** The number of bytes after the header, or 0 if it varies. */
  final int width;

  Encoding(int header, int width) {
    this(header, header, width);
  }

  Encoding(int header, int lastHeader, int width) {
    this.header = header;
    this.lastHeader = lastHeader;
    this.width = width;
  }

  /** Returns the encoding of a value in either direction, or null for NULL and invalid bytes. */
  static @Nullable Encoding findByFirstByte(byte first) {
    return BY_HEADER[first ^ getMask(first)];
  }

  /** Returns the XOR mask that makes a value ascending: a descending one has every bit inverted. */
  static int getMask(byte first) {
    return first >> 7;
  }

  /** Returns the encodings that can store {@code type}, with the default first. */
  static List<Encoding> listFor(Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> List.of(INT8);
      case TINYINT -> List.of(INT8, INT16, INT32, INT64, NUMERIC);
      case SMALLINT -> List.of(INT16, INT8, INT32, INT64, NUMERIC);
      case INT -> List.of(INT32, INT8, INT16, INT64, NUMERIC);
      case BIGINT -> List.of(INT64, INT8, INT16, INT32, NUMERIC);
      case DATE, TIMESTAMP, TIMESTAMP_NTZ, INTERVAL -> List.of(INT64, INT32);
      case FLOAT -> List.of(FLOAT32, NUMERIC);
      case DOUBLE -> List.of(FLOAT64, NUMERIC);
      case DECIMAL -> List.of(NUMERIC);
      case STRING -> List.of(STRING);
      case BINARY -> List.of(BLOB_VAR, BLOB_COPY);
      case ARRAY, MAP, STRUCT -> List.of();
    };
  }

  String toOptionValue() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}

package io.cellcast.codec.avro;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.schema.WireReader;
import java.nio.ByteBuffer;

/**
 * The header that identifies a datum's schema. An unframed datum can resemble a header, so framing
 * is never detected.
 */
enum Framing {
  NONE,
  SINGLE_OBJECT,
  CONFLUENT;

  static final int CONFLUENT_HEADER_LENGTH = 5;
  private static final int SINGLE_OBJECT_HEADER_LENGTH = 10;
  private static final byte MARKER = (byte) 0xC3;
  private static final byte VERSION = 1;

  static boolean hasSingleObjectMarker(byte[] cell) {
    return cell.length >= SINGLE_OBJECT_HEADER_LENGTH && cell[0] == MARKER && cell[1] == VERSION;
  }

  /** Reads a header, and returns its fingerprint or id. */
  long readId(WireReader in) {
    if (this == CONFLUENT) {
      if (in.readByte() != 0) {
        throw new BadCellException(
            "the cell does not start with Confluent's magic byte 00: check the framing");
      }
      return Integer.reverseBytes(in.readFixed32());
    }
    if (in.readByte() != MARKER || in.readByte() != VERSION) {
      throw new BadCellException(
          "the cell does not start with the single-object marker C3 01: check the framing");
    }
    return in.readFixed64();
  }

  byte[] createHeader(long id) {
    return this == CONFLUENT
        ? ByteBuffer.allocate(CONFLUENT_HEADER_LENGTH).put((byte) 0).putInt((int) id).array()
        : ByteBuffer.allocate(SINGLE_OBJECT_HEADER_LENGTH)
            .put(MARKER)
            .put(VERSION)
            .putLong(Long.reverseBytes(id))
            .array();
  }
}

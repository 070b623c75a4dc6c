package io.cellcast.codec.protobuf;

import static com.google.protobuf.WireFormat.WIRETYPE_END_GROUP;
import static com.google.protobuf.WireFormat.WIRETYPE_FIXED32;
import static com.google.protobuf.WireFormat.WIRETYPE_FIXED64;
import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;
import static com.google.protobuf.WireFormat.WIRETYPE_START_GROUP;
import static com.google.protobuf.WireFormat.WIRETYPE_VARINT;

import com.google.protobuf.Descriptors.FieldDescriptor;
import io.cellcast.codec.BadCellException;
import io.cellcast.codec.schema.WireReader;

/** Operations on wire-format tags, which combine a field number and a wire type. */
final class Tags {
  /** Marks the end of a message. Zero is never a valid tag. */
  static final int END = 0;

  private Tags() {}

  static int of(FieldDescriptor field) {
    return field.getNumber() << 3 | field.getLiteType().getWireType();
  }

  static int getPackedTag(FieldDescriptor field) {
    return field.getNumber() << 3 | WIRETYPE_LENGTH_DELIMITED;
  }

  static int getFieldNumber(int tag) {
    return tag >>> 3;
  }

  static int getWireType(int tag) {
    return tag & 7;
  }

  /** Returns the end-group tag if {@code tag} starts a group, and otherwise {@link #END}. */
  static int getEndTag(int tag) {
    return getWireType(tag) == WIRETYPE_START_GROUP ? (tag & ~7) | WIRETYPE_END_GROUP : END;
  }

  /**
   * Returns the next field's tag, or {@link #END} at the end of the message, as defined by {@link
   * #getEndTag}.
   */
  static int readTag(WireReader in, int endTag) {
    if (endTag == END && in.remaining() == 0) {
      return END;
    }
    long tag = in.readVarint();
    if (tag < 8 || tag > 0xFFFFFFFFL) {
      throw createInvalidTagException(tag);
    }
    return (int) tag == endTag ? END : (int) tag;
  }

  /**
   * Limits {@code in} to the message that {@code tag} starts. Returns the previous limit, for
   * {@link WireReader#popLimit}.
   */
  static int enterMessage(int tag, WireReader in) {
    return in.pushLimit(getEndTag(tag) == END ? in.readVarint() : in.remaining());
  }

  /**
   * Skips the value after {@code tag}. {@code depth} is the number of messages that enclose the
   * current one.
   */
  static void skipValue(int tag, WireReader in, int depth) {
    switch (getWireType(tag)) {
      case WIRETYPE_VARINT -> in.readVarint();
      case WIRETYPE_FIXED64 -> in.skip(Long.BYTES);
      case WIRETYPE_LENGTH_DELIMITED -> in.skip(in.readVarint());
      case WIRETYPE_FIXED32 -> in.skip(Integer.BYTES);
      case WIRETYPE_START_GROUP -> skipGroup(getEndTag(tag), in, WireReader.incrementDepth(depth));
      default -> throw createInvalidTagException(Integer.toUnsignedLong(tag));
    }
  }

  private static void skipGroup(int endTag, WireReader in, int depth) {
    for (int tag = readTag(in, endTag); tag != END; tag = readTag(in, endTag)) {
      skipValue(tag, in, depth);
    }
  }

  private static BadCellException createInvalidTagException(long tag) {
    return new BadCellException(
        "invalid tag "
            + Long.toUnsignedString(tag)
            + ": the cell must contain one protobuf message without a prefix or framing");
  }
}

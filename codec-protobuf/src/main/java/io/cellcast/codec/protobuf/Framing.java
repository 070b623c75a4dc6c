package io.cellcast.codec.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import io.cellcast.codec.BadCellException;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.schema.WireReader;
import io.cellcast.codec.schema.WireWriter;
import java.util.ArrayList;
import java.util.List;

/** The bytes that precede a message in its cell. */
enum Framing {
  NONE,
  /** The message's length as a varint, as {@code writeDelimitedTo} writes it. */
  DELIMITED,
  /** A zero byte, a schema id, and the indexes of the message type in its file. */
  CONFLUENT;

  /** Advances {@code in} to the message. */
  void skipHeader(WireReader in) {
    if (this == DELIMITED) {
      long length = in.readVarint();
      if (length != in.remaining()) {
        throw new BadCellException(
            "the length prefix is %d, but %d bytes follow it: check the framing"
                .formatted(length, in.remaining()));
      }
    } else if (this == CONFLUENT) {
      if (in.readByte() != 0) {
        throw new BadCellException(
            "the cell does not start with Confluent's magic byte 00: check the framing");
      }
      in.skip(Integer.BYTES);
      for (long indexCount = readIndex(in); indexCount > 0; indexCount--) {
        readIndex(in);
      }
    }
  }

  private static long readIndex(WireReader in) {
    long index = in.readZigZag();
    if (index < 0) {
      throw new BadCellException(
          "Confluent's header has the message index " + index + ": check the framing");
    }
    return index;
  }

  static byte[] createConfluentHeader(int schemaId, Descriptor message) {
    List<Integer> indexes = new ArrayList<>();
    for (Descriptor type = message; type != null; type = type.getContainingType()) {
      indexes.add(0, type.getIndex());
    }
    CellBuffer header = new CellBuffer();
    header.write(0);
    header.writeBigEndian(schemaId, Integer.BYTES);
    // An empty list abbreviates the file's first message.
    if (indexes.equals(List.of(0))) {
      indexes.clear();
    }
    WireWriter.writeZigZag(indexes.size(), header);
    indexes.forEach(index -> WireWriter.writeZigZag(index, header));
    return header.toByteArray();
  }
}

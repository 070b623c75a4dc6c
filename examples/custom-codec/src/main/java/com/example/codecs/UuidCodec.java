package com.example.codecs;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.Binding;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Codec;
import io.cellcast.codec.CodecProvider;
import io.cellcast.codec.ReadWriteCodec;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import java.nio.ByteBuffer;
import java.util.OptionalInt;
import java.util.UUID;

/** A UUID, stored in 16 bytes and read as a STRING. With no state, it is its own provider. */
public final class UuidCodec implements CodecProvider, ReadWriteCodec {
  @Override
  public String name() {
    return "uuid";
  }

  @Override
  public Codec bind(Binding binding) {
    if (!binding.requireType().equals(Type.STRING)) {
      throw new IllegalArgumentException("uuid supports only STRING: declare that type");
    }
    return this;
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) {
    if (length != 16) {
      throw new BadCellException("expected 16 bytes for a UUID, but found " + length);
    }
    ByteBuffer cell = ByteBuffer.wrap(bytes, offset, length);
    out.putString(new UUID(cell.getLong(), cell.getLong()).toString());
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    UUID uuid = UUID.fromString(value.getString());
    // fromString also accepts uppercase and short groups, which would not round-trip.
    if (!uuid.toString().equals(value.getString())) {
      throw new BadValueException("the canonical form of this UUID is " + uuid);
    }
    out.writeBigEndian(uuid.getMostSignificantBits(), 8);
    out.writeBigEndian(uuid.getLeastSignificantBits(), 8);
  }

  @Override
  public OptionalInt fixedWidth() {
    return OptionalInt.of(16);
  }
}

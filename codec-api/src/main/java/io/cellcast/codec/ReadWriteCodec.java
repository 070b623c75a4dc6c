package io.cellcast.codec;

import java.util.Optional;

/** A codec that is its own encoder. */
public interface ReadWriteCodec extends Codec, Encoder {
  @Override
  default Optional<Encoder> encoder() {
    return Optional.of(this);
  }
}

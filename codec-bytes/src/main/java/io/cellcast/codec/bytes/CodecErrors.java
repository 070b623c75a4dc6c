package io.cellcast.codec.bytes;

import io.cellcast.codec.Binding;

/** Creates the exception for a type that a scalar codec does not support. */
public final class CodecErrors {
  private CodecErrors() {}

  public static IllegalArgumentException createUnsupportedTypeException(Binding binding) {
    return new IllegalArgumentException(
        "the codec cannot store %s: set codec.%s to a record codec, such as json or avro"
            .formatted(binding.requireType(), binding.field()));
  }
}

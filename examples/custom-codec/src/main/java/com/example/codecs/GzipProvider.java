package com.example.codecs;

import io.cellcast.codec.Binding;
import io.cellcast.codec.Codec;
import io.cellcast.codec.CodecProvider;
import io.cellcast.codec.Option;
import java.util.List;

/** Provides {@code gzip}, which wraps the codec that its option {@code inner} names. */
public final class GzipProvider implements CodecProvider {
  private static final Option<String> INNER =
      Option.of("inner", "The codec of the inflated bytes, such as `json`.", name -> name);
  private static final Option<Integer> MAX_BYTES =
      Option.integer("maxBytes", "The maximum inflated size of a cell, in bytes.", 1, 1 << 30)
          .withDefault("16777216");

  @Override
  public String name() {
    return "gzip";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(INNER, MAX_BYTES);
  }

  @Override
  public boolean suitsKeys() {
    return false;
  }

  @Override
  public Codec bind(Binding binding) {
    return new GzipCodec(binding.bind(binding.require(INNER)), binding.require(MAX_BYTES));
  }
}

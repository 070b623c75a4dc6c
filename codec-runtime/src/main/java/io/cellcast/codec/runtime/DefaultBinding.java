package io.cellcast.codec.runtime;

import io.cellcast.codec.Binding;
import io.cellcast.codec.Codec;
import io.cellcast.codec.CodecProvider;
import io.cellcast.codec.Option;
import io.cellcast.codec.Type;
import java.time.ZoneId;
import java.util.Optional;
import java.util.OptionalInt;

/** The {@link Binding} of one provider; {@code depth} is the number of codecs that wrap it. */
record DefaultBinding(CodecRegistry registry, CodecProvider provider, FieldSpec spec, int depth)
    implements Binding {
  private static final int MAX_DEPTH = 8;

  Codec bindCodec() {
    spec.onBind(provider);
    return provider.bind(this);
  }

  @Override
  public String field() {
    return spec.field();
  }

  @Override
  public Optional<Type> declaredType() {
    return spec.declaredType();
  }

  @Override
  public <T> Optional<T> option(Option<T> option) {
    return option.read(spec.optionText(provider.name(), option.name()), spec.fileLoader());
  }

  @Override
  public ZoneId sessionZone() {
    return spec.sessionZone();
  }

  @Override
  public boolean isKey() {
    return spec.isKey();
  }

  @Override
  public OptionalInt keyLength() {
    return spec.keyLength();
  }

  @Override
  public Codec bind(String codec) {
    if (depth == MAX_DEPTH) {
      throw new IllegalArgumentException(
          "codec '" + codec + "' wraps itself recursively: set a different inner codec");
    }
    return new DefaultBinding(registry, registry.get(codec), spec, depth + 1).bindCodec();
  }
}

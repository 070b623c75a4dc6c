package io.cellcast.codec.json;

import io.cellcast.codec.Binding;
import io.cellcast.codec.Codec;
import io.cellcast.codec.CodecProvider;
import io.cellcast.codec.FormatDetector;
import io.cellcast.codec.Option;
import io.cellcast.codec.spelling.EpochConverter;
import io.cellcast.codec.spelling.TimeText;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Provides the {@code json} codec. */
public final class JsonProvider implements CodecProvider {
  @Override
  public String name() {
    return "json";
  }

  @Override
  public List<Option<?>> options() {
    return Stream.concat(TimeText.OPTIONS.stream(), Stream.of(EpochConverter.TEXT_UNIT)).toList();
  }

  @Override
  public boolean suitsKeys() {
    return false;
  }

  @Override
  public Codec bind(Binding binding) {
    return new JsonCodec(new JsonConverterFactory(binding));
  }

  @Override
  public Optional<FormatDetector> getFormatDetector() {
    return Optional.of(new JsonDetector());
  }
}

package io.cellcast.mapping;

import io.cellcast.codec.CodecProvider;
import io.cellcast.codec.FormatDetector;
import io.cellcast.codec.Option;
import io.cellcast.codec.Type;
import io.cellcast.codec.runtime.BoundCodec;
import io.cellcast.codec.runtime.CodecRegistry;
import io.cellcast.codec.runtime.FieldSpec;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.MappingOptions;
import io.cellcast.config.OptionValidator;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Binds the codecs of a mapping's fields, on the driver and again in each task. */
public record CodecBinder(
    ConnectorOptions codecDefaults, Option.FileLoader fileLoader, ZoneId sessionZone)
    implements Serializable {
  /**
   * Binds the codec of {@code field} to {@code type}, or to the codec's own type if that is empty.
   */
  public BoundCodec bind(FieldMapping field, Optional<Type> type) {
    MappedFieldSpec spec = new MappedFieldSpec(this, field, type, new ArrayList<>());
    BoundCodec codec;
    try {
      codec = BoundCodec.bind(CodecRegistry.forContextClassLoader(), field.codec(), spec);
    } catch (IllegalArgumentException e) {
      // A missing required option is most likely misspelled, so report unknown options first.
      if (!spec.boundProviders().isEmpty() && e.getMessage() != null) {
        spec.requireKnownOptions(" (" + e.getMessage() + ")");
      }
      throw new IllegalArgumentException(
          "Field %s cannot use codec %s: %s".formatted(field.name(), field.codec(), e.getMessage()),
          e);
    }
    spec.requireKnownOptions("");
    return codec;
  }

  /** Runs the format detector of a field's codec, which infers the type if there is none. */
  public Optional<FormatDetector.Match> detectFormat(
      FieldMapping field, Optional<Type> type, List<byte[]> cells) {
    return BoundCodec.detectFormat(
        CodecRegistry.forContextClassLoader(),
        field.codec(),
        new MappedFieldSpec(this, field, type, new ArrayList<>()),
        cells);
  }

  /**
   * Returns the options that a field's codec lacks to decode {@code cell}, even if it cannot be
   * bound.
   */
  public Optional<String> suggestFix(FieldMapping field, byte[] cell) {
    return BoundCodec.suggestFix(
        CodecRegistry.forContextClassLoader(),
        field.codec(),
        new MappedFieldSpec(this, field, Optional.of(field.getCellType()), new ArrayList<>()),
        cell);
  }

  private record MappedFieldSpec(
      CodecBinder binder,
      FieldMapping fieldMapping,
      Optional<Type> declaredType,
      List<CodecProvider> boundProviders)
      implements FieldSpec {
    @Override
    public String field() {
      return fieldMapping.name();
    }

    @Override
    public @Nullable String optionText(String codec, String option) {
      String text = fieldMapping.codecOptions().getRaw(option);
      if (text == null) {
        text = binder.codecDefaults().getRaw(codec + "." + option);
      }
      boolean isTimeZone = option.equalsIgnoreCase(MappingOptions.TIME_ZONE.name());
      return text == null && isTimeZone ? binder.codecDefaults().getRaw(option) : text;
    }

    @Override
    public Option.FileLoader fileLoader() {
      return binder.fileLoader();
    }

    @Override
    public ZoneId sessionZone() {
      return binder.sessionZone();
    }

    @Override
    public boolean isKey() {
      return fieldMapping.location().isRowKeyPart();
    }

    @Override
    public OptionalInt keyLength() {
      int length = fieldMapping.location().getExplicitKeyLength();
      return length > 0 ? OptionalInt.of(length) : OptionalInt.empty();
    }

    @Override
    public void onBind(CodecProvider provider) {
      boundProviders.add(provider);
    }

    void requireKnownOptions(String bindingFailure) {
      List<Option<?>> knownOptions =
          boundProviders.stream().flatMap(codec -> codec.options().stream()).toList();
      String prefix = TableDefinitionFormat.getCodecOptionName(field()) + ".";
      try {
        fieldMapping
            .codecOptions()
            .asMap()
            .keySet()
            .forEach(name -> OptionValidator.requireCodecOption(prefix, name, knownOptions));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "Field %s has codec %s. %s%s"
                .formatted(field(), fieldMapping.codec(), e.getMessage(), bindingFailure),
            e);
      }
    }
  }
}

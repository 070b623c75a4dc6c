package io.cellcast.sampling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.Comparator.reverseOrder;

import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.runtime.BoundCodec;
import io.cellcast.codec.runtime.CodecRegistry;
import io.cellcast.codec.spelling.PlainText;
import io.cellcast.config.MappingOptions;
import io.cellcast.decode.SingleCellDecoder;
import io.cellcast.mapping.CodecBinder;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableDefinition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.spark.sql.types.DataTypes;

/**
 * Selects a field's codec and type from its sampled values, through the codecs' format detectors.
 */
final class CodecSelector {
  /**
   * How a field is decoded.
   *
   * @param type the type of one cell
   * @param evidence describes the values without quoting any
   */
  record Selection(String codec, Type type, String evidence) {}

  private static final String DECLARED_TYPE = "declared type";

  private final TableDefinition definition;
  private final CodecBinder binder;
  private final CodecRegistry registry = CodecRegistry.forContextClassLoader();
  private final String name;
  private final FieldLocation location;
  private final ValueSample sample;

  CodecSelector(
      TableDefinition definition,
      CodecBinder binder,
      String name,
      FieldLocation location,
      ValueSample sample) {
    this.definition = definition;
    this.binder = binder;
    this.name = name;
    this.location = location;
    this.sample = sample;
  }

  /** Selects the codec of a field whose cells have the type {@code type}. */
  Selection selectCodec(Type type) {
    String codec =
        findExplicitCodec()
            .or(
                () ->
                    type.equals(Type.BINARY)
                        ? Optional.empty()
                        : detectFormat(getCandidates(), Optional.of(type)).map(Selection::codec))
            .orElse(MappingOptions.DEFAULT_CODEC);
    return new Selection(codec, type, DECLARED_TYPE);
  }

  /** Selects the codec and type of an undeclared field. */
  Selection selectCodecAndType() {
    Optional<String> explicitCodec = findExplicitCodec();
    Optional<Selection> selection = explicitCodec.flatMap(this::inferType);
    if (selection.isEmpty()
        && explicitCodec.isPresent()
        && definition.getField(name).codec() != null) {
      // The mapping or the query then reports why the field's own codec fails.
      return new Selection(explicitCodec.get(), Type.STRING, "not decodable");
    }
    return selection
        .or(this::detectAnyFormat)
        .orElseGet(() -> createVerbatimSelection(MappingOptions.DEFAULT_CODEC, sample.isText()));
  }

  private Optional<Selection> detectAnyFormat() {
    if (sample.hasOmittedValues()) {
      return Optional.empty();
    }
    // A key stays a STRING, because a typed part accepts only one format for each value.
    return isKey() && sample.isText()
        ? Optional.of(createVerbatimSelection(selectCodec(Type.STRING).codec(), true))
        : detectFormat(getCandidates(), Optional.empty());
  }

  private Optional<String> findExplicitCodec() {
    return Optional.ofNullable(definition.getField(name).codec())
        .or(() -> Optional.ofNullable(definition.codec()).filter(this::supportsLocation));
  }

  private List<String> getCandidates() {
    return registry.getDetectableNames().stream().filter(this::supportsLocation).toList();
  }

  private boolean supportsLocation(String codec) {
    return !isKey() || registry.get(codec).suitsKeys();
  }

  private boolean isKey() {
    return location instanceof FieldLocation.RowKeyPart;
  }

  /** Tries the type of the codec's schema, that of its detector, STRING and BINARY. */
  private Optional<Selection> inferType(String codec) {
    boolean isFieldCodec = definition.getField(name).codec() != null;
    return tryBind(codec, Optional.empty())
        .map(bound -> new Selection(codec, bound.type(), "the codec's type"))
        .filter(selection -> isFieldCodec || decodesAll(selection, value -> true))
        .or(() -> detectFormat(List.of(codec), Optional.empty()))
        .or(
            () ->
                Optional.of(createVerbatimSelection(codec, true))
                    .filter(
                        selection ->
                            decodesAll(
                                selection,
                                value ->
                                    value.isNull() || PlainText.isText(value.getBytes(), UTF_8))))
        .or(
            () ->
                Optional.of(createVerbatimSelection(codec, false))
                    .filter(selection -> decodesAll(selection, value -> true)));
  }

  private static Selection createVerbatimSelection(String codec, boolean isText) {
    return isText
        ? new Selection(codec, Type.STRING, "text")
        : new Selection(codec, Type.BINARY, "no recognized format");
  }

  /** Returns the most confident match that decodes every value. */
  private Optional<Selection> detectFormat(List<String> codecs, Optional<Type> declaredType) {
    if (sample.getValues().isEmpty()) {
      return Optional.empty();
    }
    return codecs.stream()
        .flatMap(
            codec ->
                binder
                    .detectFormat(createField(codec), declaredType, sample.getValues())
                    .map(match -> Map.entry(codec, match))
                    .stream())
        .sorted(comparing(entry -> entry.getValue().confidence(), reverseOrder()))
        .map(
            entry ->
                new Selection(
                    entry.getKey(),
                    declaredType.orElse(entry.getValue().type()),
                    entry.getValue().evidence()))
        .filter(selection -> decodesAll(selection, value -> true))
        .findFirst();
  }

  private boolean decodesAll(Selection selection, Predicate<ValueSource> isValid) {
    return tryBind(selection.codec(), Optional.of(selection.type()))
        .map(SingleCellDecoder::new)
        .filter(
            decoder ->
                sample.getValues().stream()
                    .allMatch(
                        value ->
                            decoder.decode(value, 0, value.length).filter(isValid).isPresent()))
        .isPresent();
  }

  /** Returns empty if the codec rejects the type or the field's options. */
  private Optional<BoundCodec> tryBind(String codec, Optional<Type> type) {
    try {
      return Optional.of(binder.bind(createField(codec), type));
    } catch (IllegalArgumentException unsupported) {
      return Optional.empty();
    }
  }

  private FieldMapping createField(String codec) {
    return new FieldMapping(
        DataTypes.createStructField(name, DataTypes.NullType, true),
        location,
        codec,
        true,
        definition.getField(name).codecOptions());
  }
}

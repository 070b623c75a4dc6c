package io.cellcast.codec.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cellcast.codec.Binding;
import io.cellcast.codec.Codec;
import io.cellcast.codec.CodecProvider;
import io.cellcast.codec.FormatDetector;
import io.cellcast.codec.FormatDetector.Confidence;
import io.cellcast.codec.FormatDetector.Match;
import io.cellcast.codec.Option;
import io.cellcast.codec.ReadWriteCodec;
import io.cellcast.codec.Type;
import io.cellcast.codec.bytes.CodecErrors;
import io.cellcast.codec.bytes.RawBytesCodec;
import io.cellcast.codec.bytes.ReversedStringCodec;
import io.cellcast.codec.spelling.EpochConverter;
import io.cellcast.codec.spelling.PlainText;
import io.cellcast.codec.spelling.TextAbbreviator;
import io.cellcast.codec.spelling.TimeText;
import io.cellcast.codec.spelling.Utf8Validator;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Selects a type's UTF-8 codec, and wraps it for {@code nullValue} and {@code charset}. */
public final class TextProvider implements CodecProvider {
  private static final Pattern EPOCH_COUNT = Pattern.compile("1?\\d{9}(|\\d{3}|\\d{6})(\\.\\d+)?");

  private static final Option<Charset> CHARSET =
      Option.of("charset", "The text's character set, such as `GBK`.", TextProvider::parseCharset)
          .withDefault("UTF-8");
  private static final Option<String> NULL_VALUE =
      Option.text("nullValue", "A cell that reads as NULL, such as Hive's `\\N`. Not for keys.");
  private static final Option<List<String>> NULL_VALUES =
      Option.of(
          "nullValues",
          "A comma-separated list of cells that read as NULL, such as `null,N/A,-`. Not for keys.",
          text -> Stream.of(text.split(",", -1)).map(String::strip).toList());
  private static final Option<Boolean> REVERSED =
      Option.flag(
          "reversed",
          "Stores `Long.MAX_VALUE` minus a BIGINT or an epoch count, or the characters of a STRING in reverse order.");

  @Override
  public String name() {
    return "text";
  }

  @Override
  public List<Option<?>> options() {
    return Stream.concat(
            Stream.of(CHARSET, NULL_VALUE, NULL_VALUES, EpochConverter.TEXT_UNIT, REVERSED),
            TimeText.OPTIONS.stream())
        .toList();
  }

  @Override
  public Codec bind(Binding binding) {
    Type type = binding.requireType();
    Charset charset = binding.require(CHARSET);

    List<String> nullMarkers = getNullMarkers(binding);
    ReadWriteCodec codec =
        binding.require(REVERSED)
            ? createReversedCodec(binding, type)
            : createUtf8Codec(binding, type);
    boolean isAscii =
        (codec instanceof KeyNumberCodec
                || codec instanceof NumberCodec
                || codec instanceof CountCodec)
            && nullMarkers.isEmpty()
            && Ascii.isSubsetOf(charset);
    if (!nullMarkers.isEmpty()) {
      String option = (binding.option(NULL_VALUES).isPresent() ? NULL_VALUES : NULL_VALUE).name();
      codec =
          new NullValueCodec(codec, type, nullMarkers, "codec." + binding.field() + "." + option);
    }
    return charset.equals(UTF_8) || isAscii || type.equals(Type.BINARY)
        ? codec
        : new CharsetCodec(codec, charset, binding.field());
  }

  @Override
  public Optional<Charset> getKeyCharset(Binding binding) {
    Charset charset = binding.require(CHARSET);
    return switch (binding.requireType().kind()) {
      case BINARY -> Optional.empty();
      case STRING, DATE, TIMESTAMP, TIMESTAMP_NTZ -> Optional.of(charset);
      default -> Ascii.isSubsetOf(charset) ? Optional.empty() : Optional.of(charset);
    };
  }

  @Override
  public Optional<FormatDetector> getFormatDetector() {
    return Optional.of(TextProvider::detectText);
  }

  private static Optional<Match> detectText(Binding binding, List<byte[]> cells) {
    Charset charset = binding.require(CHARSET);
    if (!cells.stream().allMatch(cell -> PlainText.isText(cell, charset))) {
      return Optional.empty();
    }
    if (binding.declaredType().isEmpty()) {
      List<String> nullMarkers = getNullMarkers(binding);
      return Optional.of(
          TextTypeInference.inferType(
              binding,
              cells.stream()
                  .map(cell -> new String(cell, charset))
                  .filter(text -> !nullMarkers.contains(text))
                  .toList()));
    }
    byte[] example = new String(cells.get(0), charset).getBytes(UTF_8);
    String evidence = "the text " + TextAbbreviator.quote(example, 0, example.length);
    return binding.declaredType().map(type -> new Match(type, Confidence.MEDIUM, evidence));
  }

  private static List<String> getNullMarkers(Binding binding) {
    return binding.isKey()
        ? List.of()
        : Stream.concat(
                binding.option(NULL_VALUE).stream(),
                binding.option(NULL_VALUES).stream().flatMap(List::stream))
            .toList();
  }

  @Override
  public Optional<String> suggestFix(Binding binding, byte[] cell) {
    return switch (binding.requireType().kind()) {
      case BINARY -> Optional.empty();
      case STRING -> suggestCharset(binding, cell);
      case DATE, TIMESTAMP, TIMESTAMP_NTZ ->
          suggestNullValue(binding, cell).or(() -> suggestUnit(binding, cell));
      default -> suggestNullValue(binding, cell);
    };
  }

  private static Optional<String> suggestCharset(Binding binding, byte[] cell) {
    return Utf8Validator.isValid(cell, 0, cell.length)
        ? Optional.empty()
        : Optional.of(
            "set codec.%s.charset if the bytes are text in another encoding, or else declare the field as BINARY"
                .formatted(binding.field()));
  }

  private static Optional<String> suggestNullValue(Binding binding, byte[] cell) {
    String text = new String(cell, binding.require(CHARSET)).strip();
    boolean isHiveNull = text.equals("\\N");
    return !binding.isKey() && (isHiveNull || text.equalsIgnoreCase("null"))
        ? Optional.of(
            "set codec.%s.nullValue to %s%s if that text means NULL"
                .formatted(binding.field(), text, isHiveNull ? " (in SQL, r'\\N')" : ""))
        : Optional.empty();
  }

  private static ReadWriteCodec createUtf8Codec(Binding binding, Type type) {
    return switch (type.kind()) {
      case STRING, BINARY -> new RawBytesCodec(false);
      case BOOLEAN -> new BooleanCodec();
      case TINYINT, SMALLINT, INT, BIGINT, DECIMAL ->
          binding.isKey() ? new KeyNumberCodec(binding) : new NumberCodec(type);
      case FLOAT, DOUBLE -> new FloatCodec(type, binding.keyLength());
      case DATE, TIMESTAMP, TIMESTAMP_NTZ ->
          createEpochConverter(binding, type)
              .<ReadWriteCodec>map(converter -> new CountCodec(binding, converter, false))
              .orElseGet(() -> new TimeCodec(binding));
      default -> throw CodecErrors.createUnsupportedTypeException(binding);
    };
  }

  private static ReadWriteCodec createReversedCodec(Binding binding, Type type) {
    Optional<ReadWriteCodec> codec =
        switch (type.kind()) {
          case STRING -> Optional.of(new ReversedStringCodec(false));
          case BIGINT -> Optional.of(new CountCodec(binding, null, true));
          case DATE, TIMESTAMP, TIMESTAMP_NTZ ->
              createEpochConverter(binding, type)
                  .map(converter -> new CountCodec(binding, converter, true));
          default -> Optional.empty();
        };
    return codec.orElseThrow(
        () ->
            new IllegalArgumentException(
                "reversed requires a STRING, a BIGINT, or a date or timestamp with unit, not this %s: set it only on such fields, as codec.<field>.reversed"
                    .formatted(type)));
  }

  private static Optional<EpochConverter> createEpochConverter(Binding binding, Type type) {
    Optional<EpochConverter> converter = EpochConverter.forText(binding, type);
    if (converter.isPresent() && new TimeText(binding, type, TimeText.Style.SQL).hasPattern()) {
      throw new IllegalArgumentException(
          "both unit and %s apply to this field: set each only on the fields that use it, as codec.<field>.<option>"
              .formatted(type.equals(Type.DATE) ? "dateFormat" : "timestampFormat"));
    }
    return converter;
  }

  /** Derives the unit from the number of digits that times from 1973 to 2603 have. */
  private static Optional<String> suggestUnit(Binding binding, byte[] cell) {
    Matcher count = EPOCH_COUNT.matcher(new String(cell, binding.require(CHARSET)).strip());
    if (!count.matches() || binding.option(EpochConverter.TEXT_UNIT).isPresent()) {
      return Optional.empty();
    }
    String unit = List.of("seconds", "millis", "micros").get(count.group(1).length() / 3);
    return Optional.of(
        "set codec.%s.unit=%s if the number is a time since 1970".formatted(binding.field(), unit));
  }

  private static Charset parseCharset(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "'" + name + "' is not a supported charset, such as UTF-8, GBK or ISO-8859-1", e);
    }
  }
}

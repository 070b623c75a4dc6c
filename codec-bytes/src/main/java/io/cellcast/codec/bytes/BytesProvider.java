package io.cellcast.codec.bytes;

import io.cellcast.codec.Binding;
import io.cellcast.codec.Codec;
import io.cellcast.codec.CodecProvider;
import io.cellcast.codec.FormatDetector;
import io.cellcast.codec.FormatDetector.Confidence;
import io.cellcast.codec.FormatDetector.Match;
import io.cellcast.codec.Option;
import io.cellcast.codec.Type;
import io.cellcast.codec.spelling.EpochConverter;
import io.cellcast.codec.spelling.EpochUnit;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Selects the encoding that {@code Bytes.toBytes} uses for a field's type. */
public final class BytesProvider implements CodecProvider {
  private static final Option<EpochUnit> UNIT =
      Option.choice(
          "unit",
          "The unit of a date or timestamp since 1970: `seconds`, `millis` or `micros` in 8 bytes"
              + " or, for DATE, `days` in 4. Milliseconds unless set. Once it is set, writes truncate"
              + " anything finer.",
          EpochUnit.class);
  private static final Option<ZoneId> TIME_ZONE =
      Option.timeZone("The zone whose midnight represents a DATE.").withDefault("UTC");
  private static final Option<Boolean> REVERSED =
      Option.flag(
          "reversed",
          "Stores `Long.MAX_VALUE` minus an 8-byte number, date or timestamp, so that the newest"
              + " key comes first. Stores the characters of a STRING in reverse order.");
  private static final Option<Integer> WIDTH =
      Option.of(
          "width",
          "The bytes of a date or timestamp: `8`, or `4` for unsigned seconds since 1970.",
          BytesProvider::parseWidth);

  private static final Option<Boolean> EMPTY_AS_NULL =
      Option.flag(
          "emptyAsNull",
          "Reads an empty STRING or BINARY cell as NULL. Keys and other types ignore it.");

  private enum Calendar {
    PROLEPTIC,
    HYBRID
  }

  private static final Option<Calendar> CALENDAR =
      Option.choice(
              "calendar",
              "How milliseconds count a DATE or TIMESTAMP before 1900: `proleptic` as Spark and"
                  + " `java.time` do, or `hybrid` as `java.sql.Date` and `Timestamp` do in `timeZone`.",
              Calendar.class)
          .withDefault("proleptic");

  @Override
  public String name() {
    return "bytes";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(UNIT, WIDTH, TIME_ZONE, REVERSED, CALENDAR, EMPTY_AS_NULL);
  }

  @Override
  public Optional<Charset> getKeyCharset(Binding binding) {
    return binding.requireType().equals(Type.STRING)
        ? Optional.of(StandardCharsets.UTF_8)
        : Optional.empty();
  }

  @Override
  public Optional<FormatDetector> getFormatDetector() {
    return Optional.of(BytesProvider::detectBinary);
  }

  /** Cells of only printable ASCII are more likely to be text. */
  private static Optional<Match> detectBinary(Binding binding, List<byte[]> cells) {
    if (binding.declaredType().isEmpty()) {
      return BinaryTypeInference.inferType(cells);
    }
    return binding
        .declaredType()
        .filter(type -> cells.stream().anyMatch(BytesProvider::hasUnprintableByte))
        .map(type -> new Match(type, Confidence.LOW, "the output of Bytes.toBytes"));
  }

  private static boolean hasUnprintableByte(byte[] cell) {
    return IntStream.range(0, cell.length).anyMatch(i -> cell[i] < ' ' || cell[i] > '~');
  }

  @Override
  public Codec bind(Binding binding) {
    Type type = binding.requireType();
    Optional<EpochUnit> unit = binding.option(UNIT);
    ZoneId zone = binding.require(TIME_ZONE);
    boolean reversed = binding.require(REVERSED);
    boolean emptyAsNull = binding.require(EMPTY_AS_NULL) && !binding.isKey();
    Codec codec =
        switch (type.kind()) {
          case BOOLEAN -> new BooleanCodec(binding.isKey());
          case TINYINT -> new IntegerCodec(type, Byte.BYTES);
          case SMALLINT -> new IntegerCodec(type, Short.BYTES);
          case INT -> new IntegerCodec(type, Integer.BYTES);
          case BIGINT ->
              reversed ? new ReversibleLongCodec(type, true) : new IntegerCodec(type, Long.BYTES);
          case FLOAT, DOUBLE -> new FloatCodec(type);
          case DECIMAL -> new DecimalCodec();
          case STRING ->
              reversed ? new ReversedStringCodec(emptyAsNull) : new RawBytesCodec(emptyAsNull);
          case BINARY -> new RawBytesCodec(emptyAsNull);
          case DATE, TIMESTAMP, TIMESTAMP_NTZ -> createEpochCodec(binding, reversed);
          default -> throw CodecErrors.createUnsupportedTypeException(binding);
        };
    if (reversed
        && !(codec instanceof ReversibleLongCodec || codec instanceof ReversedStringCodec)) {
      throw new IllegalArgumentException(
          "reversed requires a STRING, a BIGINT or an 8-byte date or timestamp, not this %s: set it"
                  .formatted(type)
              + " only on such fields, as codec.<field>.reversed");
    }
    boolean hybrid =
        binding.require(CALENDAR) == Calendar.HYBRID
            && codec instanceof EpochCodec
            && unit.orElse(EpochUnit.MILLIS) == EpochUnit.MILLIS
            && (type.equals(Type.DATE) || type.equals(Type.TIMESTAMP));
    return hybrid
        ? new HybridCalendarCodec(type, reversed, (ReversibleLongCodec) codec, zone)
        : codec;
  }

  private static Codec createEpochCodec(Binding binding, boolean reversed) {
    Type type = binding.requireType();
    Optional<EpochUnit> configuredUnit = binding.option(UNIT);
    Optional<Integer> configuredWidth = binding.option(WIDTH);
    EpochUnit unit =
        configuredUnit.orElse(
            configuredWidth.equals(Optional.of(Integer.BYTES))
                ? EpochUnit.SECONDS
                : EpochUnit.MILLIS);
    EpochConverter converter =
        new EpochConverter(
            binding.field(), type, unit, configuredUnit.isPresent(), binding.require(TIME_ZONE));
    int defaultWidth = unit == EpochUnit.DAYS ? Integer.BYTES : Long.BYTES;
    int width = configuredWidth.orElse(defaultWidth);
    if (width == defaultWidth) {
      return unit == EpochUnit.DAYS
          ? new IntegerCodec(type, width)
          : new EpochCodec(binding, reversed, converter);
    }
    if (unit != EpochUnit.SECONDS) {
      throw new IllegalArgumentException(
          "width=%d requires unit=seconds: change codec.%s.unit, or remove codec.%2$s.width"
              .formatted(width, binding.field()));
    }
    return new UnsignedSecondsCodec(binding, converter);
  }

  private static int parseWidth(String text) {
    return switch (text) {
      case "4" -> Integer.BYTES;
      case "8" -> Long.BYTES;
      default -> throw new IllegalArgumentException("'" + text + "' is not 4 or 8");
    };
  }
}

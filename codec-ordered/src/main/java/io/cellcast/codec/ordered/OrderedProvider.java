package io.cellcast.codec.ordered;

import io.cellcast.codec.Binding;
import io.cellcast.codec.Codec;
import io.cellcast.codec.CodecProvider;
import io.cellcast.codec.FormatDetector;
import io.cellcast.codec.FormatDetector.Confidence;
import io.cellcast.codec.FormatDetector.Match;
import io.cellcast.codec.Option;
import io.cellcast.codec.SelfDelimitingKeyFormat;
import io.cellcast.codec.Type;
import io.cellcast.codec.spelling.EpochConverter;
import io.cellcast.codec.spelling.EpochUnit;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Selects the encoding of HBase's OrderedBytes for a field's type. */
public final class OrderedProvider implements CodecProvider {
  private static final Option<Boolean> DESCENDING =
      Option.flag(
          "descending",
          "The value was written with `Order.DESCENDING`, so its bytes are inverted.");
  private static final Option<Encoding> ENCODING =
      Option.choice(
          "encoding",
          "The stored encoding, if it is not the type's default: `int8`, `int16`, `int32`, `int64`, `numeric` or `blob-copy`.",
          Encoding.class);
  private static final Option<EpochUnit> UNIT =
      Option.choice(
          "unit",
          "The unit of a date or timestamp since 1970: `seconds`, `millis`, `micros` or, for DATE, `days`. Milliseconds unless set. Once it is set, writes truncate anything finer.",
          EpochUnit.class);
  private static final Option<ZoneId> TIME_ZONE =
      Option.timeZone("The zone whose midnight represents a DATE.").withDefault("UTC");

  @Override
  public String name() {
    return "ordered";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(DESCENDING, ENCODING, UNIT, TIME_ZONE);
  }

  @Override
  public Codec bind(Binding binding) {
    OrderedFormat format = resolveFormat(binding);
    return switch (format.encoding()) {
      case INT8, INT16, INT32, INT64 ->
          new IntegerCodec(format, binding, createEpochConverter(binding));
      case FLOAT32, FLOAT64 -> new FloatCodec(format, binding);
      case NUMERIC -> new NumericCodec(format, binding);
      case STRING, BLOB_COPY -> new CopiedBytesCodec(format, binding);
      case BLOB_VAR -> new BlobVarCodec(format, binding);
    };
  }

  private static OrderedFormat resolveFormat(Binding binding) {
    Type type = binding.requireType();
    List<Encoding> supported = Encoding.listFor(type);
    if (supported.isEmpty()) {
      throw new IllegalArgumentException(
          "OrderedBytes cannot store %s: set codec.%s to a record codec, such as json or avro"
              .formatted(type, binding.field()));
    }
    boolean countsDays =
        type.equals(Type.DATE) && binding.option(UNIT).equals(Optional.of(EpochUnit.DAYS));
    Encoding encoding =
        binding.option(ENCODING).orElse(countsDays ? Encoding.INT32 : supported.get(0));
    if (!supported.contains(encoding)) {
      throw new IllegalArgumentException(
          "the encoding %s cannot store %s: set codec.%s.encoding to one of %s"
              .formatted(
                  encoding.toOptionValue(),
                  type,
                  binding.field(),
                  supported.stream().map(Encoding::toOptionValue).toList()));
    }
    return new OrderedFormat(encoding, binding.require(DESCENDING));
  }

  private static @Nullable EpochConverter createEpochConverter(Binding binding) {
    Type type = binding.requireType();
    Optional<EpochUnit> unit = binding.option(UNIT);
    return switch (type.kind()) {
      case DATE, TIMESTAMP, TIMESTAMP_NTZ ->
          new EpochConverter(
              binding.field(),
              type,
              unit.orElse(EpochUnit.MILLIS),
              unit.isPresent(),
              binding.require(TIME_ZONE));
      default -> null;
    };
  }

  @Override
  public Optional<SelfDelimitingKeyFormat> getSelfDelimitingKeyFormat(Binding binding) {
    OrderedFormat format = resolveFormat(binding);
    return format.encoding() == Encoding.BLOB_COPY && !format.descending()
        ? Optional.empty()
        : Optional.of(format);
  }

  @Override
  public Optional<FormatDetector> getFormatDetector() {
    return Optional.of(
        (binding, cells) ->
            binding
                .declaredType()
                .filter(type -> matchesType(type, cells))
                .map(
                    type -> new Match(type, Confidence.MEDIUM, "a value of HBase's OrderedBytes")));
  }

  /** A NULL is a single byte, and so is evidence neither for nor against the format. */
  private static boolean matchesType(Type type, List<byte[]> cells) {
    List<byte[]> values =
        cells.stream()
            .filter(
                cell ->
                    cell.length != 1
                        || (cell[0] ^ Encoding.getMask(cell[0])) != Encoding.NULL_HEADER)
            .toList();
    return !values.isEmpty()
        && values.stream().allMatch(cell -> detectFormat(type, cell).isPresent());
  }

  /**
   * The headers are ASCII characters, so a cell of only printable ones is more likely to be text.
   */
  private static Optional<OrderedFormat> detectFormat(Type type, byte[] cell) {
    if (OrderedFormat.findValueEnd(cell, 0, cell.length) != cell.length
        || IntStream.range(0, cell.length).allMatch(i -> cell[i] >= ' ' && cell[i] <= '~')) {
      return Optional.empty();
    }
    return Optional.ofNullable(Encoding.findByFirstByte(cell[0]))
        .filter(Encoding.listFor(type)::contains)
        .map(encoding -> new OrderedFormat(encoding, cell[0] < 0));
  }

  @Override
  public Optional<String> suggestFix(Binding binding, byte[] cell) {
    OrderedFormat configured = resolveFormat(binding);
    OrderedFormat stored = detectFormat(binding.requireType(), cell).orElse(configured);
    List<String> settings = new ArrayList<>();
    if (stored.encoding() != configured.encoding()) {
      settings.add(
          "codec.%s.encoding=%s".formatted(binding.field(), stored.encoding().toOptionValue()));
    }
    if (stored.descending() != configured.descending()) {
      settings.add("codec.%s.descending=%s".formatted(binding.field(), stored.descending()));
    }
    return settings.isEmpty()
        ? Optional.empty()
        : Optional.of("set " + String.join(" and ", settings));
  }
}

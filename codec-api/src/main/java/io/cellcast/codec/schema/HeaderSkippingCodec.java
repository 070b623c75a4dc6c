package io.cellcast.codec.schema;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Binding;
import io.cellcast.codec.Codec;
import io.cellcast.codec.Encoder;
import io.cellcast.codec.Option;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.IntStream;

/** Skips a header of a fixed length before each record. It is read-only. */
public final class HeaderSkippingCodec implements Codec {
  /** The option that a provider must declare to use this class. */
  public static final Option<Integer> HEADER_LENGTH =
      Option.integer(
              "headerLength",
              "The number of leading bytes to skip in each cell, before any framing. A field with a header is read-only.",
              0,
              Integer.MAX_VALUE)
          .withDefault("0");

  private static final int MAX_SUGGESTED_LENGTH = 32;

  private final Codec delegate;
  private final int headerLength;
  private final String option;

  private HeaderSkippingCodec(Codec delegate, int headerLength, String field) {
    this.delegate = delegate;
    this.headerLength = headerLength;
    option = "codec." + field + ".headerLength";
  }

  /**
   * Applies {@link #HEADER_LENGTH}.
   *
   * @param binding the field
   * @param codec the codec of the bytes after the header
   * @return {@code codec} itself if there is no header
   */
  public static Codec wrap(Binding binding, Codec codec) {
    int headerLength = binding.require(HEADER_LENGTH);
    return headerLength == 0
        ? codec
        : new HeaderSkippingCodec(codec, headerLength, binding.field());
  }

  /**
   * Searches for the shortest header after which a cell is well-formed.
   *
   * @param binding the field
   * @param codec the codec of the bytes after the header
   * @param cell a cell that failed to decode
   * @return a result for {@link io.cellcast.codec.CodecProvider#suggestFix}
   */
  public static Optional<String> suggestHeaderLength(Binding binding, Codec codec, byte[] cell) {
    int configuredLength = binding.require(HEADER_LENGTH);
    if (configuredLength <= cell.length
        && DiscardingSink.canDecode(codec, cell, configuredLength)) {
      return Optional.empty();
    }
    // A short suffix of any cell can be well-formed by chance.
    return IntStream.rangeClosed(0, Math.min(MAX_SUGGESTED_LENGTH, cell.length / 2))
        .filter(length -> DiscardingSink.canDecode(codec, cell, length))
        .mapToObj(
            length ->
                "set codec.%s.headerLength=%d if the record starts at that offset"
                    .formatted(binding.field(), length))
        .findFirst();
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) throws IOException {
    if (length < headerLength) {
      throw new BadCellException(
          "the cell has %d bytes, fewer than %s=%d".formatted(length, option, headerLength));
    }
    delegate.decode(bytes, offset + headerLength, length - headerLength, out);
  }

  @Override
  public Optional<Type> type() {
    return delegate.type();
  }

  @Override
  public Optional<Encoder> encoder() {
    throw new IllegalArgumentException(
        "the content of the header is unknown, so the field is read-only: omit it from the write, or remove "
            + option);
  }

  @Override
  public boolean prunesFields() {
    return delegate.prunesFields();
  }
}

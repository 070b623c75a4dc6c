package io.cellcast.decode;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Comparator.comparingInt;

import io.cellcast.bytes.ByteEscaper;
import io.cellcast.codec.Type;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableMapping;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Detects that a field with the default codec is stored as text, which can decode without an error:
 * {@code 2024} is also a 4-byte INT.
 */
public final class TextDetector {
  private static final int SUFFICIENT_VALUE_COUNT = 100;
  private static final int MAX_TEXT_LENGTH = 256;
  private static final Pattern NULL_LITERAL =
      Pattern.compile("null|none|n/a|\\\\N", Pattern.CASE_INSENSITIVE);

  /** A codec other than the default one, and the counted values that it recognizes. */
  private static final class Candidate {
    final SingleCellDecoder decoder;
    @Nullable String example;
    int matchCount;
    boolean hasMultiByteMatch;

    Candidate(SingleCellDecoder decoder) {
      this.decoder = decoder;
    }

    void addValue(byte[] value) {
      if (decoder.detectFormat(value).isPresent()) {
        matchCount++;
        hasMultiByteMatch |= value.length > 1;
        if (example == null) {
          example = ByteEscaper.quote(value, 0, value.length);
        }
      }
    }
  }

  private final FieldMapping field;
  private final List<Candidate> candidates;
  private int valueCount;

  private TextDetector(FieldMapping field, List<Candidate> candidates) {
    this.field = field;
    this.candidates = candidates;
  }

  /** Empty if the field has an explicit codec, or a type that text cannot be mistaken for. */
  public static Optional<TextDetector> of(TableMapping mapping, FieldMapping field) {
    Type type = field.getCellType();
    if (field.isCodecExplicit() || type.equals(Type.STRING) || type.equals(Type.BINARY)) {
      return Optional.empty();
    }
    List<Candidate> candidates =
        SingleCellDecoder.createCandidates(mapping, field).stream()
            .filter(decoder -> !decoder.usesDefaultCodec())
            .map(Candidate::new)
            .toList();
    return candidates.isEmpty()
        ? Optional.empty()
        : Optional.of(new TextDetector(field, candidates));
  }

  /** Counts a value. Empty values and textual NULLs are evidence for neither encoding. */
  public void addValue(byte[] bytes, int offset, int length) {
    boolean isPrintable = length <= MAX_TEXT_LENGTH && isPrintableAscii(bytes, offset, length);
    if (length == 0
        || (isPrintable
            && NULL_LITERAL.matcher(new String(bytes, offset, length, ISO_8859_1)).matches())) {
      return;
    }
    valueCount++;
    if (isPrintable) {
      byte[] value = Arrays.copyOfRange(bytes, offset, offset + length);
      candidates.forEach(candidate -> candidate.addValue(value));
    }
  }

  /** Whether every byte is a printable ASCII character, a tab or a line terminator. */
  public static boolean isPrintableAscii(byte[] bytes, int offset, int length) {
    for (int i = offset; i < offset + length; i++) {
      byte value = bytes[i];
      if ((value < ' ' || value > '~') && value != '\t' && value != '\n' && value != '\r') {
        return false;
      }
    }
    return true;
  }

  public boolean hasValues() {
    return valueCount > 0;
  }

  boolean hasSufficientValues() {
    return valueCount >= SUFFICIENT_VALUE_COUNT;
  }

  /** The validation error, if most of the counted values are text of the field's type. */
  public Optional<String> getValidationError() {
    return candidates.stream()
        .filter(this::matchesMostValues)
        .max(comparingInt(candidate -> candidate.matchCount))
        .map(
            candidate ->
                ("Field %1$s has no explicit codec, and %2$d of %3$d sampled values are %4$s as %6$s,"
                        + " such as %5$s: set codec.%1$s=%6$s, or codec.%1$s=bytes if Bytes.toBytes"
                        + " wrote them")
                    .formatted(
                        field.name(),
                        candidate.matchCount,
                        valueCount,
                        field.getCellType(),
                        candidate.example,
                        candidate.decoder.getCodecName()));
  }

  private boolean matchesMostValues(Candidate candidate) {
    // The binary TINYINTs 48 to 57 are digits, and can be the majority of ages or percentages.
    boolean isAmbiguous = field.getCellType().equals(Type.TINYINT) && !candidate.hasMultiByteMatch;
    return isAmbiguous
        ? candidate.matchCount > 0 && candidate.matchCount * 10L >= valueCount * 9L
        : candidate.matchCount * 2L > valueCount;
  }
}

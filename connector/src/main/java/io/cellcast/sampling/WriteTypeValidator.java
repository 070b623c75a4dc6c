package io.cellcast.sampling;

import static java.util.stream.Collectors.joining;

import io.cellcast.bytes.ByteEscaper;
import io.cellcast.codec.Type;
import io.cellcast.config.MappingOptions;
import io.cellcast.decode.SingleCellDecoder;
import io.cellcast.decode.TextDetector;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableMapping;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Detects that a type taken from a DataFrame differs from the type of the stored cells. */
final class WriteTypeValidator {
  private static final int MAX_EXAMPLE_COUNT = 20;
  private static final int MAX_EXAMPLE_LENGTH = 1024;
  private static final int MAX_SUGGESTION_COUNT = 2;
  private static final DataType WIDE_DECIMAL = DataTypes.createDecimalType(38, 18);
  private static final List<DataType> CANDIDATE_TYPES =
      List.of(
          DataTypes.LongType,
          DataTypes.IntegerType,
          DataTypes.ShortType,
          DataTypes.ByteType,
          DataTypes.DoubleType,
          DataTypes.FloatType,
          DataTypes.BooleanType,
          WIDE_DECIMAL,
          DataTypes.DateType,
          DataTypes.TimestampType,
          DataTypes.StringType);

  private final TableMapping mapping;
  private final FieldMapping field;
  private final boolean usesBytesCodec;
  private final SingleCellDecoder decoder;
  private final List<byte[]> mismatchExamples = new ArrayList<>();
  private int valueCount;
  private int mismatchCount;

  WriteTypeValidator(TableMapping mapping, FieldMapping field) {
    this.mapping = mapping;
    this.field = field;
    usesBytesCodec = field.codec().equalsIgnoreCase(MappingOptions.DEFAULT_CODEC);
    // A detectable format stores the scale in each cell, so a literal's narrow DECIMAL is
    // compatible.
    boolean widensDecimal =
        field.getCellType().kind() == Type.Kind.DECIMAL
            && mapping.bindCodec(field).hasFormatDetector();
    decoder =
        SingleCellDecoder.tryCreate(
                mapping, widensDecimal ? field.withCellType(WIDE_DECIMAL) : field)
            .orElseGet(() -> new SingleCellDecoder(mapping.bindCodec(field)));
  }

  void addValue(byte[] bytes, int offset, int length) {
    if (length == 0) {
      return;
    }
    valueCount++;
    // A small binary number is valid UTF-8, but text does not start with NUL.
    boolean isBinaryNumber =
        usesBytesCodec && field.getCellType().equals(Type.STRING) && bytes[offset] == 0;
    if (isBinaryNumber || decoder.decode(bytes, offset, length).isEmpty()) {
      mismatchCount++;
      if (mismatchExamples.size() < MAX_EXAMPLE_COUNT && length <= MAX_EXAMPLE_LENGTH) {
        mismatchExamples.add(Arrays.copyOfRange(bytes, offset, offset + length));
      }
    }
  }

  Optional<String> getValidationError() {
    if (mismatchCount * 2L <= valueCount) {
      return Optional.empty();
    }
    return Optional.of(
        ("DataFrame column %s is %s, but %d of %d sampled cells of %s%s are not that type"
                + " under codec %s: cast the column to %s, or declare its type in sparkField")
            .formatted(
                field.name(),
                field.getCellType(),
                mismatchCount,
                valueCount,
                field.location(),
                mismatchExamples.stream()
                    .limit(1)
                    .map(value -> ", such as " + ByteEscaper.quote(value, 0, value.length) + ",")
                    .collect(joining()),
                field.codec(),
                suggestTypes()));
  }

  private String suggestTypes() {
    // Under the bytes codec, any text of 8 bytes would also decode as BIGINT.
    boolean isText =
        usesBytesCodec
            && mismatchExamples.stream()
                .allMatch(value -> TextDetector.isPrintableAscii(value, 0, value.length));
    String types =
        (isText ? Stream.of(DataTypes.StringType) : CANDIDATE_TYPES.stream())
            .map(field::withCellType)
            .filter(candidate -> !candidate.getCellType().equals(field.getCellType()))
            .filter(this::decodesMostExamples)
            .limit(MAX_SUGGESTION_COUNT)
            .map(candidate -> candidate.getCellType().toString())
            .collect(joining(" or "));
    return types.isEmpty() ? "the stored type, set codec." + field.name() : types;
  }

  private boolean decodesMostExamples(FieldMapping candidate) {
    long decodedCount =
        SingleCellDecoder.tryCreate(mapping, candidate).stream()
            .flatMap(
                candidateDecoder ->
                    mismatchExamples.stream()
                        .filter(value -> candidateDecoder.isValue(value, 0, value.length)))
            .count();
    return decodedCount * 2 > mismatchExamples.size();
  }
}

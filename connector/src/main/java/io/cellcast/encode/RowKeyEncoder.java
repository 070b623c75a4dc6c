package io.cellcast.encode;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.cellcast.bytes.ByteEscaper;
import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.BadCellException;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.CellBuffer;
import io.cellcast.decode.KeyPartGenerator;
import io.cellcast.decode.RowKeyValidator;
import io.cellcast.errors.BadDataException;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.RowKeyLayout;
import io.cellcast.mapping.Salt;
import io.cellcast.mapping.TableMapping;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeyValueUtil;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Encodes row keys, and rejects any that would not decode to the same values. */
final class RowKeyEncoder {
  private final TableMapping mapping;
  private final RowKeyLayout layout;
  private final StructType inputSchema;

  /** By part index; null for a part that the input lacks. */
  private final @Nullable InputField[] keyFields;

  /** By part index; null for a part that is not generated. */
  private final @Nullable KeyPartGenerator[] generators;

  /** A placeholder for the salt, if there is one, and the literal prefix. */
  private final ImmutableBytes keyStart;

  private final boolean hasOnlyRawKey;
  private final CellBuffer partBuffer = new CellBuffer();
  private final @Nullable InputField rawKeyField;
  private final @Nullable RowKeyValidator rawKeyValidator;
  private final CellBuffer keyBuffer = new CellBuffer();

  RowKeyEncoder(TableMapping mapping, StructType inputSchema, List<InputField> fields) {
    this.mapping = mapping;
    this.inputSchema = inputSchema;
    layout = mapping.rowKey();
    keyStart = ImmutableBytes.EMPTY.resize(layout.getSaltLength()).concat(layout.prefix());
    rawKeyField = InputField.findByLocation(new FieldLocation.RawRowKey(), fields);
    keyFields = new InputField[layout.parts().size()];
    fields.stream()
        .filter(input -> layout.indexOf(input.field()) >= 0)
        .forEach(input -> keyFields[layout.indexOf(input.field())] = input);
    generators = new KeyPartGenerator[keyFields.length];
    KeyPartGenerator.createAll(mapping)
        .forEach(generator -> generators[generator.getPartIndex()] = generator);
    List<String> missingNames =
        IntStream.range(0, keyFields.length)
            .filter(index -> keyFields[index] == null && generators[index] == null)
            .mapToObj(index -> layout.parts().get(index).field().name())
            .toList();
    hasOnlyRawKey = Stream.of(keyFields).allMatch(Objects::isNull);
    if (!missingNames.isEmpty() && (rawKeyField == null || !hasOnlyRawKey)) {
      throw new IllegalArgumentException(
          "The DataFrame is missing the columns %s, which rowkey \"%s\" requires"
              .formatted(missingNames, layout));
    }
    if (rawKeyField == null && hasOnlyRawKey) {
      throw new IllegalArgumentException(
          ("A write requires a row key. Set option rowkey to one or more of %s, or add a"
                  + " BINARY column %s.")
              .formatted(List.of(inputSchema.fieldNames()), FieldMapping.ROWKEY));
    }
    rawKeyValidator =
        hasOnlyRawKey && (keyFields.length > 0 || !layout.prefix().isEmpty())
            ? new RowKeyValidator(mapping)
            : null;
  }

  boolean hasOnlyRawKey() {
    return hasOnlyRawKey;
  }

  byte[] encode(InternalRow row) {
    byte[] bytes = hasOnlyRawKey ? readRawKey(row) : encodeKeyParts(row);
    if (bytes.length == 0 || bytes.length > HConstants.MAX_ROW_LENGTH) {
      throw createRowError(
          row,
          bytes.length == 0
              ? "The row key is empty, which HBase does not allow. Filter such rows out."
              : "The row key has %d bytes, which exceeds HBase's limit of %d. Shorten or hash it."
                  .formatted(bytes.length, HConstants.MAX_ROW_LENGTH));
    }
    if (rawKeyValidator != null) {
      Optional<String> error = rawKeyValidator.findError(KeyValueUtil.createFirstOnRow(bytes));
      if (error.isPresent()) {
        throw createRowError(
            row, "The row key does not match rowkey \"%s\". %s".formatted(layout, error.get()));
      }
    }
    return bytes;
  }

  private byte[] readRawKey(InternalRow row) {
    InternalRowValueSource value = requireNonNull(rawKeyField).getValue(row);
    if (value.isNull()) {
      throw createRowError(row, "A row key cannot be NULL. Filter such rows out.");
    }
    return value.getBytes().clone();
  }

  private byte[] encodeKeyParts(InternalRow row) {
    keyBuffer.truncate(0);
    appendLiteral(keyStart);
    // The key without its trailing NULL parts.
    int keyLength = keyBuffer.size();
    FieldMapping omittedField = null;
    for (int i = 0; i < keyFields.length; i++) {
      RowKeyLayout.Part part = layout.parts().get(i);
      try {
        boolean isNull = !appendPart(i, part, row);
        if (isNull && part.width() > 0) {
          omittedField = part.field();
        } else if (!isNull && omittedField != null) {
          throw createRowError(
              row,
              ("Key field %s has a fixed width, so it can be NULL only if all later key fields"
                      + " are NULL")
                  .formatted(omittedField.name()));
        } else if (!isNull) {
          keyLength = keyBuffer.size() - (part.isSeparatorOmissible() ? part.suffix().length() : 0);
        }
      } catch (BadValueException cause) {
        throw createPartError(row, i, cause);
      }
    }
    keyBuffer.truncate(keyLength);
    byte[] rowKey = keyBuffer.toByteArray();
    if (layout.salt() != null) {
      rowKey[0] = layout.salt().compute(rowKey, Salt.LENGTH, rowKey.length);
    }
    if (rawKeyField != null
        && !rawKeyField.getValue(row).isNull()
        && !Arrays.equals(rowKey, readRawKey(row))) {
      throw createRowError(
          row,
          ("The key fields encode a row key that differs from %1$s. Drop %1$s from the"
                  + " DataFrame.")
              .formatted(FieldMapping.ROWKEY));
    }
    return rowKey;
  }

  /**
   * Appends a part and its separator, and returns false for a NULL that has no bytes of its own.
   */
  private boolean appendPart(int index, RowKeyLayout.Part part, InternalRow row) {
    int start = keyBuffer.size();
    KeyPartGenerator generator = generators[index];
    if (generator == null) {
      encodeValue(index, row, keyBuffer);
    } else {
      appendLiteral(generatePart(generator, row));
    }
    int length = keyBuffer.size() - start;
    if (length == 0 && part.isNullable()) {
      appendLiteral(part.getNullSeparator());
      return part.isSelfDelimiting();
    }
    if (part.width() > 0 && length != part.width()) {
      throw new BadValueException(
          ("The value has %d bytes, but option rowkey requires %d. Pad it, or end the part"
                  + " with a separator.")
              .formatted(length, part.width()));
    }
    if (part.endsAtSeparator()
        && !part.canHold(
            ImmutableBytes.of(Arrays.copyOfRange(keyBuffer.array(), start, keyBuffer.size())))) {
      throw new BadValueException(
          ("A read would truncate the value at the separator '%s'. Use another separator, or"
                  + " give the part a fixed length.")
              .formatted(part.suffix()));
    }
    appendLiteral(part.suffix());
    return true;
  }

  private void encodeValue(int index, InternalRow row, CellBuffer output) {
    InputField field = requireNonNull(keyFields[index]);
    InternalRowValueSource value = field.getValue(row);
    if (!value.isNull()) {
      field.encoder().encode(value, output);
    } else if (!layout.parts().get(index).isNullable()) {
      throw new BadValueException(
          "The value cannot be NULL. Filter such rows out, or replace the NULLs.");
    }
  }

  private ImmutableBytes encodeToBytes(int index, InternalRow row) {
    partBuffer.truncate(0);
    try {
      encodeValue(index, row, partBuffer);
    } catch (BadValueException cause) {
      throw createPartError(row, index, cause);
    }
    return ImmutableBytes.of(partBuffer.toByteArray());
  }

  private ImmutableBytes generatePart(KeyPartGenerator generator, InternalRow row) {
    ImmutableBytes generated;
    try {
      generated = generator.generate(index -> encodeToBytes(index, row));
    } catch (BadCellException cause) {
      throw new BadValueException("An encoded input does not decode: " + cause.getMessage(), cause);
    }
    InputField supplied = keyFields[generator.getPartIndex()];
    if (supplied != null
        && !supplied.getValue(row).isNull()
        && !generated.equals(encodeToBytes(generator.getPartIndex(), row))) {
      throw new BadValueException(
          "The value differs from that of %s, which is stored as %s. Omit the column, or write NULL."
              .formatted(generator.getExpression(), ByteEscaper.quote(generated)));
    }
    return generated;
  }

  private BadDataException createPartError(InternalRow row, int index, BadValueException cause) {
    return createRowError(
        row,
        "Invalid key field %s: %s"
            .formatted(layout.parts().get(index).field().name(), cause.getMessage()));
  }

  private void appendLiteral(ImmutableBytes literal) {
    if (!literal.isEmpty()) {
      keyBuffer.write(literal.bytes());
    }
  }

  private BadDataException createRowError(InternalRow row, String reason) {
    String values =
        (hasOnlyRawKey
                ? Stream.ofNullable(rawKeyField)
                : Stream.of(keyFields).filter(Objects::nonNull))
            .map(part -> part.field().name() + " = " + formatValue(row, part.ordinal()))
            .collect(joining(", "));
    return new BadDataException(
        "Cannot write the row with %s to table '%s': %s".formatted(values, mapping.table(), reason),
        null);
  }

  private String formatValue(InternalRow row, int ordinal) {
    if (row.isNullAt(ordinal)) {
      return "NULL";
    }
    Object value = row.get(ordinal, inputSchema.fields()[ordinal].dataType());
    return ByteEscaper.quote(
        value instanceof byte[] bytes
            ? ImmutableBytes.of(bytes)
            : ImmutableBytes.of(value.toString()));
  }
}

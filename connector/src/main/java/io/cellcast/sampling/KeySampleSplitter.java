package io.cellcast.sampling;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Names;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.MappingOptions;
import io.cellcast.decode.RowKeySplitter;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.KeyPart;
import io.cellcast.mapping.RowKeyLayout;
import io.cellcast.mapping.TableDefinition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/** Splits sampled row keys by the option {@code rowkey}, before its fields have types or codecs. */
final class KeySampleSplitter {
  private KeySampleSplitter() {}

  /** Returns a definition of only the key, in which a part is BINARY unless it needs its type. */
  static TableDefinition createKeyDefinition(TableDefinition definition) {
    List<StructField> fields = new ArrayList<>();
    fields.add(DataTypes.createStructField(FieldMapping.ROWKEY, DataTypes.BinaryType, true));
    TableDefinition keyDefinition = definition;
    List<String> knownNames =
        Stream.concat(
                Stream.of(definition.schema().fieldNames()), definition.fields().keySet().stream())
            .distinct()
            .toList();
    List<KeyPart> parts = definition.rowKey();
    for (int i = 0; i < parts.size(); i++) {
      if (!(parts.get(i) instanceof KeyPart.Field part)
          || part.name().equalsIgnoreCase(FieldMapping.ROWKEY)) {
        continue;
      }
      int nameIndex = Names.indexOf(part.name(), knownNames);
      String name = nameIndex >= 0 ? knownNames.get(nameIndex) : part.name();
      // An expression needs the types of its inputs, and does not affect where a part ends.
      keyDefinition = keyDefinition.withField(name, field -> field.withGenerated(null));
      boolean isDelimited =
          part.length() > 0 || i == parts.size() - 1 || parts.get(i + 1) instanceof KeyPart.Literal;
      boolean hasExplicitCodec =
          definition.getField(name).codec() != null || definition.codec() != null;
      if (definition.isDeclared(name) && (hasExplicitCodec || !isDelimited)) {
        fields.add(definition.schema().apply(name));
      } else {
        fields.add(DataTypes.createStructField(name, DataTypes.BinaryType, true));
        keyDefinition =
            keyDefinition.withField(
                name,
                field ->
                    field
                        .withCodec(MappingOptions.DEFAULT_CODEC)
                        .withCodecOptions(ConnectorOptions.EMPTY));
      }
    }
    return keyDefinition.withSchema(DataTypes.createStructType(fields));
  }

  /** Returns the values of each part. A key that does not fit {@code layout} is skipped. */
  static List<ValueSample> splitKeys(RowKeyLayout layout, ValueSample keys) {
    List<ValueSample> parts =
        Stream.generate(ValueSample::new).limit(layout.parts().size()).toList();
    RowKeySplitter splitter = new RowKeySplitter(layout);
    for (byte[] key : keys.getValues()) {
      try {
        splitter.split(key, 0, key.length);
      } catch (BadCellException invalidKey) {
        continue;
      }
      for (int i = 0; i < parts.size(); i++) {
        int offset = splitter.getPartOffset(i);
        parts.get(i).addValue(Arrays.copyOfRange(key, offset, offset + splitter.getPartLength(i)));
      }
    }
    return parts;
  }
}

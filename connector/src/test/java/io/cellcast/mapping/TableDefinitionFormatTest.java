package io.cellcast.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.config.ConnectorOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

class TableDefinitionFormatTest {
  private static final List<String> NAMES =
      List.of("id", "a b", "x.y", "it's", "`", "a,b", "größe", "(n)", "1st");
  private static final List<String> FRAGMENTS =
      List.of(
          "a", " ", ":", "*", ",", "'", "\"", "\\", "x00", "x41", "\\x41", "é", "\u0085", "\u200B",
          "\t", "\0", "東");

  @Test
  void parseInvertsPrint() {
    StructType schema = new StructType();
    for (String name : NAMES) {
      schema = schema.add(name, DataTypes.StringType);
    }
    for (int seed = 0; seed < 2000; seed++) {
      TableDefinition definition = createRandomDefinition(schema, new Random(seed));
      Map<String, String> options = TableDefinitionFormat.print(definition);
      assertThat(TableDefinitionFormat.parse(ConnectorOptions.of(options), schema))
          .as("seed %d: %s", seed, options)
          .isEqualTo(definition);
    }
  }

  private static TableDefinition createRandomDefinition(StructType schema, Random random) {
    TableDefinition definition = TableDefinition.EMPTY.withSchema(schema);
    List<KeyPart> rowKey = new ArrayList<>();
    for (String name : NAMES) {
      switch (random.nextInt(4)) {
        case 0 -> rowKey.add(new KeyPart.Field(name, random.nextInt(3)));
        case 1 -> rowKey.add(new KeyPart.Literal(createRandomBytes(random)));
        case 2 ->
            definition =
                definition.withField(
                    name,
                    field ->
                        field.withColumn(
                            new ColumnDefinition(
                                random.nextBoolean() ? null : ImmutableBytes.of("f g"),
                                createRandomBytes(random),
                                random.nextBoolean())));
        default ->
            definition =
                definition.withField(
                    name,
                    field ->
                        field
                            .withCodec("text")
                            .withCodecOptions(ConnectorOptions.of(Map.of("charset", "GBK"))));
      }
    }
    return definition.withRowKey(rowKey);
  }

  private static ImmutableBytes createRandomBytes(Random random) {
    ImmutableBytes bytes = ImmutableBytes.EMPTY;
    for (int count = random.nextInt(4); count > 0; count--) {
      bytes =
          bytes.concat(
              random.nextInt(8) == 0
                  ? ImmutableBytes.of(new byte[] {(byte) random.nextInt()})
                  : ImmutableBytes.of(FRAGMENTS.get(random.nextInt(FRAGMENTS.size()))));
    }
    return bytes;
  }

  @Test
  void renamedFieldKeepsItsColumnAndKeyPosition() {
    TableDefinition definition =
        TableDefinitionFormat.parse(
            ConnectorOptions.of(Map.of("rowkey", "ID(4),'|'", "codec.N.unit", "days")),
            StructType.fromDDL("id STRING, n DATE"));
    assertThat(
            TableDefinitionFormat.print(
                definition.withRenamedField("id", "user id").withRenamedField("n", "day")))
        .isEqualTo(
            Map.of("rowkey", "`user id`(4), '|'", "column.day", "n", "codec.day.unit", "days"));
  }
}

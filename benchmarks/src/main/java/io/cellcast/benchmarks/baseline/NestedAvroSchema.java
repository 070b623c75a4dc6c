package io.cellcast.benchmarks.baseline;

import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;

/**
 * An Avro record nested five levels deep. Each level has a string, an array and an optional child
 * record.
 */
public final class NestedAvroSchema {
  static final int DEPTH = 5;
  public static final Schema AVRO = createSchema(DEPTH);
  public static final String DDL =
      "STRUCT<s: STRING, a: ARRAY<BIGINT>, n: ".repeat(DEPTH) + "DOUBLE" + ">".repeat(DEPTH);

  private NestedAvroSchema() {}

  private static Schema createSchema(int depth) {
    if (depth == 0) {
      return Schema.create(Schema.Type.DOUBLE);
    }
    var fields = SchemaBuilder.record("Level" + depth).fields().requiredString("s");
    fields.name("a").type().array().items().longType().noDefault();
    return fields.name("n").type().optional().type(createSchema(depth - 1)).endRecord();
  }
}

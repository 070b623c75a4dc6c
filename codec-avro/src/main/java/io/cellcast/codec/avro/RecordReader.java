package io.cellcast.codec.avro;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.schema.WireReader;
import java.util.List;

/** Reads the projected fields of a record in the writer's order, and skips the others. */
final class RecordReader implements ValueReader {
  /**
   * A field that is read into {@code position} of the struct, with the skipped fields that precede
   * it.
   */
  static final class Field {
    private final String name;
    private final DatumSkipper[] leadingSkippers;
    private final int position;
    private final ValueReader reader;

    Field(String name, List<DatumSkipper> leadingSkippers, int position, ValueReader reader) {
      this.name = name;
      this.leadingSkippers = DatumSkipper.coalesce(leadingSkippers);
      this.position = position;
      this.reader = reader;
    }
  }

  private final Field[] fields;
  private final DatumSkipper[] trailingSkippers;
  private final int depth;

  RecordReader(List<Field> fields, List<DatumSkipper> trailingSkippers, int depth) {
    this.fields = fields.toArray(Field[]::new);
    this.trailingSkippers = DatumSkipper.coalesce(trailingSkippers);
    this.depth = depth;
  }

  @Override
  public void read(WireReader in, ValueSink out) {
    out.begin();
    for (Field field : fields) {
      DatumSkipper.skipAll(field.leadingSkippers, in, depth);
      try {
        ValueSink sink = out.field(field.position);
        if (field.reader instanceof PrimitiveReader primitive) {
          primitive.read(in, sink); // Monomorphic, unlike the call below.
        } else {
          field.reader.read(in, sink);
        }
      } catch (BadCellException e) {
        throw WireReader.prependFieldName(field.name, e);
      }
    }
    DatumSkipper.skipAll(trailingSkippers, in, depth);
  }
}

package io.cellcast.codec.runtime;

import io.cellcast.codec.Type;
import java.util.List;

/** STRUCT, as one vector per field at the same cursor. */
public final class StructVector extends ValueVector {
  private final ValueVector[] fields;

  StructVector(Type type, VectorCursor cursor) {
    super(type, cursor);
    fields =
        type.fields().stream().map(f -> cursor.newVector(f.type())).toArray(ValueVector[]::new);
  }

  public List<ValueVector> fields() {
    return List.of(fields);
  }

  @Override
  public void begin() {
    present[cursor.position] = true;
  }

  @Override
  public ValueVector field(int index) {
    begin();
    return fields[index];
  }

  @Override
  public void putNull() {
    if (!isNull()) {
      super.putNull();
      for (ValueVector field : fields) {
        field.putNull();
      }
    }
  }
}

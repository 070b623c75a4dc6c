package io.cellcast.decode;

import io.cellcast.bytes.ByteEscaper;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.runtime.ValueVector;
import io.cellcast.codec.runtime.VectorCursor;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.SparkTypeConverter;
import org.apache.hadoop.hbase.Cell;

/** Adds the entries of a MAP field over a column prefix, with keys decoded from the qualifiers. */
final class QualifierMapDecoder {
  private final FieldLocation.ColumnPrefix location;
  private final ValueVector mapVector;
  private final VectorCursor scratchCursor = new VectorCursor();
  private final ValueVector scratchKey;

  QualifierMapDecoder(FieldMapping field, ValueVector mapVector) {
    this.mapVector = mapVector;
    location = (FieldLocation.ColumnPrefix) field.location();
    scratchKey = scratchCursor.newVector(SparkTypeConverter.toCodec(field.type()).key());
  }

  /**
   * Adds a cell's entry and returns the sink of its value.
   *
   * @throws BadCellException if the qualifier is not a valid key; the map is then unchanged
   */
  ValueSink addEntry(Cell cell) {
    byte[] bytes = cell.getQualifierArray();
    int offset = cell.getQualifierOffset() + location.qualifier().length();
    int length = cell.getQualifierLength() - location.qualifier().length();
    if (isUnescapedAscii(bytes, offset, length)) {
      mapVector.nextKey().putBytes(bytes, offset, length);
    } else if (location.hasEscapedKeys()) {
      mapVector.nextKey().putString(ByteEscaper.escape(bytes, offset, length));
    } else {
      scratchCursor.reset();
      scratchCursor.advance();
      scratchKey.putBytes(bytes, offset, length);
      mapVector.nextKey().putBytes(bytes, offset, length);
    }
    return mapVector.nextValue();
  }

  private static boolean isUnescapedAscii(byte[] bytes, int offset, int length) {
    for (int i = offset; i < offset + length; i++) {
      if (bytes[i] < ' ' || bytes[i] > '~' || bytes[i] == '\\') {
        return false;
      }
    }
    return true;
  }
}

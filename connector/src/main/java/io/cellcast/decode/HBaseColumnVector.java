package io.cellcast.decode;

import io.cellcast.codec.runtime.ArrayVector;
import io.cellcast.codec.runtime.BytesVector;
import io.cellcast.codec.runtime.DecimalVector;
import io.cellcast.codec.runtime.DoubleVector;
import io.cellcast.codec.runtime.LongVector;
import io.cellcast.codec.runtime.MapVector;
import io.cellcast.codec.runtime.RepeatedVector;
import io.cellcast.codec.runtime.StructVector;
import io.cellcast.codec.runtime.ValueVector;
import io.cellcast.codec.runtime.VectorCursor;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Exposes a {@link ValueVector} to Spark without copying it. */
final class HBaseColumnVector extends ColumnVector {
  private static final int MAX_LONG_DIGITS = 18;

  private final ValueVector vector;
  private final VectorCursor cursor;
  private final HBaseColumnVector[] children;

  HBaseColumnVector(DataType type, ValueVector vector, VectorCursor cursor) {
    super(type);
    this.vector = vector;
    this.cursor = cursor;
    if (type instanceof StructType struct) {
      children = new HBaseColumnVector[struct.fields().length];
      Arrays.setAll(
          children,
          i ->
              new HBaseColumnVector(
                  struct.fields()[i].dataType(), ((StructVector) vector).fields().get(i), cursor));
    } else if (type instanceof ArrayType array && vector instanceof ArrayVector arrayVector) {
      children =
          new HBaseColumnVector[] {
            new HBaseColumnVector(array.elementType(), arrayVector.elements(), arrayVector.items())
          };
    } else if (type instanceof MapType map && vector instanceof MapVector mapVector) {
      children =
          new HBaseColumnVector[] {
            new HBaseColumnVector(map.keyType(), mapVector.keys(), mapVector.items()),
            new HBaseColumnVector(map.valueType(), mapVector.values(), mapVector.items())
          };
    } else {
      children = new HBaseColumnVector[0];
    }
  }

  @Override
  public void close() {}

  /**
   * Conservatively true: Spark calls this for each array that it copies, so a search would be
   * quadratic.
   */
  @Override
  public boolean hasNull() {
    return true;
  }

  @Override
  public int numNulls() {
    return (int) IntStream.range(0, cursor.size()).filter(vector::isNullAt).count();
  }

  @Override
  public boolean isNullAt(int rowId) {
    return vector.isNullAt(rowId);
  }

  @Override
  public boolean getBoolean(int rowId) {
    return getLong(rowId) != 0;
  }

  @Override
  public byte getByte(int rowId) {
    return (byte) getLong(rowId);
  }

  @Override
  public short getShort(int rowId) {
    return (short) getLong(rowId);
  }

  @Override
  public int getInt(int rowId) {
    return (int) getLong(rowId);
  }

  @Override
  public long getLong(int rowId) {
    return ((LongVector) vector).longAt(rowId);
  }

  @Override
  public float getFloat(int rowId) {
    return (float) getDouble(rowId);
  }

  @Override
  public double getDouble(int rowId) {
    return ((DoubleVector) vector).doubleAt(rowId);
  }

  @Override
  public @Nullable Decimal getDecimal(int rowId, int precision, int scale) {
    if (isNullAt(rowId)) {
      return null;
    }
    DecimalVector decimals = (DecimalVector) vector;
    BigDecimal bigDecimal = decimals.largeAt(rowId);
    if (bigDecimal == null && precision <= MAX_LONG_DIGITS) {
      return Decimal.createUnsafe(decimals.unscaledAt(rowId), precision, scale);
    }
    return Decimal.apply(
        bigDecimal != null ? bigDecimal : BigDecimal.valueOf(decimals.unscaledAt(rowId), scale),
        precision,
        scale);
  }

  @Override
  public @Nullable UTF8String getUTF8String(int rowId) {
    BytesVector text = (BytesVector) vector;
    return isNullAt(rowId)
        ? null
        : UTF8String.fromBytes(text.data(), text.offsetAt(rowId), text.lengthAt(rowId));
  }

  @Override
  public byte @Nullable [] getBinary(int rowId) {
    return isNullAt(rowId) ? null : ((BytesVector) vector).bytesAt(rowId);
  }

  @Override
  public @Nullable ColumnarArray getArray(int rowId) {
    RepeatedVector arrayVector = (RepeatedVector) vector;
    return isNullAt(rowId)
        ? null
        : new ColumnarArray(children[0], arrayVector.offsetAt(rowId), arrayVector.sizeAt(rowId));
  }

  @Override
  public @Nullable ColumnarMap getMap(int rowId) {
    RepeatedVector map = (RepeatedVector) vector;
    return isNullAt(rowId)
        ? null
        : new ColumnarMap(children[0], children[1], map.offsetAt(rowId), map.sizeAt(rowId));
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    return children[ordinal];
  }
}

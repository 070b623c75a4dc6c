package io.cellcast.encode;

import io.cellcast.bytes.ByteEscaper;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Names;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.spelling.Utf8Validator;
import io.cellcast.mapping.SparkTypeConverter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Exposes a value of a Spark row as the declared type of its field. */
final class InternalRowValueSource implements ValueSource {
  /**
   * The row or array that contains a value. The fields of a struct share one, since each reference
   * store costs a GC write barrier.
   */
  private static final class ContainerReference {
    SpecializedGetters values = InternalRow.empty();

    @SuppressWarnings("ReferenceEquality")
    void set(SpecializedGetters newValues) {
      if (values != newValues) {
        values = newValues;
      }
    }
  }

  private static final int ABSENT = -1;

  private final Type type;
  private final Type.Kind kind;
  private final @Nullable StoreAssignmentCast assignmentCast;

  /** A struct's fields, an array's element, or a map's key and value. */
  private final InternalRowValueSource[] children;

  /** The ordinal of each declared field in the input struct, or {@link #ABSENT}. */
  private final int[] inputOrdinals;

  private final int inputFieldCount;
  private final boolean isIndirect;
  private final ContainerReference parentContainer;

  /**
   * Same as {@code parentContainer}, unless the value is cast, or must stay valid after its parent
   * moves to another element.
   */
  private final ContainerReference container;

  private final ContainerReference childContainer = new ContainerReference();
  private final ContainerReference keyContainer = new ContainerReference();
  private int ordinal = ABSENT;
  private int size;

  /**
   * Throws an IllegalArgumentException if INSERT would not cast {@code inputType} to {@code
   * declaredType}.
   */
  InternalRowValueSource(DataType inputType, DataType declaredType, CastPolicy castPolicy) {
    this(new ContainerReference(), false, false, inputType, declaredType, castPolicy);
  }

  /**
   * {@code isRepeated} is true for an element of an array or map, and for any value nested in one.
   */
  private InternalRowValueSource(
      ContainerReference parentContainer,
      boolean isParentRepeated,
      boolean isRepeated,
      DataType inputType,
      DataType declaredType,
      CastPolicy castPolicy) {
    this.parentContainer = parentContainer;
    type = SparkTypeConverter.toCodec(declaredType);
    kind = type.kind();
    List<InternalRowValueSource> childSources = new ArrayList<>();
    int[] fieldOrdinals = {};
    StoreAssignmentCast cast = null;
    if (inputType instanceof StructType input && declaredType instanceof StructType target) {
      fieldOrdinals = resolveOrdinals(input, target);
      for (int i = 0; i < fieldOrdinals.length; i++) {
        DataType fieldType =
            fieldOrdinals[i] == ABSENT
                ? DataTypes.NullType
                : input.fields()[fieldOrdinals[i]].dataType();
        childSources.add(
            new InternalRowValueSource(
                childContainer,
                isRepeated,
                isRepeated,
                fieldType,
                target.fields()[i].dataType(),
                castPolicy));
      }
    } else if (inputType instanceof ArrayType input && declaredType instanceof ArrayType target) {
      childSources.add(
          new InternalRowValueSource(
              childContainer,
              isRepeated,
              true,
              input.elementType(),
              target.elementType(),
              castPolicy));
    } else if (inputType instanceof MapType input && declaredType instanceof MapType target) {
      childSources.add(
          new InternalRowValueSource(
              keyContainer, isRepeated, true, input.keyType(), target.keyType(), castPolicy));
      childSources.add(
          new InternalRowValueSource(
              childContainer, isRepeated, true, input.valueType(), target.valueType(), castPolicy));
    } else if (!(inputType instanceof NullType) && !inputType.equals(declaredType)) {
      cast = new StoreAssignmentCast(inputType, declaredType, castPolicy);
    }
    children = childSources.toArray(InternalRowValueSource[]::new);
    inputOrdinals = fieldOrdinals;
    assignmentCast = cast;
    container = cast != null || isParentRepeated ? new ContainerReference() : parentContainer;
    isIndirect = cast != null || isParentRepeated || children.length > 0;
    inputFieldCount = inputType instanceof StructType struct ? struct.fields().length : 0;
  }

  private static int[] resolveOrdinals(StructType inputType, StructType declaredType) {
    List<String> names = List.of(declaredType.fieldNames());
    int[] inputOrdinals = new int[names.size()];
    Arrays.fill(inputOrdinals, ABSENT);
    for (int i = 0; i < inputType.fields().length; i++) {
      StructField field = inputType.fields()[i];
      int index = Names.indexOf(field.name(), names);
      if (index >= 0 && inputOrdinals[index] == ABSENT) {
        inputOrdinals[index] = i;
      } else if (!(field.dataType() instanceof NullType)) {
        throw new IllegalArgumentException(
            ("Struct field '%s' is a duplicate, or is not among the declared fields %s. Rename"
                    + " or drop it.")
                .formatted(field.name(), names));
      }
    }
    return inputOrdinals;
  }

  /** Moves to the value at {@code index} in {@code row}. */
  InternalRowValueSource moveTo(SpecializedGetters row, int index) {
    parentContainer.set(row);
    return moveTo(index);
  }

  private InternalRowValueSource moveTo(int index) {
    // A field's ordinal is constant, and a load right after a store stalls the CPU, so skip the
    // redundant store.
    if (ordinal != index) {
      ordinal = index;
    }
    if (isIndirect) {
      loadValue(parentContainer.values, index);
    }
    return this;
  }

  private void loadValue(SpecializedGetters values, int index) {
    if (index == ABSENT || values.isNullAt(index)) {
      ordinal = ABSENT;
    } else if (assignmentCast != null) {
      container.set(assignmentCast.apply(values, index));
      ordinal = 0;
    } else {
      container.set(values);
      loadChildren(values, index);
    }
  }

  private void loadChildren(SpecializedGetters values, int index) {
    if (kind == Type.Kind.STRUCT) {
      childContainer.set(values.getStruct(index, inputFieldCount));
    } else if (kind == Type.Kind.ARRAY) {
      var array = values.getArray(index);
      childContainer.set(array);
      size = array.numElements();
    } else if (kind == Type.Kind.MAP) {
      MapData map = values.getMap(index);
      keyContainer.set(map.keyArray());
      childContainer.set(map.valueArray());
      size = map.numElements();
    }
  }

  @Override
  public boolean isNull() {
    return ordinal == ABSENT || container.values.isNullAt(ordinal);
  }

  @Override
  public boolean getBoolean() {
    return container.values.getBoolean(ordinal);
  }

  @Override
  public long getLong() {
    return switch (kind) {
      case TINYINT -> container.values.getByte(ordinal);
      case SMALLINT -> container.values.getShort(ordinal);
      case INT, DATE -> container.values.getInt(ordinal);
      default -> container.values.getLong(ordinal);
    };
  }

  @Override
  public double getDouble() {
    return kind == Type.Kind.FLOAT
        ? container.values.getFloat(ordinal)
        : container.values.getDouble(ordinal);
  }

  @Override
  public BigDecimal getDecimal() {
    return container
        .values
        .getDecimal(ordinal, type.precision(), type.scale())
        .toJavaBigDecimal()
        .setScale(type.scale(), RoundingMode.UNNECESSARY);
  }

  @Override
  public byte[] getBytes() {
    if (kind == Type.Kind.BINARY) {
      return container.values.getBinary(ordinal);
    }
    byte[] text = container.values.getUTF8String(ordinal).getBytes();
    requireUtf8(text, 0, text.length);
    return text;
  }

  @Override
  public void appendBytes(CellBuffer out) {
    if (kind == Type.Kind.STRING) {
      UTF8String text = container.values.getUTF8String(ordinal);
      if (text.getBaseObject() instanceof byte[] base) {
        int offset = (int) (text.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET);
        int length = text.numBytes();
        int targetOffset = out.extend(length);
        if (!Utf8Validator.copy(base, offset, out.array(), targetOffset, length)) {
          requireUtf8(base, offset, length);
        }
        return;
      }
    }
    out.write(getBytes());
  }

  /** Spark casts any bytes to STRING, but a read would reject invalid UTF-8. */
  private static void requireUtf8(byte[] text, int offset, int length) {
    if (!Utf8Validator.isValid(text, offset, length)) {
      throw new BadValueException(
          "String %s is not valid UTF-8. Correct it, or write it as BINARY."
              .formatted(ByteEscaper.quote(text, offset, length)));
    }
  }

  @Override
  public ValueSource field(int index) {
    return children[index].moveTo(inputOrdinals[index]);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public ValueSource element(int index) {
    return children[0].moveTo(index);
  }

  @Override
  public ValueSource key(int index) {
    return children[0].moveTo(index);
  }

  @Override
  public ValueSource value(int index) {
    return children[1].moveTo(index);
  }
}
